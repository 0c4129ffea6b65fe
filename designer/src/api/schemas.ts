// The calls of apps/server/design_schemas.cpp. include/treefold/workbench/{contents,schemas}.h say what each part means.
import type { Diagnostic, Field } from "../api";
import type { FieldAddress } from "./edits";

export interface FilePart {
  label: string;
  name: string;
  options: Record<string, string>;
  records: number;
  is_all: boolean;
  fields: string[];
  problem: string;
}

export interface FileContents {
  kind: "none" | "sheets" | "tables" | "elements" | "arrays";
  parts: FilePart[];
}

export interface Allowed {
  owner: FieldAddress;
  fields: (Omit<Field, "fields"> & { has_fields: boolean })[];
}

export interface SchemaUse {
  root: string;
  record: string;
  format: string;
  options: Record<string, string>;
}

export interface GivenField {
  name: string;
  is_node: boolean;
  from: FieldAddress[];
  fields: GivenField[];
}

export interface SchemaField {
  name: string;
  standing: "named" | "extra" | "foreign";
  type: string;
  choices: string[];
  fixed: string | null;
  is_required: boolean;
  repeats: boolean;
  is_alternative: boolean;
  takes_value: boolean;
  has_fields: boolean;
  given: string | null;
  missing: number;
  starts_open: boolean;
  fields: SchemaField[];
}

export interface TargetSchema {
  record: SchemaField;
  required: number;
  matches: { member: string[]; field: FieldAddress }[];
}

export interface WrittenSample {
  format: string;
  documents: string[];
  records: number;
  is_cut: boolean;
  is_all: boolean;
  is_exact: boolean;
  has_schema: boolean;
  misfits: Diagnostic[];
  violations: Diagnostic[];
}

export interface SchemaCalls {
  contents: [{ text: string; path: string }, FileContents];
  allowed: [{ text: string; unfolded: FieldAddress[] }, Allowed[]];
  pin: [{ text: string; source: string; path: string; replaces: boolean }, { is_saved: boolean }];
  schema_uses: [{ text: string; path: string }, SchemaUse[]];
  target_schema: [{ text: string; step: GivenField; inputs: string[]; unfolded: string[][] }, TargetSchema];
  written: [{ text: string; dataset: string }, WrittenSample];
  violations: [{ text: string }, Diagnostic[]];
}
