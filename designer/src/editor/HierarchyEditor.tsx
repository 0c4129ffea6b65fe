// Incoming fields on the left, output fields on the right, and lines between them.
import { useEffect, useRef, useState } from "react";
import { asOptions, get, type Path } from "../model/data";
import { dependentsOf, namesOf, partsOf, stepKind } from "../model/graph";
import { type Incoming, standingsAt } from "../model/incoming";
import { ChooseSchema, SchemaPanel, useTargetSchema } from "../schemas/SchemaPanel";
import { useDesign } from "../store";
import { Choice, Select } from "../ui/controls";
import { Menu, type OpenMenu } from "../ui/Menu";
import { Split } from "../ui/Split";
import { IncomingPanel } from "./IncomingPanel";
import { Lines } from "./Lines";
import { OutputPanel } from "./OutputPanel";
import { outputRows } from "./rows";
import { WAYS, waysFor } from "./ways";

const FORMATS = { from: "Hierarchical", unnest: "Relational", flatten: "Flattened" };
type Format = keyof typeof FORMATS;
const LOOKS = { schema: "Schema", fields: "Output" };

function StepEditor({ path, showsSchema }: { path: Path; showsSchema: boolean }) {
  const design = useDesign();
  const { store, data, selection, tree, datasets, wiring } = design;
  const [menu, setMenu] = useState<OpenMenu>();
  const dragged = useRef<Incoming>(undefined);
  const name = String(path[1]);
  const step = asOptions(get(data, path));
  const parts = partsOf(data, wiring);
  const later = dependentsOf(parts, name);
  const read = parts.find((part) => part.section === "steps" && part.name === name)!.reads;
  const ownerOf = (root: Incoming) => datasets.find((dataset) => dataset.name === root.name)!.owner;
  const rows = outputRows(design, path);
  const isEditable = (stepKind(step) ?? "") in FORMATS;

  const choicesFor = (field: Incoming, onto: Path) =>
    waysFor(field, step, standingsAt(onto, wiring, tree)).map((way) => ({
      label: WAYS[way],
      choose: () => void store.apply({ op: "add", path: onto, field: field.address, way }),
    }));
  // A plain field that is dropped needs no question.
  const drop = (onto: Path, place: { x: number; y: number }) => {
    if (!dragged.current || !isEditable) return;
    const items = choicesFor(dragged.current, onto);
    if (items[0]?.label === WAYS.field) items[0].choose();
    else setMenu({ ...place, items });
  };
  return (
    <Lines rows={rows}>
      <Split label="Width of the incoming fields" start={38}>
        <IncomingPanel
          roots={tree.filter((root) => !later.has(ownerOf(root)))}
          isUsed={(root) => read.includes(ownerOf(root))}
          onAdd={isEditable ? (field, place) => setMenu({ ...place, items: choicesFor(field, selection) }) : undefined}
          onDrag={(field) => (dragged.current = field)}
        />
        {showsSchema ? (
          <SchemaPanel step={name} rows={rows} dragged={dragged} />
        ) : (
          <OutputPanel rows={rows} onDrop={drop} />
        )}
      </Split>
      {menu && <Menu {...menu} onClose={() => setMenu(undefined)} />}
    </Lines>
  );
}

export function HierarchyEditor() {
  const { store, data, selection } = useDesign();
  const [look, setLook] = useState<keyof typeof LOOKS>("schema");
  const steps = namesOf(data, "steps");
  const name = selection[0] === "steps" ? String(selection[1]) : "";
  const only = name === "" && steps.length === 1 ? steps[0] : undefined;
  useEffect(() => {
    if (only) store.set({ selection: ["steps", only] });
  }, [store, only]);
  const path = ["steps", name];
  const kind = stepKind(asOptions(get(data, path))) ?? "";
  const hasSchema = useTargetSchema(name) !== undefined && kind === "from";
  const setFormat = (format: Format) => format !== kind && store.reshape(path, format, kind);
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
        {kind === "from" && <ChooseSchema step={name} />}
        {hasSchema && <Choice label="Show the output as" choices={LOOKS} value={look} onChange={setLook} />}
        {kind in FORMATS && (
          <Choice label="Output format" choices={FORMATS} value={kind as Format} onChange={setFormat} />
        )}
      </div>
      {name ? (
        <StepEditor path={path} showsSchema={hasSchema && look === "schema"} />
      ) : (
        <p className="empty">
          {steps.length > 0 ? "Choose a step to see its fields." : "Add a step on the canvas first."}
        </p>
      )}
    </section>
  );
}
