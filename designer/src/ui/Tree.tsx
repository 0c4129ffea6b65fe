// Rows of a tree that can be walked with the arrow keys.
import type { ComponentProps, KeyboardEvent } from "react";
import { Icon } from "./Icon";

function walk(event: KeyboardEvent<HTMLElement>) {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>("[role=treeitem]")];
  const at = rows.indexOf(event.target as HTMLElement);
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[event.key];
  if (to === undefined || event.altKey) return;
  event.preventDefault();
  rows[to]?.focus();
}

export function Tree(props: ComponentProps<"div">) {
  return <div className="tree" role="tree" onKeyDown={walk} {...props} />;
}

interface RowProps extends ComponentProps<"div"> {
  depth: number;
  /** Undefined for a leaf. */
  isOpen?: boolean;
  onOpen: (isOpen: boolean) => void;
}

export function TreeRow({ depth, isOpen, onOpen, onKeyDown, children, ...rest }: RowProps) {
  return (
    <div
      role="treeitem"
      aria-level={depth + 1}
      aria-expanded={isOpen}
      style={{ paddingLeft: 6 + depth * 16 }}
      onKeyDown={(event) => {
        if (event.target !== event.currentTarget) return;
        if (event.key === "ArrowLeft" || event.key === "ArrowRight") onOpen(event.key === "ArrowRight");
        onKeyDown?.(event);
      }}
      {...rest}
    >
      <span className="twisty" onClick={() => onOpen(!isOpen)}>
        {isOpen !== undefined && <Icon name="open" />}
      </span>
      {children}
    </div>
  );
}
