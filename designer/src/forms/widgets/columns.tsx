// The widgets of lists whose items are `VALUE`, `name: VALUE` or `name: {OPTIONS}`.
import type { ReactNode } from "react";
import {
  asOptions,
  asText,
  entriesOf,
  freeName,
  isOptions,
  type Options,
  type Path,
  type Value,
} from "../../model/data";
import { holdsFields, itemsIn, kindOf, readItem, spell, wordsOf } from "../../model/fields";
import { NameInput, writtenLike } from "./lists";
import { ExpressionOrNode, WithOptions, withOption } from "./nested";
import { OneExpression, Text } from "./plain";
import type { Change, WidgetProps } from "./props";
import { Rows } from "./Rows";

interface ItemProps extends Omit<WidgetProps, "onChange"> {
  /** Empty if it has none. */
  name: string;
  /** Gives the name that an item needs before it can have options. */
  propose: (wanted: string) => string;
  write: (name: string, value: Value, isTyping?: boolean) => void;
}

function Items({ label, value, onChange, path, hint, Item }: WidgetProps & { Item: (props: ItemProps) => ReactNode }) {
  const items = itemsIn(value);
  const entryOf = (item: Value): [string, Value] => entriesOf(asOptions(item))[0] ?? ["", item];
  const names = items.map((item) => entryOf(item)[0]);
  const write: Change<Value[]> = (next, isTyping) => onChange(writtenLike(value, next), isTyping);
  return (
    <Rows<Value> label={label} rows={items} blank="" onChange={write}>
      {(item, change, label, i) => {
        const [name, inner] = entryOf(item);
        const own: Path = [...path, ...(Array.isArray(value) ? [i] : []), ...(name ? [name] : [])];
        return (
          <Item
            label={label}
            hint={hint}
            path={own}
            name={name}
            value={inner}
            propose={(wanted) => freeName(wanted, names.toSpliced(i, 1))}
            write={(name, next, isTyping) => change(name === "" ? next : { [name]: next }, isTyping)}
          />
        );
      }}
    </Rows>
  );
}

function Column({ name, write, propose, ...props }: ItemProps) {
  const value = props.value ?? "";
  // Without a name, `{text: ...}` would be read as a column called "text".
  const rename = (next: string) => write(next || (isOptions(value) ? propose("column") : ""), value);
  return (
    <>
      <NameInput label={props.label} value={name} hint="name, if another" onChange={rename} />
      <OneExpression {...props} onChange={(next, isTyping) => write(name, next ?? "", isTyping)} />
    </>
  );
}

const hasOnly = (options: Options, key: string) => Object.keys(options).every((one) => one === key);

function PathColumn({ name, write, propose, label, value, path, hint }: ItemProps) {
  const options = isOptions(value) ? value : { path: value ?? "" };
  const save = (name: string, next: Options, isTyping?: boolean) => {
    if (hasOnly(next, "path")) return write(name, next.path ?? "", isTyping);
    write(name || propose(wordsOf(asText(next.path)).at(-1) ?? "column"), next, isTyping);
  };
  const change: Change<Options> = (next, isTyping) => save(name, next, isTyping);
  return (
    <WithOptions
      of="path"
      except={["path"]}
      label={label}
      path={path}
      options={options}
      onChange={change}
      isDisabled={value === "" && !name}
    >
      <NameInput label={label} value={name} onChange={(next) => save(next, options)} />
      <Text
        label={label}
        path={path}
        hint={hint}
        value={options.path}
        onChange={(next) => change({ ...options, path: next ?? "" })}
      />
    </WithOptions>
  );
}

const FIRST_OF_A_FIELD = ["type", "fragment", "inline", "omit_null", "omit_empty"];

function Field({ name, write, propose, label, value, path, hint }: ItemProps) {
  const written = isOptions(value) ? value : { value: value ?? "" };
  // In `note: {omit_null: true}` the name is the value too.
  const isCopy = !kindOf(written) && !holdsFields(written) && !("value" in written) && !("text" in written);
  const options = isCopy ? { value: spell(name), ...written } : written;
  const save = (wanted: string, next: Options, isTyping?: boolean) => {
    if (hasOnly(next, "value") && !isOptions(next.value)) {
      return write(isCopy && next.value === spell(wanted) ? "" : wanted, next.value ?? "", isTyping);
    }
    const own = wanted || propose(readItem(asText(next.value)).name || "field");
    const isImplied = isCopy && !kindOf(next) && next.value === spell(own);
    write(own, isImplied ? withOption(next, "value", undefined) : next, isTyping);
  };
  const change: Change<Options> = (next, isTyping) => save(name, next, isTyping);
  const setValue: Change = (next, isTyping) =>
    change(
      withOption(withOption(options, "text", undefined), "value", next ?? (kindOf(options) ? undefined : "")),
      isTyping,
    );
  return (
    <WithOptions
      of="field"
      except={["value", "text"]}
      first={FIRST_OF_A_FIELD}
      label={label}
      path={path}
      options={options}
      onChange={change}
      isDisabled={!name && (value === "" || readItem(value).isWildcard)}
    >
      <NameInput label={label} value={name} hint="name, if another" onChange={(next) => save(next, options)} />
      {"fields" in options && !("value" in options) ? (
        <span className="beside spacer muted">has the fields below</span>
      ) : (
        <ExpressionOrNode
          label={label}
          hint={hint}
          path={isOptions(value) ? [...path, "value"] : path}
          value={"text" in options ? { text: options.text } : options.value}
          onChange={setValue}
        />
      )}
    </WithOptions>
  );
}

export function Columns(props: WidgetProps) {
  return <Items {...props} Item={Column} />;
}

export function Paths(props: WidgetProps) {
  return <Items {...props} Item={PathColumn} />;
}

export function Fields(props: WidgetProps) {
  return <Items {...props} Item={Field} />;
}
