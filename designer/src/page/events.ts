// The keys that work everywhere, leaving the page, and the look at the disk.
import { useEffect } from "react";
import type { Store, View } from "../store";
import { isOnTheMove, reload } from "./kept";

export const VIEWS: Record<View, string> = { canvas: "Canvas", editor: "Fields", yaml: "YAML" };

const LOOK_MS = 1000;

const isBehindDialog = () => document.querySelector("dialog[open]") !== null;

/** Whether it holds a text that is no part of the mapping, or not yet, and that the browser undoes. */
function hasOwnUndo(target: EventTarget | null) {
  const isText =
    target instanceof HTMLTextAreaElement ||
    (target instanceof HTMLInputElement && !["checkbox", "radio", "button"].includes(target.type));
  return isText && (target.dataset.draft !== undefined || target.type === "search" || !target.closest(".inspector"));
}

function listenToKeys(store: Store, options: AddEventListenerOptions) {
  let pressedIn: EventTarget | null = null;
  const onKey = (event: KeyboardEvent) => {
    pressedIn = event.target;
    // AltGr, with which some keyboards type signs, comes as Ctrl and Alt.
    const isAlt = event.altKey && !event.ctrlKey;
    const view = isAlt && (Object.keys(VIEWS) as View[])[Number(event.code.replace("Digit", "")) - 1];
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    const isHistory = (key === "z" || key === "y") && !hasOwnUndo(event.target);
    if (view || isHistory || key === "s") event.preventDefault();
    if (key === "s") void store.save();
    if (isBehindDialog()) return;
    if (isHistory) (key === "y" || event.shiftKey ? store.redo : store.undo)();
    if (view) store.show({ view });
  };
  addEventListener("keydown", onKey, options);
  // The browser has one history for all inputs, and goes on to another one when this one's is used up.
  const keepInInput = (event: InputEvent) => {
    if (!event.inputType.startsWith("history") || event.target === pressedIn) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("beforeinput", keepInInput, { ...options, capture: true });
}

function watchDisk(store: Store, signal: AbortSignal) {
  const repeat = async (look: () => Promise<unknown>) => {
    while (!signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
      // A lost server has its banner, and the user's own calls report any other failure.
      await look().catch(() => {});
    }
  };
  // The items of an open menu are about the text as it is.
  void repeat(async () => document.querySelector("dialog.menu") ?? store.lookAtDisk());
  // Apart, since this one waits while the engine reads.
  void repeat(() => store.lookAtSources());
}

export function useWindowEvents(store: Store) {
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    listenToKeys(store, { signal });
    watchDisk(store, signal);
    for (const act of ["keydown", "pointerdown", "input"]) {
      addEventListener(act, () => store.notice && (store.notice.isSeen = true), { signal, capture: true });
    }
    const askFirst = (event: Event) => (store.isDirty || store.isBusy) && !isOnTheMove() && event.preventDefault();
    addEventListener("beforeunload", askFirst, { signal });
    return () => listening.abort();
  }, [store]);
}

/** A new server on the same port has an address that differs only in its token, which loads no page. */
export const reloadForNewToken = () => addEventListener("hashchange", reload);
