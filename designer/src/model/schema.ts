// The forms are drawn from the mapping's JSON Schema.
import schema from "../../../schema/mapping.schema.json";

export interface Property {
  $ref?: string;
  type?: unknown;
  enum?: string[];
  default?: boolean;
  description?: string;
  /** It applies only where another option has one of these values. */
  "x-when"?: Record<string, string[]>;
}

export interface Definition {
  title?: string;
  description?: string;
  properties: Record<string, Property>;
}

const definitions = schema.$defs as unknown as Record<string, Definition>;

export const definition = (name: string) => definitions[name]!;
export const stepDefinition = (kind: string) => definition(`${kind}Step`);
export const STEP_KINDS = Object.keys(definitions).flatMap((name) => /^(.+)Step$/.exec(name)?.[1] ?? []);
/** The keys of a definition that are all of one kind, of which one is given. */
export const keysOfKind = (name: string, kind: string) =>
  Object.entries(definition(name).properties).flatMap(([key, { $ref }]) => ($ref === `#/$defs/${kind}` ? key : []));
export const NODE_KINDS = keysOfKind("field", "rows");
export const JOIN_KINDS = keysOfKind("join", "rows");
