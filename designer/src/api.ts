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
  rejected?: { dataset: string; records: number; file: string }[];
  links?: { field: string; source: string; rows_without_parent: number }[];
}

export interface RunStatus {
  is_running: boolean;
  read: number;
  total: number;
  report: Report | null;
}

export interface Sample {
  records: string[];
  is_all: boolean;
  is_exact: boolean;
  /** Not 0 if there are so few records because only so many rows of the input were tried. */
  rows_tried: number;
}

export interface MappingFile {
  name: string;
  /** Null if there is no file yet. */
  text: string | null;
  /** The first line that is not UTF-8, or 0. */
  foreign_line: number;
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
  file: [object, MappingFile];
  save: [{ text: string; base: string | null }, { copy?: string }];
  folder: [{ path: string }, Listing];
  functions: [object, FunctionHelp[]];
  outline: [{ text: string }, { datasets: Dataset[]; diagnostics: Diagnostic[]; stamp: string }];
  stamp: [{ text: string }, { stamp: string }];
  trial: [{ text: string; dataset: string }, { diagnostics: Diagnostic[]; is_all: boolean; is_exact: boolean }];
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

/** The server has stopped, or another one has its port. */
export class CutOff extends Error {
  constructor() {
    super("this page has lost its server");
  }
}

let onContact: (isReached: boolean) => void = () => {};
/** `listener` hears of each call whether it reached the server. */
export const watchContact = (listener: typeof onContact) => void (onContact = listener);

export const tokenIn = (hash: string) => new URLSearchParams(hash.slice(1)).get("token") ?? "";

export async function call<Name extends keyof Calls>(name: Name, args: Calls[Name][0]): Promise<Calls[Name][1]> {
  const headers = { "Content-Type": "application/json", "X-Treefold-Token": tokenIn(location.hash) };
  const request = { method: "POST", headers, body: JSON.stringify(args) };
  const reply = await fetch(`/api/${name}`, request).catch(() => undefined);
  const body: unknown = await reply?.json().catch(() => undefined);
  const isStopping = reply?.ok === false && (body as Report | undefined)?.diagnostics[0]?.code === "interrupted";
  const isReached = reply !== undefined && body !== undefined && reply.status !== 401 && !isStopping;
  onContact(isReached);
  if (!isReached) throw new CutOff();
  if (!reply.ok) throw new Refusal((body as Report).diagnostics);
  return body as Calls[Name][1];
}

export function diagnosticsOf(failure: unknown): Diagnostic[] {
  if (failure instanceof Refusal) return failure.diagnostics;
  const message = failure instanceof Error ? failure.message : String(failure);
  return [{ severity: "error", code: "page", message, candidates: [] }];
}

export function sentence({ code, span, message, place, candidates, hint }: Diagnostic): string {
  // No form shows a fault of the syntax, so its line is all that leads there.
  const line = code === "yaml" && span ? `line ${span.line}: ` : "";
  const at = place?.file ? ` (${[place.file, place.line ?? place.row].filter(Boolean).join(":")})` : "";
  const meant = candidates.length > 0 && `did you mean ${candidates.join(" or ")}?`;
  return [line + message + at, meant, hint].filter(Boolean).join(" — ");
}
