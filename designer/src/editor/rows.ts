// The rows of the output panel. The engine says what each is made of.
import type { Dataset, Field } from "../api";
import type { Wiring } from "../api/edits";
import { asList, asOptions, asText, get, type Options, type Path, same } from "../model/data";
import { holdsFields, itemsOf, kindOf, parentOf, readItem } from "../model/fields";
import { stepKind } from "../model/graph";
import { descend, fieldAt, type Incoming } from "../model/incoming";

export interface OutputRow {
  key: string;
  depth: number;
  name: string;
  type: string;
  /** The source of a node, or the expression of a field. */
  detail: string;
  /** What selecting it selects. A row that the engine derives has its owner's, and a `column`. */
  path: Path;
  column?: string[];
  isDerived?: boolean;
  /** Of a node. */
  options?: Options;
  /** The incoming fields that it is made of. */
  from: Incoming[];
}

export const isSelected = (row: OutputRow, path: Path, column?: string[]) =>
  same(row.path, path) && same(row.column, column);

/** The step or the item itself if it has fields, and else the one that holds it. */
export const holderOf = (data: Options, path: Path) =>
  path.length <= 2 || holdsFields(readItem(get(data, path)).options) ? path : parentOf(path);

class RowMaker {
  private wires = new Map<string, Incoming[]>();

  constructor(wiring: Wiring, tree: Incoming[]) {
    for (const { path, column, from } of wiring.wires) {
      const key = JSON.stringify([path, column]);
      this.wires.set(key, [...(this.wires.get(key) ?? []), ...from.flatMap((field) => fieldAt(tree, field) ?? [])]);
    }
  }

  from = (path: Path, column: string[] = []) => this.wires.get(JSON.stringify([path.map(String), column]));

  derived(fields: Field[], owner: OutputRow): OutputRow[] {
    return fields.flatMap(({ name, type, fields: inner }) => {
      const column = [...(owner.column ?? []), name];
      // What is copied whole has its members in the same places.
      const from = this.from(owner.path, column) ?? owner.from.flatMap((one) => descend(one, [name]) ?? []);
      const [key, depth] = [`${owner.key}/${name}`, owner.depth + 1];
      const row = { key, depth, name, type, detail: "", path: owner.path, column, isDerived: true, from };
      return [row, ...this.derived(inner, row)];
    });
  }

  node(own: OutputRow, node: Options, known: Field[]): OutputRow[] {
    const detail = asText(node[kindOf(node) ?? "struct"]).replace(/^\$parent$/, "inherited");
    const top = { ...own, options: node, detail: kindOf(node) ? detail : "inherited" };
    if (node.fields === undefined) return [top, ...this.derived(known, top)];
    const inner = itemsOf(node).flatMap((item, i): OutputRow[] => {
      const { name, options, isWildcard } = readItem(item);
      const path = [...own.path, ...(own.depth > 0 ? [own.name] : []), "fields", i];
      const field = known.find((one) => one.name === name);
      const expression = asText(options.value);
      const detail = "text" in options ? `'${asText(options.text)}'` : expression === name ? "" : expression;
      const [type, from] = [field?.type ?? "", this.from(path) ?? []];
      const row = { key: path.join("/"), depth: own.depth + 1, name, type, detail, path, from };
      const isCopied = (one: Field) => this.from(path, [one.name]);
      if (isWildcard) return [row, ...this.derived(known.filter(isCopied), row)];
      return holdsFields(options) || kindOf(options) ? this.node(row, options, field?.fields ?? []) : [row];
    });
    return [top, ...inner];
  }
}

export function outputRows(
  { data, tree, datasets, wiring }: { data: Options; tree: Incoming[]; datasets: Dataset[]; wiring: Wiring },
  path: Path,
): OutputRow[] {
  const maker = new RowMaker(wiring, tree);
  const step = asOptions(get(data, path));
  const outputs = datasets.filter(({ owner }) => owner === path[1]);
  const kind = stepKind(step) ?? "from";
  const root = { key: "", depth: 0, name: String(path[1]), type: "", detail: "", path, from: maker.from(path) ?? [] };
  if (kind === "from") return maker.node(root, step, outputs[0]?.fields ?? []);
  const top = { ...root, detail: asList(step[kind]).map(asText).join(", ") };
  const inner = outputs.flatMap(({ name, owner, fields }): Field[] => {
    const table = name.slice(owner.length + 1);
    return name === owner ? fields : [{ name: table, spelling: table, type: "table", repeats: true, fields }];
  });
  return [top, ...maker.derived(inner, { ...top, from: [] })];
}
