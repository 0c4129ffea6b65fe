import { indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { keymap, lineNumbers } from "@codemirror/view";
import { useMemo } from "react";
import { useDesign } from "./store";
import { Code } from "./ui/Code";

const EXTENSIONS = [yaml(), lineNumbers(), keymap.of([indentWithTab])];

export function YamlView() {
  const { store, problems } = useDesign();
  const marks = useMemo(() => problems.map((problem) => ({ problem, range: problem.range })), [problems]);
  const { text } = store.parsed;
  const onChange = (next: string) =>
    store.setText(text.includes("\r\n") ? next.replaceAll("\n", "\r\n") : next, "yaml");
  const value = text.replaceAll("\r\n", "\n");
  return <Code className="yaml" label="YAML" value={value} onChange={onChange} marks={marks} extensions={EXTENSIONS} />;
}
