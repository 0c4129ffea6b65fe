// The sources, steps and targets, laid out from left to right. The file holds no positions.
import { Background, Controls, type Edge, Handle, type Node, type NodeProps, Position, ReactFlow } from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import { type KeyboardEvent, useState } from "react";
import { asOptions, get, type Options, type Path, put, same } from "../model/data";
import * as graph from "../model/graph";
import { STEP_KINDS, stepDefinition } from "../model/schema";
import { useDesign } from "../store";
import { Icon } from "../ui/Icon";
import { MenuButton } from "../ui/Menu";
import { ProblemMark } from "../ui/Problems";
import { FileBrowser } from "./FileBrowser";

type PartNode = Node<{ part: graph.Part }>;

const SIZE = { width: 184, height: 62 };
const GAP = { x: 64, y: 22 };
const idOf = ({ section, name }: graph.Part) => `${section === "targets" ? "target" : "dataset"} ${name}`;

function Box({ data: { part } }: NodeProps<PartNode>) {
  const { problemsAt } = useDesign();
  return (
    <div className={`box ${part.section}`}>
      {part.section !== "sources" && <Handle type="target" position={Position.Left} />}
      <Icon name={part.section} />
      <div>
        <strong>{part.name}</strong>
        <span className="muted" title={part.detail}>
          {part.section === "steps" ? [part.caption, part.detail].filter(Boolean).join(" · ") : part.detail}
        </span>
      </div>
      <ProblemMark problems={problemsAt([part.section, part.name])} />
      {part.section !== "targets" && <Handle type="source" position={Position.Right} />}
    </div>
  );
}

const NODE_TYPES = { box: Box };

/** Each part stands right of what it reads, and as near to their height as there is room. */
function layOut(parts: graph.Part[]): Map<string, { x: number; y: number }> {
  const places = new Map<string, { x: number; y: number }>();
  const lowest = new Map<number, number>();
  const place = (part: graph.Part, seen: graph.Part[]): { x: number; y: number } => {
    const known = places.get(idOf(part));
    if (known) return known;
    const inputs = parts
      .filter((other) => other.section !== "targets" && part.reads.includes(other.name) && !seen.includes(other))
      .map((other) => place(other, [...seen, part]));
    const x = part.section === "sources" ? 0 : Math.max(0, ...inputs.map((input) => input.x)) + SIZE.width + GAP.x;
    const y = Math.max(lowest.get(x) ?? 0, inputs.reduce((sum, input) => sum + input.y, 0) / (inputs.length || 1));
    lowest.set(x, y + SIZE.height + GAP.y);
    places.set(idOf(part), { x, y });
    return { x, y };
  };
  for (const part of parts) place(part, []);
  return places;
}

function Toolbar() {
  const { store, data, selection, datasets } = useDesign();
  const [isBrowsing, setBrowsing] = useState(false);
  const names = graph.datasetNames(data);
  const chosen = names.find((name) => name === selection[1]) ?? names.at(-1) ?? "";
  const input = datasets.find(({ owner }) => owner === chosen)?.name ?? chosen;
  const addStep = (title: string, step: Options, opensFields: boolean) => () => {
    store.edit((data) => graph.addDataset(data, "steps", title, step));
    if (opensFields) store.set({ view: "editor" });
  };
  const kinds = STEP_KINDS.map((kind) => {
    const { title = kind, description } = stepDefinition(kind);
    const name = kind === "from" ? "Output" : title;
    return { label: title, about: description, choose: addStep(name, graph.newStep(kind, input), kind === "from") };
  });
  const presets = graph.PRESETS.map(({ title, about, option }) => {
    return { label: title, about, choose: addStep(title, graph.newPreset(option, input), option === "fields") };
  });
  const targets = [...new Set([...names.toReversed(), ...datasets.map(({ name }) => name)])].map((name) => {
    return { label: name, choose: () => store.edit((data) => graph.addTarget(data, name)) };
  });
  const addSource = (path: string) => {
    const stem = path.split("/").at(-1)!.split(".")[0]!;
    store.edit((data) => graph.addDataset(data, "sources", stem.charAt(0).toUpperCase() + stem.slice(1), path));
  };
  return (
    <div className="bar">
      <button onClick={() => setBrowsing(true)}>
        <Icon name="sources" /> Add source
      </button>
      <MenuButton items={names.length > 0 ? kinds.toSpliced(1, 0, ...presets) : []}>
        <Icon name="steps" /> Add step
      </MenuButton>
      <MenuButton items={targets}>
        <Icon name="targets" /> Add target
      </MenuButton>
      <span className="spacer" />
      <button className="plain" onClick={() => store.set({ selection: [] })}>
        Params and functions
      </button>
      {isBrowsing && <FileBrowser onChoose={addSource} onClose={() => setBrowsing(false)} />}
    </div>
  );
}

export function Canvas() {
  const { store, data, selection } = useDesign();
  const parts = graph.partsOf(data);
  const places = layOut(parts);
  const pathOf = ({ section, name }: graph.Part): Path => [section, name];
  const partWith = (id?: string) => parts.find((part) => idOf(part) === id);
  const nodes = parts.map((part): PartNode => ({
    id: idOf(part),
    type: "box",
    position: places.get(idOf(part))!,
    ...SIZE,
    measured: SIZE,
    data: { part },
    selected: same(pathOf(part), selection.slice(0, 2)),
    ariaLabel: `${part.caption} ${part.name}`,
  }));
  const edges = parts.flatMap((part) =>
    part.reads.map((name): Edge => ({
      id: `${name} to ${idOf(part)}`,
      source: `dataset ${name}`,
      ariaLabel: `${name} is read by ${part.name}`,
      target: idOf(part),
    })),
  );
  const open = (part: graph.Part) =>
    store.set({ selection: pathOf(part), view: part.section === "steps" ? "editor" : "canvas" });
  const onKeyDown = ({ key, target }: KeyboardEvent) => {
    const part = partWith((target as HTMLElement).dataset.id);
    if (part && key === " ") store.set({ selection: pathOf(part) });
    if (part && key === "Enter") open(part);
    if (part && key === "Delete") store.edit((data) => graph.removePart(data, pathOf(part)));
  };
  const connect = (from: graph.Part, to: graph.Part) =>
    store.edit((data) => {
      if (to.section === "steps") graph.connect(data, from.name, to.name);
      else if (!(from.name in asOptions(data.targets))) {
        put(data, ["targets", from.name], get(data, pathOf(to)));
        put(data, pathOf(to), undefined);
        return ["targets", from.name];
      }
      return pathOf(to);
    });
  return (
    <section className="panel" aria-label="Canvas">
      <Toolbar />
      {parts.length === 0 ? (
        <p className="empty">Begin with a source: a CSV, JSON, XML, Parquet or other file in this folder.</p>
      ) : (
        <div className="canvas" onKeyDown={onKeyDown}>
          <ReactFlow
            key={parts.length}
            nodes={nodes}
            edges={edges}
            nodeTypes={NODE_TYPES}
            fitView
            fitViewOptions={{ maxZoom: 1 }}
            minZoom={0.2}
            nodesDraggable={false}
            edgesFocusable={false}
            deleteKeyCode={null}
            zoomOnDoubleClick={false}
            onNodeClick={(_, node) => store.set({ selection: pathOf(node.data.part) })}
            onNodeDoubleClick={(_, node) => open(node.data.part)}
            onConnect={({ source, target }) => connect(partWith(source)!, partWith(target)!)}
          >
            <Background />
            <Controls showInteractive={false} />
          </ReactFlow>
        </div>
      )}
    </section>
  );
}
