import { type Diagnostic, sentence } from "../api";
import type { Path } from "../model/data";
import { useDesign } from "../page/design";
import { Icon } from "./Icon";

export const worst = (problems: Diagnostic[]) =>
  problems.some(({ severity }) => severity === "error") ? "error" : "warning";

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

type Listed = Diagnostic & { path?: Path; range?: [number, number] };

function Ways({ problem: { code, span, path = [], range } }: { problem: Listed }) {
  const { store } = useDesign();
  const selection = ownerOf(path);
  const view = selection.length > 2 ? "editor" : "canvas";
  return (
    <>
      {selection.length > 0 && code !== "yaml" && (
        <button onClick={() => store.show({ selection, view })}>Show {selection[1]}</button>
      )}
      {span && range && <button onClick={() => store.show({ view: "yaml", at: range[0] })}>Line {span.line}</button>}
    </>
  );
}

export function ProblemList({ problems, leadsThere }: { problems: Listed[]; leadsThere?: boolean }) {
  if (problems.length === 0) return null;
  return (
    <ul className="problems">
      {problems.map((problem, i) => (
        <li key={i} className={problem.severity}>
          <Icon name="problem" />
          <span>{sentence(problem)}</span>
          {leadsThere && <Ways problem={problem} />}
        </li>
      ))}
    </ul>
  );
}
