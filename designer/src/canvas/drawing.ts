// The boxes and lines of a mapping, each with its place.
import type { Wiring } from "../api/edits";
import type { Options, Path } from "../model/data";
import { type Part, partsOf } from "../model/graph";
import { cellsOf, cornerOf, type Point } from "./grid";
import { routesOf } from "./routes";

export interface Box extends Part {
  id: string;
  corner: Point;
}

export interface Line {
  id: string;
  from: Box;
  to: Box;
  /** That of `from`, or one of its several. */
  dataset: string;
  points: Point[];
}

export interface Drawing {
  boxes: Box[];
  lines: Line[];
  /** The far corner. */
  end: Point;
}

export const pathOf = ({ section, name }: Part): Path => [section, name];
const idOf = (section: string, name: string) => `${section === "targets" ? "target" : "dataset"} ${name}`;

export function drawingOf(data: Options, wiring: Wiring, columns: number): Drawing {
  const parts = partsOf(data, wiring).map((part) => ({
    ...part,
    id: idOf(part.section, part.name),
    isSource: part.section === "sources",
    inputs: part.reads.map((name) => idOf("steps", name)),
  }));
  const cells = cellsOf(parts, columns);
  const boxes = parts.map((part): Box => ({ ...part, corner: cornerOf(cells.get(part.id)!) }));
  const boxWith = (id: string) => boxes.find((box) => box.id === id);
  const lines = new Map<string, Omit<Line, "points">>();
  for (const { path, dataset, owner } of wiring.reads) {
    const [from, to] = [boxWith(idOf("steps", owner)), boxWith(idOf(path[0]!, path[1]!))];
    const id = `${dataset} to ${to?.id}`;
    if (from && to?.reads.includes(owner)) lines.set(id, { id, from, to, dataset });
  }
  const all = [...cells.values()];
  const routes = routesOf(
    [...lines.values()].map(({ from, to }) => ({ from: cells.get(from.id)!, to: cells.get(to.id)! })),
    all,
  );
  const beyond = (axis: "column" | "row") => Math.max(0, ...all.map((cell) => cell[axis] + 1));
  return {
    boxes,
    lines: [...lines.values()].map((line, i) => ({ ...line, points: routes[i]! })),
    end: cornerOf({ column: beyond("column"), row: beyond("row") }),
  };
}
