// The text of the mapping with its history. The engine makes each edit, and they wait for each other.
import { call } from "./api";
import { type Edit, type Edited, type Question, sent } from "./api/edits";
import { asOptions, copyOf, type Options, type Path } from "./model/data";
import { putsBetween } from "./model/difference";
import { pathFrom, tidy } from "./model/fields";
import { parse, type Parsed } from "./model/yaml";

const TYPING_PAUSE_MS = 1000;

/** It may give what to select, and is called again for as long as the engine has not made it. */
type Change = (data: Options) => Path | void;

export abstract class Editing {
  parsed: Parsed;
  /** A source, a step, a target or an item of `fields`. Empty for the mapping itself. */
  selection: Path = [];
  /** A field that the selection gives without naming it, as `*` and `flatten` do. */
  column?: string[];
  /** An edit that would change more than it touches, and waits for a yes or a no. */
  question?: Question;
  past: string[] = [];
  future: string[] = [];

  private lastEdit = { key: "", time: 0 };
  private queue: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  /** What forms have changed and the text does not have yet. */
  private changes: { change: Change; key: string }[] = [];
  /** The texts around the last switch of a format, which drops what the other format cannot say. */
  private reshaped?: { path: string; was: string; before: string; after?: string };

  constructor(text: string) {
    this.parsed = parse(text);
  }

  abstract set(change: Partial<Pick<Editing, "parsed" | "selection" | "column" | "question">>): void;
  abstract tell(text: string): void;
  abstract fail(failure: unknown): void;

  get isBusy() {
    return this.waiting > 0;
  }

  /** When `parsed` has all edits so far. */
  async settled() {
    while (this.isBusy) await this.queue;
  }

  /** Edits that follow each other closely with one `key` are undone together. */
  setText(text: string, key = "") {
    if (text === this.parsed.text) return;
    const goesOn = key !== "" && key === this.lastEdit.key && Date.now() - this.lastEdit.time < TYPING_PAUSE_MS;
    if (!goesOn) this.past.push(this.parsed.text);
    this.future = [];
    this.lastEdit = { key, time: Date.now() };
    this.set({ parsed: parse(text) });
  }

  /** A copy of the mapping to show or to change, in which each field has one path. */
  data(changes = this.changes): Options {
    return changes.reduce((data, { change }) => changed(data, change), changed(this.parsed.data));
  }

  /** For a form: the change shows at once. With a `key` it is typing, which may be half done, so no name follows it. */
  edit(change: Change, key = "") {
    try {
      const selection = change(this.data());
      this.changes.push({ change, key });
      this.enqueue(() => this.sendChanges());
      if (selection) this.set({ selection });
    } catch (failure) {
      this.fail(failure);
    }
  }

  /** As one change, for undo. */
  apply = (...edits: Edit[]) => this.applyInTurn(() => edits);

  /** For edits of what is selected, since the edits before them may still move that. */
  applyInTurn = (edits: () => Edit[]) => this.enqueue(() => this.send(edits));

  rename = (path: Path, name: string) => this.apply({ op: "rename", path, name });

  /** Going straight back to the format that it `was` brings back all that was there. */
  reshape(path: Path, name: Extract<Edit, { op: "reshape" }>["name"], was: string) {
    return this.enqueue(async () => {
      const last = this.reshaped;
      const goesOn = last?.path === path.join() && last.after === this.parsed.text;
      if (goesOn && last.was === name) return this.setText(last.before);
      const memory = goesOn ? last : { path: path.join(), was, before: this.parsed.text };
      await this.send(() => [{ op: "reshape", path, name }]);
      this.reshaped = { ...memory, after: (this.question ?? this.parsed).text };
    });
  }

  answer(isYes: boolean) {
    const { question } = this;
    this.set({ question: undefined });
    if (isYes && question?.base === this.parsed.text) this.take(question);
  }

  undo = () => this.enqueue(async () => this.travel(this.past, this.future));
  redo = () => this.enqueue(async () => this.travel(this.future, this.past));

  private enqueue(work: () => Promise<void>) {
    this.waiting++;
    this.set({});
    const finish = () => {
      this.waiting--;
      this.set({});
    };
    return (this.queue = this.queue.then(work).catch(this.fail).finally(finish));
  }

  /** The keys that were typed while the engine was busy go together. */
  private async sendChanges() {
    const key = this.changes[0]?.key;
    if (key === undefined) return;
    const other = this.changes.findIndex((one, i) => i > 0 && (key === "" || one.key !== key));
    const taken = this.changes.slice(0, other < 0 ? undefined : other);
    const forget = () => (this.changes = this.changes.filter((one) => !taken.includes(one)));
    const puts = () => putsBetween(this.data([]), this.data(taken)).map((put) => ({ ...put, is_typing: key !== "" }));
    await this.send(puts, key, forget).finally(forget);
  }

  private async send(edits: () => Edit[], key = "", onAnswer = () => {}): Promise<void> {
    if (this.parsed.isBroken) throw new Error("the YAML has a syntax error: mend it in the YAML view first");
    const [base, selection] = [this.parsed.text, this.selection];
    const edited = await call("edit", { text: base, edits: edits().map(sent) });
    if (base !== this.parsed.text) return this.send(edits, key, onAnswer);
    onAnswer();
    if (edited.changes.length > 0) return this.set({ question: { ...edited, base } });
    // The user may have gone on to something else.
    this.take(selection === this.selection ? edited : { ...edited, focus: [] }, key);
  }

  private take({ text, focus, notes }: Edited, key = "") {
    if (focus.length > 0) [this.selection, this.column] = [pathFrom(focus), undefined];
    this.setText(text, key);
    if (notes.length > 0) this.tell(notes.join(" "));
  }

  private travel(from: string[], to: string[]) {
    const text = from.pop();
    if (text === undefined) return;
    to.push(this.parsed.text);
    this.lastEdit.key = "";
    this.set({ parsed: parse(text) });
  }
}

function changed(data: Options, change?: Change): Options {
  const copy = copyOf(data);
  for (const step of Object.values(asOptions(copy.steps)).map(asOptions)) if ("from" in step) tidy(step);
  change?.(copy);
  // What `change` has put in may be an object that it keeps.
  return change ? copyOf(copy) : copy;
}
