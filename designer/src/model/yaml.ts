// From text to data and back. An edit changes only the lines that it must.
import { type Document, isMap, isNode, isScalar, isSeq, parseDocument, Scalar } from "yaml";
import type { Diagnostic } from "../api";
import { asOptions, isOptions, type Options, type Path, same, type Value } from "./data";
import { keepLayout } from "./layout";

export interface Parsed {
  text: string;
  document: Document;
  data: Options;
  isBroken: boolean;
}

export function parse(text: string): Parsed {
  const document = parseDocument(text, { schema: "failsafe" });
  try {
    return { text, document, data: asOptions(document.toJS() as Value), isBroken: document.errors.length > 0 };
  } catch {
    return { text, document, data: {}, isBroken: true }; // an alias without its anchor
  }
}

function fresh(document: Document, value: Value | undefined): unknown {
  const node = document.createNode(value, { aliasDuplicateObjects: false });
  const isShortList = Array.isArray(value) && value.every((item) => typeof item === "string");
  if (isSeq(node)) node.flow = isShortList && value.join().length < 60;
  return node;
}

/** Gives a node for `next`, made of as much of `node`, with its comments and quotes, as still holds. */
function reconcile(document: Document, node: unknown, old: Value | undefined, next: Value | undefined): unknown {
  if (same(old, next)) return node;
  if (isScalar(node) && typeof next === "string") {
    if (old === "" || old === null) node.type = Scalar.PLAIN;
    return Object.assign(node, { value: next, source: undefined });
  }
  if (isSeq(node) && Array.isArray(old) && Array.isArray(next)) {
    const unused = new Set(old.keys());
    const take = (fits: (index: number) => boolean) => {
      const index = [...unused].find(fits);
      if (index !== undefined) unused.delete(index);
      return index;
    };
    const kept = next.map((item) => take((index) => same(old[index], item)));
    const items = node.items;
    node.items = next.map((item, i) => {
      const index = kept[i] ?? take(() => true);
      return index === undefined ? fresh(document, item) : reconcile(document, items[index], old[index], item);
    });
    if (old.length === 0 || (next.some(isOptions) && !old.some(isOptions))) node.flow = false;
    return node;
  }
  if (isMap(node) && isOptions(old) && isOptions(next)) {
    const pairs = new Map(node.items.map((pair) => [String(isScalar(pair.key) ? pair.key.value : pair.key), pair]));
    const oldKeys = Object.keys(old);
    if (oldKeys.length === 0) node.flow = false;
    node.items = Object.entries(next).map(([key, value], i) => {
      const here = oldKeys[i];
      const oldKey = !pairs.has(key) && here !== undefined && !Object.hasOwn(next, here) ? here : key;
      const pair = pairs.get(oldKey);
      if (!pair) return document.createPair(key, fresh(document, value));
      pair.key = reconcile(document, pair.key, oldKey, key);
      pair.value = reconcile(document, pair.value, old[oldKey], value);
      return pair;
    });
    return node;
  }
  // A scalar that gains a name or options lives on inside them.
  const made = fresh(document, next);
  if (isNode(node) && isNode(made)) {
    const { comment, commentBefore, spaceBefore } = node;
    Object.assign(made, { commentBefore, spaceBefore });
    const last = isMap(made) ? made.items[0]?.value : made;
    if (isNode(last)) last.comment = comment;
  }
  return made;
}

export function withData(parsed: Parsed, next: Options): string {
  if (parsed.text.includes("\r\n")) {
    return withData(parse(parsed.text.replaceAll("\r\n", "\n")), next).replaceAll("\n", "\r\n");
  }
  const { document, data } = parse(parsed.text);
  const style = {
    lineWidth: 0,
    flowCollectionPadding: false,
    indent: /^[\w-]+:.*\n(?:\s*(?:#.*)?\n)*( +)[^\s#]/m.exec(parsed.text)?.[1]?.length ?? 2,
    indentSeq: !/^( *)[\w-]+: *\n\1- /m.test(parsed.text),
  };
  const before = document.toString(style);
  document.contents = reconcile(
    document,
    document.contents,
    data,
    JSON.parse(JSON.stringify(next)) as Options,
  ) as never;
  const after = document.toString(style);
  const merged = keepLayout(parsed.text, before, after);
  const check = parse(merged);
  return !check.isBroken && same(check.data, parse(after).data) ? merged : after;
}

export interface Problem extends Diagnostic {
  path: Path;
  /** In the whole text, and in the scalar's own. */
  range: [number, number];
  within?: [number, number];
}

export function locate({ text, document }: Parsed, diagnostic: Diagnostic): Problem {
  if (!diagnostic.span) return { ...diagnostic, path: [], range: [0, 0] };
  const { line, column, length } = diagnostic.span;
  const lines = text.split("\n");
  const lineStart = lines.slice(0, line - 1).reduce((sum, one) => sum + one.length + 1, 0);
  const offsetOf = (characters: number) =>
    lineStart + [...(lines[line - 1] ?? "")].slice(0, characters).join("").length;
  const range: [number, number] = [offsetOf(column - 1), offsetOf(column - 1 + length)];
  const begins = (node: unknown) => isNode(node) && !!node.range && node.range[0] <= range[0];
  const path: Path = [];
  let node: unknown = document.contents;
  while (isMap(node) || isSeq(node)) {
    if (isSeq(node)) {
      const index: number = node.items.findLastIndex(begins);
      if (index >= 0) path.push(index);
      node = node.items[index];
    } else {
      const pair = node.items.findLast(({ key }) => begins(key));
      if (isScalar(pair?.key)) path.push(String(pair.key.value));
      node = begins(pair?.value) ? pair?.value : undefined;
    }
  }
  if (!isScalar(node) || !node.range) return { ...diagnostic, path, range };
  const start = node.range[0] + (node.type === Scalar.PLAIN ? 0 : 1);
  return { ...diagnostic, path, range, within: [range[0] - start, range[1] - start] };
}
