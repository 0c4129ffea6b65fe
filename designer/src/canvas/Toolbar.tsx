import { useState } from "react";
import { focusNextForm } from "../forms/focus";
import type { Options, Path } from "../model/data";
import { addDataset, addTarget, datasetNames, newPreset, newStep, PRESETS } from "../model/graph";
import { STEP_KINDS, stepDefinition } from "../model/schema";
import { useDesign } from "../store";
import { Icon } from "../ui/Icon";
import { MenuButton } from "../ui/Menu";
import { FileBrowser } from "./FileBrowser";

export function Toolbar() {
  const { store, data, selection, datasets } = useDesign();
  const [isBrowsing, setBrowsing] = useState(false);
  const names = datasetNames(data);
  const chosen = names.find((name) => name === selection[1]) ?? names.at(-1) ?? "";
  const input = datasets.find(({ owner }) => owner === chosen)?.name ?? chosen;
  const add = (change: (data: Options) => Path) => {
    focusNextForm();
    store.edit(change);
  };
  const addStep = (title: string, step: Options, opensFields: boolean) => () => {
    add((data) => addDataset(data, "steps", title, step));
    if (opensFields) store.set({ view: "editor" });
  };
  const kinds = STEP_KINDS.map((kind) => {
    const { title = kind, description } = stepDefinition(kind);
    const name = kind === "from" ? "Output" : title;
    return { label: title, about: description, choose: addStep(name, newStep(kind, input), kind === "from") };
  });
  const presets = PRESETS.map(({ title, about, option }) => {
    return { label: title, about, choose: addStep(title, newPreset(option, input), option === "fields") };
  });
  const targets = [...new Set([...names.toReversed(), ...datasets.map(({ name }) => name)])].map((name) => {
    return { label: name, choose: () => add((data) => addTarget(data, name)) };
  });
  const addSource = (path: string, { name, options = {} }: { name?: string; options?: Options } = {}) => {
    const stem = name ?? path.split("/").at(-1)!.split(".")[0]!;
    const source = "database" in options ? options : Object.keys(options).length > 0 ? { path, ...options } : path;
    add((data) => addDataset(data, "sources", stem.charAt(0).toUpperCase() + stem.slice(1), source));
  };
  return (
    <div className="bar">
      <button onClick={() => setBrowsing(true)}>
        <Icon name="sources" /> Add source
      </button>
      <MenuButton items={names.length > 0 ? kinds.toSpliced(1, 0, ...presets) : []}>
        <Icon name="steps" /> Add step
      </MenuButton>
      <MenuButton items={targets}>
        <Icon name="targets" /> Add target
      </MenuButton>
      <span className="spacer" />
      <button className="plain" onClick={() => store.set({ selection: [] })}>
        Params and functions
      </button>
      {isBrowsing && <FileBrowser onChoose={addSource} onClose={() => setBrowsing(false)} />}
    </div>
  );
}
