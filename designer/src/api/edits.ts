// The calls of apps/server/design_edits.cpp. include/treefold/workbench/edits.h says what each edit does.
import type { Path, Value } from "../model/data";

export type Way = "field" | "preserve" | "group" | "children" | "array" | "struct" | "flatten" | "tables";

/** A dataset's name, and then the names of the fields on the way down. */
export type FieldAddress = string[];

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
      /** The nodes between `path` and the new field, which are made where they are missing. */
      under?: { name: string; repeats: boolean }[];
    }
  | { op: "create"; path: Path; name: string; value: Value }
  | { op: "move"; path: Path; to: Path; index?: number }
  | { op: "delete"; path: Path; column?: string[] }
  | { op: "rename"; path: Path; column?: string[]; name: string }
  | { op: "connect" | "disconnect"; path: Path; dataset: string }
  | { op: "reshape"; path: Path; name: "from" | "unnest" | "flatten" | "values" | "structs" };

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

export interface ScalarEdit {
  path: string[];
  part: "value" | "key" | "own" | "parent";
  text: string;
}

export interface EditCalls {
  edit: [{ text: string; edits: Edit[] }, Edited];
  wiring: [{ text: string }, Wiring];
  link: [{ text: string; parent: string; child: string }, { keys: [string, string][]; reason: string }];
  rename: [{ text: string; key: string[]; name: string }, { edits: ScalarEdit[]; unchecked: string[] }];
}
