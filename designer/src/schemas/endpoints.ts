// The options of sources and targets that have to do with schemas.
import { asList, asText, get, isOptions, type Options, type Path, put, type Value } from "../model/data";

export interface Target {
  path: Path;
  options: Options;
}

/** The long form of a source or a target. */
export const optionsOf = (endpoint: Value | undefined): Options =>
  isOptions(endpoint) ? endpoint : { path: endpoint };

/** An option that is `undefined` is removed. */
export function setOptions(data: Options, path: Path, changes: Options): void {
  const options = Object.entries({ ...optionsOf(get(data, path)), ...changes });
  put(data, path, Object.fromEntries(options.filter(([, value]) => value !== undefined)));
}

export function targetsOf(data: Options, dataset: string): Target[] {
  const path = ["targets", dataset];
  const all = get(data, path);
  return asList(all).map((one, i) => ({ path: Array.isArray(all) ? [...path, i] : path, options: optionsOf(one) }));
}

/** The first that has a schema. */
export const schemaTargetOf = (data: Options, dataset: string) =>
  targetsOf(data, dataset).find(({ options }) => asText(options.schema) !== "");
