// What the engine says of the mapping's text, for all parts of the page.
import { createContext, useCallback, useContext, useEffect, useRef, useState, useSyncExternalStore } from "react";
import { call, type Dataset, type Diagnostic, diagnosticsOf } from "../api";
import { NO_WIRING } from "../api/edits";
import { get, type Path, startsWith } from "../model/data";
import { incomingTree } from "../model/incoming";
import type { Parsed, Problem } from "../model/yaml";
import type { Store } from "../store";
import { useAnswer } from "./answer";
import { distinct, place, syntaxProblems, tryDatasets } from "./problems";

/** The trials let the outline and the preview go first, and a typist go on. */
const TRIAL_DELAY_MS = 150;

const NO_OUTLINE = {
  wiring: NO_WIRING,
  datasets: [] as Dataset[],
  tree: incomingTree([]),
  problems: [] as Problem[],
  /** The text that it is of, and those of `datasets` that have no error there. */
  bound: undefined as { parsed: Parsed; datasets: Dataset[] } | undefined,
};

function useOutline(store: Store) {
  const { parsed } = store;
  const known = useRef<Dataset[]>([]);
  const ask = useCallback(async () => {
    const outline = await call("outline", { text: parsed.text }).catch((failure) => ({
      datasets: [] as Dataset[],
      diagnostics: diagnosticsOf(failure),
      stamp: "",
    }));
    store.noteSources(parsed, outline.stamp);
    // While a step has an error, it keeps the fields that it last had.
    const isKept = ({ owner }: Dataset) =>
      !outline.datasets.some((dataset) => dataset.owner === owner) &&
      ["sources", "steps"].some((section) => get(parsed.data, [section, owner]) !== undefined);
    const datasets = (known.current = [...outline.datasets, ...known.current.filter(isKept)]);
    const diagnostics = [...syntaxProblems(parsed, outline.diagnostics), ...outline.diagnostics];
    const problems = diagnostics.map((diagnostic) => place(parsed, diagnostic));
    const wiring = await call("wiring", { text: parsed.text }).catch(() => NO_WIRING);
    return { wiring, datasets, tree: incomingTree(datasets), problems, bound: { parsed, datasets: outline.datasets } };
  }, [store, parsed]);
  const { answer = NO_OUTLINE, isStale } = useAnswer(ask);
  return { ...answer, isStale };
}

function useTrials(bound: typeof NO_OUTLINE.bound) {
  const ask = useCallback(
    async (signal: AbortSignal) => bound && tryDatasets(bound.parsed, bound.datasets, signal),
    [bound],
  );
  const { answer, isStale } = useAnswer(ask, TRIAL_DELAY_MS);
  return { problems: [], isAll: true, ...answer, isStale };
}

export function useDesignOf(store: Store) {
  useSyncExternalStore(store.subscribe, () => store.version);
  const { bound, ...outline } = useOutline(store);
  const trials = useTrials(bound);
  const [reported, setReported] = useState<Record<string, Problem[]>>({});
  const data = store.data();
  let selection = store.selection;
  while (selection.length > 0 && get(data, selection) === undefined) {
    selection = selection.slice(0, selection.length > 4 ? -3 : -2);
  }
  const problems = distinct([...outline.problems, ...trials.problems, ...Object.values(reported).flat()]);
  return {
    store,
    data,
    selection,
    ...outline,
    problems,
    problemsAt: (path: Path) => problems.filter((problem) => startsWith(problem.path, path)),
    /** There may be more `problems`, or fewer. */
    isChecking: outline.isStale || trials.isStale,
    /** No row of the input was left untried. */
    isAllChecked: trials.isAll,
    setReported,
  };
}

export const DesignContext = createContext<ReturnType<typeof useDesignOf> | null>(null);
export const useDesign = () => useContext(DesignContext)!;

/** Adds what a part of the page has found out to the `problems`, at `path`, for as long as that part is drawn. */
export function useReport(part: string, diagnostics: Diagnostic[], path: Path = []) {
  const { setReported } = useDesign();
  const json = JSON.stringify(diagnostics.map((one): Problem => ({ ...one, span: undefined, path, range: [0, 0] })));
  useEffect(() => {
    if (json === "[]") return;
    setReported((all) => ({ ...all, [part]: JSON.parse(json) as Problem[] }));
    return () => setReported((all) => ({ ...all, [part]: [] }));
  }, [setReported, part, json]);
}
