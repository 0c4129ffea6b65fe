// Where the boxes stand. The file holds no positions.
//
// Each part stands one column right of what it reads. Columns that do not fit in the canvas's width go on below, as the
// words of a text do, so that a long chain needs no zooming. All boxes are cells of one grid, which leaves straight
// gutters between them for the lines.

export const BOX = { width: 168, height: 50 };
export const GAP = { x: 42, y: 30 };

export interface Cell {
  column: number;
  row: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Vertex {
  id: string;
  isSource: boolean;
  /** Ids. */
  inputs: string[];
}

/** There is a gutter around the grid too. */
export const cornerOf = ({ column, row }: Cell): Point => ({
  x: GAP.x + column * (BOX.width + GAP.x),
  y: GAP.y + row * (BOX.height + GAP.y),
});

export const columnsIn = (width: number) => Math.max(2, Math.floor((width - GAP.x) / (BOX.width + GAP.x)));

/** The length of the longest way to each. A source waits until just before its first reader. */
function depthsOf(vertices: Vertex[]): Map<string, number> {
  const byId = new Map(vertices.map((vertex) => [vertex.id, vertex]));
  const depths = new Map<string, number>();
  const depthOf = (id: string): number => {
    const { isSource, inputs } = byId.get(id)!;
    if (!depths.has(id)) {
      depths.set(id, 0); // ends the search where the file has a loop
      if (!isSource) depths.set(id, 1 + Math.max(0, ...inputs.map(depthOf)));
    }
    return depths.get(id)!;
  };
  for (const { id } of vertices) depthOf(id);
  for (const { id, isSource } of vertices) {
    const readers = isSource ? vertices.filter(({ inputs }) => inputs.includes(id)) : [];
    if (readers.length > 0) depths.set(id, Math.min(...readers.map((reader) => depthOf(reader.id))) - 1);
  }
  return depths;
}

export function cellsOf(vertices: Vertex[], columns: number): Map<string, Cell> {
  const depths = depthsOf(vertices);
  const deepest = Math.max(0, ...depths.values());
  const cells = new Map<string, Cell>();
  let top = 0;
  let bottom = 0;
  for (let depth = 0; depth <= deepest; depth++) {
    const column = depth % columns;
    if (column === 0) top = bottom;
    // Level with its highest input, so that the main chain is straight.
    const wantedRow = ({ inputs }: Vertex) => {
      const rows = inputs.flatMap((id) => cells.get(id)?.row ?? []);
      return rows.length > 0 ? Math.max(top, Math.min(...rows)) : top;
    };
    const layer = vertices
      .filter(({ id }) => depths.get(id) === depth)
      .sort((a, b) => +a.isSource - +b.isSource || wantedRow(a) - wantedRow(b));
    const taken = new Set<number>();
    for (const vertex of layer) {
      let row = wantedRow(vertex);
      while (taken.has(row)) row++;
      taken.add(row);
      cells.set(vertex.id, { column, row });
      bottom = Math.max(bottom, row + 1);
    }
  }
  return cells;
}
