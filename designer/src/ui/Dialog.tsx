import { type ReactNode, useLayoutEffect } from "react";
import { useModal } from "./focus";
import { Icon } from "./Icon";

/** The focus begins on the child with `data-autofocus`, or else in the first input, or else on the dialog itself. */
export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const dialog = useModal();
  useLayoutEffect(() => {
    const element = dialog.current!;
    (element.querySelector<HTMLElement>("[data-autofocus]") ?? element.querySelector("input") ?? element).focus();
  }, [dialog]);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      tabIndex={-1}
      onClose={(event) => event.target === dialog.current && onClose()}
    >
      <div className="bar">
        <h2>{title}</h2>
        <span className="spacer" />
        <button className="plain" aria-label="Close" title="Close" onClick={() => dialog.current?.close()}>
          <Icon name="remove" />
        </button>
      </div>
      {children}
    </dialog>
  );
}
