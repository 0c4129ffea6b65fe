// The widgets of single values.
import { useId, useState } from "react";
import { asText } from "../../model/data";
import { useDesign } from "../../store";
import { DraftInput, IconButton, Select } from "../../ui/controls";
import { Expression } from "../Expression";
import { orNothing, type WidgetProps } from "./props";

export function Text({ label, value, onChange, hint, property }: WidgetProps) {
  const text = asText(value);
  const listId = useId();
  // An input would drop the line breaks.
  const [isLong, setLong] = useState(property?.isLong);
  if (!isLong && text.includes("\n")) setLong(true);
  if (isLong) {
    return (
      <textarea
        aria-label={label}
        rows={Math.min(text.split("\n").length, 12)}
        spellCheck={false}
        placeholder={hint}
        value={text}
        onChange={(event) => onChange(orNothing(event.target.value), true)}
      />
    );
  }
  const suggestions = property?.suggestions;
  return (
    <>
      <DraftInput
        label={label}
        value={text}
        placeholder={hint}
        list={suggestions && listId}
        onChange={(next) => onChange(orNothing(next))}
      />
      {suggestions && (
        <datalist id={listId}>
          {suggestions.map((one) => (
            <option key={one} value={one} />
          ))}
        </datalist>
      )}
    </>
  );
}

export function OneExpression({ label, value, onChange, path, hint }: WidgetProps) {
  return (
    <Expression
      label={label}
      value={value}
      path={path}
      hint={hint}
      onChange={(text) => onChange(orNothing(text), true)}
    />
  );
}

export function Flag({ label, value, onChange, property, hint }: WidgetProps) {
  const otherwise = property?.default ?? false;
  const isOn = value === undefined ? otherwise : asText(value).toLowerCase() === "true";
  return (
    <label className="row muted">
      <input
        type="checkbox"
        aria-label={label}
        checked={isOn}
        onChange={() => onChange(isOn === otherwise ? String(!isOn) : undefined)}
      />
      {hint}
    </label>
  );
}

export function OneOf({ label, value, onChange, property, hint = "" }: WidgetProps) {
  const [about, otherwise] = hint.split(" Default: ");
  return (
    <div className="row">
      <Select
        label={label}
        value={asText(value)}
        choices={property?.enum ?? []}
        unset={property?.isRequired ? "Choose one" : otherwise ? `default: ${otherwise}` : "default"}
        onChange={(next) => onChange(orNothing(next))}
      />
      <span className="muted">{about}</span>
    </div>
  );
}

/** For a value that its option's widget could not show whole, and so would damage. */
export function AsWritten({ label, value, onChange }: WidgetProps) {
  const { store } = useDesign();
  return (
    <div className="row">
      <output className="as-written" aria-label={label}>
        {JSON.stringify(value)}
      </output>
      <button onClick={() => store.set({ view: "yaml" })}>Edit as YAML</button>
      <IconButton icon="remove" label={`Remove ${label}`} onClick={() => onChange(undefined)} />
    </div>
  );
}
