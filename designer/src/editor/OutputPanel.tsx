import { type DragEvent, type KeyboardEvent, useEffect, useRef, useState } from "react";
import type { Edit } from "../api/edits";
import { asList, get, type Options, type Path, same, startsWith, type Value } from "../model/data";
import { focusInForm } from "../forms/focus";
import { parentOf } from "../model/fields";
import { useDesign } from "../store";
import { IconButton } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { MenuButton } from "../ui/Menu";
import { ownerOf, ProblemMark } from "../ui/Problems";
import { Tree, TreeRow } from "../ui/Tree";
import { holderOf, isSelected, type OutputRow } from "./rows";

const MARKS = { link: "Link", join: "Join", where: "Filter", group_by: "Group by", order_by: "Order by" } as const;

const NEW_FIELDS: [string, string, Value][] = [
  ["Field", "A value, from an expression.", ""],
  ["Struct", "Fields that belong together.", { fields: [] }],
  ["Array", "An element for each row of a source.", { array: "$parent", fields: [] }],
  ["Lookup", "One value from another dataset.", { lookup: "", value: "" }],
  ["Map", "An object with keys from the data.", { map: "", key: "", fields: [] }],
];

/** Onto a node it goes to the end of that node, and onto a field it takes that field's place. */
function moveOnto(data: Options, path: Path, row: OutputRow): Edit[] {
  if (startsWith(row.path, path)) return [];
  const to = holderOf(data, row.path);
  return [{ op: "move", path, to, index: to.length < row.path.length ? Number(row.path.at(-1)) : undefined }];
}

function Marks({ options }: { options: Options }) {
  return (Object.keys(MARKS) as (keyof typeof MARKS)[]).map((key) => {
    if (asList(options[key]).length === 0) return null;
    const text = asList(options[key]).map((one) => (typeof one === "string" ? one : JSON.stringify(one)));
    return (
      <span
        key={key}
        className="mark set"
        role="img"
        aria-label={MARKS[key]}
        title={`${MARKS[key]}: ${text.join(", ")}`}
      >
        <Icon name={key} />
      </span>
    );
  });
}

interface Props {
  rows: OutputRow[];
  onDrop: (node: Path, place: { x: number; y: number }) => void;
}

export function OutputPanel({ rows, onDrop }: Props) {
  const { store, data, selection, problems } = useDesign();
  const [closed, setClosed] = useState<Record<string, boolean>>({});
  const [hovered, setHovered] = useState<string>();
  const dragged = useRef<Path>(undefined);
  const list = useRef<HTMLDivElement>(null);
  const keepsFocus = useRef(false);
  const root = rows[0]!;
  const isField = selection.length > 2 && !store.column;
  const selected = [...selection, ...(store.column ?? [])].join("/");
  useEffect(() => {
    list.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  useEffect(() => {
    if (keepsFocus.current) list.current?.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
    keepsFocus.current &&= store.isBusy;
  });

  const canShift = (step: number) => {
    const { selection: path, column } = store;
    return path.length > 2 && !column && get(store.data(), path.with(-1, Number(path.at(-1)) + step)) !== undefined;
  };
  const shift = (step: number) =>
    store.applyInTurn(() => {
      const path = store.selection;
      return canShift(step) ? [{ op: "move", path, to: parentOf(path), index: Number(path.at(-1)) + step }] : [];
    });
  const remove = () =>
    store.applyInTurn(() => {
      const { selection: path, column } = store;
      return column || path.length > 2 ? [{ op: "delete", path, column }] : [];
    });
  const onKeyDown = ({ key, altKey }: KeyboardEvent) => {
    keepsFocus.current = key === "Delete" || (altKey && key.startsWith("Arrow"));
    if (key === "Delete") remove();
    if (altKey && key === "ArrowUp") shift(-1);
    if (altKey && key === "ArrowDown") shift(1);
    if (key === "F2" || key === "Enter") document.querySelector<HTMLInputElement>(".inspector input")?.select();
  };
  const dropOn = (row: OutputRow) => ({
    onDragOver: (event: DragEvent) => {
      event.preventDefault();
      event.stopPropagation();
      setHovered(row.key);
    },
    onDragLeave: () => setHovered(undefined),
    onDrop: (event: DragEvent) => {
      event.preventDefault();
      event.stopPropagation();
      setHovered(undefined);
      const from = dragged.current;
      dragged.current = undefined;
      if (from) void store.apply(...moveOnto(data, from, row));
      else onDrop(row.path, { x: event.clientX, y: event.clientY });
    },
  });
  const newItems = NEW_FIELDS.map(([label, about, value]) => ({
    label,
    about,
    choose: async () => {
      await store.apply({ op: "create", path: selection, name: `new_${label.toLowerCase()}`, value });
      focusInForm(value === "" ? ".expression .cm-content" : "input");
    },
  }));

  // A column that has gone leaves its owner selected.
  const current =
    rows.find((row) => isSelected(row, selection, store.column)) ?? rows.find((row) => isSelected(row, selection));
  let hiddenBelow = Infinity;
  const shown = rows.flatMap((row, i) => {
    if (row.depth > hiddenBelow) return [];
    const isOpen = (rows[i + 1]?.depth ?? 0) > row.depth ? !closed[row.key] : undefined;
    hiddenBelow = isOpen === false ? row.depth : Infinity;
    return { row, isOpen };
  });
  return (
    <div className="panel output">
      <div className="bar">
        <h2>Output</h2>
        <span className="spacer" />
        <IconButton icon="remove" label="Delete the field" disabled={!isField && !store.column} onClick={remove} />
        {root.options && (
          <>
            <IconButton icon="up" label="Move up" disabled={!canShift(-1)} onClick={() => shift(-1)} />
            <IconButton icon="down" label="Move down" disabled={!canShift(1)} onClick={() => shift(1)} />
            <MenuButton items={newItems}>
              <Icon name="add" /> New
            </MenuButton>
          </>
        )}
      </div>
      <Tree aria-label="Output fields" ref={list} {...dropOn(root)}>
        {shown.map(({ row, isOpen }) => {
          const isIt = row === current;
          return (
            <TreeRow
              key={row.key}
              depth={row.depth}
              isOpen={isOpen}
              onOpen={(open) => setClosed({ ...closed, [row.key]: !open })}
              className={[row.isDerived && "derived", hovered === row.key && "hovered"].filter(Boolean).join(" ")}
              aria-label={row.name}
              aria-selected={isIt}
              data-output={row.key}
              tabIndex={isIt ? 0 : -1}
              onFocus={() =>
                (isIt && same(row.column, store.column)) || store.set({ selection: row.path, column: row.column })
              }
              onKeyDown={onKeyDown}
              draggable={!row.isDerived && row.depth > 0}
              onDragStart={() => (dragged.current = row.path)}
              onDragEnd={() => (dragged.current = undefined)}
              {...dropOn(row)}
            >
              <span className={row.options || row.depth === 0 ? "name strong" : "name"}>{row.name}</span>
              <span className="type">{row.type}</span>
              <code title={row.detail}>
                {row.detail && `${row.options || row.depth === 0 ? "←" : "="} ${row.detail}`}
              </code>
              {row.options && <Marks options={row.options} />}
              {!row.isDerived && (
                <ProblemMark problems={problems.filter(({ path }) => same(ownerOf(path), row.path))} />
              )}
            </TreeRow>
          );
        })}
        {rows.length === 1 && root.options && (
          <p className="empty">Drag incoming fields here, or press + beside one.</p>
        )}
      </Tree>
    </div>
  );
}
