// All that is wrong with a mapping, from the engine's outline and from trying each dataset on its first rows.
import { call, type Dataset, type Diagnostic, diagnosticsOf } from "../api";
import { get, type Path } from "../model/data";
import { locate, type Parsed, type Problem } from "../model/yaml";
import { schemaTargetOf } from "../schemas/endpoints";
import { schemaProblems } from "../schemas/validity";

/** One that has no place in the text belongs to `owner`. */
export function place(parsed: Parsed, diagnostic: Diagnostic, owner: Path = []): Problem {
  const problem = locate(parsed, diagnostic);
  if (diagnostic.code === "yaml") return { ...problem, path: [], within: undefined };
  return diagnostic.span ? problem : { ...problem, path: owner };
}

export const ownerPath = ({ data }: Parsed, owner: string): Path =>
  [
    ["sources", owner],
    ["steps", owner],
  ].find((path) => get(data, path) !== undefined) ?? [];

/** Later steps meet the problems of earlier ones again, perhaps on another number of rows. */
export function distinct(problems: Problem[]): Problem[] {
  const wording = ({ message }: Problem) => message.replace(/ \([\d,]+ times?\)/, "");
  const repeats = (one: Problem, earlier: Problem) =>
    wording(one) === wording(earlier) && (!one.span || one.range[0] === earlier.range[0]);
  return problems.filter((one, i) => !problems.slice(0, i).some((earlier) => repeats(one, earlier)));
}

/** The page's parser refuses some texts that the engine's takes, and then no form can edit them. */
export function syntaxProblems(parsed: Parsed, known: Diagnostic[]): Diagnostic[] {
  if (!parsed.isBroken || known.some(({ code }) => code === "yaml")) return [];
  const error = parsed.document.errors[0];
  const start = error?.linePos?.[0];
  if (known.some(({ span }) => span && span.line === start?.line)) return [];
  const reason = error ? `: ${error.message.split(" at line ")[0]}` : "";
  const span = start && { line: start.line, column: start.col, length: 1 };
  return [{ severity: "error", code: "yaml", message: `this is not valid YAML${reason}`, span, candidates: [] }];
}

const OF_A_PART = "this was found in the start of the input alone, and a run may not find it";

/** A schema is held to fewer records than a trial has. */
const isAllValidated = ({ text }: Parsed, dataset: string) =>
  call("written", { text, dataset }).then(
    ({ is_all }) => is_all,
    () => false,
  );

/** A call for each dataset, so that the user's edits need not wait for all of them. */
export async function tryDatasets(parsed: Parsed, datasets: Dataset[], signal: AbortSignal) {
  const problems: Problem[] = [];
  let isAll = true;
  for (const { name, owner } of datasets) {
    signal.throwIfAborted();
    const trial = await call("trial", { text: parsed.text, dataset: name }).catch((failure) => ({
      diagnostics: diagnosticsOf(failure),
      is_all: true,
      is_exact: true,
    }));
    isAll &&= trial.is_all && (!schemaTargetOf(parsed.data, name) || (await isAllValidated(parsed, name)));
    for (const found of trial.diagnostics) {
      const hint = trial.is_exact ? found.hint : [found.hint, OF_A_PART].filter(Boolean).join("; ");
      problems.push(place(parsed, { ...found, hint }, ownerPath(parsed, owner)));
    }
  }
  signal.throwIfAborted();
  for (const found of await schemaProblems(parsed)) problems.push(place(parsed, found));
  return { problems, isAll };
}
