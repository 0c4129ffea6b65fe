// Gives a step a target that is written by an XSD or a JSON Schema.
import { useState } from "react";
import { call } from "../api";
import type { SchemaUse } from "../api/schemas";
import { asList, asText, get, type Options, put } from "../model/data";
import { useDesign } from "../store";
import { Dialog } from "../ui/controls";
import { stepThrough } from "../ui/Menu";
import { ProblemList } from "../ui/Problems";
import { schemaTargetOf, setOptions, targetsOf } from "./endpoints";
import { asWritten, FolderList, useListFocus } from "./FolderList";
import { usePickedFile } from "./picking";

const SCHEMA = /\.xsd$|schema.*\.json$/i;
const EXTENSION = /\.(\w+)((?:\.(?:gz|zst|bz2))?)$/;

/** Uses a target that has a schema or a fitting format. Any other stays as it is, beside a new one. */
function writeBy(data: Options, step: string, schema: string, use: SchemaUse, hasSeveral: boolean) {
  const formatOf = ({ format, path }: Options) =>
    (asText(format) || (EXTENSION.exec(asText(path))?.[1] ?? "")).replace("jsonl", "ndjson");
  const fits = (options: Options) =>
    formatOf(options) === use.format || (use.format === "ndjson" && formatOf(options) === "json");
  const isXml = use.format === "xml";
  const isSplit = isXml && use.record === "" && hasSeveral;
  const target = schemaTargetOf(data, step) ?? targetsOf(data, step).find(({ options }) => fits(options));
  const own = { schema, ...use.options, ...(isSplit && { split_rows: "1" }) };
  if (!target) {
    const made = { path: `out/${step}.${use.format}`, ...own, ...(use.format !== "ndjson" && { pretty: "true" }) };
    const others = asList(get(data, ["targets", step]));
    return put(data, ["targets", step], others.length > 0 ? [...others, made] : made);
  }
  const gone = ["schema_root", "root", "record", "block"];
  if (target.options.split_rows === "1" && target.options.schema) gone.push("split_rows");
  const changes: Options = {};
  if (!fits(target.options)) {
    gone.push("format", "namespaces", "force_array", "pretty");
    changes.path = asText(target.options.path).replace(EXTENSION, `.${use.format}$2`);
  }
  setOptions(data, target.path, { ...Object.fromEntries(gone.map((key) => [key, undefined])), ...changes, ...own });
}

function Uses({ uses, onChoose }: { uses: SchemaUse[]; onChoose: (use: SchemaUse) => void }) {
  const list = useListFocus(uses);
  return (
    <div className="files parts" role="group" aria-label="What is a record?" ref={list} onKeyDown={stepThrough}>
      <h3>What is a record?</h3>
      {uses.map((use) => {
        const root = use.format === "xml" ? use.root : "the document";
        const label = use.record ? `${use.record} in ${root}` : use.format === "xml" ? root : "The document";
        return (
          <button key={label} aria-label={label} onClick={() => onChoose(use)}>
            <span className="label">{label}</span>
            <span className="about muted">
              {use.record ? "One document has all records." : "Each record is a document of its own."}
            </span>
          </button>
        );
      })}
    </div>
  );
}

function SchemaBrowser({ step, onClose }: { step: string; onClose: () => void }) {
  const { store } = useDesign();
  const [folder, setFolder] = useState<string[]>([]);
  const look = async (path: string) => {
    const { text } = store.parsed;
    const uses = await call("schema_uses", { text, path });
    const sample = await call("preview", { text, dataset: step, records: 2 }).catch(() => undefined);
    return { uses, hasSeveral: sample?.records.length !== 1 || !sample.is_all };
  };
  const choose = (path: string, use: SchemaUse, hasSeveral: boolean) => {
    store.edit((data) => writeBy(data, step, asWritten(path), use, hasSeveral));
    onClose();
    return true;
  };
  const { picked, waiting, pick, goBack } = usePickedFile(
    look,
    (path, { uses, hasSeveral }) => uses.length === 1 && choose(path, uses[0]!, hasSeveral),
  );
  const found = picked?.found;
  return (
    <Dialog title={picked ? `Write ${step} by ${picked.path}` : "Choose an XSD or a JSON Schema"} onClose={onClose}>
      {!picked && (
        <FolderList
          folder={folder}
          onFolder={setFolder}
          onFile={pick}
          isLikely={({ name }) => SCHEMA.test(name)}
          waiting={waiting}
        />
      )}
      {found && <Uses uses={found.uses} onChoose={(use) => choose(picked.path, use, found.hasSeveral)} />}
      <ProblemList problems={picked?.problems ?? []} />
      {picked && (
        <div className="bar last">
          <button autoFocus={!found} onClick={goBack}>
            Back to the files
          </button>
        </div>
      )}
    </Dialog>
  );
}

export function ChooseSchema({ step }: { step: string }) {
  const { data } = useDesign();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button onClick={() => setOpen(true)}>
        {schemaTargetOf(data, step) ? "Change schema" : "Map onto a schema"}
      </button>
      {isOpen && <SchemaBrowser step={step} onClose={() => setOpen(false)} />}
    </>
  );
}
