// Pin structure: saves the fields and types that were found in a source, and holds the source to them from then on.
import { type FormEvent, useState } from "react";
import { call, type Diagnostic, diagnosticsOf } from "../api";
import { asText, get, type Path } from "../model/data";
import { useDesign } from "../store";
import { Dialog } from "../ui/controls";
import { ProblemList } from "../ui/Problems";
import { optionsOf, setOptions } from "./endpoints";

const CONTRACT = /\.(xsd|json)$/i;

export function SourceTools({ path }: { path: Path }) {
  const { store, data } = useDesign();
  /** Why the file was not saved: its `problems`, or else that its name is taken. */
  const [asked, setAsked] = useState<{ file: string; problems: Diagnostic[] }>();
  const [name, setName] = useState("");
  const [isBusy, setBusy] = useState(false);
  const source = String(path[1]);
  const schema = asText(optionsOf(get(data, path)).schema);

  const pin = async (file: string, replaces: boolean) => {
    setBusy(true);
    setName(file);
    try {
      await store.finishTyping();
      const { is_saved } = await call("pin", { text: store.parsed.text, source, path: file, replaces });
      setAsked(is_saved ? undefined : { file, problems: [] });
      if (!is_saved) return;
      store.edit((data) => setOptions(data, path, { schema: file }));
      await store.settled();
      store.tell(`The structure of ${source} is saved in ${file}.`);
    } catch (failure) {
      setAsked({ file, problems: diagnosticsOf(failure) });
    } finally {
      setBusy(false);
    }
  };
  const replaces = asked?.file === name && asked.problems.length === 0;
  const submit = (event: FormEvent) => {
    event.preventDefault();
    void pin(name, replaces);
  };

  if (CONTRACT.test(schema)) return null;
  return (
    <div className="source-tools" aria-busy={isBusy}>
      <button onClick={() => !isBusy && void pin(schema || `${source}.schema.yaml`, false)}>
        {schema ? "Pin structure again" : "Pin structure"}
      </button>
      <span className="muted">
        {schema
          ? `${schema} gives the fields and their types.`
          : "Saves the fields and types that were found, so that other data cannot change them."}
      </span>
      {asked && (
        <Dialog title={`Pin the structure of ${source}`} onClose={() => setAsked(undefined)}>
          {asked.problems.length === 0 && (
            <p className="question">{asked.file} has another structure. Replace it, or choose another name.</p>
          )}
          <ProblemList problems={asked.problems} />
          <form className="bar last" onSubmit={submit}>
            <input aria-label="File" required value={name} onChange={(event) => setName(event.target.value)} />
            <button className="primary">{replaces ? "Replace it" : "Save it"}</button>
          </form>
        </Dialog>
      )}
    </div>
  );
}
