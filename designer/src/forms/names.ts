// What completion offers at a place in a step.
import type { Dataset } from "../api";
import type { Wiring } from "../api/edits";
import type { Path } from "../model/data";
import { spell } from "../model/fields";
import { descend, type Incoming, incomingTree, lineage, standingsAt } from "../model/incoming";

interface Bound {
  tree: Incoming[];
  datasets: Dataset[];
  wiring: Wiring;
}

export function namesAt({ tree, datasets, wiring }: Bound, node: Path): Incoming[] {
  const inputs = standingsAt(node, wiring, tree).flatMap(({ rows, alias }) => {
    const levels = lineage(rows).filter(({ repeats }) => repeats);
    const dataset = { ...levels[0]!, name: levels[0]!.name.split(".").at(-1)!, type: "source" };
    const own = alias ? [{ ...rows, name: alias, spelling: spell(alias), type: "source" }] : [];
    return [...levels.toReversed().flatMap(({ children }) => children), ...own, dataset];
  });
  const [step] = incomingTree(datasets.filter(({ name }) => name === node[1]));
  const inner = node.filter((_, i) => i > 1 && i % 3 === 1).map(String);
  const outputs = [...inner, ""].flatMap((_, i) => descend(step, inner.slice(0, i))?.children ?? []).reverse();
  return [...inputs, ...outputs];
}
