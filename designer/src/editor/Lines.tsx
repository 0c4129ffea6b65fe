// Draws a line from each incoming field to the output fields that are made of it.
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { lineage } from "../model/incoming";
import type { OutputRow } from "./rows";

interface Line {
  shape: string;
  className: string;
}

function measure(host: HTMLElement, rows: OutputRow[]): Line[] {
  const frame = host.getBoundingClientRect();
  const shown = (key: "incoming" | "output") =>
    new Map([...host.querySelectorAll<HTMLElement>(`[data-${key}]`)].map((row) => [row.dataset[key], row]));
  const [incoming, output] = [shown("incoming"), shown("output")];
  // A row that is scrolled away is met at the edge of its tree.
  const end = (row: HTMLElement, side: "left" | "right") => {
    const [box, tree] = [row.getBoundingClientRect(), row.parentElement!.getBoundingClientRect()];
    const middle = box.top + box.height / 2;
    const y = Math.min(tree.bottom, Math.max(tree.top, middle));
    return { x: tree[side] - frame.left, y: y - frame.top, isSeen: y === middle };
  };
  return rows.flatMap((row) =>
    row.from.flatMap((field) => {
      const start = incoming.get(lineage(field).findLast(({ id }) => incoming.has(id))?.id);
      const target = output.get(row.key);
      if (!start || !target) return [];
      const [a, b] = [end(start, "right"), end(target, "left")];
      if (!b.isSeen) return [];
      const bend = (a.x + b.x) / 2;
      const className = target.ariaSelected === "true" ? "selected" : row.options ? "rows" : "";
      return { shape: `M${a.x} ${a.y}C${bend} ${a.y} ${bend} ${b.y} ${b.x} ${b.y}`, className };
    }),
  );
}

export function Lines({ rows, children }: { rows: OutputRow[]; children: ReactNode }) {
  const host = useRef<HTMLDivElement>(null);
  const [lines, setLines] = useState<Line[]>([]);
  useLayoutEffect(() => {
    const element = host.current!;
    const draw = () => setLines(measure(element, rows));
    const [sizes, changes] = [new ResizeObserver(draw), new MutationObserver(draw)];
    for (const tree of element.querySelectorAll("[role=tree]")) {
      sizes.observe(tree);
      changes.observe(tree, { childList: true });
    }
    element.addEventListener("scroll", draw, true);
    return () => {
      sizes.disconnect();
      changes.disconnect();
      element.removeEventListener("scroll", draw, true);
    };
  }, [rows]);
  return (
    <div className="lined" ref={host}>
      {children}
      <svg className="lines" aria-hidden>
        {lines.map(({ shape, className }, i) => (
          <path key={i} d={shape} className={className} />
        ))}
      </svg>
    </div>
  );
}
