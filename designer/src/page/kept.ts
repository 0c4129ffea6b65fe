// What outlasts the page: a reload finds it in the tab's storage, and a new server's page in its address.
import { tokenIn } from "../api";
import type { Path } from "../model/data";
import type { View } from "../store";
import type { WaitingDraft } from "./drafts";

export interface Work {
  file: string;
  text: string;
  /** What the file held, as far as that page knew. */
  saved: string | null;
  isUnsaved: boolean;
  drafts: WaitingDraft[];
  view: View;
  selection: Path;
  column?: string[];
}

const WORKS = "works";

/** `undefined` forgets. A browser may refuse, and its question before leaving the page is then the only guard. */
export function remember(key: string, value: unknown) {
  try {
    sessionStorage.removeItem(key);
    if (value !== undefined) sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    return;
  }
}

export function recall(key: string): unknown {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** One for each file, since a tab may come to a server for another one. */
export const keptWorks = () => (recall(WORKS) ?? []) as Work[];

export const forget = (file: string) =>
  remember(
    WORKS,
    keptWorks().filter((work) => work.file !== file),
  );

export const keep = (work: Work) => remember(WORKS, [...keptWorks().filter(({ file }) => file !== work.file), work]);

/** Takes over what `moveTo` has put in the address. */
export function arrive() {
  const carried = new URLSearchParams(location.hash.slice(1)).get(WORKS);
  if (carried === null) return;
  (JSON.parse(carried) as Work[]).forEach(keep);
  history.replaceState(null, "", `#token=${tokenIn(location.hash)}`);
}

let isMoving = false;
/** The page is being left on purpose, with all of its work. */
export const isOnTheMove = () => isMoving;

export function reload() {
  isMoving = true;
  location.reload();
}

/** Goes to the designer whose address is in `pasted`. Says false if there is none, or it is not on this machine. */
export function moveTo(pasted: string): boolean {
  const [, origin, token] = /(http:\/\/(?:127\.0\.0\.1|localhost)(?::\d+)?)\/#token=([0-9a-f]+)/.exec(pasted) ?? [];
  if (!origin || !token) return false;
  if (origin === location.origin) {
    history.replaceState(null, "", `#token=${token}`);
    reload();
  } else {
    // Another port has a storage of its own. What follows the # is sent to no server.
    isMoving = true;
    location.assign(`${origin}/#${new URLSearchParams({ token, [WORKS]: JSON.stringify(keptWorks()) })}`);
  }
  return true;
}

export function download({ file, text }: Pick<Work, "file" | "text">) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: file.split("/").at(-1) }).click();
}
