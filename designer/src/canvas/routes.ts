// The ways of the lines. A line leaves a box on the right, enters one on the left, and between them keeps to the gutters
// of the grid, where no box is. Lines from one box share their way until they part; all others get lanes of their own.
import { BOX, type Cell, cornerOf, GAP, type Point } from "./grid";

export interface Ends {
  from: Cell;
  to: Cell;
}

/** A stretch of the gutter that lies before a column, or above a row. It is measured in half cells. */
interface Stretch {
  axis: "x" | "y";
  gutter: number;
  owner: Cell;
  span: number[];
}

const ENTRY_SPACING = 10;
/** Of a gutter between columns, which the lanes leave to the arrow's head. */
const ARROW_ROOM = 8;

const isAt = (a: Cell, b: Cell) => a.column === b.column && a.row === b.row;
const middleOf = (cell: Cell) => cornerOf(cell).y + BOX.height / 2;

function stretchesOf({ from, to }: Ends, cells: Cell[]): Stretch[] {
  const isBetween = ({ column, row }: Cell) => row === from.row && column > from.column && column < to.column;
  if (from.row === to.row && from.column < to.column && !cells.some(isBetween)) return [];
  const stretch = (axis: Stretch["axis"], gutter: number, ...span: number[]) => ({ axis, gutter, owner: from, span });
  if (to.column === from.column + 1) return [stretch("x", to.column, from.row + 0.5, to.row + 0.5)];
  const across = from.row < to.row ? to.row : to.row + 1;
  return [
    stretch("x", from.column + 1, from.row + 0.5, across),
    stretch("y", across, from.column + 1, to.column),
    stretch("x", to.column, across, to.row + 0.5),
  ];
}

/** The coordinate of the stretch's lane, across its gutter. */
function laneOf({ axis, gutter, owner }: Stretch, all: Stretch[]): number {
  const spans = new Map<Cell, number[]>();
  for (const other of all) {
    if (other.axis === axis && other.gutter === gutter)
      spans.set(other.owner, [...(spans.get(other.owner) ?? []), ...other.span]);
  }
  const ends: number[] = [];
  let own = 0;
  for (const [cell, span] of [...spans].sort(([, a], [, b]) => Math.min(...a) - Math.min(...b))) {
    const free = ends.findIndex((end) => end < Math.min(...span));
    const lane = free < 0 ? ends.length : free;
    ends[lane] = Math.max(...span);
    if (cell === owner) own = lane;
  }
  const start = cornerOf({ column: gutter, row: gutter })[axis] - GAP[axis];
  const room = axis === "x" ? GAP.x - ARROW_ROOM : GAP.y;
  return Math.round(start + (room * (own + 1)) / (ends.length + 1));
}

interface Way extends Ends {
  stretches: Stretch[];
}

/** The height at which the line enters its box. The middle is kept clear of a line that leaves the box opposite. */
function entryOf(way: Way, all: Way[]): number {
  const { to } = way;
  const arrivals = all.filter((other) => other.to === to);
  const isFaced = all.some(({ from }) => isAt(from, { ...to, column: to.column - 1 }));
  const central = arrivals.find(({ stretches }) => stretches.length === 0) ?? (isFaced ? undefined : arrivals[0]);
  if (way === central) return middleOf(to);
  const sideOf = ({ from }: Way) => (from.row < to.row ? -1 : 1);
  const side = arrivals.filter((other) => other !== central && sideOf(other) === sideOf(way));
  const spacing = Math.min(ENTRY_SPACING, (BOX.height / 2 - 4) / side.length);
  return middleOf(to) + sideOf(way) * spacing * (side.indexOf(way) + 1);
}

/** The corners of each line. Its ends must be among `cells`, and not copies of them. */
export function routesOf(lines: Ends[], cells: Cell[]): Point[][] {
  const ways = lines.map((line): Way => ({ ...line, stretches: stretchesOf(line, cells) }));
  const stretches = ways.flatMap((way) => way.stretches);
  return ways.map((way) => {
    const points = [{ x: cornerOf(way.from).x + BOX.width, y: middleOf(way.from) }];
    const end = { x: cornerOf(way.to).x, y: entryOf(way, ways) };
    for (const stretch of way.stretches) points.push({ ...points.at(-1)!, [stretch.axis]: laneOf(stretch, stretches) });
    // A second line between two neighbours steps aside half way.
    if (points.length === 1 && end.y !== points[0]!.y) points.push({ ...points[0]!, x: end.x - GAP.x / 2 });
    if (points.length > 1) points.push({ ...points.at(-1)!, y: end.y });
    return [...points, end];
  });
}
