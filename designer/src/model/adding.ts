// What it means to add an incoming field to an output node.
import { call } from "../api";
import { asList, asOptions, freeName, get, type Options, type Path, put, type Value } from "./data";
import { itemsOf, kindOf, namesIn, nodesAbove, writeItem } from "./fields";
import { addDataset, stepKind } from "./graph";
import { holds, type Incoming, lineage, pathFrom, rowsOf, singleValues, standingsOf } from "./incoming";

export const WAYS = {
  field: "Add the field",
  preserve: "Preserve it as it is",
  group: "Add its whole group",
  children: "Add its single-occurring children",
  array: "Add as a nested array",
  struct: "Add as a struct",
  flatten: "Flatten the array",
  tables: "Add all descendants as tables",
};
export type Way = keyof typeof WAYS;

/** The likeliest comes first. */
export function waysFor(field: Incoming, data: Options, node: Path, tree: Incoming[]): Way[] {
  const nodes = nodesAbove(data, node);
  const step = nodes.at(-1)!;
  const isDeep = field.children.some((child) => child.children.length > 0 || child.repeats);
  if (stepKind(step) === "unnest") return [field.repeats ? "tables" : "field"];
  if (stepKind(step) === "flatten") return [field.repeats ? "flatten" : "field"];
  if (!field.parent) {
    const isOwn = itemsOf(step).length === 0 || standingsOf(nodes, tree).some(({ rows }) => holds(field, rows));
    const ways: Way[] = isOwn ? ["group", "struct", "array"] : ["array", "struct", "group"];
    return isDeep ? [...ways, "children", "tables"] : ways;
  }
  if (!field.repeats) return field.children.length > 0 ? ["preserve", "children", "group"] : ["field", "group"];
  if (field.children.length === 0) return ["preserve", "flatten", "tables"];
  return ["preserve", "array", "children", "struct", "flatten", "tables"];
}

/** Changes `data`, and says in `notes` what it decided by itself. */
export class Adder {
  readonly notes: string[] = [];
  /** What the user may want to look at next. */
  focus?: Path;
  private joinKeys: string[] = [];

  constructor(
    private data: Options,
    private text: string,
    private tree: Incoming[],
  ) {}

  async add(field: Incoming, way: Way, path: Path): Promise<void> {
    const kind = stepKind(this.node(path.slice(0, 2)));
    if (kind !== "from") return this.addPath(field, kind!, this.node(path.slice(0, 2)));
    const plain = (fields: Incoming[]) => fields.forEach((one) => this.copy(one, path));
    if (way === "tables") {
      const step = { unnest: "" };
      this.addPath(field, "unnest", step);
      this.focus = addDataset(this.data, "steps", "Tables", step);
    } else if (way === "array" || (way === "struct" && !field.parent && !this.sees(field, path))) {
      await this.nest(field, way, path);
    } else if (way === "field" || way === "preserve") {
      await this.reach(rowsOf(field), path);
      plain([field]);
    } else if (way === "group") {
      const group = field.children.length > 0 ? field : field.parent!;
      await this.reach(group.repeats ? group : rowsOf(group), path);
      plain(group.children.filter((one) => !this.joinKeys.includes(one.id)));
    } else {
      await this.reach(field.repeats ? field : rowsOf(field), path);
      if (way === "struct") {
        const inner = this.append(path, field.name, { fields: [] });
        field.children.forEach((one) => this.copy(one, inner));
      } else if (way === "children") plain(singleValues(field));
      else if (field.children.length > 0) plain(field.children);
      else this.append(path, field.name, { value: this.standingOn(field, path)?.alias ?? "elem" });
    }
  }

  private node = (path: Path) => asOptions(get(this.data, path));
  private standings = (path: Path) => standingsOf(nodesAbove(this.data, path), this.tree);
  private standingOn = (outer: Incoming, path: Path) => this.standings(path).find(({ rows }) => holds(outer, rows));
  private sees = (rows: Incoming, path: Path) => this.standingOn(rows, path) !== undefined;

  private addPath(field: Incoming, kind: string, step: Options): void {
    const dataset = lineage(field)[0]!;
    const option = kind === "unnest" ? "include" : "fields";
    const paths = step[kind] === dataset.id ? asList(step[option]) : [];
    const path = pathFrom(dataset, field);
    step[kind] = dataset.id;
    put(step, [option], field === dataset ? undefined : [...new Set([...paths, path])]);
  }

