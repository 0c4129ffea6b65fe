// The aggregates among a step's fields, as rows of name, function and argument.
import {
  type Aggregate,
  AGGREGATE_FUNCTIONS,
  aggregatesIn,
  groupsIn,
  otherFields,
  withAggregates,
  withFunction,
  withGroups,
} from "../model/aggregates";
import type { Options, Value } from "../model/data";
import { itemsIn, readItem } from "../model/fields";
import { useDesign } from "../store";
import { Select } from "../ui/controls";
import { Expression } from "./Expression";
import { Entry } from "./Form";
import { NameInput, writtenLike } from "./widgets/lists";
import type { Change } from "./widgets/props";
import { Rows } from "./widgets/Rows";

const BLANK: Aggregate = { name: "", function: "SUM", argument: "" };

/** The step's `fields`, once its `group_by` is `groupBy`. */
export function fieldsGroupedBy(step: Options, groupBy: Value | undefined): Value | undefined {
  const items = itemsIn(step.fields);
  if (items.length === 0) return step.fields;
  const next = withGroups(items, groupsIn(step.group_by), groupsIn(groupBy));
  return next === items ? step.fields : (writtenLike(step.fields, next) ?? []);
}

/** `onChange` is given the step's new `fields`. */
export function Aggregates({ step, onChange }: { step: Options; onChange: Change }) {
  const { store } = useDesign();
  const groups = groupsIn(step.group_by);
  const written = itemsIn(step.fields);
  const items = written.length > 0 ? written : withGroups([], [], groups);
  const others = otherFields(items, groups).map((item) => readItem(item).name);
  const write: Change<Aggregate[]> = (rows, isTyping) =>
    onChange(writtenLike(step.fields, withAggregates(items, rows)) ?? [], isTyping);
  return (
    <Entry label="Aggregates" about="Each is a field of the output, after the grouped columns.">
      <Rows<Aggregate> label="Aggregate" rows={aggregatesIn(items)} blank={BLANK} onChange={write}>
        {(row, change, label) => {
          const help = store.functions.find(({ name }) => name === row.function);
          return (
            <>
              <NameInput label={label} value={row.name} onChange={(name) => change({ ...row, name })} />
              <span title={help && `${help.signature}: ${help.summary}`}>
                <Select
                  label={`${label} function`}
                  value={row.function}
                  choices={AGGREGATE_FUNCTIONS}
                  onChange={(next) => change(withFunction(row, next))}
                />
              </span>
              <Expression
                label={`${label} argument`}
                value={row.argument}
                hint="A column or an expression"
                onChange={(argument) => change({ ...row, argument }, true)}
              />
            </>
          );
        }}
      </Rows>
      {others.length > 0 && <span className="muted">Other fields: {others.join(", ")}</span>}
    </Entry>
  );
}
