import { call, type Diagnostic } from "../api";
import { namesOf } from "../model/graph";
import type { Parsed } from "../model/yaml";
import { schemaTargetOf } from "./endpoints";

/** Where the first records break the schemas of their targets. Fields that do not fit are the outline's to tell. */
export async function schemaProblems({ text, data }: Parsed): Promise<Diagnostic[]> {
  if (!namesOf(data, "targets").some((name) => schemaTargetOf(data, name))) return [];
  return call("violations", { text }).catch(() => []);
}
