import { useLayoutEffect, useRef, useState } from "react";
import { asText } from "../../model/data";
import { dependentsOf, partsOf } from "../../model/graph";
import type { Incoming } from "../../model/incoming";
import { useDesign } from "../../store";
import { DraftInput, IconButton, Select } from "../../ui/controls";
import { focusFirstIn, isFocusLost } from "../focus";
import { orNothing, type WidgetProps } from "./props";

const INHERITED: Record<string, string> = { $parent: "Inherit from parent", $group: "The parent's group" };

const rowsIn = (field: Incoming): string[] => [...(field.repeats ? [field.id] : []), ...field.children.flatMap(rowsIn)];

/** A dataset or an array in one. Those that would make a loop are not offered. */
export function RowsSource({ label, value, onChange, property, canInherit }: WidgetProps & { canInherit?: boolean }) {
  const { data, wiring, datasets, tree, selection } = useDesign();
  const [isTyping, setTyping] = useState<boolean>();
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isTyping === false && isFocusLost()) focusFirstIn(row.current);
  }, [isTyping]);

  const text = asText(value);
  if (isTyping) {
    return (
      <div
        className="row wide"
        onBlur={() => setTyping(false)}
        onKeyDown={({ key }) => (key === "Enter" || key === "Escape") && setTyping(false)}
      >
        <DraftInput autoFocus label={label} value={text} placeholder="Orders AS o" onChange={onChange} />
      </div>
    );
  }
  const later = dependentsOf(partsOf(data, wiring), String(selection[1]));
  const isOffered = ({ name }: Incoming) => datasets.some((one) => one.name === name && !later.has(one.owner));
  const special = canInherit ? INHERITED : {};
  const isOptional = property !== undefined && !property.isRequired;
  return (
    <div className="row" ref={row}>
      <Select
        label={label}
        value={special[text] ?? text}
        unset={!text ? "Choose a source" : isOptional ? "none" : undefined}
        choices={[...Object.values(special), ...tree.filter(isOffered).flatMap(rowsIn)]}
        onChange={(choice) =>
          onChange(Object.keys(special).find((key) => special[key] === choice) ?? orNothing(choice))
        }
      />
      <IconButton
        icon="edit"
        label="Type a source, with an alias or as an expression"
        onClick={() => setTyping(true)}
      />
    </div>
  );
}
