// An editor for one expression, with completion and the engine's errors.
import { acceptCompletion, autocompletion, type Completion, type CompletionContext } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { createContext, useContext, useLayoutEffect, useRef, useState } from "react";
import { asText, isOptions, type Path, type Value } from "../model/data";
import { wordsOf } from "../model/fields";
import { descend, type Incoming } from "../model/incoming";
import { useDesign } from "../store";
import { Code } from "../ui/Code";

/** What a reference may begin with. */
export const NamesContext = createContext<Incoming[]>([]);

const KEYWORDS = /^(and|or|not|in|is|null|like|between|case|when|then|else|end|as|asc|desc|distinct|true|false)\b/i;

const colours = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^'[^']*'?/)) return "string";
    if (stream.match(/^\d[\d.]*/)) return "number";
    if (stream.match(/^\w+(?=\()/) || stream.match(KEYWORDS)) return "keyword";
    if (!stream.match(/^(\w+|"[^"]*")/)) stream.next();
    return null;
  },
});

interface Props {
  label: string;
  value: Value | undefined;
  onChange: (text: string) => void;
  /** Where the errors that it underlines are. */
  path?: Path;
  hint?: string;
}

export function Expression({ label, value, onChange, path, hint = "" }: Props) {
  const { store, data, problemsAt } = useDesign();
  const names = useContext(NamesContext);
  const offers = useRef<(context: CompletionContext) => ReturnType<typeof complete>>(null);

  function complete(context: CompletionContext) {
    const typed = context.matchBefore(/(?:(?:"[^"]*"|[\p{L}\p{N}_]+)\.)*[$\p{L}\p{N}_]*/u);
    const isInText = context.state.sliceDoc(0, context.pos).split("'").length % 2 === 0;
    if (!typed || isInText || /^\d/.test(typed.text) || (typed.text === "" && !context.explicit)) return null;
    const dot = typed.text.lastIndexOf(".");
    const fields = descend({ children: names } as Incoming, wordsOf(typed.text.slice(0, dot + 1)))?.children ?? [];
    const options: Completion[] = fields
      .filter((field, i) => fields.findIndex(({ name }) => name === field.name) === i)
      .map(({ spelling, type }) => ({ label: spelling, detail: type, boost: 1 }));
    if (dot < 0) {
      for (const { name, signature, summary } of store.functions) {
        options.push({ label: name, detail: signature.slice(name.length), info: summary, apply: `${name}(` });
      }
      for (const name of Object.keys(data.functions ?? {})) options.push({ label: name, apply: `${name}(` });
      for (const name of Object.keys(data.params ?? {})) options.push({ label: `$$${name}`, detail: "param" });
    }
    return { from: typed.from + dot + 1, options };
  }
  useLayoutEffect(() => {
    offers.current = complete;
  });

  const [extensions] = useState(() => [
    colours,
    placeholder(hint),
    EditorView.lineWrapping,
    autocompletion({ override: [(context) => offers.current!(context)], icons: false }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "Enter", run: () => true },
    ]),
  ]);
  const text = isOptions(value) ? `'${asText(value.text).replaceAll("'", "''")}'` : asText(value);
  const marks = (path ? problemsAt(path) : []).flatMap((problem) =>
    problem.within ? { problem, range: problem.within } : [],
  );
  return (
    <Code className="expression" label={label} value={text} onChange={onChange} marks={marks} extensions={extensions} />
  );
}
