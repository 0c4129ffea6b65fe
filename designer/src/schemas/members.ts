// The members of a target's schema beside the output fields that stand for them, and the edits that map one.
import type { Edit, FieldAddress } from "../api/edits";
import type { SchemaField, TargetSchema } from "../api/schemas";
import { get, type Options, type Path, same, type Value } from "../model/data";
import { readItem, writeItem } from "../model/fields";
import type { Incoming } from "../model/incoming";
import type { Output } from "./outputs";

const TEXT = "#text";

export interface Member {
  /** The names from below the record. */
  names: string[];
  key: string;
  field: SchemaField;
  output?: Output;
  /** The incoming field that the engine proposes. */
  match?: FieldAddress;
  parent?: Member;
  children: Member[];
}

export const keyOf = (names: string[]) => JSON.stringify(names);
export const allMembers = (member: Member): Member[] => [member, ...member.children.flatMap(allMembers)];
const lineageOf = (member: Member): Member[] => (member.parent ? [...lineageOf(member.parent), member] : [member]);

export function memberTree({ record, matches }: TargetSchema, step: Output): Member {
  const proposed = new Map(matches.map(({ member, field }) => [keyOf(member), field]));
  const grow = (field: SchemaField, names: string[], output?: Output, parent?: Member): Member => {
    const key = keyOf(names);
    const member: Member = { names, key, field, output, parent, children: [] };
    if (!output) member.match = proposed.get(key);
    member.children = field.fields.map((inner) => {
      const given = output?.fields.find(({ name }) => name === inner.given);
      return grow(inner, [...names, inner.name], given, member);
    });
    return member;
  };
  return grow(record, [], step);
}

/** The path of its own output field, or else of the nearest one around it. */
export const pathAround = (member: Member): Path =>
  lineageOf(member).findLast((one) => one.output?.row)!.output!.row!.path;

/** Whether the field can be mapped onto the member. Rows go onto an object, and a value onto a value. */
export function takes({ field, parent, output }: Member, incoming: Incoming): boolean {
  if (field.standing !== "named") return false;
  if (!parent) return !incoming.parent && output?.fields.length === 0;
  if (!incoming.parent) return field.has_fields && !field.takes_value && !output;
  return incoming.type.includes("struct") ? field.has_fields || field.type.startsWith("any") : field.takes_value;
}

/** Makes the edits that map members of one step, to be applied together. */
export class MemberEdits {
  private conversions: Edit[] = [];
  private additions: Edit[] = [];

  constructor(
    private data: Options,
    private step: Path,
  ) {}

  get edits() {
    return [...this.conversions, ...this.additions];
  }

  copy(member: Member, field: FieldAddress) {
    this.additions.push({ op: "add", path: this.step, field, way: "field", ...this.placeOfValue(member) });
    return this;
  }

  write(member: Member, value: Value) {
    this.additions.push({ op: "create", path: this.step, value, ...this.placeOfValue(member) });
    return this;
  }

  /** Rows that are dropped on an object become its source, and its fields are mapped one by one. */
  drop(member: Member, incoming: Incoming) {
    if (!member.parent) {
      this.additions.push({ op: "put", path: [...this.step, "from"], value: incoming.id });
    } else if (incoming.repeats && member.field.has_fields && !member.field.takes_value) {
      const way = member.field.repeats ? "array" : "struct";
      this.additions.push({ op: "add", path: this.step, field: incoming.address, way, ...this.placeOf(member) });
    } else {
      this.copy(member, incoming.address);
    }
    return this;
  }

  private placeOf(member: Member) {
    const levels = lineageOf(member).map(({ field, output }) => {
      return { name: output?.name ?? field.name, repeats: field.repeats };
    });
    this.makeRoomIn(member.parent!);
    return { name: levels.at(-1)!.name, under: levels.slice(1, -1) };
  }

  /** An element with attributes is a node, and has its value as a field. */
  private placeOfValue(member: Member) {
    const place = this.placeOf(member);
    const { field, output, children } = member;
    const hasAttributes = output ? output.isNode : children.some(({ match }) => match);
    if (!field.takes_value || !field.has_fields || !hasAttributes) return place;
    return { name: TEXT, under: [...place.under, { name: place.name, repeats: field.repeats }] };
  }

  /** Turns an element that was only a value into such a node. */
  private makeRoomIn({ field, output }: Member) {
    const row = output?.row;
    if (!row || row.isDerived || output.isNode || output.fields.length > 0 || !field.takes_value) return;
    if (this.conversions.some(({ path }) => same(path, row.path))) return;
    const { name, options } = readItem(get(this.data, row.path));
    this.conversions.push({ op: "put", path: row.path, value: { [name]: { fields: [writeItem(TEXT, options)] } } });
  }
}
