// The text of the mapping with its history. The engine makes each edit, and they wait for each other.
import { call } from "./api";
import type { Edit, Question } from "./api/edits";
import { asOptions, get, type Options, type Path, startsWith } from "./model/data";
import { tidy } from "./model/fields";
import { rename } from "./model/renaming";
import { parse, type Parsed, withData } from "./model/yaml";

const SECTIONS = [
  "treefold",
  "description",
  "strict",
  "allow",
  "state",
  "dialect",
  "params",
  "functions",
  "sources",
  "steps",
  "targets",
];
const TYPING_PAUSE_MS = 1000;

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
  private pending: Promise<unknown> = Promise.resolve();

  constructor(text: string) {
    this.parsed = parse(text);
  }

  abstract set(change: Partial<Pick<Editing, "parsed" | "selection" | "column" | "question">>): void;
  abstract tell(text: string): void;
  abstract fail(failure: unknown): void;

  /** When `parsed` has all edits so far. */
  settled = () => this.pending;

  /** As one change, for undo. */
  apply(...edits: Edit[]) {
    const send = async () => this.setText((await call("edit", { text: this.parsed.text, edits })).text);
    return (this.pending = this.pending.then(send).catch(this.fail));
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

  /** A copy of the mapping to show or to change, in which the selected step's fields have one path each. */
  data(): Options {
    const data = JSON.parse(JSON.stringify(this.parsed.data)) as Options;
    const step = asOptions(get(data, this.selection.slice(0, 2)));
    if (this.selection[0] === "steps" && "from" in step) tidy(step);
    return data;
  }

  /** `change` may give what to select. */
  edit(change: (data: Options) => Path | void, key = "") {
    try {
      const data = this.data();
      this.commit(data, change(data), key);
    } catch (failure) {
      this.fail(failure);
    }
  }

  /** For a change that asks the engine. These wait for each other. */
  editSlowly(change: (data: Options) => Promise<Path | void>) {
    const attempt = async (): Promise<void> => {
      const [parsed, data] = [this.parsed, this.data()];
      const selection = await change(data);
      return parsed === this.parsed ? this.commit(data, selection) : attempt();
    };
    return (this.pending = this.pending.then(attempt).catch(this.fail));
  }

  rename(path: Path, name: string) {
    return this.editSlowly(async (data) => {
      const unchecked = await rename(this.parsed, data, path, name);
      if (unchecked.length > 0) this.tell(`Errors in ${unchecked.join(", ")} may hide references to the old name.`);
      if (path.length === 2 && startsWith(this.selection, path)) return this.selection.with(1, name);
    });
  }

  answer(isYes: boolean) {
    const { question } = this;
    this.set({ question: undefined });
    if (isYes && question?.base === this.parsed.text) this.setText(question.text);
  }

  undo = () => this.travel(this.past, this.future);
  redo = () => this.travel(this.future, this.past);

  private commit(data: Options, selection: Path | void, key = "") {
    if (this.parsed.isBroken) throw new Error("the YAML has a syntax error: mend it in the YAML view first");
    const isNew = Object.keys(data).some((section) => !(section in this.parsed.data));
    const sections = Object.entries(data);
    if (isNew) sections.sort(([a], [b]) => SECTIONS.indexOf(a) - SECTIONS.indexOf(b));
    const text = withData(this.parsed, Object.fromEntries(sections));
    if (selection) this.selection = selection;
    this.setText(text, key);
    this.set({});
  }

  private travel(from: string[], to: string[]) {
    const text = from.pop();
    if (text === undefined) return;
    to.push(this.parsed.text);
    this.lastEdit.key = "";
    this.set({ parsed: parse(text) });
  }
}
