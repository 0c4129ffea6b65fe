// CodeMirror, for a text that lives elsewhere. Undo is the store's.
import { standardKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, type Extension } from "@codemirror/state";
import { EditorView, keymap, tooltips } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useEffect, useLayoutEffect, useRef } from "react";
import { type Diagnostic, sentence } from "../api";
import { useDesign } from "../page/design";
import { changeBetween, withLineFeeds } from "./change";

interface Props {
  className: string;
  label: string;
  value: string;
  onChange: (value: string) => void;
  marks: { problem: Diagnostic; range: [number, number] }[];
  /** Only the first ones given count. */
  extensions: Extension;
  /** Where the cursor goes, whenever this is another object. */
  cursor?: { at: number };
}

const fromOutside = Annotation.define<boolean>();

export function Code(props: Props) {
  const { className, label, value, marks, cursor } = props;
  const { store } = useDesign();
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);
  useLayoutEffect(() => {
    latest.current = props;
  });

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: host.current!,
      doc: latest.current.value,
      extensions: [
        latest.current.extensions,
        keymap.of(standardKeymap),
        syntaxHighlighting(classHighlighter),
        tooltips({ parent: document.body }),
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (!docChanged || transactions.some((one) => one.annotation(fromOutside))) return;
          latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [label]);

  useLayoutEffect(() => {
    const editor = view.current!;
    const changes = changeBetween(editor.state.doc.toString(), withLineFeeds(value), editor.state.selection.main.head);
    if (!changes) return;
    // An undo is shown where it happens. A change on disk leaves the cursor with its text.
    const follow = !store.isFromDisk && {
      selection: { anchor: changes.from + changes.insert.length },
      scrollIntoView: true,
    };
    editor.dispatch({ changes, ...follow, annotations: fromOutside.of(true) });
  }, [store, value]);

  useLayoutEffect(() => {
    if (!cursor) return;
    const anchor = Math.min(cursor.at, view.current!.state.doc.length);
    view.current!.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  }, [cursor]);

  const marked = JSON.stringify(marks);
  useEffect(() => {
    const { state } = view.current!;
    const inside = (offset: number) => Math.max(0, Math.min(offset, state.doc.length));
    const diagnostics = latest.current.marks.map(({ problem, range }) => {
      return { from: inside(range[0]), to: inside(range[1]), severity: problem.severity, message: sentence(problem) };
    });
    view.current!.dispatch(setDiagnostics(state, diagnostics));
  }, [marked]);

  return <div className={className} ref={host} />;
}
