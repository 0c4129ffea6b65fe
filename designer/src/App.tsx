import { useEffect, useState } from "react";
import { Canvas } from "./canvas/Canvas";
import { HierarchyEditor } from "./editor/HierarchyEditor";
import { Inspector } from "./forms/Inspector";
import { Preview } from "./preview/Preview";
import { RunButton } from "./preview/Run";
import { DesignContext, type Store, useDesign, useDesignOf, type View } from "./store";
import { Choice, IconButton } from "./ui/controls";
import { Guard } from "./ui/Guard";
import { Icon } from "./ui/Icon";
import { ProblemList } from "./ui/Problems";
import { Question } from "./ui/Question";
import { Split } from "./ui/Split";
import { YamlView } from "./YamlView";

const VIEWS: Record<View, string> = { canvas: "Canvas", editor: "Fields", yaml: "YAML" };

function useWindowEvents(store: Store) {
  useEffect(() => {
    const listening = new AbortController();
    const onKey = (event: KeyboardEvent) => {
      const view = event.altKey && (Object.keys(VIEWS) as View[])[Number(event.code.replace("Digit", "")) - 1];
      const isTyping = event.target instanceof HTMLInputElement && event.target.dataset.draft !== undefined;
      const actions: Record<string, (() => unknown) | false> = {
        s: store.save,
        y: store.redo,
        z: !isTyping && (event.shiftKey ? store.redo : store.undo),
      };
      const action = (event.ctrlKey || event.metaKey) && actions[event.key.toLowerCase()];
      if (action || view) event.preventDefault();
      if (action) action();
      if (view) store.set({ view });
    };
    addEventListener("keydown", onKey, listening);
    addEventListener("beforeunload", (event) => store.isDirty && event.preventDefault(), listening);
    // A server that has gone is reported by the calls that the user makes.
    const timer = setInterval(() => store.lookAtDisk().catch(() => {}), 1000);
    return () => {
      listening.abort();
      clearInterval(timer);
    };
  }, [store]);
}

function ThemeButton() {
  const [theme, setTheme] = useState(localStorage.getItem("theme") ?? "");
  useEffect(() => {
    document.documentElement.style.colorScheme = theme;
    localStorage.setItem("theme", theme);
  }, [theme]);
  const isDark = () => (theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  return <IconButton icon="theme" label="Light or dark" onClick={() => setTheme(isDark() ? "light" : "dark")} />;
}

function Header() {
  const { store } = useDesign();
  const state = store.isDirty ? "Edited" : store.saved === null ? "New" : "Saved";
  return (
    <header>
      <title>{`${store.file} · Treefold`}</title>
      <h1>
        <Icon name="steps" /> {store.file}
      </h1>
      <span className="muted file-state">{state}</span>
      <Choice label="View" choices={VIEWS} value={store.view} onChange={(view) => store.set({ view })} />
      <span className="spacer" />
      <IconButton icon="undo" label="Undo" disabled={store.past.length === 0} onClick={store.undo} />
      <IconButton icon="redo" label="Redo" disabled={store.future.length === 0} onClick={store.redo} />
      <ThemeButton />
      <button onClick={store.save}>Save</button>
      <RunButton />
    </header>
  );
}

function Conflict({ onDisk }: { onDisk: string }) {
  const { store } = useDesign();
  return (
    <div className="banner" role="alert">
      {store.file} has changed on disk, and you have edits that are not saved.
      <button onClick={() => store.settleConflict(onDisk, true)}>Take the file</button>
      <button onClick={() => store.settleConflict(onDisk, false)}>Keep my edits</button>
    </div>
  );
}

function Footer() {
  const { store, problems, isStale } = useDesign();
  const { notice } = store;
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => notice && store.set({ notice: undefined }), 12_000);
    return () => clearTimeout(timer);
  }, [store, notice]);
  const hasErrors = problems.some(({ severity }) => severity === "error");
  return (
    <footer aria-busy={isStale}>
      {isOpen && <ProblemList problems={problems} leadsThere />}
      <div className="bar">
        <button className={`plain ${hasErrors ? "error" : ""}`} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name={problems.length > 0 ? "problem" : "check"} />
          {problems.length === 1 ? "1 problem" : `${problems.length || "No"} problems`}
        </button>
        <span role="status" className={notice?.isError ? "error" : "muted"}>
          {notice?.text}
        </span>
        {isStale && <span className="muted slow">Reading the sources…</span>}
      </div>
    </footer>
  );
}

export function App({ store }: { store: Store }) {
  const design = useDesignOf(store);
  useWindowEvents(store);
  return (
    <DesignContext value={design}>
      <Header />
      {store.conflict !== undefined && <Conflict onDisk={store.conflict} />}
      <main>
        <Guard version={store.version}>
          <Split label="Width of the preview" start={69}>
            {store.view === "yaml" ? (
              <YamlView />
            ) : (
              <Split label="Height of the form" start={58} isVertical>
                {store.view === "canvas" ? <Canvas /> : <HierarchyEditor />}
                <Inspector key={design.selection.join("\n")} />
              </Split>
            )}
            <Preview />
          </Split>
        </Guard>
      </main>
      <Footer />
      <Question />
    </DesignContext>
  );
}
