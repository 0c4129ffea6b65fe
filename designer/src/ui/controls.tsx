import type { ComponentProps } from "react";
import { Icon, type IconName } from "./Icon";

export { Dialog } from "./Dialog";
export { DraftInput } from "./DraftInput";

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
