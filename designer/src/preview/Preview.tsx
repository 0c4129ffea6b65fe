import { useCallback, useMemo, useState } from "react";
import { call, type Diagnostic, diagnosticsOf, type Sample } from "../api";
import { asList, asOptions, asText, get, type Path, put } from "../model/data";
import { datasetNames } from "../model/graph";
import { stepDefinition } from "../model/schema";
import { type Parsed, withData } from "../model/yaml";
import { useAnswer, useDesign } from "../store";
import { Choice, Select } from "../ui/controls";
import { ProblemList } from "../ui/Problems";
import { readJson } from "./json";
import { Documents, Hierarchy, Table } from "./views";

const RECORDS = 50;
const NODES = 200;
const LOOKS = { tree: "Tree", documents: "Documents", table: "Table" };
type Look = keyof typeof LOOKS;

/** The same hierarchy in the mode `paths`, from which its tree is drawn. */
function asPaths(parsed: Parsed, path: Path): string {
  const step = asOptions(get(parsed.data, path));
  if (step.mode === "edges" || parsed.isBroken) return parsed.text;
  const { properties } = stepDefinition("hierarchy");
  const fits = (key: string) => key !== "leaves_only" && (properties[key]?.["x-when"]?.mode?.includes("paths") ?? true);
  const data = structuredClone(parsed.data);
  put(data, path, { ...Object.fromEntries(Object.entries(step).filter(([key]) => fits(key))), mode: "paths" });
  return withData(parsed, data);
}

function caption({ records: { length }, is_all, is_exact }: Sample): string {
  const count = length === 1 ? "1 record" : `${length} records`;
  if (!is_exact) return `Sample: ${count}, from the start of the input alone. A run may give other values.`;
  return is_all ? `All of it: ${count}.` : `Sample: the first ${count}.`;
}

export function Preview() {
  const { store, data, selection, datasets } = useDesign();
  const [picked, setPicked] = useState("");
  const [looks, setLooks] = useState<Record<string, Look>>({});
  const { parsed } = store;
  const owner = String(selection[1] ?? datasetNames(data).at(-1) ?? "");
  const outputs = datasets.filter((one) => one.owner === owner || one.name === owner);
  const output = outputs.find(({ name }) => name === picked) ?? outputs[0];
  const dataset = output?.name ?? owner;
  const step = asOptions(get(data, ["steps", owner]));
  const isHierarchy = "hierarchy" in step;
  const isNested = output?.fields.some(({ repeats, fields, type }) => repeats || fields.length > 0 || type === "json");
  const look = looks[dataset] ?? (isHierarchy ? "tree" : isNested ? "documents" : "table");
  const isTree = look === "tree";

  const ask = useCallback(async (): Promise<{ of: string; sample?: Sample; errors: Diagnostic[] }> => {
    const of = `${dataset} ${isTree}`;
    if (dataset === "") return { of, errors: [] };
    try {
      const text = isTree ? asPaths(parsed, ["steps", dataset]) : parsed.text;
      return { of, sample: await call("preview", { text, dataset, records: isTree ? NODES : RECORDS }), errors: [] };
    } catch (failure) {
      return { of, errors: diagnosticsOf(failure) };
    }
  }, [parsed, dataset, isTree]);
  const { answer, isStale } = useAnswer(ask);
  // While an expression is half typed, the last result stays in sight.
  const [last, setLast] = useState(answer);
  if (answer?.sample && answer !== last) setLast(answer);
  const sample = last?.of === `${dataset} ${isTree}` ? last.sample : undefined;
  const records = useMemo(() => sample?.records.map(readJson) ?? [], [sample]);
  const errors = answer?.errors ?? [];
  const keys = [...asList(step.parent), ...asList(step.child)].map(asText);
  const choices = isHierarchy ? LOOKS : ({ documents: LOOKS.documents, table: LOOKS.table } as typeof LOOKS);
  return (
    <section className="panel preview" aria-label="Preview" aria-busy={isStale}>
      <div className="bar">
        {outputs.length > 1 ? (
          <Select
            label="Previewed output"
            value={dataset}
            choices={outputs.map(({ name }) => name)}
            onChange={setPicked}
          />
        ) : (
          <h2>{dataset ? `Preview of ${dataset}` : "Preview"}</h2>
        )}
        <span className="spacer" />
        <Choice
          label="Show as"
          choices={choices}
          value={look}
          onChange={(next) => setLooks({ ...looks, [dataset]: next })}
        />
      </div>
      <ProblemList problems={errors.slice(0, 3)} />
      <div className={errors.length > 0 ? "records outdated" : "records"} tabIndex={0}>
        {dataset === "" && <p className="empty">The result appears here as you build.</p>}
        {isTree && <Hierarchy records={records} keys={keys} />}
        {look === "documents" && <Documents key={dataset} records={records} />}
        {look === "table" && <Table records={records} />}
      </div>
      {sample && (
        <p className="caption muted">{errors.length > 0 ? "The last result before the error." : caption(sample)}</p>
      )}
    </section>
  );
}
