import { useCallback, useState } from "react";
import { call } from "../api";
import { useAnswer, useDesign } from "../store";
import { Dialog } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { stepThrough } from "../ui/Menu";

function sizeOf(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${Math.round(bytes / 1024 ** power)} ${["B", "KB", "MB", "GB"][power]}`;
}

export function FileBrowser({ onChoose, onClose }: { onChoose: (path: string) => void; onClose: () => void }) {
  const { store } = useDesign();
  const [folder, setFolder] = useState<string[]>([]);
  const ask = useCallback(
    () => call("folder", { path: folder.join("/") }).catch((failure) => void store.fail(failure)),
    [folder, store],
  );
  const { answer, isStale } = useAnswer(ask);
  const entries = (answer?.entries ?? []).toSorted(
    (a, b) => +b.is_folder - +a.is_folder || +b.is_data - +a.is_data || a.name.localeCompare(b.name),
  );
  const choose = (path: string[]) => {
    onChoose(path.join("/").replaceAll("${", () => "$${"));
    onClose();
  };
  const goUp = () => setFolder(folder.length > 0 && folder.at(-1) !== ".." ? folder.slice(0, -1) : [...folder, ".."]);
  return (
    <Dialog title="Add a source" onClose={onClose}>
      <div className="files" onKeyDown={stepThrough} inert={isStale}>
        {answer && !answer.is_top && (
          <button onClick={goUp}>
            <Icon name="up" /> The folder above
          </button>
        )}
        {entries.map(({ name, is_folder, is_data, bytes }) => (
          <button
            key={name}
            aria-label={name}
            className={is_folder || is_data ? "" : "muted"}
            onClick={() => (is_folder ? setFolder : choose)([...folder, name])}
          >
            <Icon name={is_folder ? "folder" : "sources"} /> {name}
            <span className="spacer" />
            {!is_folder && <span className="muted">{sizeOf(bytes)}</span>}
          </button>
        ))}
        {answer && entries.length === 0 && <p className="empty">This folder is empty.</p>}
      </div>
      {folder.length > 0 && (
        <div className="bar">
          <button onClick={() => choose(folder)}>Read all of {folder.join("/")} as one source</button>
        </div>
      )}
    </Dialog>
  );
}
