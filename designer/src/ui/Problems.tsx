import { type Diagnostic, sentence } from "../api";
import type { Path } from "../model/data";
import { useDesign } from "../store";
import { Icon } from "./Icon";

const worst = (problems: Diagnostic[]) => (problems.some(({ severity }) => severity === "error") ? "error" : "warning");

/** The innermost source, step, target or field on the path. */
export function ownerOf(path: Path): Path {
  if (!["sources", "steps", "targets"].includes(String(path[0])) || path.length < 2) return [];
  const item = path.findLastIndex((key, i) => typeof key === "number" && path[i - 1] === "fields" && i % 3 === 0);
  return path.slice(0, Math.max(2, item + 1));
}

export function ProblemMark({ problems }: { problems: Diagnostic[] }) {
  if (problems.length === 0) return null;
  const text = problems.map(sentence).join("\n");
  return (
    <span className={`mark ${worst(problems)}`} role="img" aria-label={text} title={text}>
      <Icon name="problem" />
    </span>
  );
}

export function ProblemList({
  problems,
  leadsThere,
}: {
  problems: (Diagnostic & { path?: Path })[];
  leadsThere?: boolean;
}) {
  const { store } = useDesign();
  if (problems.length === 0) return null;
  return (
    <ul className="problems">
      {problems.map((problem, i) => {
        const selection = ownerOf(problem.path ?? []);
        const view = selection.length === 0 ? "yaml" : selection.length > 2 ? "editor" : "canvas";
        return (
          <li key={i} className={problem.severity}>
            <Icon name="problem" />
            <span>{sentence(problem)}</span>
            {leadsThere && <button onClick={() => store.set({ selection, view })}>Show {selection[1]}</button>}
          </li>
        );
      })}
    </ul>
  );
}
