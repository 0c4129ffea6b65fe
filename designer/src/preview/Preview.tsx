import { useCallback, useMemo, useState } from "react";
import { call, type Dataset } from "../api";
import { sent } from "../api/edits";
import { asList, asOptions, asText, get, type Options } from "../model/data";
import { datasetNames } from "../model/graph";
import { stepDefinition } from "../model/schema";
import type { Parsed } from "../model/yaml";
import { useSample } from "../page/answer";
import { useDesign, useReport } from "../page/design";
import { ownerPath } from "../page/problems";
import { schemaTargetOf, type Target, targetsOf } from "../schemas/endpoints";
import { Written } from "../schemas/Written";
import { Choice, Select } from "../ui/controls";
import { ProblemList } from "../ui/Problems";
import { caption } from "./caption";
import { readJson } from "./json";
import { countNodes, Documents, Hierarchy, Table } from "./views";

const RECORDS = 50;
const NODES = 200;
const LOOKS = { tree: "Tree", documents: "Documents", table: "Table", written: "As written" };
type Look = keyof typeof LOOKS;

/** The same hierarchy in the mode `paths`, from which its tree is drawn. */
async function asPaths({ text, data, isBroken }: Parsed, name: string): Promise<string> {
  const path = ["steps", name];
  const step = asOptions(get(data, path));
  if (step.mode === "edges" || isBroken) return text;
  const { properties } = stepDefinition("hierarchy");
  const fits = (key: string) => key !== "leaves_only" && (properties[key]?.["x-when"]?.mode?.includes("paths") ?? true);
  const unfit = Object.keys(step).filter((key) => !fits(key));
  if (step.mode === "paths" && unfit.length === 0) return text;
  const value = { ...Object.fromEntries(Object.entries(step).filter(([key]) => fits(key))), mode: "paths" };
  const edits = [sent({ op: "put", path, value, is_typing: true })];
  return (await call("edit", { text, edits })).text;
}

function Records({ dataset, owner, look }: { dataset: string; owner: string; look: Look }) {
  const { store, data } = useDesign();
  const { parsed } = store;
  const isTree = look === "tree";
  const take = useCallback(async () => {
    if (dataset === "") return undefined;
    const text = isTree ? await asPaths(parsed, owner) : parsed.text;
    return call("preview", { text, dataset, records: isTree ? NODES : RECORDS });
  }, [parsed, owner, dataset, isTree]);
  const { sample, errors, isStale } = useSample(`${dataset} ${isTree}`, take);
  const records = useMemo(() => sample?.records.map(readJson) ?? [], [sample]);
  useReport("preview", isStale ? [] : errors, ownerPath(parsed, owner));
  const step = asOptions(get(data, ["steps", owner]));
  const keys = [...asList(step.parent), ...asList(step.child)].map(asText);
  return (
    <>
      <ProblemList problems={errors.slice(0, 3)} />
      <div className={errors.length > 0 ? "records outdated" : "records"} tabIndex={0} aria-busy={isStale}>
        {dataset === "" && <p className="empty">The result appears here as you build.</p>}
        {isTree && <Hierarchy records={records} keys={keys} />}
        {look === "documents" && <Documents key={dataset} records={records} />}
        {look === "table" && <Table records={records} />}
      </div>
      {sample && (
        <p className="caption muted">
          {errors.length > 0
            ? "The last result before the error."
            : caption(sample, isTree ? countNodes(records) : undefined)}
        </p>
      )}
    </>
  );
}

const isXml = ({ options }: Target) =>
  options.format ? options.format === "xml" : /\.xml(\.\w+)?$/i.test(asText(options.path));

/** The looks that a dataset can have, and the one that it has at first. */
function looksOf(data: Options, owner: string, output?: Dataset): [Look[], Look] {
  const name = output?.name ?? owner;
  const isHierarchy = "hierarchy" in asOptions(get(data, ["steps", owner]));
  const isNested = output?.fields.some(({ repeats, fields, type }) => repeats || fields.length > 0 || type === "json");
  const hasSchema = schemaTargetOf(data, name) !== undefined;
  const offered: Look[] = isHierarchy ? ["tree", "documents", "table"] : ["documents", "table"];
  if (hasSchema || targetsOf(data, name).some(isXml)) offered.push("written");
  return [offered, hasSchema ? "written" : isHierarchy ? "tree" : isNested ? "documents" : "table"];
}

export function Preview() {
  const { data, selection, datasets } = useDesign();
  const [picked, setPicked] = useState("");
  const [looks, setLooks] = useState<Record<string, Look>>({});
  const owner = String(selection[1] ?? datasetNames(data).at(-1) ?? "");
  const outputs = datasets.filter((one) => one.owner === owner || one.name === owner);
  const output = outputs.find(({ name }) => name === picked) ?? outputs[0];
  const dataset = output?.name ?? owner;
  const [offered, usual] = looksOf(data, owner, output);
  const look = offered.find((one) => one === looks[dataset]) ?? usual;
  return (
    <section className="panel preview" aria-label="Preview">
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
          choices={Object.fromEntries(offered.map((one) => [one, LOOKS[one]])) as typeof LOOKS}
          value={look}
          onChange={(next) => setLooks({ ...looks, [dataset]: next })}
        />
      </div>
      {look === "written" ? <Written dataset={dataset} /> : <Records dataset={dataset} owner={owner} look={look} />}
    </section>
  );
}
