// The sources, steps and targets of a mapping, and what each reads.
import type { Wiring } from "../api/edits";
import {
  asList,
  asOptions,
  asText,
  entriesOf,
  freeName,
  get,
  isOptions,
  type Options,
  type Path,
  put,
  type Value,
} from "./data";
import { nodesBelow } from "./fields";
import { STEP_KINDS, stepDefinition } from "./schema";

export type Section = "sources" | "steps" | "targets";

export interface Part {
  section: Section;
  name: string;
  caption: string;
  detail: string;
  /** The names of sources and steps. */
  reads: string[];
}

export const stepKind = (step: Options) => Object.keys(step).find((key) => STEP_KINDS.includes(key));
export const namesOf = (data: Options, section: Section) => entriesOf(asOptions(data[section])).map(([name]) => name);
export const datasetNames = (data: Options) => [...namesOf(data, "sources"), ...namesOf(data, "steps")];

/** The paths and addresses of a source or a target. */
const placesOf = (endpoint: Value | undefined) =>
  asList(endpoint)
    .flatMap((one) => (isOptions(one) ? asList(one.database ?? one.path) : [one]))
    .map(asText);

export const placeOf = (endpoint: Value | undefined) => placesOf(endpoint).join(", ");

/** The `from` steps that other tools know under names of their own, with the option that each begins with. */
export const PRESETS = [
  { title: "Filter", about: "Keep the rows that meet a condition.", option: "where" },
  { title: "Joiner", about: "Pair the rows of two datasets.", option: "join" },
  { title: "Aggregator", about: "One row for each group.", option: "group_by" },
  { title: "Expression", about: "Add computed fields.", option: "fields" },
  { title: "Sorter", about: "Put the rows in order.", option: "order_by" },
];

function stepCaption(step: Options): string {
  const kind = stepKind(step);
  if (kind !== "from") return kind ? stepDefinition(kind).title! : "Step";
  const isNested = nodesBelow(step, []).length > 1;
  const mark = ["group_by", "join", "where", "order_by"].find((option) => option in step);
  const preset = PRESETS.find(({ option }) => option === (mark ?? (asList(step.fields)[0] === "*" && "fields")));
  return (!isNested && preset?.title) || stepDefinition(kind).title!;
}

/** `wiring` may be that of an earlier text, and name parts that have gone. */
export function partsOf(data: Options, wiring: Wiring): Part[] {
  const names = datasetNames(data);
  const partsIn = (section: Section, describe: (value: Value) => Pick<Part, "caption" | "detail">) =>
    entriesOf(asOptions(data[section])).map(([name, value]): Part => {
      const owners = wiring.reads
        .filter(({ path }) => path[0] === section && path[1] === name)
        .map(({ owner }) => owner);
      const reads = [...new Set(owners)].filter(
        (owner) => names.includes(owner) && (owner !== name || section === "targets"),
      );
      return { section, name, reads, ...describe(value) };
    });
  const place = (endpoint: Value) => {
    const { table, sheet } = asOptions(endpoint);
    return [placeOf(endpoint), asText(table ?? sheet)].filter(Boolean).join(" · ");
  };
  return [
    ...partsIn("sources", (source) => ({ caption: "Source", detail: place(source) })),
    ...partsIn("steps", (value) => {
      const step = asOptions(value);
      return { caption: stepCaption(step), detail: asText(step.description ?? step.mode) };
    }),
    ...partsIn("targets", (target) => ({ caption: "Target", detail: place(target) })),
  ];
}

/** The step itself, and all that would read it in a loop. */
export function dependentsOf(parts: Part[], step: string): Set<string> {
  const found = new Set([step]);
  const steps = parts.filter(({ section }) => section === "steps");
  for (const name of found) for (const part of steps) if (part.reads.includes(name)) found.add(part.name);
  return found;
}

export function addDataset(data: Options, section: Section, wanted: string, value: Value): Path {
  const word = wanted.replace(/[^\p{L}\p{N}_]+/gu, "_").replace(/^(?=\p{N})|^$/u, "_");
  const path = [section, freeName(word, datasetNames(data))];
  put(data, path, value);
  return path;
}

export function newStep(kind: string, input: string): Options {
  if (kind === "union") return { union: [input] };
  if (kind === "from") return { from: input, fields: [] };
  return kind === "hierarchy" ? { hierarchy: input, mode: "paths" } : { [kind]: input };
}

export function newPreset(option: string, input: string): Options {
  if (option === "fields") return { from: input, fields: ["*"] };
  if (option === "group_by") return { from: input, group_by: [], fields: [{ count: "COUNT(*)" }] };
  return { from: input, [option]: option === "join" ? [{ inner: "" }] : [] };
}

/** Whether the two could be one file. `${...}` may stand for any name, and some disks ignore letter case. */
function mayCollide(a: string, b: string): boolean {
  const plain = (place: string) => place.replace(/^(\.\/)+/, "").toLowerCase();
  const escaped = (text: string) => text.replace(/[^\w/]/g, "\\$&");
  const covers = (pattern: string, place: string) =>
    new RegExp(
      `^${plain(pattern)
        .split(/\$\{[^}]*\}|\*/)
        .map(escaped)
        .join("[^/]*")}$`,
    ).test(plain(place));
  return covers(a, b) || covers(b, a);
}

/** A path that no other target writes, and no source reads. */
function proposedPath(data: Options, dataset: string, isFirst: boolean): string {
  const endpoints = [data.sources, data.targets].flatMap((section) => Object.values(asOptions(section)));
  const taken = endpoints.flatMap(placesOf);
  const kind = stepKind(asOptions(get(data, ["steps", dataset])));
  const hasTables = kind === "unnest" || kind === "route";
  const stem = dataset.replace(/[^\p{L}\p{N}_.-]+/gu, "_");
  const extension = !isFirst ? "parquet" : hasTables ? "csv" : "ndjson";
  const files = hasTables ? ["${table}", `${stem}/\${table}`] : [stem, `${stem}_2`];
  for (let count = 1; ; count++) {
    const folder = count === 1 ? "out" : `out_${count}`;
    const paths = files.map((file) => `${folder}/${file}.${extension}`);
    // A pattern such as `*/*.csv` covers every folder, so the search must end by itself.
    const free = paths.find((path) => count > taken.length + 1 || !taken.some((other) => mayCollide(path, other)));
    if (free) return free;
  }
}

export function addTarget(data: Options, dataset: string): Path {
  const path = ["targets", dataset];
  const known = asList(get(data, path));
  const file = proposedPath(data, dataset, known.length === 0);
  put(data, path, known.length > 0 ? [...known, file] : file);
  return path;
}