  private append(path: Path, wanted: string, options: Options): Path {
    const node = this.node(path);
    const name = freeName(wanted, namesIn(node));
    node.fields = [...(node.fields === undefined ? ["*"] : itemsOf(node)), writeItem(name, options)];
    return [...path, "fields", node.fields.length - 1, name];
  }

  private copy(field: Incoming, path: Path): void {
    const standing = this.standingOn(rowsOf(field), path)!;
    const dataset = lineage(field)[0]!;
    const owner = nodesAbove(this.data, path).find((node) => kindOf(node) && node.struct !== "$parent")!;
    const isOwnRow = standing.rows.id === rowsOf(field).id;
    let value = `${dataset.spelling}.${pathFrom(dataset, field)}`;
    if (isOwnRow && standing.alias) value = `${standing.alias}.${pathFrom(standing.rows, field)}`;
    if (isOwnRow && standing.rows === this.standings(path)[0]?.rows && !owner.join)
      value = pathFrom(standing.rows, field);
    this.append(path, field.name, { value });
  }

  private async linkTo(child: Incoming, path: Path): Promise<[string, string][]> {
    const parent = this.standings(path)[0]?.rows;
    if (!parent || this.sees(lineage(child)[0]!, path)) return [];
    const [own, above] = [child, parent].map((rows) => lineage(rows)[0]!.name) as [string, string];
    const { keys, reason } = await call("link", { text: this.text, parent: above, child: own });
    const pairs = keys.map(([a, b]) => `${own}.${a} = ${above}.${b}`).join(", ");
    this.notes.push(pairs ? `Linked ${pairs}, ${reason}.` : `No link to ${above} was found: set one for ${own}.`);
    return keys;
  }

  private async nest(rows: Incoming, kind: string, path: Path): Promise<void> {
    await this.reach(rows.parent ? rowsOf(rows) : (this.standings(path)[0]?.rows ?? rows), path);
    const keys = await this.linkTo(rows, path);
    const inner = this.append(path, rows.name, { [kind]: rows.id, link: shortLink(keys), fields: [] });
    for (const child of rows.children) if (!keys.some(([own]) => own === child.spelling)) this.copy(child, inner);
    this.focus = inner.slice(0, -1);
  }

  /** Gives the node these rows, unless it sees them. */
  private async reach(rows: Incoming, path: Path): Promise<void> {
    if (this.sees(rows, path)) return;
    const node = this.node(path);
    const kind = kindOf(node) ?? "struct";
    const isInherited = (node[kind] ?? "$parent") === "$parent";
    const above = this.standings(path)[0]?.rows;
    const goesDeeper = above !== undefined && holds(above, rows);
    if (goesDeeper && isInherited && kind === "struct") return this.reach(rows, path.slice(0, -3));
    if (goesDeeper || !above || (itemsOf(node).length === 0 && "fields" in node && !node.join)) {
      const keys = goesDeeper || kind === "from" ? [] : await this.linkTo(rows, path.slice(0, -3));
      const { fields, ...rest } = node;
      put(this.data, path, { ...rest, [kind]: rows.id, ...(goesDeeper ? {} : { link: shortLink(keys) }), fields });
      this.notes.push(`The source of ${path.at(-1)} is now ${rows.id}.`);
      return;
    }
    if (isInherited) return this.reach(rows, path.slice(0, -3));
    const keys = await this.linkTo(rows, path);
    const [own, other] = [rows, above].map((one) => lineage(one)[0]!.spelling);
    const using = keys.length > 0 && keys.every(([a, b]) => a === b) ? keys.map(([key]) => key) : undefined;
    const condition = using ? undefined : keys.map(([a, b]) => `${own}.${a} = ${other}.${b}`).join(" AND ");
    const join = this.sees(lineage(rows)[0]!, path) ? { cross: rows.id } : { left: rows.id, using, condition };
    node.join = [...asList(node.join), join];
    this.joinKeys = keys.map(([key]) => `${rows.id}.${key}`);
    this.notes.push(`${rows.id} is joined to ${path.at(-1)}.`);
  }
}

const shortLink = (keys: [string, string][]) =>
  linkOption(keys.map(([own, parent]) => [own, own === parent ? "" : parent]));

/** An empty parent's side stands for the same column. */
export function linkOption(keys: [string, string][]): Value | undefined {
  if (keys.length === 0) return undefined;
  if (keys.some(([, parent]) => parent !== "")) {
    return Object.fromEntries(keys.map(([own, parent]) => [own, parent || own]));
  }
  return keys.length === 1 ? keys[0]![0] : keys.map(([own]) => own);
}
