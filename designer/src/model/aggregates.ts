// An Aggregator's fields, seen as its grouped columns and its aggregates.
import { asList, asText, freeName, isOptions, type Value } from "./data";
import { readItem, spell, wordsOf } from "./fields";

export const AGGREGATE_FUNCTIONS =
  "COUNT SUM AVG MIN MAX FIRST LAST MEDIAN PERCENTILE STDDEV VARIANCE ANY ALL COLLECT_LIST COLLECT_MAP STRING_AGG".split(
    " ",
  );

export interface Aggregate {
  name: string;
  function: string;
  argument: string;
  /** The item of `fields` that it was read from, and its index there. */
  from?: { item: Value; index: number };
}

const expressionOf = (item: Value) => asText(readItem(item).options.value);
const namesOf = (items: Value[]) => items.map((item) => readItem(item).name);
const isReference = (text: string) => text !== "" && wordsOf(text).map(spell).join(".") === text;
const isProposed = (name: string, stem: string) => name.replace(/_\d+$/, "") === stem;

/** Tells `SUM(a) / COUNT(b)` from one call. Brackets that do not pair yet are let through, as they are while typing. */
function opensAgain(argument: string): boolean {
  let depth = 0;
  for (const character of argument.replace(/'[^']*'|"[^"]*"/g, "")) {
    if (character === "(" && depth++ < 0) return true;
    if (character === ")") depth--;
  }
  return false;
}

export function aggregatesIn(items: Value[]): Aggregate[] {
  return items.flatMap((item, index) => {
    const [, word = "", argument = ""] = /^(\w+)\((.*)\)\s*$/s.exec(expressionOf(item)) ?? [];
    const isOne = isOptions(item) && AGGREGATE_FUNCTIONS.includes(word.toUpperCase()) && !opensAgain(argument);
    return isOne ? { name: readItem(item).name, function: word.toUpperCase(), argument, from: { item, index } } : [];
  });
}

/** A name that was proposed follows the function, and only COUNT takes `*`. */
export function withFunction(aggregate: Aggregate, next: string): Aggregate {
  const { name, argument } = aggregate;
  return {
    ...aggregate,
    function: next,
    name: isProposed(name, aggregate.function.toLowerCase()) ? "" : name,
    argument: next === "COUNT" ? argument || "*" : argument === "*" ? "" : argument,
  };
}

function withExpression(item: Value | undefined, name: string, value: string): Value {
  const inner = isOptions(item) ? Object.values(item)[0] : undefined;
  return { [name]: isOptions(inner) ? { ...inner, value } : value };
}

/** The other fields keep their places, and new aggregates come last. */
export function withAggregates(items: Value[], aggregates: Aggregate[]): Value[] {
  const old = aggregatesIn(items);
  const write = ({ name, function: word, argument, from }: Aggregate): Value => {
    const before = old.find((one) => one.from?.index === from?.index);
    const isSame = before?.function === word && before.argument === argument;
    const others = namesOf(items.filter((_, i) => i !== from?.index));
    const expression = isSame ? expressionOf(from!.item) : `${word}(${argument})`;
    return withExpression(from?.item, name || freeName(word.toLowerCase(), others), expression);
  };
  const kept = items.flatMap((item, i) =>
    old.some(({ from }) => from?.index === i) ? aggregates.filter(({ from }) => from?.index === i).map(write) : [item],
  );
  return [...kept, ...aggregates.filter(({ from }) => !from).map(write)];
}

export const groupsIn = (groupBy: Value | undefined) => asList(groupBy).map(asText).filter(Boolean);

/** The fields that are neither a grouped column nor one aggregate. */
export function otherFields(items: Value[], groups: string[]): Value[] {
  const aggregates = aggregatesIn(items);
  return items.filter(
    (item, i) => !groups.includes(expressionOf(item)) && !aggregates.some(({ from }) => from?.index === i),
  );
}

/** `old` is the field that showed the group before, whose name stays if the user chose it. */
function groupField(expression: string, others: Value[], old?: Value): Value {
  const name = isOptions(old) ? readItem(old).name : "";
  const hasOptions = Object.keys(readItem(old).options).length > 1;
  if (name && (hasOptions || !isProposed(name, "group"))) return withExpression(old, name, expression);
  return isReference(expression) ? expression : { [freeName("group", namesOf(others))]: expression };
}

/** Each of `a` that no text of `b` accounts for. */
function without(a: string[], b: string[]): string[] {
  const rest = [...b];
  return a.filter((text) => !rest.includes(text) || !rest.splice(rest.indexOf(text), 1));
}

/** Makes the fields follow a change of the groups. Fields that also copy ungrouped columns are left alone. */
export function withGroups(items: Value[], before: string[], after: string[]): Value[] {
  const isCopy = (item: Value) => readItem(item).isWildcard || isReference(expressionOf(item));
  if (otherFields(items, before).some(isCopy)) return items;
  const fields = [...items];
  const added = without(after, before);
  for (const gone of without(before, after)) {
    const index = fields.findLastIndex((item) => expressionOf(item) === gone);
    const next = added.shift();
    if (index < 0) continue;
    const [old] = fields.splice(index, 1);
    if (next !== undefined) fields.splice(index, 0, groupField(next, fields, old));
  }
  for (const next of added) {
    const index = fields.findLastIndex((item) => after.includes(expressionOf(item))) + 1;
    fields.splice(index, 0, groupField(next, fields));
  }
  return fields;
}
