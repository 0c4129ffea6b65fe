import { useCallback } from "react";
import { call, type Diagnostic } from "../api";
import { namesOf } from "../model/graph";
import type { Parsed } from "../model/yaml";
import { useAnswer } from "../page/answer";
import { schemaTargetOf } from "./endpoints";

/** The outline and the preview go first. */
const DELAY_MS = 150;
const NONE: Diagnostic[] = [];

/** Where the first records break the schemas of their targets. Fields that do not fit are the outline's to tell. */
export async function schemaProblems({ text, data }: Parsed): Promise<Diagnostic[]> {
  if (!namesOf(data, "targets").some((name) => schemaTargetOf(data, name))) return NONE;
  return call("violations", { text }).catch(() => NONE);
}

export function useSchemaProblems(parsed: Parsed): Diagnostic[] {
  const ask = useCallback(() => schemaProblems(parsed), [parsed]);
  return useAnswer(ask, DELAY_MS).answer ?? NONE;
}
