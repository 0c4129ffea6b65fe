// A form for some of a definition's options.
import { Fragment, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { asList, asText, type Options, type Path, type Value } from "../model/data";
import type { Property } from "../model/schema";
import { useDesign } from "../store";
import { IconButton } from "../ui/controls";
import { ProblemList } from "../ui/Problems";
import { focusFirstIn } from "./focus";
import { widgetFor } from "./widgets";
import type { Change } from "./widgets/props";

interface EntryProps {
  label: string;
  about?: string;
  /** The option's key, if it shows one. */
  name?: string;
  children: ReactNode;
}

export function Entry({ label, about, name, children }: EntryProps) {
  return (
    <div className="entry" data-option={name}>
      <span title={about}>{label}</span>
      <div className="stack">{children}</div>
    </div>
  );
}

interface OptionProps {
  name: string;
  property: Property;
  value: Value | undefined;
  onChange: Change;
  path: Path;
  label?: string;
  owner?: string;
}

function Option({ name, property, value, onChange, path, owner, ...given }: OptionProps) {
  const { problemsAt } = useDesign();
  const words = name.replaceAll("_", " ");
  const caption = given.label ?? property.label ?? words.charAt(0).toUpperCase() + words.slice(1);
  const label = owner ? `${owner} ${words}` : caption;
  const about = property.description;
  const Widget = widgetFor(property, value);
  const isEmptyList = Array.isArray(value) && value.length === 0;
  // No widget can tell `key: ""` from no key, but the engine can.
  const isWrittenEmpty = (value === "" || value === null) && !property.isRequired;
  return (
    <Entry label={caption} about={about} name={name}>
      <Widget label={label} value={value} onChange={onChange} path={path} property={property} hint={about} />
      {property.emptyList && asList(value).length === 0 && (
        <label className="row muted">
          <input type="checkbox" checked={isEmptyList} onChange={() => onChange(isEmptyList ? undefined : [])} />
          {property.emptyList}
        </label>
      )}
      {isWrittenEmpty && (
        <div className="row muted">
          It is written, but empty.
          <IconButton icon="remove" label={`Remove ${label}`} onClick={() => onChange(undefined)} />
        </div>
      )}
      {!owner && <ProblemList problems={problemsAt(path)} />}
    </Entry>
  );
}

interface FormProps {
  properties: Record<string, Property>;
  options: Options;
  path: Path;
  onChange: (key: string, value: Value | undefined, isTyping?: boolean) => void;
  /** The others that are not set wait behind a button. Default: all. */
  first?: string[];
  labels?: Record<string, string>;
  /** What the options imply, such as the format. */
  implied?: Options;
  /** What to show below some of the options. */
  below?: Record<string, ReactNode>;
  /** The label of the option that this form lies inside, which also shows its problems. */
  owner?: string;
}

export function Form({ properties, options, path, onChange, first, labels, implied, below, owner }: FormProps) {
  // The first option that the button uncovered, once it has been pressed.
  const [uncovered, setUncovered] = useState<string>();
  // An option that is cleared stays, as it may have the focus.
  const [wereSet, setWereSet] = useState(Object.keys(options));
  const form = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (uncovered) focusFirstIn(form.current!.querySelector(`:scope > [data-option="${uncovered}"]`));
  }, [uncovered]);

  const isSet = (key: string) => options[key] !== undefined;
  const applies = (key: string) =>
    Object.entries(properties[key]!["x-when"] ?? {}).every(([selector, values]) => {
      const value = asText(options[selector] ?? implied?.[selector]);
      return value === "" || values.includes(value);
    });
  const all = Object.keys(properties).filter((key) => isSet(key) || applies(key));
  const shown = all.filter((key) => uncovered || !first || first.includes(key) || isSet(key) || wereSet.includes(key));
  const covered = all.find((key) => !shown.includes(key));
  const entry = (key: string) => {
    const property = properties[key]!;
    const change: Change = (value, isTyping) => {
      if (!wereSet.includes(key)) setWereSet([...wereSet, key]);
      onChange(key, value, isTyping);
    };
    return (
      <Fragment key={key}>
        <Option
          name={key}
          label={labels?.[key]}
          owner={owner}
          property={{ ...property, default: property.defaultWith?.(options) ?? property.default }}
          value={options[key]}
          path={[...path, key]}
          onChange={change}
        />
        {below?.[key]}
      </Fragment>
    );
  };
  return (
    <div className="options" ref={form}>
      {shown.map(entry)}
      {covered && (
        <button
          className="plain more"
          aria-label={owner && `More options of ${owner}`}
          onClick={() => setUncovered(covered)}
        >
          More options
        </button>
      )}
    </div>
  );
}
