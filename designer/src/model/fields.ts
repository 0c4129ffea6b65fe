// The items of `fields`, as they are written.
import { asList, asOptions, asText, get, isOptions, type Options, type Path, put, type Value } from "./data";
import { JOIN_KINDS, NODE_KINDS } from "./schema";

export interface Item {
  name: string;
  /** The long form, also for an item that is written shorter. */
  options: Options;
  isWildcard: boolean;
}

const WORD = /"(?:[^"]|"")*"|[\p{L}_][\p{L}\p{N}_]*/gu;
const REFERENCE = new RegExp(
  `'[^']*'|\\$+\\w+|((?:${WORD.source})(?:\\.(?:${WORD.source}|\\*+))*|^\\*+$)(\\s*\\()?`,
  "gu",
);

const RESERVED = /^(and|or|not|is|in|like|between|case|when|then|else|null|true|false|as|distinct)$/i;

export const unquote = (word: string) => (word.startsWith('"') ? word.slice(1, -1).replaceAll('""', '"') : word);
export const spell = (name: string) =>
  /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && !RESERVED.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
export const wordsOf = (reference: string) => (reference.match(WORD) ?? []).map(unquote);
/** What looks like references, for drawing lines. The engine alone says what they mean. */
export const referencesIn = (expression: string) =>
  [...expression.matchAll(REFERENCE)].flatMap(([, reference, call]) => (reference && !call ? reference : []));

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
  return referencesIn(value)[0] === value && readItem(value).name === name ? value : { [name]: value };
}

export const kindOf = (node: Options) => ["from", ...NODE_KINDS].find((kind) => kind in node);
export const holdsFields = (node: Options) => "fields" in node || (kindOf(node) !== undefined && !("value" in node));
export const itemsOf = (node: Options) => asList(node.fields);
export const namesIn = (node: Options) => itemsOf(node).map((item) => readItem(item).name);

/** The node's own source, and then those that it joins. */
export function sourcesOf(node: Options): string[] {
  const joined = asList(node.join).map((join) => JOIN_KINDS.map((kind) => asText(asOptions(join)[kind])).join(""));
  return [asText(node[kindOf(node) ?? "struct"]), ...joined].filter((source) => source !== "");
}

/** A node and all inside it. A node's path ends in its name. */
export function nodesBelow(node: Options, path: Path): [Options, Path][] {
  const inner = itemsOf(node).flatMap((item, i) => {
    const { name, options } = readItem(item);
    return holdsFields(options) || kindOf(options) ? nodesBelow(options, [...path, "fields", i, name]) : [];
  });
  return [[node, path], ...inner, ...(isOptions(node.value) ? nodesBelow(node.value, [...path, "value"]) : [])];
}

/** The step and the nodes on the way down to `path`, innermost first. */
export function nodesAbove(data: Options, path: Path): Options[] {
  const nodes: Options[] = [];
  for (let length = 2; length <= path.length; length += 3) nodes.unshift(asOptions(get(data, path.slice(0, length))));
  return nodes;
}

/** Makes every `fields` a list with one field in each item, so that a field has one path. */
export function tidy(node: Options): void {
  if (node.fields === undefined) return;
  const split = (item: Value): Value[] =>
    isOptions(item) ? Object.entries(item).map(([name, value]) => ({ [name]: value })) : [item];
  node.fields = itemsOf(node).flatMap(split);
  for (const item of node.fields) tidy(readItem(item).options);
}

export function changeItem(data: Options, path: Path, change: (options: Options) => Options): void {
  const { name, options } = readItem(get(data, path));
  put(data, path, writeItem(name, change(options)));
}
