import type { Sample } from "../api";

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** What a preview is of. With `nodes`, its records are drawn as a tree of so many. */
export function caption({ records, is_all, is_exact, rows_tried }: Sample, nodes?: number): string {
  const [count, noun] = nodes === undefined ? [records.length, "record"] : [nodes, "node"];
  const shown = count === 0 ? `no ${noun}s` : counted(count, noun);
  if (!is_exact) return `Sample: ${shown}, from the start of the input alone. A run may give other values.`;
  if (is_all) return `All of it: ${shown}.`;
  if (rows_tried > 0) {
    return `Sample: ${shown} from the first ${counted(rows_tried, "row")} of the input. The rest was not tried.`;
  }
  return `Sample: the first ${count === 1 ? noun : shown}.`;
}
