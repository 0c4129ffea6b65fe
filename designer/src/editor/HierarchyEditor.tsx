// Incoming fields on the left, output fields on the right, and lines between them.
import { useRef, useState } from "react";
import { Adder, WAYS, waysFor } from "../model/adding";
import { asList, asOptions, asText, get, type Path, put } from "../model/data";
import { nodesBelow } from "../model/fields";
import { dependentsOf, namesOf, newStep, partsOf, stepKind } from "../model/graph";
import { type Incoming, lineage, standingsOf } from "../model/incoming";
import { useDesign } from "../store";
import { Choice, Select } from "../ui/controls";
import { Menu, type OpenMenu } from "../ui/Menu";
import { Split } from "../ui/Split";
import { IncomingPanel } from "./IncomingPanel";
import { Lines } from "./Lines";
import { OutputPanel } from "./OutputPanel";
import { nodeAt, outputRows } from "./rows";

const FORMATS = { from: "Hierarchical", unnest: "Relational", flatten: "Flattened" };
type Format = keyof typeof FORMATS;

function StepEditor({ path }: { path: Path }) {
  const { store, data, selection, tree, datasets } = useDesign();
  const [menu, setMenu] = useState<OpenMenu>();
  const dragged = useRef<Incoming>(undefined);
  const name = String(path[1]);
  const step = asOptions(get(data, path));
  const parts = partsOf(data);
  const later = dependentsOf(parts, name);
  const read = parts.find((part) => part.section === "steps" && part.name === name)!.reads;
  const ownerOf = (root: Incoming) => datasets.find((dataset) => dataset.name === root.name)!.owner;
  const offered = tree.filter((root) => !later.has(ownerOf(root)));
  const rows = outputRows(data, path, tree, datasets);
  const isEditable = (stepKind(step) ?? "") in FORMATS;

  const offer = (field: Incoming, place: { x: number; y: number }, node = nodeAt(data, selection)) => {
    const items = waysFor(field, data, node, tree).map((way) => ({
      label: WAYS[way],
      choose: () =>
        store.editSlowly(async (data) => {
          const adder = new Adder(data, store.parsed.text, tree);
          await adder.add(field, way, node);
          if (adder.notes.length > 0) store.tell(adder.notes.join(" "));
          return adder.focus;
        }),
    }));
    setMenu({ ...place, items });
    return items;
  };
  // A plain field that is dropped needs no question.
  const drop = (node: Path, place: { x: number; y: number }) => {
    const field = dragged.current;
    if (!field || !isEditable) return;
    const [first] = offer(field, place, node);
    if (first?.label !== WAYS.field) return;
    setMenu(undefined);
    first.choose();
  };
  const used = nodesBelow(step, path).flatMap(([node]) => standingsOf([node], tree));
  return (
    <Lines rows={rows}>
      <Split label="Width of the incoming fields" start={38}>
        <IncomingPanel
          roots={offered}
          isUsed={(root) => read.includes(ownerOf(root)) || used.some(({ rows }) => lineage(rows)[0] === root)}
          onAdd={isEditable ? offer : undefined}
          onDrag={(field) => (dragged.current = field)}
        />
        <OutputPanel rows={rows} onDrop={drop} />
      </Split>
      {menu && <Menu {...menu} onClose={() => setMenu(undefined)} />}
    </Lines>
  );
}

export function HierarchyEditor() {
  const { store, data, selection, tree } = useDesign();
  const steps = namesOf(data, "steps");
  const name = selection[0] === "steps" ? String(selection[1]) : "";
  const path = ["steps", name];
  const step = asOptions(get(data, path));
  const kind = stepKind(step) ?? "";
  const setFormat = (format: Format) => {
    if (format === kind) return;
    const rows = standingsOf([step], tree)[0]?.rows;
    const input = rows ? lineage(rows)[0]!.id : asText(step[kind]);
    store.edit((data) => (put(data, path, { ...newStep(format, input), description: step.description }), path));
    if (Object.keys(step).some((key) => key !== kind && asList(step[key]).length > 0))
      store.tell(`${name} begins anew in this format. Undo brings its fields back.`);
  };
  return (
    <section className="panel" aria-label="Hierarchy editor">
      <div className="bar">
        <Select
          label="Step"
          value={name}
          choices={steps}
          unset={name ? undefined : "Choose a step"}
          onChange={(next) => store.set({ selection: ["steps", next] })}
        />
        <span className="spacer" />
        {kind in FORMATS && (
          <Choice label="Output format" choices={FORMATS} value={kind as Format} onChange={setFormat} />
        )}
      </div>
      {name ? (
        <StepEditor path={path} />
      ) : (
        <p className="empty">
          {steps.length > 0 ? "Choose a step to see its fields." : "Add a step on the canvas first."}
        </p>
      )}
    </section>
  );
}
