// The sources, steps and targets, and the lines between them. The engine decides what a line does to the mapping.
import { Background, type Connection, Controls, type OnConnectEnd, ReactFlow } from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import { type KeyboardEvent, useRef, useState } from "react";
import { same } from "../model/data";
import { useDesign } from "../store";
import { below, Menu, type OpenMenu } from "../ui/Menu";
import { type Box, type Line, pathOf } from "./drawing";
import { BOX } from "./grid";
import { useDrawing, useFocusAfterRemoval, useSize, useViewport } from "./hooks";
import { type BoxNode, BoxShape, type LineEdge, LineShape } from "./shapes";
import { Toolbar } from "./Toolbar";

const NODE_TYPES = { box: BoxShape };
const EDGE_TYPES = { line: LineShape };

export function Canvas() {
  const { store, selection, datasets } = useDesign();
  const host = useRef<HTMLDivElement>(null);
  const size = useSize(host);
  const drawing = useDrawing(size.width);
  const { boxes, lines, end } = drawing;
  const selected = boxes.find((box) => same(pathOf(box), selection.slice(0, 2)));
  const [viewport, setViewport] = useViewport(size, drawing, selected);
  const [selectedLine, setSelectedLine] = useState<string>();
  const [menu, setMenu] = useState<OpenMenu>();
  useFocusAfterRemoval(host, drawing);

  const boxWith = (id?: string | null) => boxes.find((box) => box.id === id);
  const select = (box: Box, view = store.view) => {
    setSelectedLine(undefined);
    store.set({ selection: pathOf(box), view });
  };
  const open = (box: Box) => select(box, box.section === "steps" ? "editor" : "canvas");
  const disconnect = ({ to, dataset }: Line) => {
    setSelectedLine(undefined);
    store.apply({ op: "disconnect", path: pathOf(to), dataset });
  };
  const connect = (from: Box, to: Box) => {
    const item = (dataset: string, about?: string) => ({
      label: dataset,
      about,
      choose: () => {
        select(to);
        store.apply({ op: "connect", path: pathOf(to), dataset });
      },
    });
    const outputs = datasets.filter(({ owner }) => owner === from.name).map(({ name }) => item(name));
    if (outputs.length <= 1) return (outputs[0] ?? item(from.name)).choose();
    const items = to.section === "targets" ? [item(from.name, "All of its outputs"), ...outputs] : outputs;
    setMenu({ ...below(host.current!.querySelector(`[data-id="${CSS.escape(to.id)}"]`)!), items });
  };
  const onConnect = ({ source, target }: Connection) => connect(boxWith(source)!, boxWith(target)!);
  // A line may also be dropped anywhere on a box.
  const onConnectEnd: OnConnectEnd = (event, { isValid, fromNode, fromHandle }) => {
    const { clientX, clientY } = "changedTouches" in event ? event.changedTouches[0]! : event;
    const under = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(".react-flow__node");
    const ends = [boxWith(fromNode?.id), boxWith(under?.dataset.id)];
    const [from, to] = fromHandle?.type === "source" ? ends : ends.toReversed();
    if (!isValid && from && to && from !== to && from.section !== "targets" && to.section !== "sources")
      connect(from, to);
  };
  const onKeyDown = ({ key, target }: KeyboardEvent) => {
    const { id } = (target as HTMLElement).dataset;
    const [box, line] = [boxWith(id), lines.find((one) => one.id === id)];
    const isDelete = key === "Delete" || key === "Backspace";
    if (key === "Escape") setSelectedLine(undefined);
    if (box && key === " ") select(box);
    if (box && key === "Enter") open(box);
    if (box && isDelete) store.apply({ op: "delete", path: pathOf(box) });
    if (line && (key === " " || key === "Enter")) setSelectedLine(line.id);
    if (line && isDelete) disconnect(line);
  };

  const outputsFor = (box: Box) =>
    lines.flatMap(({ from, to, dataset }) =>
      to === box && dataset !== from.name ? dataset.slice(from.name.length + 1) : [],
    );
  const nodes = boxes.map((box): BoxNode => ({
    id: box.id,
    type: "box",
    position: box.corner,
    ...BOX,
    measured: BOX,
    data: { box, outputs: outputsFor(box) },
    selected: box === selected,
    ariaLabel: `${box.caption} ${box.name}`,
  }));
  const edges = lines.map((line): LineEdge => ({
    id: line.id,
    type: "line",
    source: line.from.id,
    target: line.to.id,
    data: { line, onDelete: () => disconnect(line) },
    selected: line.id === selectedLine,
    ariaLabel: `${line.dataset} is ${line.to.section === "targets" ? "written" : `read by ${line.to.name}`}`,
  }));
  const farCorner: [number, number] = [
    Math.max(end.x, size.width / viewport.zoom),
    Math.max(end.y, size.height / viewport.zoom),
  ];
  return (
    <section className="panel" aria-label="Canvas">
      <Toolbar />
      <div className="canvas" ref={host} onKeyDown={onKeyDown}>
        {boxes.length === 0 ? (
          <p className="empty" tabIndex={-1}>
            Begin with a source: a CSV, JSON, XML, Parquet or other file in this folder.
          </p>
        ) : (
          <ReactFlow
            nodes={nodes}
            edges={edges}
            nodeTypes={NODE_TYPES}
            edgeTypes={EDGE_TYPES}
            viewport={viewport}
            onViewportChange={setViewport}
            translateExtent={[[0, 0], farCorner]}
            minZoom={0.2}
            panOnScroll
            nodesDraggable={false}
            elevateNodesOnSelect={false}
            elevateEdgesOnSelect
            deleteKeyCode={null}
            zoomOnDoubleClick={false}
            onNodeClick={(_, node) => select(node.data.box)}
            onNodeDoubleClick={(_, node) => open(node.data.box)}
            onEdgeClick={(_, edge) => setSelectedLine(edge.id)}
            onPaneClick={() => setSelectedLine(undefined)}
            onConnect={onConnect}
            onConnectEnd={onConnectEnd}
          >
            <Background />
            <Controls
              showInteractive={false}
              position="bottom-right"
              orientation="horizontal"
              fitViewOptions={{ maxZoom: 1, padding: 0 }}
            />
          </ReactFlow>
        )}
      </div>
      {menu && <Menu {...menu} onClose={() => setMenu(undefined)} />}
    </section>
  );
}
