// Keeps the focus where the work is, when the control that had it is replaced or goes.
import { type RefObject, useEffect, useLayoutEffect } from "react";

const CONTROLS = "input, select, textarea, [contenteditable=true]";

/** The view holds it only for want of a better place. */
export const isFocusLost = () => document.activeElement?.matches("body, .view") ?? true;
export const focusFirstIn = (element: Element | null | undefined) =>
  element?.querySelector<HTMLElement>(CONTROLS)?.focus();

/** The label of the control that had the focus when the last form went. */
let leftAt: string | undefined;
let isNextWanted = false;

/** For the form of a part that is about to be added. */
export function focusNextForm() {
  isNextWanted = true;
}

/** A form is made anew for each selection, and so for each new name. The focus goes over to the same control. */
export function useFormFocus(form: RefObject<HTMLElement | null>) {
  useLayoutEffect(() => {
    const element = form.current!;
    const labelled = [...element.querySelectorAll<HTMLElement>("[aria-label]")];
    if (leftAt && isFocusLost()) labelled.find((one) => one.getAttribute("aria-label") === leftAt)?.focus();
    leftAt = undefined;
    return () => {
      const { activeElement } = document;
      if (element.contains(activeElement)) leftAt = activeElement?.getAttribute("aria-label") ?? undefined;
    };
  }, [form]);
  useEffect(() => {
    if (isNextWanted) focusFirstIn(form.current);
    isNextWanted = false;
  }, [form]);
}
