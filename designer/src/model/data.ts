// A mapping as plain data. Every scalar is its text, as it is for the engine.

export type Value = string | null | Value[] | Options;
export interface Options {
  [key: string]: Value | undefined;
}
export type Path = (string | number)[];

export const isOptions = (value: unknown): value is Options =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const asOptions = (value: Value | undefined): Options => (isOptions(value) ? value : {});
export const asText = (value: Value | undefined): string => (typeof value === "string" ? value : "");
export const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
export const startsWith = (path: Path, start: Path) => start.every((key, i) => String(key) === String(path[i]));

/** What takes a list also takes one item. */
export function asList(value: Value | undefined): Value[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null || value === "" ? [] : [value];
}

export function get(value: Value | undefined, path: Path): Value | undefined {
  for (const key of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Options)[key];
  }
  return value;
}

/** Makes the maps on the way. `undefined` removes. */
export function put(root: Options, path: Path, value: Value | undefined): void {
  let owner = root;
  for (const key of path.slice(0, -1)) {
    const inner = get(owner, [key]);
    if (typeof inner !== "object" || inner === null) owner[key] = {};
    owner = owner[key] as Options;
  }
  const key = path.at(-1)!;
  if (value !== undefined) owner[key] = value;
  else if (Array.isArray(owner)) owner.splice(Number(key), 1);
  else delete owner[key];
}

// An object puts keys such as "2025" first and in order, whatever the order in which they were written.
const ORDER = Symbol();

/** Keeps the order of keys that are the user's own words, for `entriesOf`. */
export const fromEntries = (entries: [string, Value | undefined][]): Options =>
  Object.assign(Object.fromEntries(entries), { [ORDER]: entries.map(([key]) => key) });

export function entriesOf(options: Options): [string, Value][] {
  const keys = new Set([...((options as { [ORDER]?: string[] })[ORDER] ?? []), ...Object.keys(options)]);
  return [...keys].flatMap((key): [string, Value][] => {
    const value = get(options, [key]);
    return value === undefined ? [] : [[key, value]];
  });
}

export function copyOf<Some extends Value>(value: Some): Some {
  if (Array.isArray(value)) return value.map(copyOf) as Some;
  return isOptions(value) ? (fromEntries(entriesOf(value).map(([key, one]) => [key, copyOf(one)])) as Some) : value;
}

/** As JSON, which is YAML too, with the keys in their order. */
export function toYaml(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(toYaml).join(", ")}]`;
  if (!isOptions(value)) return JSON.stringify(value ?? "");
  const entries = entriesOf(value).map(([key, one]) => `${JSON.stringify(key)}: ${toYaml(one)}`);
  return `{${entries.join(", ")}}`;
}

/** The entry keeps its place. */
export function withKeyRenamed(options: Options, from: string, to: string): Options {
  return fromEntries(entriesOf(options).map(([key, value]) => [key === from ? to : key, value]));
}

export function freeName(wanted: string, taken: string[]): string {
  const isTaken = (name: string) => taken.some((other) => other.toLowerCase() === name.toLowerCase());
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = `${wanted}_${count}`;
  return name;
}
