// The form of whatever is selected.
import { useRef } from "react";
import { get, put } from "../model/data";
import { readItem } from "../model/fields";
import { partsOf } from "../model/graph";
import { propertiesBut } from "../model/schema";
import { SourceTools } from "../schemas/SourceTools";
import { useDesign } from "../store";
import { DraftInput } from "../ui/controls";
import { ColumnForm } from "./ColumnForm";
import { EndpointForm, TargetForms } from "./EndpointForm";
import { FieldForm } from "./FieldForm";
import { useFormFocus } from "./focus";
import { Entry, Form } from "./Form";
import { StepForm } from "./StepForm";

function MappingForm() {
  const { store, data } = useDesign();
  return (
    <Form
      properties={propertiesBut("mapping", ["treefold", "sources", "steps", "targets"])}
      options={data}
      path={[]}
      first={["description", "params", "functions"]}
      onChange={(key, value, isTyping) => store.edit((data) => put(data, [key], value), isTyping ? key : undefined)}
    />
  );
}

function SelectedForm() {
  const { store, selection: path } = useDesign();
  const [section, name] = path.map(String);
  if (path.length === 0) return <MappingForm />;
  if (store.column) return <ColumnForm key={store.column.join("\n")} path={path} column={store.column} />;
  if (path.length > 2) return <FieldForm path={path} />;
  if (section === "targets") return <TargetForms path={path} />;
  return (
    <>
      <Entry label="Name">
        <DraftInput label="Name" value={name!} onChange={(next) => store.rename(path, next)} />
      </Entry>
      {section === "sources" ? <EndpointForm path={path} kind="source" /> : <StepForm path={path} />}
      {section === "sources" && <SourceTools path={path} />}
    </>
  );
}

export function Inspector() {
  const { store, data, wiring, selection: path } = useDesign();
  const form = useRef<HTMLDivElement>(null);
  useFormFocus(form);
  const column = path.length > 0 ? store.column : undefined;
  const [section, name] = path.map(String);
  const part =
    path.length === 2 && !column
      ? partsOf(data, wiring).find((one) => one.section === section && one.name === name)
      : undefined;
  const title = path.length === 0 ? "The mapping" : (part?.name ?? column?.at(-1) ?? readItem(get(data, path)).name);
  const inside = [...path.filter((_, i) => i % 3 === 1), ...(column?.slice(0, -1) ?? [])].join(".");
  return (
    <section className="panel inspector" aria-label="Options">
      <div className="bar">
        <h2>
          {title} <span className="muted">{part?.caption ?? (inside && `in ${inside}`)}</span>
        </h2>
        <span className="spacer" />
        {part?.section === "steps" && store.view === "canvas" && (
          <button onClick={() => store.set({ view: "editor" })}>Edit the fields</button>
        )}
        {(part || column) && <button onClick={() => store.apply({ op: "delete", path, column })}>Delete</button>}
      </div>
      <div className="form" ref={form}>
        <SelectedForm />
      </div>
    </section>
  );
}
