// The datasets' fields as one tree, and where in it a node's sources stand.
import type { Dataset, Field } from "../api";
import type { FieldAddress, Wiring } from "../api/edits";
import { type Path, startsWith } from "./data";
import { spell } from "./fields";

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

export function descend(from: Incoming | undefined, words: string[]): Incoming | undefined {
  for (const word of words) {
    const children = from?.children ?? [];
    from =
      children.find(({ name }) => name === word) ??
      children.find(({ name }) => name.toLowerCase() === word.toLowerCase());
  }
  return from;
}

export const fieldAt = (tree: Incoming[], address: FieldAddress) => descend({ children: tree } as Incoming, address);

/** The rows of a node's sources and of those above it, the nearest first, as the engine has bound them. */
export function standingsAt(node: Path, wiring: Wiring, tree: Incoming[]): Standing[] {
  return wiring.sources
    .filter(({ path }) => startsWith(node, path))
    .toSorted((a, b) => b.path.length - a.path.length)
    .flatMap(({ rows: address, alias }) => {
      const rows = fieldAt(tree, address);
      return rows ? { rows, alias } : [];
    });
}
