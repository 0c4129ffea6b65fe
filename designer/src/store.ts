// The mapping's file, and what the engine says of its text.
import { createContext, useContext, useEffect, useMemo, useRef, useState, useSyncExternalStore } from "react";
import { call, type Dataset, type Diagnostic, diagnosticsOf, type FunctionHelp, sentence } from "./api";
import { NO_WIRING } from "./api/edits";
import { Editing } from "./editing";
import { get, type Path, startsWith } from "./model/data";
import { incomingTree } from "./model/incoming";
import { locate } from "./model/yaml";

export type View = "canvas" | "editor" | "yaml";

const NEW_MAPPING = "treefold: 1\n";

export class Store extends Editing {
  /** What the file held when it was last read or written; null if there was none. */
  saved: string | null;
  /** What it holds now, if that is something else and there are edits to lose. */
  conflict?: string;
  view: View = "canvas";
  notice?: { text: string; isError: boolean };
  version = 0;

  private listeners = new Set<() => void>();

  constructor(
    readonly file: string,
    text: string | null,
    readonly functions: FunctionHelp[],
  ) {
    super(text ?? NEW_MAPPING);
    this.saved = text;
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  get isDirty() {
    return this.parsed.text !== (this.saved ?? NEW_MAPPING);
  }

  set(
    change: Partial<
      Pick<Store, "selection" | "column" | "question" | "view" | "notice" | "parsed" | "saved" | "conflict">
    >,
  ) {
    Object.assign(this, "selection" in change && { column: undefined }, change);
    this.version++;
    this.listeners.forEach((listener) => listener());
  }

  tell = (text: string) => this.set({ notice: { text, isError: false } });
  fail = (failure: unknown) => this.set({ notice: { text: sentence(diagnosticsOf(failure)[0]!), isError: true } });

  save = async () => {
    await this.settled();
    const { text } = this.parsed;
    await call("save", { text, base: this.saved }).then(() => this.set({ saved: text }), this.fail);
  };

  /** Takes a change on disk, unless that would lose edits. */
  async lookAtDisk() {
    const known = this.saved;
    const { text } = await call("file", {});
    if (known !== this.saved || text === this.conflict) return;
    if (text === known) return this.conflict === undefined ? undefined : this.set({ conflict: undefined });
    if (text === null || text === this.parsed.text) return this.set({ saved: text, conflict: undefined });
    if (this.isDirty) return this.set({ conflict: text });
    this.settleConflict(text, true);
    this.tell(`${this.file} changed on disk, and was read again.`);
  }

  settleConflict(onDisk: string, takeIt: boolean) {
    if (takeIt) this.setText(onDisk);
    this.set({ saved: onDisk, conflict: undefined });
  }
}

/** Asks again whenever `ask` changes, with one question under way at most. `answer` may be to an earlier one. */
export function useAnswer<Answer>(ask: () => Promise<Answer>): { answer?: Answer; isStale: boolean } {
  const [state, setState] = useState<{ ask: unknown; answer: Answer }>();
  const underWay = useRef<Promise<unknown>>(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(() => {
      underWay.current = underWay.current.then(async () => isWanted && setState({ ask, answer: await ask() }));
    }, 40);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [ask]);
  return { answer: state?.answer, isStale: state?.ask !== ask };
}

export function useDesignOf(store: Store) {
  useSyncExternalStore(store.subscribe, () => store.version);
  const { parsed } = store;
  const known = useRef<Dataset[]>([]);
  const ask = useMemo(
    () => async () => {
      const outline = await call("outline", { text: parsed.text }).catch((failure) => ({
        datasets: [] as Dataset[],
        diagnostics: diagnosticsOf(failure) as Diagnostic[],
      }));
      // While a step has an error, it keeps the fields that it last had.
      const isKept = ({ owner }: Dataset) =>
        !outline.datasets.some((dataset) => dataset.owner === owner) &&
        ["sources", "steps"].some((section) => get(parsed.data, [section, owner]) !== undefined);
      known.current = [...outline.datasets, ...known.current.filter(isKept)];
      const problems = outline.diagnostics.map((diagnostic) => locate(parsed, diagnostic));
      const wiring = await call("wiring", { text: parsed.text }).catch(() => NO_WIRING);
      return { wiring, datasets: known.current, tree: incomingTree(known.current), problems };
    },
    [parsed],
  );
  const { answer = NO_OUTLINE, isStale } = useAnswer(ask);
  const data = store.data();
  let selection = store.selection;
  while (selection.length > 0 && get(data, selection) === undefined) {
    selection = selection.slice(0, selection.length > 4 ? -3 : -2);
  }
  const problemsAt = (path: Path) => answer.problems.filter((problem) => startsWith(problem.path, path));
  return { store, data, selection, ...answer, isStale, problemsAt };
}

const NO_OUTLINE = {
  wiring: NO_WIRING,
  datasets: [] as Dataset[],
  tree: incomingTree([]),
  problems: [] as ReturnType<typeof locate>[],
};

export const DesignContext = createContext<ReturnType<typeof useDesignOf> | null>(null);
export const useDesign = () => useContext(DesignContext)!;
