// What a form has changed, as the smallest values to put.
import type { Edit } from "../api/edits";
import { entriesOf, get, isOptions, type Path, toYaml, type Value } from "./data";

type Put = Extract<Edit, { op: "put" }>;

const isSame = (a: Value | undefined, b: Value | undefined) =>
  a === undefined || b === undefined ? a === b : toYaml(a) === toYaml(b);

function keysOfBoth(a: Value | undefined, b: Value | undefined): Path {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length ? [...a.keys()] : [];
  return isOptions(a) && isOptions(b) ? [...new Set([...entriesOf(a), ...entriesOf(b)].map(([key]) => key))] : [];
}

/** A source, a step or a target gets one put at most, so that the engine sees no state between two. */
export function putsBetween(before: Value | undefined, after: Value | undefined, path: Path = []): Put[] {
  if (isSame(before, after)) return [];
  const keys = keysOfBoth(before, after).filter((key) => !isSame(get(before, [key]), get(after, [key])));
  const isSection = path.length === 1 && ["sources", "steps", "targets"].includes(String(path[0]));
  if (keys.length !== 1 && path.length > 0 && !(isSection && keys.length > 0))
    return [{ op: "put", path, value: after }];
  return keys.flatMap((key) => putsBetween(get(before, [key]), get(after, [key]), [...path, key]));
}
