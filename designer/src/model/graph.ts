// The sources, steps and targets of a mapping, and what each reads.
import { asList, asOptions, asText, freeName, get, isOptions, type Options, type Path, put, type Value } from "./data";
import { nodesBelow, sourcesOf, wordsOf } from "./fields";
import { STEP_KINDS, stepDefinition } from "./schema";

export type Section = "sources" | "steps" | "targets";

export interface Part {
  section: Section;
  name: string;
  caption: string;
  detail: string;
  /** Sources and steps. */
  reads: string[];
}

export const stepKind = (step: Options) => Object.keys(step).find((key) => STEP_KINDS.includes(key));
export const namesOf = (data: Options, section: Section) => Object.keys(asOptions(data[section]));
export const datasetNames = (data: Options) => [...namesOf(data, "sources"), ...namesOf(data, "steps")];

export function placeOf(endpoint: Value | undefined): string {
  const places = asList(endpoint).flatMap((one) => (isOptions(one) ? asList(one.path ?? one.database) : [one]));
  return places.map(asText).join(", ");
}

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

function stepSources(step: Options): string[] {
  const kind = stepKind(step);
  return [...asList(kind && step[kind]).map(asText), ...nodesBelow(step, []).flatMap(([node]) => sourcesOf(node))];
}

export function partsOf(data: Options): Part[] {
  const names = datasetNames(data);
  const owner = (source: string) =>
    names.find((name) => name === source) ??
    names.find((name) => name.toLowerCase() === wordsOf(source)[0]?.toLowerCase()) ??
    [];
  const entries = (section: Section) => Object.entries(asOptions(data[section]));
  return [
    ...entries("sources").map(([name, source]): Part => {
      return { section: "sources", name, caption: "Source", detail: placeOf(source), reads: [] };
    }),
    ...entries("steps").map(([name, value]): Part => {
      const step = asOptions(value);
      const reads = [...new Set(stepSources(step).flatMap(owner))].filter((other) => other !== name);
      return {
        section: "steps",
        name,
        caption: stepCaption(step),
        detail: asText(step.description ?? step.mode),
        reads,
      };
    }),
    ...entries("targets").map(([name, target]): Part => {
      return { section: "targets", name, caption: "Target", detail: placeOf(target), reads: [owner(name)].flat() };
    }),
  ];
}

/** The step itself, and all that would read it in a loop. */
export function dependentsOf(parts: Part[], step: string): Set<string> {
  const found = new Set([step]);
  for (const name of found) for (const part of parts) if (part.reads.includes(name)) found.add(part.name);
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
  return { from: input, [option]: option === "join" ? [{ inner: "" }] : [] };
}

export function addTarget(data: Options, dataset: string): Path {
  const kind = stepKind(asOptions(get(data, ["steps", dataset])));
  const file = kind === "unnest" || kind === "route" ? "${table}.csv" : `${dataset}.ndjson`;
  const known = get(data, ["targets", dataset]);
  put(data, ["targets", dataset], known ? [...asList(known), `out/${dataset}.parquet`] : `out/${file}`);
  return ["targets", dataset];
}

/** What a line on the canvas stands for. */
export function connect(data: Options, dataset: string, stepName: string): void {
  const step = asOptions(get(data, ["steps", stepName]));
  const kind = stepKind(step) ?? "from";
  const joins = asList(step.join);
  const open = joins.find((join) => asOptions(join).inner === "");
  if (kind === "union") step.union = [...asList(step.union), dataset];
  else if (kind !== "from" || !step.from) step[kind] = dataset;
  else if (open) asOptions(open).inner = dataset;
  else step.join = [...joins, { inner: dataset }];
}

export function removePart(data: Options, [section, name]: Path): void {
  put(data, [section!, name!], undefined);
  if (section === "targets") return;
  for (const target of namesOf(data, "targets")) {
    if (target === name || target.startsWith(`${name}.`)) put(data, ["targets", target], undefined);
  }
}
