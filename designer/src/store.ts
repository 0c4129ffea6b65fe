// The mapping's file, and the state of the page that edits it.
import { call, CutOff, diagnosticsOf, type FunctionHelp, type MappingFile, sentence } from "./api";
import { Editing } from "./editing";
import { asList, get, type Options, type Path } from "./model/data";
import { readItem } from "./model/fields";
import type { Parsed } from "./model/yaml";
import { Drafts } from "./page/drafts";
import type { Work } from "./page/kept";

export { useAnswer } from "./page/answer";
export { DesignContext, useDesign, useDesignOf } from "./page/design";

export type View = "canvas" | "editor" | "yaml";

const NEW_MAPPING = "treefold: 1\n";

/** The path in `now` to the field that has the names of the one at `path` in `then`, or to what was around it. */
function samePlace(path: Path, then: Options, now: Options): Path {
  const found = path.slice(0, 2);
  for (let i = 2; i < path.length; i++) {
    if (typeof path[i] !== "number") {
      found.push(path[i]!);
      continue;
    }
    const { name } = readItem(get(then, path.slice(0, i + 1)));
    const index = asList(get(now, found)).findIndex((item) => readItem(item).name === name);
    if (index < 0) return found.slice(0, Math.max(2, i - 2));
    found.push(index);
  }
  return found;
}

type Settable = "selection" | "column" | "question" | "view" | "notice" | "parsed" | "saved" | "conflict";

export class Store extends Editing {
  /** What the file held when it was last read or written; null if there was none. */
  saved: string | null;
  /** What it holds now, if that is something else and there are edits to lose. */
  conflict?: string;
  /** The first line of the file that is not UTF-8, or 0. */
  foreignLine = 0;
  /** The last call did not reach the server. */
  isCutOff = false;
  view: View = "canvas";
  /** The last place that the user asked to be taken to; `at` is an offset in the text. */
  destination?: { at?: number };
  /** It goes with the first change after the user has acted again. */
  notice?: { text: string; isError: boolean; isSeen?: boolean };
  /** The last change of the text was made to the file, and not in the page. */
  isFromDisk = false;
  version = 0;
  readonly drafts = new Drafts(this);

  private listeners = new Set<() => void>();
  private sources?: { parsed: Parsed; stamp: string };
  private failures = 0;
  private saving: Promise<unknown> = Promise.resolve();
  private saves = 0;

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

  /** The page has something that the file lacks. */
  get isDirty() {
    return this.parsed.text !== (this.saved ?? NEW_MAPPING) || this.drafts.isTyping;
  }

  set(change: Partial<Pick<Store, Settable | "foreignLine" | "isCutOff" | "destination">>) {
    const isEdited = change.parsed !== undefined && change.parsed.text !== this.parsed.text;
    const isMoved =
      change.view !== undefined || (change.selection && change.selection.join() !== this.selection.join());
    if (this.notice?.isSeen && (isEdited || (isMoved && this.notice.isError))) this.notice = undefined;
    if (isEdited) this.isFromDisk = false;
    if (change.view !== undefined && change.view !== this.view) this.destination = {};
    Object.assign(this, "selection" in change && { column: undefined }, change);
    this.version++;
    this.listeners.forEach((listener) => listener());
  }

  /** Also moves the focus there. */
  show({ at, ...change }: { view: View; selection?: Path; at?: number }) {
    this.set({ ...change, destination: { at } });
  }

  tell = (text: string) => this.set({ notice: { text, isError: false } });

  fail = (failure: unknown) => {
    this.failures++;
    const text = failure instanceof CutOff ? `That was not done: ${failure.message}` : undefined;
    this.set({ notice: { text: text ?? sentence(diagnosticsOf(failure)[0]!), isError: true } });
  };

  /** Waits until the text has all that was typed, and says false if some of it was refused or awaits an answer. */
  async finishTyping() {
    const { failures } = this;
    await this.drafts.commitAll();
    await this.settled();
    return failures === this.failures && !this.question;
  }

  save = () => (this.saving = this.saving.then(() => this.write()).catch(this.fail));

  /** Takes a change on disk, unless that would lose edits. */
  async lookAtDisk() {
    const [known, saves] = [this.saved, this.saves];
    const onDisk = await call("file", {});
    await this.settled();
    if (known === this.saved && saves === this.saves) this.compareWith(onDisk);
  }

  compareWith({ text, foreign_line: foreignLine }: MappingFile) {
    if (foreignLine !== this.foreignLine) this.set({ foreignLine });
    if (text === this.conflict) return;
    if (text === this.saved) return this.conflict === undefined ? undefined : this.set({ conflict: undefined });
    if (text === null || text === this.parsed.text) return this.set({ saved: text, conflict: undefined });
    if (this.isDirty || this.question) return this.set({ conflict: text });
    this.takeFile(text);
    this.tell(`${this.file} changed on disk, and was read again.`);
  }

  async settleConflict(onDisk: string, takeIt: boolean) {
    // What was typed goes to the text that it was typed for, where Undo finds it.
    await this.finishTyping();
    if (takeIt) this.takeFile(onDisk);
    this.set({ saved: onDisk, conflict: undefined, notice: undefined });
  }

  /** `stamp` is that of the files that the engine read for `parsed`. */
  noteSources(parsed: Parsed, stamp: string) {
    this.sources = { parsed, stamp };
  }

  async lookAtSources() {
    const known = this.sources;
    if (known?.parsed !== this.parsed) return;
    const { stamp } = await call("stamp", { text: known.parsed.text });
    if (known.parsed === this.parsed && stamp !== known.stamp) this.askAgain();
  }

  noteContact = (isReached: boolean) => {
    if (isReached !== this.isCutOff) return;
    this.set({ isCutOff: !isReached });
    if (isReached) this.askAgain();
  };

  get work(): Work {
    const { file, parsed, saved, isDirty, drafts, view, selection, column } = this;
    return { file, text: parsed.text, saved, isUnsaved: isDirty, drafts: drafts.kept, view, selection, column };
  }

  /** Goes on where an earlier page for this file stopped. */
  resume({ text, saved, isUnsaved, drafts, view, selection, column }: Work) {
    if (isUnsaved) {
      this.setText(text);
      this.saved = saved;
      this.drafts.waiting = drafts;
    }
    const place = drafts[0] ?? { view, selection };
    this.view = place.view;
    if (text === this.parsed.text) this.set({ selection: place.selection, column });
  }

  /** All that the page asks of the engine depends on `parsed`. */
  private askAgain() {
    this.set({ parsed: { ...this.parsed } });
  }

  private async write() {
    if (this.notice?.isError) this.set({ notice: undefined });
    await this.finishTyping();
    const { text } = this.parsed;
    const { copy } = await call("save", { text, base: this.saved });
    this.saves++;
    this.drafts.waiting = [];
    this.set({ saved: text, foreignLine: 0 });
    if (copy) this.tell(`Saved as UTF-8. The old bytes are in ${copy}.`);
  }

  private takeFile(text: string) {
    const before = this.data();
    this.drafts.discardAll();
    this.setText(text);
    this.isFromDisk = true;
    const selection = samePlace(this.selection, before, this.data());
    this.set({ saved: text, conflict: undefined, question: undefined, selection, column: this.column });
  }
}
