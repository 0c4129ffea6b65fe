import { indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { keymap, lineNumbers } from "@codemirror/view";
import { useMemo } from "react";
import { isMap, isNode, isScalar } from "yaml";
import type { Path } from "./model/data";
import type { Parsed } from "./model/yaml";
import { useDesign } from "./page/design";
import { changeBetween, withLineFeeds } from "./ui/change";
import { Code } from "./ui/Code";

const EXTENSIONS = [yaml(), lineNumbers(), keymap.of([indentWithTab])];

// The editor has a line feed for each line's end. The text keeps its own.
const shownOffset = (text: string, offset: number) => withLineFeeds(text.slice(0, offset)).length;

function ownOffset(text: string, shown: number) {
  let offset = 0;
  for (let count = 0; count < shown; count++) offset += text.startsWith("\r\n", offset) ? 2 : 1;
  return offset;
}

/** New lines end as the one in which they are typed does. */
function retyped(text: string, shown: string) {
  const change = changeBetween(withLineFeeds(text), shown, 0);
  if (!change) return text;
  const [from, to] = [ownOffset(text, change.from), ownOffset(text, change.to)];
  const ending = (/\r?\n/.exec(text.slice(from)) ?? /\r?\n/.exec(text))?.[0] ?? "\n";
  return text.slice(0, from) + change.insert.replaceAll("\n", ending) + text.slice(to);
}

/** Where what is at `path` begins, or else what is around it. */
function offsetOf(parsed: Parsed, path: Path): number {
  if (path.length === 0) return 0;
  const owner = parsed.document.getIn(path.slice(0, -1), true);
  const node = isMap(owner)
    ? owner.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : parsed.document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(parsed, path.slice(0, -1));
}

export function YamlView() {
  const { store, problems } = useDesign();
  const { destination, parsed } = store;
  const { text } = parsed;
  const marks = problems
    .filter(({ span }) => span)
    .map((problem) => ({ problem, range: problem.range.map((at) => shownOffset(text, at)) as [number, number] }));
  const cursor = useMemo(
    () => ({ at: shownOffset(store.parsed.text, destination?.at ?? offsetOf(store.parsed, store.selection)) }),
    [store, destination],
  );
  return (
    <Code
      className="yaml"
      label="YAML"
      value={withLineFeeds(text)}
      onChange={(shown) => store.setText(retyped(store.parsed.text, shown), "yaml")}
      marks={marks}
      extensions={EXTENSIONS}
      cursor={cursor}
    />
  );
}
