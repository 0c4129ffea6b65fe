// The widgets of options that have options of their own, and so a form inside.
import { type ReactNode, useState } from "react";
import { asList, asOptions, asText, isOptions, type Options, type Value, withKeyRenamed } from "../../model/data";
import { definition, JOIN_KINDS, keysOfKind, propertiesBut } from "../../model/schema";
import { DraftInput, IconButton, Select } from "../../ui/controls";
import { Form } from "../Form";
import { OneExpression, Text } from "./plain";
import type { Change, Widget, WidgetProps } from "./props";
import { Rows } from "./Rows";
import { RowsSource } from "./RowsSource";

/** `undefined` removes. */
export function withOption(options: Options, key: string, value: Value | undefined): Options {
  const changed = { ...options, [key]: value };
  if (value === undefined) delete changed[key];
  return changed;
}

/** A map without options is removed. */
function unlessEmpty(onChange: Change): Change<Options> {
  return (options, isTyping) => onChange(Object.keys(options).length > 0 ? options : undefined, isTyping);
}

interface InnerProps extends Pick<WidgetProps, "label" | "path"> {
  /** The definition of the options. */
  of: string;
  /** Those that have a control elsewhere. */
  except?: string[];
  first?: string[];
  options: Options;
  onChange: Change<Options>;
}

function InnerForm({ of, except = [], label, options, onChange, ...rest }: InnerProps) {
  return (
    <div className="stack inner">
      <Form
        {...rest}
        properties={propertiesBut(of, except)}
        options={options}
        owner={label}
        onChange={(key, value, isTyping) => onChange(withOption(options, key, value), isTyping)}
      />
    </div>
  );
}

/** A row's main controls, and a button that unfolds its other options. Those that are set are unfolded at first. */
export function WithOptions({
  children,
  isDisabled,
  ...inner
}: InnerProps & { children: ReactNode; isDisabled?: boolean }) {
  const [isChosen, setChosen] = useState<boolean>();
  const count = Object.keys(inner.options).filter((key) => !inner.except?.includes(key)).length;
  const isOpen = !isDisabled && (isChosen ?? count > 0);
  const change: Change<Options> = (options, isTyping) => {
    setChosen(true);
    inner.onChange(options, isTyping);
  };
  return (
    <div className="stack">
      <div className="row item">
        {children}
        <button
          className="plain unfold"
          aria-label={`Options of ${inner.label}`}
          aria-expanded={isOpen}
          disabled={isDisabled}
          onClick={() => setChosen(!isOpen)}
        >
          {count === 0 ? "Options" : count === 1 ? "1 option" : `${count} options`}
        </button>
      </div>
      {isOpen && <InnerForm {...inner} onChange={change} />}
    </div>
  );
}

/** A map of the options that the definition `of` has. */
export function Members({ of, label, value, onChange, path }: WidgetProps & { of: string }) {
  return (
    <div className="row item">
      <InnerForm of={of} label={label} path={path} options={asOptions(value)} onChange={unlessEmpty(onChange)} />
      <span className="actions">
        {value !== undefined && (
          <IconButton icon="remove" label={`Remove ${label}`} onClick={() => onChange(undefined)} />
        )}
      </span>
    </div>
  );
}

/** A node's `value`: an expression, or a node again. */
export function ExpressionOrNode(props: WidgetProps) {
  const isNode = isOptions(props.value) && Object.keys(props.value).join() !== "text";
  if (!isNode) return <OneExpression {...props} />;
  const { label, path, value, onChange } = props;
  return (
    <InnerForm
      of="field"
      first={[]}
      label={label}
      path={path}
      options={asOptions(value)}
      onChange={unlessEmpty(onChange)}
    />
  );
}

interface KindsProps extends WidgetProps {
  of: string;
  kinds: string[];
  /** The widget of the kind's own value. */
  Subject: Widget;
  /** The options that an item of a kind is likely to need. */
  firstFor: (kind: string) => string[];
}

/** Items that have one of `kinds` as a key, and the definition's other options. */
function Kinds({ of, kinds, Subject, firstFor, label, value, onChange, path }: KindsProps) {
  const write: Change<Options[]> = (items, isTyping) =>
    onChange(items.length === 1 && isOptions(value) ? items[0] : items.length > 0 ? items : undefined, isTyping);
  return (
    <Rows<Options> label={label} rows={asList(value).map(asOptions)} blank={{ [kinds[0]!]: "" }} onChange={write}>
      {(item, change, label, i) => {
        const kind = kinds.find((key) => key in item) ?? kinds[0]!;
        const own = Array.isArray(value) ? [...path, i] : path;
        const isBegun = Object.values(item).some((one) => one !== "");
        return (
          <div className="stack">
            <div className="row">
              <Select
                label={`${label} kind`}
                value={kind}
                choices={kinds}
                onChange={(next) => change(withKeyRenamed({ [kind]: "", ...item }, kind, next))}
              />
              <Subject
                label={label}
                hint={definition(of).properties[kind]!.description}
                value={item[kind]}
                path={[...own, kind]}
                onChange={(next, isTyping) => change({ ...item, [kind]: next ?? "" }, isTyping)}
              />
            </div>
            {isBegun && (
              <InnerForm
                of={of}
                except={kinds}
                first={firstFor(kind)}
                label={label}
                path={own}
                options={item}
                onChange={change}
              />
            )}
          </div>
        );
      }}
    </Rows>
  );
}

export function Joins(props: WidgetProps) {
  const firstFor = (kind: string) => (kind === "cross" ? [] : ["condition", "using"]);
  return <Kinds {...props} of="join" kinds={JOIN_KINDS} Subject={RowsSource} firstFor={firstFor} />;
}

export function Edits(props: WidgetProps) {
  const kinds = keysOfKind("edit", "text").filter((key) => key !== "field" && key !== "description");
  const firstFor = (kind: string) => (kind === "update" ? ["field", "value"] : kind.startsWith("set") ? ["value"] : []);
  return <Kinds {...props} of="edit" kinds={kinds} Subject={Text} firstFor={firstFor} />;
}

export function UserFunction({ label, value, onChange, path }: WidgetProps) {
  const options = asOptions(value);
  const setArguments = (text: string) => {
    const names = text.split(/[\s,]+/).filter(Boolean);
    onChange(withOption(options, "args", names.length > 0 ? names : undefined));
  };
  return (
    <WithOptions
      of="function"
      except={["args", "value"]}
      label={label}
      path={path}
      options={options}
      onChange={onChange}
    >
      <DraftInput
        className="short"
        label={`${label} arguments`}
        placeholder="arguments: a, b"
        value={asList(options.args).map(asText).join(", ")}
        onChange={setArguments}
      />
      <OneExpression
        label={label}
        value={options.value}
        hint="Its value"
        path={[...path, "value"]}
        onChange={(next, isTyping) => onChange({ ...options, value: next ?? "" }, isTyping)}
      />
    </WithOptions>
  );
}
