import { type ComponentProps, useId, useLayoutEffect, useRef } from "react";
import { useDesign } from "../page/design";

interface Props extends Omit<ComponentProps<"input">, "onChange" | "ref"> {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** A text that counts only once it is whole, as a name or a path does: on Enter, or when the focus moves on. */
export function DraftInput({ label, value, onChange, ...rest }: Props) {
  const { drafts } = useDesign().store;
  const id = useId();
  const element = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => drafts.drawn(id, { element: element.current!, label, value, onChange }));
  useLayoutEffect(() => () => drafts.gone(id), [drafts, id]);
  const draft = drafts.of(id);
  return (
    <input
      {...rest}
      ref={element}
      aria-label={label}
      spellCheck={false}
      data-draft={draft?.isSent === false ? draft.text : undefined}
      value={draft?.text ?? value}
      onChange={(event) => drafts.type(id, event.target.value)}
      onBlur={({ target }) => {
        // It stays the active element when another window, or the browser's own prompt, takes the focus.
        if (document.activeElement !== target) void drafts.commit(id);
      }}
      onKeyDown={(event) => {
        const { key, nativeEvent } = event;
        if (nativeEvent.isComposing) return;
        // The key must not also press whatever gets the focus next.
        if (key === "Enter") event.preventDefault();
        if (key === "Enter") void drafts.commit(id);
        if (key === "Escape") drafts.discard(id);
      }}
    />
  );
}
