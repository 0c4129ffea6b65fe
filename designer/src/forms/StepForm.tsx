import { useState } from "react";
import { aggregatesIn } from "../model/aggregates";
import { asOptions, get, type Path, put, type Value } from "../model/data";
import { itemsIn } from "../model/fields";
import { stepKind } from "../model/graph";
import { propertiesBut } from "../model/schema";
import { useDesign } from "../store";
import { Aggregates, fieldsGroupedBy } from "./Aggregates";
import { NamesContext } from "./Expression";
import { Form } from "./Form";
import { namesAt } from "./names";
import { OtherProblems } from "./OtherProblems";

const FIRST_OF_FROM = ["from", "join", "where", "group_by", "order_by"];
const RARE = ["on_error", "rejects", "max_rejects", "max_rows", "facts"];

export function StepForm({ path }: { path: Path }) {
  const design = useDesign();
  const { store, data } = design;
  const step = asOptions(get(data, path));
  const kind = stepKind(step);
  const isGrouped = kind === "from" && (step.group_by !== undefined || aggregatesIn(itemsIn(step.fields)).length > 0);
  // The aggregates stay while the only group is typed anew.
  const [wasGrouped, setWasGrouped] = useState(false);
  if (isGrouped && !wasGrouped) setWasGrouped(true);
  if (!kind) return <OtherProblems path={path} shown={[]} />;

  // The Fields view edits the fields of a `from` step.
  const properties = propertiesBut(`${kind}Step`, kind === "from" ? ["fields"] : []);
  const hasAggregates = kind === "from" && wasGrouped;
  const set = (key: string, value: Value | undefined, isTyping?: boolean) =>
    store.edit(
      (data) => {
        if (key === "group_by" && hasAggregates) put(data, [...path, "fields"], fieldsGroupedBy(step, value));
        put(data, [...path, key], value ?? (key === kind ? "" : undefined));
      },
      isTyping ? [...path, key].join() : undefined,
    );
  const aggregates = <Aggregates step={step} onChange={(fields, isTyping) => set("fields", fields, isTyping)} />;
  return (
    <NamesContext value={namesAt(design, path)}>
      <OtherProblems path={path} shown={[...Object.keys(properties), ...(store.view === "editor" ? ["fields"] : [])]} />
      <Form
        properties={properties}
        options={step}
        path={path}
        onChange={set}
        labels={{ [kind]: "Source" }}
        first={kind === "from" ? FIRST_OF_FROM : Object.keys(properties).filter((key) => !RARE.includes(key))}
        below={hasAggregates ? { group_by: aggregates } : undefined}
      />
    </NamesContext>
  );
}
