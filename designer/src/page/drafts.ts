// Names and paths that have been typed, and that the mapping does not have yet.
//
// An input's `onChange` holds a path, which is true only of the text that the input was last drawn from. So a draft is
// sent only to that text, and only while its input shows the value that it was typed over.
import type { Path } from "../model/data";
import type { Store, View } from "../store";

interface Input {
  element: HTMLInputElement;
  label: string;
  value: string;
  onChange: (value: string) => void;
}

interface Draft {
  text: string;
  /** The value that it is to replace. */
  over: string;
  /** It stays in sight until the engine has made the edit. */
  isSent: boolean;
  /** An earlier draft of the same input, which may become its value at any moment. */
  follows?: string;
}

/** A draft without its input, which a later one takes up. */
export interface WaitingDraft extends Pick<Draft, "text" | "over"> {
  label: string;
  /** Among the inputs with that label. */
  nth: number;
  view: View;
  selection: Path;
}

const nextRender = () => new Promise((resolve) => setTimeout(resolve));

function nthOf({ element, label }: Input) {
  const namesakes = [...document.querySelectorAll("input")].filter((one) => one.ariaLabel === label);
  return namesakes.indexOf(element);
}

export class Drafts {
  waiting: WaitingDraft[] = [];

  private inputs = new Map<string, Input & { drawnFrom: string; view: View; selection: Path }>();
  private open = new Map<string, Draft>();
  private commits = 0;

  constructor(private store: Store) {}

  of = (id: string) => this.open.get(id);

  get isTyping() {
    return this.waiting.length > 0 || [...this.open.values()].some(({ text, over }) => text !== over);
  }

  get isBusy() {
    return this.commits > 0;
  }

  /** All of them, as they outlast the page. */
  get kept(): WaitingDraft[] {
    return [...this.waiting, ...[...this.open.keys()].map((id) => this.detached(id))];
  }

  drawn(id: string, input: Input) {
    const { parsed, view, selection } = this.store;
    this.inputs.set(id, { ...input, drawnFrom: parsed.text, view, selection });
    const draft = this.open.get(id);
    if (!draft) return this.takeUp(id, input);
    if (draft.over === input.value) return;
    if (draft.follows === input.value) draft.over = input.value;
    else if (draft.isSent) this.discard(id);
    else this.giveUp(id);
  }

  gone(id: string) {
    if (this.open.get(id)?.isSent === false) {
      if (this.store.isCutOff) this.waiting.push(this.detached(id));
      else this.send(id);
    }
    this.open.delete(id);
    this.inputs.delete(id);
  }

  type(id: string, text: string) {
    const earlier = this.open.get(id);
    const follows = earlier?.isSent ? earlier.text : earlier?.follows;
    this.open.set(id, { text, over: this.inputs.get(id)!.value, isSent: false, follows });
    this.store.set({});
  }

  discard(id: string) {
    if (this.open.delete(id)) this.store.set({});
  }

  /** Resolves when the mapping has it, or has refused it. */
  async commit(id: string) {
    const draft = this.open.get(id);
    if (!draft || draft.isSent || this.store.isCutOff) return;
    this.commits++;
    // An edit under way may move what the input stands for.
    while (this.store.isBusy) await this.store.settled().then(nextRender);
    if (this.open.get(id) === draft && !draft.isSent) this.send(id);
    await this.store.settled();
    this.commits--;
    if (this.open.get(id) === draft) this.open.delete(id);
    if (this.store.isCutOff && this.inputs.has(id) && !this.open.has(id))
      this.open.set(id, { ...draft, isSent: false });
    this.store.set({});
  }

  async commitAll() {
    for (const id of [...this.open.keys()]) await this.commit(id);
    while (this.isBusy) await this.store.settled().then(nextRender);
  }

  discardAll() {
    this.open.clear();
    this.waiting = [];
  }

  private send(id: string) {
    const [draft, input] = [this.open.get(id)!, this.inputs.get(id)!];
    draft.isSent = true;
    if (draft.text === input.value) return;
    if (input.drawnFrom !== this.store.parsed.text) return this.giveUp(id);
    try {
      input.onChange(draft.text);
    } catch (failure) {
      this.store.fail(failure);
    }
  }

  private giveUp(id: string) {
    const { label, text, over } = this.detached(id);
    this.discard(id);
    if (text !== over) this.store.fail(`“${text}” was not taken for ${label}, which changed while you typed`);
  }

  private detached(id: string): WaitingDraft {
    const [{ text, over }, input] = [this.open.get(id)!, this.inputs.get(id)!];
    return { text, over, label: input.label, nth: nthOf(input), view: input.view, selection: input.selection };
  }

  private takeUp(id: string, input: Input) {
    const draft = this.waiting.find(
      ({ label, over, selection, nth }) =>
        label === input.label &&
        over === input.value &&
        selection.join("\n") === this.store.selection.join("\n") &&
        nth === nthOf(input),
    );
    if (!draft) return;
    this.waiting = this.waiting.filter((other) => other !== draft);
    this.type(id, draft.text);
    // A key may be pressed before it is drawn again.
    input.element.value = draft.text;
    input.element.focus();
  }
}
