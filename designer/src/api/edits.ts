// The calls of apps/server/design_edits.cpp. include/treefold/workbench/edits.h says what each edit does.
import { type Path, toYaml, type Value } from "../model/data";

export type Way = "field" | "preserve" | "group" | "children" | "array" | "struct" | "flatten" | "tables";

/** A dataset's name, and then the names of the fields on the way down. */
export type FieldAddress = string[];

/** A node between an edit's `path` and its new field, which is made if it is missing. */
type Level = { name: string; repeats: boolean };

/** A node's path is that of a step, or that of an item of `fields`. */
export type Edit =
  | { op: "put"; path: Path; value?: Value; is_typing?: boolean }
  | {
      op: "add";
      path: Path;
      field: FieldAddress;
      way: Way;
      /** In place of the field's own name. An output field that has it is replaced. */
      name?: string;
      under?: Level[];
    }
  | { op: "create"; path: Path; name: string; value: Value; under?: Level[] }
  | { op: "move"; path: Path; to: Path; index?: number }
  | { op: "delete"; path: Path; column?: string[] }
  | { op: "rename"; path: Path; column?: string[]; name: string }
  | { op: "connect" | "disconnect"; path: Path; dataset: string }
  | { op: "reshape"; path: Path; name: "from" | "unnest" | "flatten" | "values" | "structs" };

/** A value travels as text, since the order of its keys counts. `sent` makes one of these. */
type SentEdit = { op: Edit["op"]; yaml: string | undefined };

export function sent(edit: Edit): SentEdit {
  const { value, ...rest } = edit as Edit & { value?: Value };
  return { ...rest, yaml: value === undefined ? undefined : toYaml(value) };
}

export interface Edited {
  text: string;
  /** What the engine decided by itself. */
  notes: string[];
  /** What the user may want to look at next. */
  focus: string[];
  /** What would change, though the edit does not touch it. */
  changes: string[];
}

export interface Question extends Edited {
  /** The text that was edited. */
  base: string;
}

export interface Wiring {
  /** The datasets that each step and target reads, and the sources or steps that give them. */
  reads: { path: string[]; dataset: string; owner: string }[];
  /** What an item of `fields` is made of; with `column`, one of the fields that it or its step gives unnamed. */
  wires: { path: string[]; column: string[]; from: FieldAddress[] }[];
  /** The rows that each node's sources stand on. */
  sources: { path: string[]; rows: FieldAddress; alias: string }[];
}

export const NO_WIRING: Wiring = { reads: [], wires: [], sources: [] };

export interface EditCalls {
  edit: [{ text: string; edits: SentEdit[] }, Edited];
  wiring: [{ text: string }, Wiring];
}
