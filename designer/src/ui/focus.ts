// The focus stays where the work is, also when the element that had it goes.
import { useLayoutEffect, useRef } from "react";

const WORK = [".yaml .cm-content", "[role=treeitem][aria-selected=true]", ".react-flow__node.selected"];
/** The canvas hides its nodes until it has measured them. */
const MOST_FRAMES = 10;

const isLost = () => document.activeElement === null || document.activeElement === document.body;

/** Gives the focus to what is selected in the view, or else to the view. */
export function focusWork() {
  const view = document.querySelector<HTMLElement>(".view");
  view?.focus({ preventScroll: true });
  const attempt = (frames: number) => {
    if (!view || document.activeElement !== view) return;
    view.querySelector<HTMLElement>(WORK.join())?.focus({ preventScroll: true });
    if (frames > 0) requestAnimationFrame(() => attempt(frames - 1));
  };
  attempt(MOST_FRAMES);
}

/** For after a change that may have removed the element with the focus. Others have a frame to claim it. */
export const rescueFocus = () => void requestAnimationFrame(() => isLost() && focusWork());

/** A ref for a dialog that is open while it is drawn, and then gives the focus back. */
export function useModal() {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current!;
    dialog.showModal();
    return () => {
      dialog.close();
      rescueFocus();
    };
  }, []);
  return ref;
}
