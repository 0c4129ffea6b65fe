import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from "react";
import { Icon, type IconName } from "./Icon";

export function IconButton({ icon, label, ...rest }: { icon: IconName; label: string } & ComponentProps<"button">) {
  return (
    <button className="plain" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

interface ChoiceProps<Key> {
  label: string;
  value: Key;
  onChange: (value: Key) => void;
}

export function Choice<Key extends string>(props: ChoiceProps<Key> & { choices: Record<Key, string> }) {
  return (
    <div className="choice" role="group" aria-label={props.label}>
      {(Object.keys(props.choices) as Key[]).map((key) => (
        <button key={key} aria-pressed={key === props.value} onClick={() => props.onChange(key)}>
          {props.choices[key]}
        </button>
      ))}
    </div>
  );
}

/** `unset` is what to call the empty value, if it may be chosen. */
export function Select({
  label,
  value,
  onChange,
  choices,
  unset,
}: ChoiceProps<string> & { choices: string[]; unset?: string }) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {unset !== undefined && <option value="">{unset}</option>}
      {[...new Set([...choices, value])].filter(Boolean).map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}

/** A text that counts only once it is whole, as a name or a path does: on Enter, or when the focus leaves. */
export function DraftInput({
  label,
  value,
  onChange,
  ...rest
}: ChoiceProps<string> & Omit<ComponentProps<"input">, "onChange">) {
  const [draft, setDraft] = useState<string>();
  const commit = () => {
    if (draft !== undefined && draft !== value) onChange(draft);
    setDraft(undefined);
  };
  return (
    <input
      {...rest}
      aria-label={label}
      spellCheck={false}
      data-draft={draft}
      value={draft ?? value}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={commit}
      onKeyDown={({ key, ctrlKey, metaKey }) => {
        if (key === "Enter" || (key === "s" && (ctrlKey || metaKey))) commit();
        if (key === "Escape") setDraft(undefined);
      }}
    />
  );
}

export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <div className="bar">
        <h2>{title}</h2>
        <span className="spacer" />
        <IconButton icon="remove" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      {children}
    </dialog>
  );
}
