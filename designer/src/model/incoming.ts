// The datasets' fields as one tree, and where in it a node's sources stand.
import type { Dataset, Field } from "../api";
import type { FieldAddress } from "../api/edits";
import { asText, type Options } from "./data";
import { sourcesOf, spell, wordsOf } from "./fields";
import { stepKind } from "./graph";

export interface Incoming {
  /** As a source spells it: `Docs.orders.items`. */
  id: string;
  address: FieldAddress;
  name: string;
  spelling: string;
  type: string;
  /** A dataset or an array: something that has rows. */
  repeats: boolean;
  parent?: Incoming;
  children: Incoming[];
}

export interface Standing {
  rows: Incoming;
  alias?: string;
}

export function incomingTree(datasets: Dataset[]): Incoming[] {
  const grow = (parent: Incoming, fields: Field[]): Incoming => {
    parent.children = fields.map(({ fields: inner, ...field }) =>
      grow(
        {
          ...field,
          id: `${parent.id}.${field.spelling}`,
          address: [...parent.address, field.name],
          parent,
          children: [],
        },
        inner,
      ),
    );
    return parent;
  };
  return datasets.map(({ name, owner, fields }) => {
    const spelling = spell(name === owner ? name : name.slice(owner.length + 1));
    const id = name === owner ? spelling : `${spell(owner)}.${spelling}`;
    return grow({ id, address: [name], name, spelling, type: "", repeats: true, children: [] }, fields);
  });
}

/** From the dataset down to the field. */
export const lineage = (field: Incoming): Incoming[] => (field.parent ? [...lineage(field.parent), field] : [field]);
export const holds = (outer: Incoming, field: Incoming) => lineage(field).some(({ id }) => id === outer.id);
/** The dataset or array that has one value of the field in each row. */
export const rowsOf = (field: Incoming) => lineage(field.parent ?? field).findLast(({ repeats }) => repeats)!;
export const pathFrom = (outer: Incoming, field: Incoming) => field.id.slice(outer.id.length + 1);
export const singleValues = (of: Incoming): Incoming[] =>
  of.children.flatMap((child) => (child.repeats ? [] : child.children.length > 0 ? singleValues(child) : [child]));

export function descend(from: Incoming | undefined, words: string[]): Incoming | undefined {
  for (const word of words) {
    const children = from?.children ?? [];
    from =
      children.find(({ name }) => name === word) ??
      children.find(({ name }) => name.toLowerCase() === word.toLowerCase());
  }
  return from;
}

function inDatasets(tree: Incoming[], words: string[]): Incoming | undefined {
  if (words.length === 0) return undefined;
  const top = { children: tree } as Incoming;
  return descend(top, words) ?? descend(top, [words.slice(0, 2).join("."), ...words.slice(2)]);
}

/** The incoming field that a reference most likely shows, for lines and completion. */
export function pointedAt(reference: string, standings: Standing[]): Incoming | undefined {
  const words = wordsOf(reference);
  for (const { rows, alias } of standings) {
    const [dataset] = lineage(rows);
    const named = words[0] === alias ? rows : words[0] === wordsOf(dataset!.id).at(-1) ? dataset : undefined;
    const isQualified = words.length > 1 || reference.endsWith("*");
    const found = [isQualified && descend(named, words.slice(1))]
      .concat(
        lineage(rows)
          .reverse()
          .map((level) => level.repeats && descend(level, words)),
      )
      .find(Boolean);
    if (found) return found;
  }
  return undefined;
}

/** Of nodes that are given innermost first, and in that order. */
export function standingsOf(nodes: Options[], tree: Incoming[]): Standing[] {
  return nodes.reduceRight((outer: Standing[], node) => {
    const kind = stepKind(node);
    const sources = kind && kind !== "from" ? [asText(node[kind])] : sourcesOf(node);
    const own = sources.flatMap((source) => {
      const [path = "", alias] = source.split(/\s+as\s+/i);
      const rows = path.startsWith("$") ? undefined : (inDatasets(tree, wordsOf(path)) ?? pointedAt(path, outer));
      return rows ? { rows, alias } : [];
    });
    return [...own, ...outer];
  }, []);
}
