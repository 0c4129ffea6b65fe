// The sheets, tables, elements or arrays of a file, each of which could be a source.
import type { FileContents, FilePart } from "../api/schemas";
import { counted } from "../preview/caption";
import { stepThrough } from "../ui/Menu";
import { useListFocus } from "./FolderList";

const QUESTIONS = {
  none: "",
  sheets: "Which sheet?",
  tables: "Which table?",
  elements: "Which element is a record?",
  arrays: "Which objects are the records?",
};

function countOf({ records, is_all, problem }: FilePart, noun: string): string {
  if (problem || (records === 0 && !is_all)) return "not counted";
  return `${is_all ? "" : "at least "}${counted(records, noun)}`;
}

export function FileParts({ contents, onChoose }: { contents: FileContents; onChoose: (part: FilePart) => void }) {
  const list = useListFocus(contents);
  const { kind, parts } = contents;
  const noun = kind === "sheets" || kind === "tables" ? "row" : "record";
  return (
    <div className="files parts" role="group" aria-label={QUESTIONS[kind]} ref={list} onKeyDown={stepThrough}>
      <h3>{QUESTIONS[kind]}</h3>
      {parts.map((part) => {
        const label = part.label || "The file as it is";
        return (
          <button key={label} aria-label={label} title={label} onClick={() => onChoose(part)}>
            <span className={part.options.split ? "label path" : "label"}>{label}</span>
            <span className="count">{countOf(part, noun)}</span>
            <span className={part.problem ? "about error" : "about muted"}>
              {part.problem || part.fields.join(", ")}
            </span>
          </button>
        );
      })}
      {parts.length === 0 && <p className="empty">This database has no tables.</p>}
      {parts.some(({ is_all }) => !is_all) && <p className="muted">Only the start of this large file was counted.</p>}
    </div>
  );
}
