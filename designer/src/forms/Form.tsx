import { type ReactNode, useState } from "react";
import { asText, type Options, type Path, type Value } from "../model/data";
import type { Property } from "../model/schema";
import { useDesign } from "../store";
import { Select } from "../ui/controls";
import { ProblemList } from "../ui/Problems";
import { widgetFor } from "./widgets";

const LABELS: Record<string, string> = { where: "Filter", value: "Expression", from: "Source", join: "Joins" };

export function Entry({ label, about, children }: { label: string; about?: string; children: ReactNode }) {
  return (
    <div className="entry">
      <span title={about}>{label}</span>
      <div className="stack">{children}</div>
    </div>
  );
}

interface OptionProps {
  name: string;
  property: Property;
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
  path: Path;
  label?: string;
}

export function Option({ name, property, value, onChange, path, ...given }: OptionProps) {
  const { problemsAt } = useDesign();
  const label = given.label ?? LABELS[name] ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
  const about = property.description;
  const Widget = widgetFor(property.$ref);
  let editor = <Widget label={label} value={value} onChange={onChange} path={path} hint={about} />;
  if (property.enum) {
    editor = (
      <Select
        label={label}
        value={asText(value)}
        choices={property.enum}
        unset="default"
        onChange={(next) => onChange(next || undefined)}
      />
    );
  } else if (property.type === "boolean") {
    const isOn = value === undefined ? property.default : asText(value).toLowerCase() === "true";
    editor = (
      <label className="row muted">
        <input
          type="checkbox"
          aria-label={label}
          checked={isOn}
          onChange={() => onChange(isOn === property.default ? String(!isOn) : undefined)}
        />
        {about}
      </label>
    );
  }
  return (
    <Entry label={label} about={about}>
      {editor}
      <ProblemList problems={problemsAt(path)} />
    </Entry>
  );
}

interface FormProps {
  properties: Record<string, Property>;
  options: Options;
  path: Path;
  onChange: (key: string, value: Value | undefined) => void;
  /** The others that are not set wait behind a button. Default: all. */
  first?: string[];
  labels?: Record<string, string>;
  /** What the options imply, such as the format. */
  implied?: Options;
}

export function Form({ properties, options, path, onChange, first, labels, implied }: FormProps) {
  const [showsAll, setShowsAll] = useState(false);
  const [wereSet, setWereSet] = useState(Object.keys(options));
  const applies = ({ "x-when": when = {} }: Property) =>
    Object.entries(when).every(([key, values]) => {
      const value = asText(options[key] ?? implied?.[key]);
      return value === "" || values.includes(value);
    });
  const all = Object.entries(properties).filter(([key, property]) => key in options || applies(property));
  const shown = all.filter(
    ([key]) => showsAll || !first || first.includes(key) || key in options || wereSet.includes(key),
  );
  const change = (key: string, value: Value | undefined) => {
    if (!wereSet.includes(key)) setWereSet([...wereSet, key]);
    onChange(key, value);
  };
  return (
    <>
      {shown.map(([key, property]) => (
        <Option
          key={key}
          name={key}
          label={labels?.[key]}
          property={property}
          value={options[key]}
          path={[...path, key]}
          onChange={(value) => change(key, value)}
        />
      ))}
      {shown.length < all.length && (
        <button className="plain more" onClick={() => setShowsAll(true)}>
          More options
        </button>
      )}
    </>
  );
}
