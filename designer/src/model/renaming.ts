// The engine finds what a new name changes, and this makes the changes.
import { call } from "../api";
import type { ScalarEdit } from "../api/edits";
import { asOptions, asText, get, type Options, type Path, put, withKeyRenamed } from "./data";
import { changeItem, kindOf, readItem, spell } from "./fields";
import { type Parsed, withData } from "./yaml";

const mentions = (value: unknown, text: string) => JSON.stringify(value ?? "").includes(text);

function apply(data: Options, { path, part, text }: ScalarEdit): void {
  const old = get(data, path);
  if (part === "value") return put(data, path, text);
  if (part === "key") {
    const owner = path.slice(0, -1);
    return put(data, owner, withKeyRenamed(asOptions(get(data, owner)), path.at(-1)!, text));
  }
  const [own, parent] = typeof old === "string" ? [old, old] : Object.entries(asOptions(old))[0]!;
  const sides = part === "own" ? [text, asText(parent)] : [own, text];
  put(data, path, sides[0] === sides[1] ? sides[0] : { [sides[0]!]: sides[1] });
}

/** `path` leads to a source, a step, or an item of `fields`. Changes `data`; gives the steps that were not searched. */
export async function rename(parsed: Parsed, data: Options, path: Path, name: string): Promise<string[]> {
  const isField = path.length > 2;
  let key = path;
  if (isField) {
    // A copy has no name of its own until it is written as `name: value`.
    const { name: old, options } = readItem(get(data, path));
    const isImplied = !kindOf(options) && !["value", "text", "fields"].some((option) => option in options);
    if (isImplied) options.value = spell(old);
    if (typeof get(data, path) === "string") put(data, path, { [old]: options.value });
    key = [...path, old];
  } else {
    // Tables are named after their dataset, and others refer to them by these names.
    for (const step of Object.values(asOptions(data.steps)).map(asOptions)) {
      if (step.unnest === path[1] && mentions(data, `.${path[1]}`)) step.name ??= step.unnest;
    }
  }
  const { edits, unchecked } = await call("rename", { text: withData(parsed, data), key: key.map(String), name });
  // Inner ones first, and values before their keys, so that the paths still hold.
  const order = ({ path, part }: ScalarEdit) => 2 * path.length + (part === "key" ? 0 : 1);
  for (const edit of edits.toSorted((a, b) => order(b) - order(a))) apply(data, edit);
  if (isField) changeItem(data, path, (options) => options);
  return unchecked.filter((step) => mentions(get(data, ["steps", step]), String(key.at(-1))));
}
