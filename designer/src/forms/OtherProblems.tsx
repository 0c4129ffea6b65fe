import type { Path } from "../model/data";
import { useDesign } from "../store";
import { ProblemList } from "../ui/Problems";

/** Those that no option's own entry shows. */
export function OtherProblems({ path, shown }: { path: Path; shown: string[] }) {
  const { problemsAt } = useDesign();
  return (
    <ProblemList problems={problemsAt(path).filter((problem) => !shown.includes(String(problem.path[path.length])))} />
  );
}
