import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { same } from "../../model/data";
import { IconButton } from "../../ui/controls";
import { focusFirstIn } from "../focus";
import type { Change } from "./props";

interface Props<Row> {
  label: string;
  rows: Row[];
  blank: Row;
  onChange: Change<Row[]>;
  children: (row: Row, change: Change<Row>, label: string, index: number) => ReactNode;
}

/** A list with an empty row to type into: always where it has no other, and else on request. */
export function Rows<Row>({ label, rows, blank, onChange, children }: Props<Row>) {
  const [isAdding, setAdding] = useState(false);
  const [focused, setFocused] = useState<{ index: number }>();
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const { children: shown } = list.current!;
    if (focused) focusFirstIn(shown[Math.min(focused.index, shown.length - 1)]);
  }, [focused]);

  const change = (index: number, row: Row, isTyping?: boolean) => {
    // The last row leaves the file when it is emptied, but stays in the form.
    const isEmptied = index >= rows.length - 1 && same(row, blank);
    if (isEmptied || index === rows.length) setAdding(isEmptied);
    onChange(isEmptied ? rows.slice(0, index) : rows.toSpliced(index, 1, row), isTyping);
  };
  const add = () => {
    setAdding(true);
    setFocused({ index: rows.length });
  };
  const remove = (index: number) => {
    if (index === rows.length) setAdding(false);
    else onChange(rows.toSpliced(index, 1));
    setFocused({ index });
  };
  const shown = isAdding || rows.length === 0 ? [...rows, blank] : rows;
  return (
    <div className="stack" ref={list}>
      {shown.map((row, i) => {
        const own = i === 0 ? label : `${label} ${i + 1}`;
        return (
          <div className="row item" key={i}>
            {children(row, (next, isTyping) => change(i, next, isTyping), own, i)}
            <span className="actions">
              {rows.length > 0 && <IconButton icon="remove" label={`Remove ${own}`} onClick={() => remove(i)} />}
              {i === rows.length - 1 && !isAdding && <IconButton icon="add" label={`Add to ${label}`} onClick={add} />}
            </span>
          </div>
        );
      })}
    </div>
  );
}
