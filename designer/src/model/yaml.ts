// From text to data, and from a place in the text to a path. The way back is the engine's.
import { type Document, isMap, isNode, isScalar, isSeq, parseDocument, Scalar } from "yaml";
import type { Diagnostic } from "../api";
import { asOptions, fromEntries, type Options, type Path, type Value } from "./data";

export interface Parsed {
  text: string;
  document: Document;
  data: Options;
  isBroken: boolean;
}

function toData(value: unknown, around: unknown[] = []): Value {
  if (around.includes(value)) throw new Error("an alias stands inside its own anchor");
  const inner = (one: unknown) => toData(one, [...around, value]);
  if (value instanceof Map) return fromEntries([...value].map(([key, one]) => [String(key), inner(one)]));
  return Array.isArray(value) ? value.map(inner) : (value as string | null);
}

export function parse(text: string): Parsed {
  const document = parseDocument(text, { schema: "failsafe" });
  try {
    const data = asOptions(toData(document.toJS({ mapAsMap: true })));
    return { text, document, data, isBroken: document.errors.length > 0 };
  } catch {
    return { text, document, data: {}, isBroken: true }; // an alias without its anchor, or inside it
  }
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
