// What a form needs to know of some options, and the JSON Schema does not say.
import { asList, asText, type Options } from "./data";

export interface Hints {
  label?: string;
  description?: string;
  /** In place of the schema's, for another widget. */
  $ref?: string;
  enum?: string[];
  /** A text that may have several lines. */
  isLong?: boolean;
  /** Likely values of a text. */
  suggestions?: string[];
  /** What `[]` means, where that is not the same as leaving the option out. */
  emptyList?: string;
  /** What to call an entry until the user names it. "" is a name like any other. */
  entryName?: string;
  /** A flag's default, where the options beside it decide that. */
  defaultWith?: (options: Options) => boolean;
}

const types = "string integer decimal(18,2) double boolean date time timestamp timestamptz json binary".split(" ");
const oneGroup = { emptyList: "One group of all rows" };

/** By an option's key, or by `DEFINITION.KEY`, which comes first. */
export const HINTS: Record<string, Hints> = {
  where: { label: "Filter" },
  from: { label: "Source" },
  join: { label: "Joins" },
  extended_json: { label: "Extended JSON" },
  xml: { label: "XML" },
  description: { isLong: true },
  query: { isLong: true },
  type: { suggestions: types },
  types: { suggestions: [...types, "array", "struct"] },
  field_types: { suggestions: types },
  encoding: { suggestions: ["UTF-8", "UTF-16", "windows-1252", "ISO-8859-1"] },
  delimiter: { suggestions: [",", ";", "|", "tab"] },
  checks: { entryName: "check" },
  namespaces: { entryName: "" },

  "mapping.params": { $ref: "#/$defs/namedTexts", entryName: "param" },
  "mapping.functions": { $ref: "#/$defs/functions", entryName: "function" },
  "source.header": { defaultWith: (source) => asList(source.columns).length === 0 || "header_rows" in source },
  // Unset, it is neither: the reader looks at the header.
  "source.trim": { enum: ["true", "false"] },
  "target.omit_nulls": { defaultWith: (target) => asText(target.schema) !== "" },
  "fromStep.group_by": oneGroup,
  "field.group_by": oneGroup,
  "field.value": { label: "Expression" },
  "modifyStep.group_by": oneGroup,
  "pivotStep.group_by": oneGroup,
  "xmlDocument.root": { description: "The root element's name." },
  "xmlDocument.record": { description: "Each record's element's name." },
  "xmlDocument.namespaces": { description: "The namespace of this prefix." },
  "xmlDocument.text": { description: "The field that is a record's own text." },
  "xmlDocument.empty_nulls": { description: "Writes null as an empty element." },
  "hierarchyStep.rollup": { entryName: "total" },
  "routeStep.groups": { entryName: "group" },
  "unnestStep.name": { label: "Root table" },
  "unpivotStep.keep": { emptyList: "Keep no column" },
};
