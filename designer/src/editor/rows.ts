// The rows of the output panel.
import type { Dataset, Field } from "../api";
import { asList, asOptions, asText, get, type Options, type Path } from "../model/data";
import { holdsFields, itemsOf, kindOf, nodesAbove, readItem, referencesIn } from "../model/fields";
import { stepKind } from "../model/graph";
import { descend, type Incoming, pointedAt, standingsOf } from "../model/incoming";

export interface OutputRow {
  key: string;
  depth: number;
  name: string;
  type: string;
  /** The source of a node, or the expression of a field. */
  detail: string;
  /** What selecting it selects. A row that the engine derives has its owner's. */
  path: Path;
  isDerived?: boolean;
  /** Of a node. */
  options?: Options;
  /** The incoming fields that it is made of. */
  from: Incoming[];
}

/** The path of the node that is selected, or that holds the selected field. */
export function nodeAt(data: Options, selection: Path): Path {
  if (selection.length <= 2) return selection;
  const { name, options } = readItem(get(data, selection));
  return holdsFields(options) ? [...selection, name] : selection.slice(0, -2);
}

function derivedRows(fields: Field[], owner: OutputRow, origin: (field: Field) => Incoming | undefined): OutputRow[] {
  return fields.flatMap((field) => {
    const from = origin(field);
    const { name, type } = field;
    const [key, depth] = [`${owner.key}/${name}`, owner.depth + 1];
    const row = { key, depth, name, type, detail: "", path: owner.path, isDerived: true, from: from ? [from] : [] };
    return [row, ...derivedRows(field.fields, row, (inner) => descend(from, [inner.name]))];
  });
}

function nodeRows(data: Options, path: Path, own: OutputRow, known: Field[], tree: Incoming[]): OutputRow[] {
  const nodes = nodesAbove(data, path);
  const node = nodes[0]!;
  const standings = standingsOf(nodes, tree);
  const byName = ({ spelling }: Field) => pointedAt(spelling, standings);
  own.options = node;
  own.detail = asText(node[kindOf(node) ?? "struct"]).replace(/^(\$parent)?$/, "inherited");
  own.from = standingsOf(nodes, tree)
    .slice(0, standings.length - standingsOf(nodes.slice(1), tree).length)
    .map(({ rows }) => rows);
  if (node.fields === undefined) return [own, ...derivedRows(known, own, byName)];
  const items = itemsOf(node).map(readItem);
  const inner = items.flatMap(({ name, options, isWildcard }, i): OutputRow[] => {
    const itemPath = [...path, "fields", i];
    const field = known.find((one) => one.name === name);
    const expression = asText(options.value);
    const from = referencesIn(expression).flatMap((reference) => pointedAt(reference, standings) ?? []);
    const detail = "text" in options ? `'${asText(options.text)}'` : expression === name ? "" : expression;
    const row = {
      key: itemPath.join("/"),
      depth: own.depth + 1,
      name,
      type: field?.type ?? "",
      detail,
      path: itemPath,
      from,
    };
    if (isWildcard) {
      const copied = known.filter((one) => !items.some((item) => item.name === one.name));
      const origin = (one: Field) => (name.startsWith("*") ? byName(one) : descend(from[0], [one.name]));
      return [{ ...row, from: [] }, ...derivedRows(copied.filter(origin), row, origin)];
    }
    if (!holdsFields(options) && !kindOf(options)) return [row];
    return nodeRows(data, [...itemPath, name], row, field?.fields ?? [], tree);
  });
  return [own, ...inner];
}

export function outputRows(data: Options, path: Path, tree: Incoming[], datasets: Dataset[]): OutputRow[] {
  const step = asOptions(get(data, path));
  const outputs = datasets.filter(({ owner }) => owner === path[1]);
  const kind = stepKind(step) ?? "from";
  const root: OutputRow = { key: "", depth: 0, name: String(path[1]), type: "", detail: "", path, from: [] };
  if (kind === "from") return nodeRows(data, path, root, outputs[0]?.fields ?? [], tree);
  const input = standingsOf([step], tree)[0]?.rows;
  const words = (name: string) => name.split(asText(step.separator) || "__");
  const top = { ...root, detail: asList(step[kind]).map(asText).join(", "), from: input ? [input] : [] };
  const tables = outputs.flatMap(({ name, owner, fields }) => {
    if (name === owner) return derivedRows(fields, top, (field) => descend(input, words(field.name)));
    const table = name.slice(owner.length + 1);
    const rows = kind === "unnest" ? descend(input, words(table).slice(1)) : input;
    const row = { ...root, key: `/${name}`, depth: 1, name: table, type: "table", isDerived: true };
    const origin = (field: Field) => descend(rows, words(field.name)) ?? (field.name === "value" ? rows : undefined);
    return [row, ...derivedRows(fields, row, origin)];
  });
  return [top, ...tables];
}
