// The widgets of lists and maps whose items are simple.
import { asList, asOptions, asText, entriesOf, freeName, fromEntries, isOptions, type Value } from "../../model/data";
import { itemsIn } from "../../model/fields";
import { useDesign } from "../../store";
import { DraftInput } from "../../ui/controls";
import { Expression } from "../Expression";
import type { Change, Widget, WidgetProps } from "./props";
import { Rows } from "./Rows";

export function NameInput(props: { label: string; value: string; hint?: string; onChange: (name: string) => void }) {
  const { label, hint = "name", ...rest } = props;
  return <DraftInput className="short" label={`${label} name`} placeholder={hint} {...rest} />;
}

/** The way back, to a map or a single text where `old` is one and the items allow it. */
export function writtenLike(old: Value | undefined, items: Value[]): Value | undefined {
  const entries = items.flatMap((item) => entriesOf(asOptions(item)));
  if (items.length === 0) return undefined;
  if (isOptions(old) && new Set(entries.map(([name]) => name)).size === items.length) return fromEntries(entries);
  return typeof old === "string" && items.length === 1 && entries.length === 0 ? items[0] : items;
}

export function listOf(Item: Widget): Widget {
  return function List({ label, value, onChange, path, hint }) {
    const isList = Array.isArray(value) && value.length > 0;
    const write: Change<Value[]> = (items, isTyping) =>
      onChange(items.length > 1 || (items.length > 0 && isList) ? items : items[0], isTyping);
    return (
      <Rows<Value> label={label} rows={asList(value)} blank="" onChange={write}>
        {(item, change, label, i) => (
          <Item
            label={label}
            value={item}
            hint={hint}
            path={Array.isArray(value) ? [...path, i] : path}
            onChange={(next, isTyping) => change(next ?? "", isTyping)}
          />
        )}
      </Rows>
    );
  };
}

type Pair = [string, Value];

/** An entry cannot be written without a name, so one that has none is given one at once. */
export function namedOf(Item: Widget): Widget {
  return function Named({ label, value, onChange, path, hint, property }) {
    const { store } = useDesign();
    const rows = entriesOf(asOptions(value));
    const { entryName = "unnamed" } = property ?? {};
    const write: Change<Pair[]> = (pairs, isTyping) => {
      const names = pairs.map(([name]) => name);
      const repeated = names.find((name, i) => names.indexOf(name) !== i);
      if (repeated !== undefined) return store.fail(`${label} has the name '${repeated}' already`);
      const named = pairs.map(([name, item]): Pair => [name || (entryName && freeName(entryName, names)), item]);
      onChange(named.length > 0 ? fromEntries(named) : undefined, isTyping);
    };
    return (
      <Rows<Pair> label={label} rows={rows} blank={["", ""]} onChange={write}>
        {([name, item], change, label) => (
          <>
            <NameInput label={label} value={name} onChange={(next) => change([next, item])} />
            <Item
              label={label}
              value={item}
              hint={hint}
              property={property}
              path={[...path, name]}
              onChange={(next, isTyping) => change([name, next ?? ""], isTyping)}
            />
          </>
        )}
      </Rows>
    );
  };
}

/** An empty parent's side stands for the same column. */
function linkOption(pairs: Pair[], old: Value | undefined): Value | undefined {
  const items = pairs.map(([own, parent]) => (parent === "" ? own : { [own]: parent }));
  return items.length === 1 && !Array.isArray(old) ? items[0] : writtenLike(old, items);
}

export function Link({ label, value, onChange }: WidgetProps) {
  const pairs = itemsIn(value).map((item): Pair => entriesOf(asOptions(item))[0] ?? [asText(item), ""]);
  const write: Change<Pair[]> = (next, isTyping) => onChange(linkOption(next, value), isTyping);
  return (
    <Rows<Pair> label={label} rows={pairs} blank={["", ""]} onChange={write}>
      {([own, parent], change, label) => (
        <>
          <Expression label={label} value={own} hint="Own column" onChange={(next) => change([next, parent], true)} />
          <span className="beside">=</span>
          <Expression
            label={`${label} in the parent`}
            value={parent}
            hint="The same in the parent"
            onChange={(next) => change([own, next], true)}
          />
        </>
      )}
    </Rows>
  );
}
