// The items of `fields`, as they are written.
import { asList, asText, entriesOf, get, isOptions, type Options, type Path, put, type Value } from "./data";
import { NODE_KINDS } from "./schema";

export interface Item {
  name: string;
  /** The long form, also for an item that is written shorter. */
  options: Options;
  isWildcard: boolean;
}

const WORD = /"(?:[^"]|"")*"|[\p{L}_][\p{L}\p{N}_]*/gu;
const REFERENCE = new RegExp(`^(?:${WORD.source})(?:\\.(?:${WORD.source}))*$`, "u");

const RESERVED = /^(and|or|not|is|in|like|between|case|when|then|else|null|true|false|as|distinct)$/i;

export const unquote = (word: string) => (word.startsWith('"') ? word.slice(1, -1).replaceAll('""', '"') : word);
export const spell = (name: string) =>
  /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && !RESERVED.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
export const wordsOf = (reference: string) => (reference.match(WORD) ?? []).map(unquote);

export function readItem(item: Value | undefined): Item {
  if (!isOptions(item)) {
    const text = asText(item);
    const isWildcard = /(^|\.)\*\*?$/.test(text);
    return { name: isWildcard ? text : (wordsOf(text).at(-1) ?? text), options: { value: text }, isWildcard };
  }
  const [name, value] = Object.entries(item)[0] ?? ["", ""];
  return { name, options: isOptions(value) ? value : { value: value ?? "" }, isWildcard: false };
}

/** In its shortest form. */
export function writeItem(name: string, options: Options): Value {
  const { value, ...rest } = options;
  if (typeof value !== "string" || Object.values(rest).some((option) => option !== undefined))
    return { [name]: options };
  return REFERENCE.test(value) && !RESERVED.test(value) && readItem(value).name === name ? value : { [name]: value };
}

export const kindOf = (node: Options) => ["from", ...NODE_KINDS].find((kind) => kind in node);
export const holdsFields = (node: Options) => "fields" in node || (kindOf(node) !== undefined && !("value" in node));
export const itemsOf = (node: Options) => asList(node.fields);

/** The items of a list or a map, each a text or a map with one entry. */
export const itemsIn = (value: Value | undefined) =>
  asList(value).flatMap((item): Value[] =>
    isOptions(item) ? entriesOf(item).map(([name, one]) => ({ [name]: one })) : [item],
  );

/** A node and all inside it. A node's path ends in its name. */
export function nodesBelow(node: Options, path: Path): [Options, Path][] {
  const inner = itemsOf(node).flatMap((item, i) => {
    const { name, options } = readItem(item);
    return holdsFields(options) || kindOf(options) ? nodesBelow(options, [...path, "fields", i, name]) : [];
  });
  return [[node, path], ...inner, ...(isOptions(node.value) ? nodesBelow(node.value, [...path, "value"]) : [])];
}

/** The path of the step or the item whose `fields` have this item. */
export const parentOf = (item: Path) => item.slice(0, Math.max(2, item.length - 3));

/** A path as the engine gives it has texts for the indexes of items too. */
export const pathFrom = (keys: string[]): Path => keys.map((key, i) => (i > 2 && i % 3 === 0 ? Number(key) : key));

/** Makes every `fields` a list with one field in each item, so that a field has one path. */
export function tidy(node: Options): void {
  if (isOptions(node.value)) tidy(node.value);
  if (node.fields === undefined) return;
  node.fields = itemsIn(node.fields);
  for (const item of node.fields) tidy(readItem(item).options);
}

export function changeItem(data: Options, path: Path, change: (options: Options) => Options): void {
  const { name, options } = readItem(get(data, path));
  put(data, path, writeItem(name, change(options)));
}
