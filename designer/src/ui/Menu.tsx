import { type KeyboardEvent, type ReactNode, useLayoutEffect, useState } from "react";
import { useModal } from "./focus";

export interface MenuItem {
  label: string;
  about?: string;
  choose: () => void;
}

export interface OpenMenu {
  x: number;
  y: number;
  items: MenuItem[];
}

export function below(element: Element) {
  const { left, bottom } = element.getBoundingClientRect();
  return { x: left, y: bottom + 4 };
}

/** Moves the focus among the buttons inside. */
export function stepThrough(event: KeyboardEvent<HTMLElement>) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)?.focus();
}

export function Menu({ x, y, items, onClose }: OpenMenu & { onClose: () => void }) {
  const menu = useModal();
  useLayoutEffect(() => {
    const element = menu.current!;
    element.style.left = `${Math.max(8, Math.min(x, innerWidth - element.offsetWidth - 8))}px`;
    element.style.top = `${Math.max(8, Math.min(y, innerHeight - element.offsetHeight - 8))}px`;
  }, [menu, x, y]);
  const close = () => {
    menu.current?.close();
    onClose();
  };
  return (
    <dialog ref={menu} className="menu" role="menu" onCancel={onClose} onClick={close} onKeyDown={stepThrough}>
      {items.map(({ label, about, choose }) => (
        <button key={label} role="menuitem" aria-label={label} onClick={choose}>
          {label}
          {about && <span className="muted">{about}</span>}
        </button>
      ))}
    </dialog>
  );
}

export function MenuButton({ items, children }: { items: MenuItem[]; children: ReactNode }) {
  const [place, setPlace] = useState<{ x: number; y: number }>();
  return (
    <>
      <button
        aria-haspopup="menu"
        disabled={items.length === 0}
        onClick={(event) => setPlace(below(event.currentTarget))}
      >
        {children}
      </button>
      {place && <Menu {...place} items={items} onClose={() => setPlace(undefined)} />}
    </>
  );
}
