// A step's output fields as a tree of names, which the engine holds against the schema.
import type { Field } from "../api";
import type { GivenField } from "../api/schemas";
import type { OutputRow } from "../editor/rows";
import { asText } from "../model/data";
import { holdsFields, readItem } from "../model/fields";

export interface Output {
  name: string;
  /** Undefined for a part of a copy, and for a level that `unflatten` makes. */
  row?: OutputRow;

  /** Fields can be added to it. */
  isNode: boolean;
  fields: Output[];
}

const copied = (fields: Field[] = []): Output[] =>
  fields.map(({ name, fields }) => ({ name, isNode: false, fields: copied(fields) }));

/** Puts the field `a.b` into a level `a`. A number is a place in an array, and no level. */
function addUnflattened(owner: Output, output: Output, separator: string) {
  const names = separator ? output.name.split(separator).filter((name) => !/^\d+$/.test(name)) : [];
  for (const name of names.slice(0, -1)) {
    if (!owner.fields.some((one) => one.name === name)) owner.fields.push({ name, isNode: false, fields: [] });
    owner = owner.fields.find((one) => one.name === name)!;
  }
  owner.fields.push({ ...output, name: names.at(-1) ?? output.name });
}

/** `known` are the fields that the engine has found in the step. */
export function outputTree(rows: OutputRow[], known: Field[]): Output {
  let next = 0;
  const take = (known: Field[] | undefined): Output => {
    const row = rows[next++]!;
    const isNode = row.depth === 0 || (row.options !== undefined && holdsFields(row.options));

    const output: Output = { name: row.name, row, isNode, fields: [] };
    while ((rows[next]?.depth ?? 0) > row.depth) {
      const { name, isDerived } = rows[next]!;
      if (!isDerived && readItem(name).isWildcard) next++;
      else
        addUnflattened(output, take(known?.find((one) => one.name === name)?.fields), asText(row.options?.unflatten));
    }
    return isNode || output.fields.length > 0 ? output : { ...output, fields: copied(known) };
  };
  return take(known);
}

export const asGiven = ({ name, row, isNode, fields }: Output): GivenField => ({
  name,
  is_node: isNode,
  from: row?.from.map(({ address }) => address) ?? [],
  fields: fields.map(asGiven),
});
