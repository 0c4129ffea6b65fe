// How a box and a line look.
import {
  BaseEdge,
  type Edge,
  EdgeLabelRenderer,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
} from "@xyflow/react";
import { useDesign } from "../store";
import { IconButton } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { ProblemMark } from "../ui/Problems";
import { type Box, type Line, pathOf } from "./drawing";
import type { Point } from "./grid";

/** `outputs` are those that it reads of steps that have several. */
export type BoxNode = Node<{ box: Box; outputs: string[] }>;
export type LineEdge = Edge<{ line: Line; onDelete: () => void }>;

export function BoxShape({ data: { box, outputs } }: NodeProps<BoxNode>) {
  const { problemsAt } = useDesign();
  const words = box.section === "steps" ? [box.caption, outputs.join(", "), box.detail] : [box.detail];
  const detail = words.filter(Boolean).join(" · ");
  return (
    <div className={`box ${box.section}`} title={`${box.name}\n${detail}`}>
      {box.section !== "sources" && <Handle type="target" position={Position.Left} />}
      <Icon name={box.section} />
      <div>
        <strong>{box.name}</strong>
        <span className="muted">{detail}</span>
      </div>
      <ProblemMark problems={problemsAt(pathOf(box))} />
      {box.section !== "targets" && <Handle type="source" position={Position.Right} />}
    </div>
  );
}

const CORNER_RADIUS = 7;

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

function roundedPath(points: Point[]): string {
  const near = (corner: Point, other: Point) => {
    const share = Math.min(0.5, CORNER_RADIUS / distance(corner, other));
    return `${corner.x + (other.x - corner.x) * share} ${corner.y + (other.y - corner.y) * share}`;
  };
  const steps = points.map((point, i) => {
    const [before, after] = [points[i - 1], points[i + 1]];
    const at = `${point.x} ${point.y}`;
    return !before ? `M${at}` : !after ? `L${at}` : `L${near(point, before)}Q${at} ${near(point, after)}`;
  });
  return steps.join("");
}

/** The middle of the longest straight piece. */
function middleOf(points: Point[]): Point {
  const pieces = points.slice(1).map((point, i) => [points[i]!, point] as const);
  const [a, b] = pieces.reduce((longest, piece) => (distance(...piece) > distance(...longest) ? piece : longest));
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

export function LineShape({ data, selected }: EdgeProps<LineEdge>) {
  const { line, onDelete } = data!;
  const end = line.points.at(-1)!;
  const middle = middleOf(line.points);
  return (
    <>
      <title>{`${line.dataset} → ${line.to.name}`}</title>
      <BaseEdge path={roundedPath(line.points)} interactionWidth={12} />
      <path className="arrow" d={`M${end.x} ${end.y}l-8 -4v8z`} />
      {selected && (
        <EdgeLabelRenderer>
          <div className="cut nopan" style={{ left: middle.x, top: middle.y }}>
            <IconButton icon="remove" label="Delete the line" onClick={onDelete} />
          </div>
        </EdgeLabelRenderer>
      )}
    </>
  );
}
