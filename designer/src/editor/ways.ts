// The ways in which an incoming field can be added.
import type { Way } from "../api/edits";
import type { Options } from "../model/data";
import { itemsOf } from "../model/fields";
import { stepKind } from "../model/graph";
import { holds, type Incoming, type Standing } from "../model/incoming";

export const WAYS: Record<Way, string> = {
  field: "Add the field",
  preserve: "Preserve it as it is",
  group: "Add its whole group",
  children: "Add its single-occurring children",
  array: "Add as a nested array",
  struct: "Add as a struct",
  flatten: "Flatten the array",
  tables: "Add all descendants as tables",
};

/** The likeliest comes first. `standings` are those of the node that it goes into. */
export function waysFor(field: Incoming, step: Options, standings: Standing[]): Way[] {
  const isDeep = field.children.some((child) => child.children.length > 0 || child.repeats);
  if (stepKind(step) === "unnest") return [field.repeats ? "tables" : "field"];
  if (stepKind(step) === "flatten") return [field.repeats ? "flatten" : "field"];
  if (!field.parent) {
    const isOwn = itemsOf(step).length === 0 || standings.some(({ rows }) => holds(field, rows));
    const ways: Way[] = isOwn ? ["group", "struct", "array"] : ["array", "struct", "group"];
    return isDeep ? [...ways, "children", "tables"] : ways;
  }
  if (!field.repeats) return field.children.length > 0 ? ["preserve", "children", "group"] : ["field", "group"];
  if (field.children.length === 0) return ["preserve", "flatten", "tables"];
  return ["preserve", "array", "children", "struct", "flatten", "tables"];
}
