// Keeps the focus where the work is, when the control that had it is replaced or goes.
import { type RefObject, useEffect } from "react";

const CONTROLS = "input, select, textarea, [contenteditable=true]";

/** The view holds it only for want of a better place. */
export const isFocusLost = () => document.activeElement?.matches("body, .view") ?? true;
export const focusFirstIn = (element: Element | null | undefined) =>
  element?.querySelector<HTMLElement>(CONTROLS)?.focus();

/** Once the form of what has just been selected is drawn. */
export const focusInForm = (control: string) =>
  requestAnimationFrame(() => document.querySelector<HTMLElement>(`.inspector ${control}`)?.focus());

let isNextWanted = false;

/** For the form of a part that is about to be added. */
export function focusNextForm() {
  isNextWanted = true;
}

/** Of a dataset's several targets, the new one is the last. */
export function useFormFocus(form: RefObject<HTMLElement | null>) {
  useEffect(() => {
    if (isNextWanted) focusFirstIn(form.current!.querySelector("fieldset:last-of-type") ?? form.current);
    isNextWanted = false;
  });
}
