// The form of whatever is selected.
import { asList, asOptions, get, isOptions, type Options, type Path, put, type Value } from "../model/data";
import { readItem } from "../model/fields";
import { partsOf, placeOf, removePart, stepKind } from "../model/graph";
import { definition, type Property, stepDefinition } from "../model/schema";
import { useDesign } from "../store";
import { DraftInput } from "../ui/controls";
import { ProblemList } from "../ui/Problems";
import { NamesContext } from "./Expression";
import { FieldForm } from "./FieldForm";
import { Entry, Form } from "./Form";
import { namesAt } from "./names";

const MAPPING_PROPERTIES: Record<string, Property> = {
  description: { description: "What this mapping is for." },
  params: { $ref: "#/$defs/namedTexts", description: "The default, for $$name in expressions and ${name} in paths." },
  functions: { $ref: "#/$defs/functions" },
};

/** Those that no option's own entry shows. */
function OtherProblems({ path, shown }: { path: Path; shown: string[] }) {
  const { problemsAt } = useDesign();
  return (
    <ProblemList problems={problemsAt(path).filter((problem) => !shown.includes(String(problem.path[path.length])))} />
  );
}

function EndpointForm({ path, kind }: { path: Path; kind: "source" | "target" }) {
  const { store, data } = useDesign();
  const value = get(data, path);
  const options = isOptions(value) ? value : { path: value };
  const { properties } = definition(kind);
  const extension = /\.(\w+)(\.(gz|zst|bz2))?$/.exec(placeOf(value))?.[1] ?? "";
  const set = (key: string, next: Value | undefined) => {
    const changed: Options = { ...options, [key]: next };
    const isShort = !isOptions(value) && key === "path";
    store.edit((data) => put(data, path, isShort ? (next ?? "") : changed));
  };
  return (
    <>
      <OtherProblems path={path} shown={isOptions(value) ? Object.keys(properties) : []} />
      <Form
        properties={properties}
        options={options}
        path={path}
        onChange={set}
        first={["path", "format", "types", "delimiter", "header", "split", "sheet", "pretty"]}
        labels={{ value: "Value" }}
        implied={{ format: properties.format!.enum!.includes(extension) ? extension : "" }}
      />
    </>
  );
}

function TargetForms({ path }: { path: Path }) {
  const { store, data } = useDesign();
  const value = get(data, path);
  if (!Array.isArray(value)) return <EndpointForm path={path} kind="target" />;
  return asList(value).map((_, i) => (
    <fieldset key={i}>
      <EndpointForm path={[...path, i]} kind="target" />
      <button
        className="plain more"
        onClick={() => store.edit((data) => put(data, value.length > 1 ? [...path, i] : path, undefined))}
      >
        Remove this file
      </button>
    </fieldset>
  ));
}

function StepForm({ path }: { path: Path }) {
  const { store, data, tree, datasets } = useDesign();
  const step = asOptions(get(data, path));
  const kind = stepKind(step);
  if (!kind) return <OtherProblems path={path} shown={[]} />;
  const properties = { ...stepDefinition(kind).properties };
  if (kind === "from") delete properties.fields;
  const set = (key: string, value: Value | undefined) =>
    store.edit((data) => put(data, [...path, key], value ?? (key === kind ? "" : undefined)), [...path, key].join());
  return (
    <NamesContext value={namesAt(data, path, tree, datasets)}>
      <OtherProblems path={path} shown={[...Object.keys(properties), ...(store.view === "editor" ? ["fields"] : [])]} />
      <Form
        properties={properties}
        options={step}
        path={path}
        onChange={set}
        labels={{ [kind]: "Source", name: "Root table" }}
        first={kind === "from" ? ["from", "join", "where", "group_by", "order_by"] : undefined}
      />
    </NamesContext>
  );
}

export function Inspector() {
  const { store, data, selection: path } = useDesign();
  const [section, name] = path.map(String);
  const isPart = path.length === 2;
  const caption = partsOf(data).find((part) => part.section === section && part.name === name)?.caption;
  const inside = path.filter((_, i) => i % 3 === 1).join(".");
  return (
    <section className="panel inspector" aria-label="Options">
      <div className="bar">
        <h2>
          {isPart ? name : path.length > 0 ? readItem(get(data, path)).name : "The mapping"}{" "}
          <span className="muted">{isPart ? caption : inside && `in ${inside}`}</span>
        </h2>
        <span className="spacer" />
        {isPart && section === "steps" && store.view === "canvas" && (
          <button onClick={() => store.set({ view: "editor" })}>Edit the fields</button>
        )}
        {isPart && <button onClick={() => store.edit((data) => removePart(data, path))}>Delete</button>}
      </div>
      <div className="form">
        {isPart && section !== "targets" && (
          <Entry label="Name">
            <DraftInput label="Name" value={name!} onChange={(next) => store.rename(path, next)} />
          </Entry>
        )}
        {section === "sources" && <EndpointForm path={path} kind="source" />}
        {section === "targets" && <TargetForms path={path} />}
        {section === "steps" && (isPart ? <StepForm path={path} /> : <FieldForm path={path} />)}
        {path.length === 0 && (
          <Form
            properties={MAPPING_PROPERTIES}
            options={data}
            path={[]}
            onChange={(key, value) => store.edit((data) => put(data, [key], value), key)}
          />
        )}
      </div>
    </section>
  );
}
