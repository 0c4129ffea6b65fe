// The form of one item of `fields`: a plain field, or a node with rows of its own.
import {
  asText,
  entriesOf,
  fromEntries,
  get,
  isOptions,
  type Options,
  type Path,
  put,
  type Value,
  withKeyRenamed,
} from "../model/data";
import { changeItem, holdsFields, itemsOf, kindOf, parentOf, readItem } from "../model/fields";
import { definition, NODE_KINDS } from "../model/schema";
import { useDesign } from "../store";
import { DraftInput, Select } from "../ui/controls";
import { ProblemList } from "../ui/Problems";
import { Expression, NamesContext } from "./Expression";
import { Entry, Form } from "./Form";
import { namesAt } from "./names";
import { RowsSource } from "./widgets";

const TYPES = "string integer decimal double boolean date time timestamp timestamptz json binary".split(" ");
const ROW_OPTIONS = ["link", "join", "where", "group_by", "order_by"];
const OTHER_ROW_OPTIONS = ["having", "qualify", "distinct", "limit", "checks"];
const FIELD_OPTIONS = [
  "description",
  "null_if",
  "omit_if",
  "omit_null",
  "omit_empty",
  "inline",
  "namespace",
  "trim_zeros",
];
const AGGREGATES = ["SUM", "COUNT", "AVG", "MIN", "MAX"];

function TypeEntry({ label, type, onChange }: { label: string; type: string; onChange: (type?: string) => void }) {
  const [, precision, scale] = /^decimal\((\d+), *(\d+)\)$/.exec(type) ?? [];
  const setDigits = (whole = precision, fraction = scale) => onChange(`decimal(${whole || 18},${fraction || 0})`);
  const choose = (next: string) => (next === "decimal" ? setDigits("18", "2") : onChange(next || undefined));
  return (
    <Entry label={label}>
      <div className="row">
        <Select
          label={label}
          value={precision ? "decimal" : type}
          choices={TYPES}
          unset="as it comes"
          onChange={choose}
        />
        {precision && scale && (
          <>
            <span className="muted">precision</span>
            <DraftInput type="number" label="Precision" value={precision} onChange={(next) => setDigits(next)} />
            <span className="muted">scale</span>
            <DraftInput type="number" label="Scale" value={scale} onChange={(next) => setDigits(precision, next)} />
          </>
        )}
      </div>
    </Entry>
  );
}

/** Writes an aggregate over an array beside the field, as an expression that can then be edited. */
function SiblingAggregate({ path, value, onChange }: { path: Path; value: string; onChange: (text: string) => void }) {
  const design = useDesign();
  const { data } = design;
  const siblings = (get(data, path.slice(0, -1)) as Value[]).map((item) => readItem(item).name);
  const names = namesAt(design, parentOf(path));
  const choices = siblings.flatMap((name) => {
    const array = names.findLast((one) => one.name === name && one.repeats);
    // An input array of the same name must be told apart.
    const isShared = names.filter((one) => one.name === name && one.type !== "source").length > 1;
    const spelling = isShared ? array?.id : array?.spelling;
    return array && spelling ? [spelling, ...array.children.map((field) => `${spelling}.${field.spelling}`)] : [];
  });
  const [, aggregate = "SUM", argument = ""] = new RegExp(`^(${AGGREGATES.join("|")})\\((.*)\\)$`).exec(value) ?? [];
  if (choices.length === 0) return null;
  const isOne = choices.includes(argument);
  return (
    <Entry label="Aggregate">
      <div className="row">
        <Select
          label="Aggregate this sibling array"
          value={isOne ? argument : ""}
          choices={choices}
          unset="a sibling array…"
          onChange={(next) => onChange(next && `${aggregate}(${next})`)}
        />
        {isOne && (
          <Select
            label="Aggregate function"
            value={aggregate}
            choices={AGGREGATES}
            onChange={(next) => onChange(`${next}(${argument})`)}
          />
        )}
      </div>
    </Entry>
  );
}

function withKind(options: Options, old: string, kind: string): Options {
  const next = old in options ? withKeyRenamed(options, old, kind) : { [kind]: "$parent", ...options };
  const key = kind === "map" ? (next.key ?? "") : undefined;
  // A lookup gives one value, and a struct has fields.
  const first = asText(readItem(itemsOf(next)[0]).options.value);
  if (kind === "lookup") return { ...next, key, fields: undefined, except: undefined, value: next.value ?? first };
  if (kind !== "struct" || next.value === undefined) return { ...next, key };
  return { ...next, key, value: undefined, fields: next.value ? [{ value: next.value }] : [] };
}

