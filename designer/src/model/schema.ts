// The forms are drawn from the mapping's JSON Schema.
import schema from "../../../schema/mapping.schema.json";
import { isOptions, type Value } from "./data";
import { type Hints, HINTS } from "./hints";

/** What JSON Schema says of a value's form. */
interface Shape {
  $ref?: string;
  type?: string | string[];
  enum?: string[];
  anyOf?: Shape[];
  items?: Shape;
  properties?: Record<string, Shape>;
  additionalProperties?: Shape | boolean;
}

export interface Property extends Shape, Hints {
  default?: boolean;
  isRequired?: boolean;
  /** It applies only where another option has one of these values. */
  "x-when"?: Record<string, string[]>;
}

export interface Definition {
  title?: string;
  description?: string;
  required?: string[];
  properties: Record<string, Property>;
}

const definitions = { ...schema.$defs, mapping: schema } as unknown as Record<string, Definition>;
const nameIn = (reference: string) => reference.replace("#/$defs/", "");

/** With the page's own hints. "mapping" is the file itself. */
export function definition(name: string): Definition {
  const found = definitions[name]!;
  const properties = Object.entries(found.properties).map(([key, property]): [string, Property] => [
    key,
    {
      ...property,
      description: property.description?.replace(/`(.*?)`/g, "“$1”"),
      isRequired: found.required?.includes(key),
      ...HINTS[key],
      ...HINTS[`${name}.${key}`],
    },
  ]);
  return { ...found, properties: Object.fromEntries(properties) };
}

export const stepDefinition = (kind: string) => definition(`${kind}Step`);
export const STEP_KINDS = Object.keys(definitions).flatMap((name) => /^(.+)Step$/.exec(name)?.[1] ?? []);
/** The keys of a definition that are all of one kind, of which one is given. */
export const keysOfKind = (name: string, kind: string) =>
  Object.entries(definition(name).properties).flatMap(([key, { $ref }]) => ($ref === `#/$defs/${kind}` ? key : []));
export const NODE_KINDS = keysOfKind("field", "rows");
export const JOIN_KINDS = keysOfKind("join", "rows");

export const propertiesBut = (name: string, keys: string[]) =>
  Object.fromEntries(Object.entries(definition(name).properties).filter(([key]) => !keys.includes(key)));

/** What chooses an option's widget: the definition that it refers to, "choice", or its plain type. */
export const kindOfOption = ({ enum: choices, $ref, type }: Property) =>
  choices ? "choice" : $ref ? nameIn($ref) : String(type);

/** Whether the value has lists, maps and scalars where the schema has them. What the scalars say is not looked at. */
export function hasShape(shape: Shape, value: Value | undefined): boolean {
  if (value === undefined || value === null || value === "") return true;
  if (shape.$ref) return hasShape(definitions[nameIn(shape.$ref)]!, value);
  if (shape.anyOf) return shape.anyOf.some((one) => hasShape(one, value));
  const { items, properties = {}, additionalProperties } = shape;
  if (Array.isArray(value)) return items !== undefined && value.every((item) => hasShape(items, item));
  const isMap = [shape.type].flat().includes("object");
  if (!isOptions(value)) return !isMap && items === undefined;
  const fits = ([key, member]: [string, Value | undefined]) => {
    const own = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
    return member === undefined || (typeof own === "object" && hasShape(own, member));
  };
  return isMap && Object.entries(value).every(fits);
}
