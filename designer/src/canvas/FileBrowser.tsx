import { useState } from "react";
import { call } from "../api";
import type { FilePart } from "../api/schemas";
import { FileParts } from "../schemas/FileParts";
import { asWritten, FolderList } from "../schemas/FolderList";
import { usePickedFile } from "../schemas/picking";
import { useDesign } from "../store";
import { Dialog } from "../ui/controls";
import { ProblemList } from "../ui/Problems";

const DATABASE = /\.(db3?|sqlite3?)$/i;

interface Props {
  /** With the option `database`, the source has no path. */
  onChoose: (path: string, wanted?: { name?: string; options?: Record<string, string> }) => void;
  onClose: () => void;
}

export function FileBrowser({ onChoose, onClose }: Props) {
  const { store } = useDesign();
  const [folder, setFolder] = useState<string[]>([]);
  const choose = (path: string, part?: FilePart) => {
    const options = { ...part?.options };
    for (const key of ["database", "table"]) if (key in options) options[key] = asWritten(options[key]!);
    onChoose(asWritten(path), { name: part?.name || undefined, options });
    onClose();
    return true;
  };
  const { picked, waiting, pick, goBack } = usePickedFile(
    (path) => call("contents", { text: store.parsed.text, path }),
    (path, { kind }) => kind === "none" && choose(path),
  );
  if (picked) {
    return (
      <Dialog title={`Add a source from ${picked.path}`} onClose={onClose}>
        {picked.found && <FileParts contents={picked.found} onChoose={(part) => choose(picked.path, part)} />}
        <ProblemList problems={picked.problems ?? []} />
        <div className="bar last">
          <button autoFocus={!picked.found} onClick={goBack}>
            Back to the files
          </button>
          {picked.problems && <button onClick={() => choose(picked.path)}>Add it anyway</button>}
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog title="Add a source" onClose={onClose}>
      <FolderList
        folder={folder}
        onFolder={setFolder}
        onFile={pick}
        isLikely={({ name, is_data }) => is_data || DATABASE.test(name)}
        waiting={waiting}
      />
      {folder.length > 0 && (
        <div className="bar last">
          <button onClick={() => choose(folder.join("/"))}>Read all of {folder.join("/")} as one source</button>
        </div>
      )}
    </Dialog>
  );
}