/** The parent's own row needs no link, and takes no option for rows but a filter. */
function withSource(options: Options, kind: string, source: Value | undefined): Options {
  const dropped = source === "$parent" ? [...ROW_OPTIONS, ...OTHER_ROW_OPTIONS] : [];
  const kept = entriesOf(options).filter(([key]) => ["where", "checks"].includes(key) || !dropped.includes(key));
  return { ...fromEntries(kept), [kind]: source };
}

export function FieldForm({ path }: { path: Path }) {
  const design = useDesign();
  const { store, data, problemsAt } = design;
  const { name, options, isWildcard } = readItem(get(data, path));
  const kind = kindOf(options) ?? (holdsFields(options) ? "struct" : undefined);
  const own = [...path, name];
  const set = (key: string, value: Value | undefined, isTyping?: boolean) =>
    store.edit(
      (data) => changeItem(data, path, (old) => ({ ...old, [key]: value })),
      isTyping ? [...path, key].join() : undefined,
    );
  if (isWildcard) {
    return (
      <Entry label="Copies">
        <DraftInput label="Copies" value={name} onChange={(text) => store.edit((data) => put(data, path, text))} />
        <ProblemList problems={problemsAt(path)} />
      </Entry>
    );
  }

  const isInherited = kind === "struct" && (options.struct ?? "$parent") === "$parent";
  const hasValue = !kind || kind === "lookup" || "value" in options || (kind !== "struct" && !("fields" in options));
  const rowOptions = !kind ? [] : isInherited ? ["where"] : [...ROW_OPTIONS, ...(kind === "map" ? ["key"] : [])];
  const others = [
    ...(kind && !isInherited ? OTHER_ROW_OPTIONS : []),
    ...(hasValue ? ["fragment"] : ["struct_name", "except", "unflatten"]),
  ];
  const { properties } = definition("field");
  const keys = [...rowOptions, ...FIELD_OPTIONS, ...others];
  const listed = Object.keys(properties).filter(
    (key) => [...ROW_OPTIONS, ...OTHER_ROW_OPTIONS].includes(key) && key in options,
  );
  const shown = [...new Set([...keys, ...listed])];
  const valuePath = isOptions(get(data, own)) ? [...own, "value"] : path;
  const setValue = (text: string) =>
    store.edit(
      (data) => changeItem(data, path, (old) => ({ ...old, text: undefined, value: text })),
      `${path.join()} value`,
    );
  const elsewhere = problemsAt(path).filter(
    (problem) => ![...shown, "fields"].includes(String(problem.path[own.length])),
  );
  return (
    <NamesContext value={namesAt(design, path)}>
      <Entry label="Name">
        <DraftInput label="Name" value={name} onChange={(next) => store.rename(path, next)} />
      </Entry>
      {kind && (
        <Entry label="Source">
          <div className="row">
            <Select
              label="Kind"
              value={kind}
              choices={NODE_KINDS}
              onChange={(next) => store.edit((data) => changeItem(data, path, (old) => withKind(old, kind, next)))}
            />
            <RowsSource
              label="Source"
              value={options[kind] ?? "$parent"}
              path={[...own, kind]}
              onChange={(next) => store.edit((data) => changeItem(data, path, (old) => withSource(old, kind, next)))}
              canInherit
            />
          </div>
          {!hasValue && <ProblemList problems={elsewhere} />}
        </Entry>
      )}
      {hasValue && (
        <Entry label="Expression">
          <Expression
            label="Expression"
            value={"text" in options ? { text: options.text } : options.value}
            path={valuePath}
            onChange={setValue}
            hint="Ctrl+Space lists the fields and functions"
          />
          <ProblemList problems={elsewhere} />
        </Entry>
      )}
      {!kind && <SiblingAggregate path={path} value={asText(options.value)} onChange={setValue} />}
      {kind === "array" && !isOptions(options.value) && (
        <Entry label="Elements">
          <Select
            label="Elements"
            value={"value" in options ? "plain values" : "structs"}
            choices={["structs", "plain values"]}
            onChange={(next) =>
              next === "structs" ? store.reshape(path, "structs", "values") : store.reshape(path, "values", "structs")
            }
          />
        </Entry>
      )}
      {(hasValue || "type" in options) && (
        <TypeEntry
          label={kind === "array" ? "Element type" : "Type"}
          type={asText(options.type)}
          onChange={(type) => set("type", type)}
        />
      )}
      <Form
        properties={Object.fromEntries(shown.map((key) => [key, properties[key]!]))}
        options={options}
        path={own}
        onChange={set}
        first={[...rowOptions, "description", "struct_name"]}
      />
    </NamesContext>
  );
}
