// The calls of apps/server/design.cpp.
import type { EditCalls } from "./api/edits";
import type { SchemaCalls } from "./api/schemas";

export interface Diagnostic {
  severity: "error" | "warning";
  code: string;
  message: string;
  span?: { line: number; column: number; length: number };
  place?: { file?: string; line?: number; row?: number };
  candidates: string[];
  hint?: string;
}

export interface Field {
  name: string;
  spelling: string;
  type: string;
  repeats: boolean;
  fields: Field[];
}

export interface Dataset {
  name: string;
  owner: string;
  fields: Field[];
}

export interface Report {
  ok: boolean;
  diagnostics: Diagnostic[];
  seconds?: number;
  read?: { source: string; records: number; rejected: number }[];
  written?: { dataset: string; records: number; files: string[] }[];
  links?: { field: string; source: string; rows_without_parent: number }[];
}

export interface RunStatus {
  read: number;
  total: number;
  report: Report | null;
}

export interface Sample {
  records: string[];
  is_all: boolean;
  is_exact: boolean;
}

export interface FunctionHelp {
  name: string;
  signature: string;
  summary: string;
}

export interface Listing {
  entries: { name: string; is_folder: boolean; is_data: boolean; bytes: number }[];
  is_top: boolean;
}

interface Calls extends EditCalls, SchemaCalls {
  file: [object, { name: string; text: string | null }];
  save: [{ text: string; base: string | null }, object];
  folder: [{ path: string }, Listing];
  functions: [object, FunctionHelp[]];
  outline: [{ text: string }, { datasets: Dataset[]; diagnostics: Diagnostic[] }];
  preview: [{ text: string; dataset: string; records: number }, Sample];
  run: [{ text: string }, RunStatus];
  progress: [object, RunStatus];
  cancel: [object, RunStatus];
}

class Refusal extends Error {
  constructor(readonly diagnostics: Diagnostic[]) {
    super(diagnostics[0]?.message);
  }
}

export async function call<Name extends keyof Calls>(name: Name, args: Calls[Name][0]): Promise<Calls[Name][1]> {
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
  const headers = { "Content-Type": "application/json", "X-Treefold-Token": token };
  const reply = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(args) }).catch(() => {
    throw new Error("the server does not answer; is `treefold design` still running?");
  });
  const body: unknown = await reply.json();
  if (!reply.ok) throw new Refusal((body as Report).diagnostics);
  return body as Calls[Name][1];
}

export function diagnosticsOf(failure: unknown): Diagnostic[] {
  if (failure instanceof Refusal) return failure.diagnostics;
  const message = failure instanceof Error ? failure.message : String(failure);
  return [{ severity: "error", code: "page", message, candidates: [] }];
}

export function sentence({ message, place, candidates, hint }: Diagnostic): string {
  const at = place?.file ? ` (${[place.file, place.line ?? place.row].filter(Boolean).join(":")})` : "";
  const meant = candidates.length > 0 && `did you mean ${candidates.join(" or ")}?`;
  return [message + at, meant, hint].filter(Boolean).join(" — ");
}
