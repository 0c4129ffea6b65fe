// The files of a folder, to walk through and to pick from.
import { useCallback, useEffect, useRef } from "react";
import { call, type Listing } from "../api";
import { useAnswer, useDesign } from "../store";
import { Icon } from "../ui/Icon";
import { stepThrough } from "../ui/Menu";

type Entry = Listing["entries"][number];

/** As a mapping writes it, where `${` would begin a param. */
export const asWritten = (path: string) => path.replaceAll("${", () => "$${");

function sizeOf(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${Math.round(bytes / 1024 ** power)} ${["B", "KB", "MB", "GB"][power]}`;
}

/** A ref for a list in a dialog, which takes the focus that the list before it has lost. */
export function useListFocus(contents: unknown) {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (list.current?.contains(document.activeElement) === false) list.current.querySelector("button")?.focus();
  }, [contents]);
  return list;
}

interface Props {
  /** From the mapping's folder. */
  folder: string[];
  onFolder: (folder: string[]) => void;
  onFile: (path: string) => void;
  /** These come first, and the others are muted. */
  isLikely: (file: Entry) => boolean;
  /** The file that is being looked into. */
  waiting?: string;
}

export function FolderList({ folder, onFolder, onFile, isLikely, waiting }: Props) {
  const { store } = useDesign();
  const ask = useCallback(
    () => call("folder", { path: folder.join("/") }).catch((failure) => void store.fail(failure)),
    [folder, store],
  );
  const { answer, isStale } = useAnswer(ask);
  const list = useListFocus(answer);
  const entries = (answer?.entries ?? []).toSorted(
    (a, b) => +b.is_folder - +a.is_folder || +isLikely(b) - +isLikely(a) || a.name.localeCompare(b.name),
  );
  const goUp = () => onFolder(folder.length > 0 && folder.at(-1) !== ".." ? folder.slice(0, -1) : [...folder, ".."]);
  const isBusy = isStale || waiting !== undefined;
  return (
    <div className="files" ref={list} onKeyDown={stepThrough} inert={isBusy} aria-busy={isBusy}>
      {answer && !answer.is_top && (
        <button onClick={goUp}>
          <Icon name="up" /> The folder above
        </button>
      )}
      {entries.map((entry) => {
        const { name, is_folder, bytes } = entry;
        const path = [...folder, name];
        return (
          <button
            key={name}
            aria-label={name}
            className={is_folder || isLikely(entry) ? "" : "muted"}
            onClick={() => (is_folder ? onFolder(path) : onFile(path.join("/")))}
          >
            <Icon name={is_folder ? "folder" : "sources"} /> {name}
            <span className="spacer" />
            {!is_folder && <span className="muted">{path.join("/") === waiting ? "Reading…" : sizeOf(bytes)}</span>}
          </button>
        );
      })}
      {answer && entries.length === 0 && <p className="empty">This folder is empty.</p>}
    </div>
  );
}
