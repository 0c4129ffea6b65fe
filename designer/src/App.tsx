import { useEffect, useState } from "react";
import { Canvas } from "./canvas/Canvas";
import { HierarchyEditor } from "./editor/HierarchyEditor";
import { Inspector } from "./forms/Inspector";
import { asOptions, type Options, type Path } from "./model/data";
import { Banners } from "./page/Banners";
import { DesignContext, useDesign, useDesignOf } from "./page/design";
import { useWindowEvents } from "./page/events";
import { Part, Rescue } from "./page/Fallbacks";
import { Footer } from "./page/Footer";
import { Header } from "./page/Header";
import { Preview } from "./preview/Preview";
import type { Store } from "./store";
import { focusWork } from "./ui/focus";
import { Guard } from "./ui/Guard";
import { Question } from "./ui/Question";
import { Split } from "./ui/Split";
import { YamlView } from "./YamlView";

/** By position and not by name, so that a form keeps its focus and its drafts through a rename. */
function formKey(data: Options, [section, name, ...inner]: Path) {
  const position = Object.keys(asOptions(data[String(section)])).indexOf(String(name));
  return [section, position, ...inner.filter((key) => typeof key === "number")].join();
}

function Views() {
  const { store, data, selection } = useDesign();
  if (store.view === "yaml") {
    return (
      <Part name="The text">
        <YamlView />
      </Part>
    );
  }
  return (
    <Split label="Height of the form" start={58} isVertical>
      <Part name="This view">{store.view === "canvas" ? <Canvas /> : <HierarchyEditor />}</Part>
      <Part name="The form">
        <Inspector key={formKey(data, selection)} />
      </Part>
    </Split>
  );
}

function Page({ store }: { store: Store }) {
  const design = useDesignOf(store);
  const { destination, drafts } = store;
  useEffect(() => destination && focusWork(), [destination]);
  useEffect(() => {
    const [hidden] = drafts.waiting;
    if (hidden) store.tell(`You were typing “${hidden.text}” for ${hidden.label}. It returns when that is shown.`);
  }, [store, drafts]);
  return (
    <DesignContext value={design}>
      <Header />
      <Banners />
      <main>
        <Split label="Width of the preview" start={69}>
          {/* Only the text can be edited without the engine. */}
          <div className="view" tabIndex={-1} inert={store.isCutOff && store.view !== "yaml"}>
            <Views />
          </div>
          <Part name="The preview">
            <Preview />
          </Part>
        </Split>
      </main>
      <Footer />
      <Question />
    </DesignContext>
  );
}

export function App({ store }: { store: Store }) {
  const [attempts, setAttempts] = useState(0);
  useWindowEvents(store);
  const retry = () => setAttempts(attempts + 1);
  return (
    <Guard version={attempts} instead={(failure) => <Rescue store={store} failure={failure} onRetry={retry} />}>
      <Page store={store} />
    </Guard>
  );
}
