import { type DragEvent, type KeyboardEvent, useEffect, useRef, useState } from "react";
import { asList, asOptions, freeName, get, type Options, type Path, put, same, startsWith } from "../model/data";
import { itemsOf, namesIn, readItem, writeItem } from "../model/fields";
import { useDesign } from "../store";
import { IconButton } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { MenuButton } from "../ui/Menu";
import { ownerOf, ProblemMark } from "../ui/Problems";
import { Tree, TreeRow } from "../ui/Tree";
import { nodeAt, type OutputRow } from "./rows";

const MARKS = { link: "Link", join: "Join", where: "Filter", group_by: "Group by", order_by: "Order by" } as const;

const NEW_FIELDS: [string, string, Options][] = [
  ["Field", "A value, from an expression.", { value: "" }],
  ["Struct", "Fields that belong together.", { fields: [] }],
  ["Array", "An element for each row of a source.", { array: "$parent", fields: [] }],
  ["Lookup", "One value from another dataset.", { lookup: "", value: "" }],
  ["Map", "An object with keys from the data.", { map: "", key: "", fields: [] }],
];

function insert(data: Options, path: Path, options: Options, wanted: string, index?: number): Path {
  const node = asOptions(get(data, path));
  const items = node.fields === undefined ? ["*"] : itemsOf(node);
  const name = wanted.endsWith("*") ? wanted : freeName(wanted, namesIn(node));
  node.fields = items.toSpliced(index ?? items.length, 0, wanted.endsWith("*") ? wanted : writeItem(name, options));
  return [...path, "fields", index ?? items.length];
}

/** Onto a node it goes to the end of that node, and onto a field it takes that field's place. */
function move(data: Options, from: Path, onto: Path, staysBeside = false): Path | undefined {
  if (startsWith(onto, from)) return undefined;
  const nodePath = staysBeside ? onto.slice(0, -2) : nodeAt(data, onto);
  const [node, item] = [asOptions(get(data, nodePath)), readItem(get(data, from))];
  put(data, from, undefined);
  const index = nodePath.length < onto.length ? Number(onto.at(-1)) : undefined;
  const last = insert(node, [], item.options, item.name, index);
  // Taking the field out may have moved the node up by one.
  const at = from.length - 1;
  const hasShifted = startsWith(nodePath, from.slice(0, at)) && Number(nodePath[at]) > Number(from[at]);
  return [...(hasShifted ? nodePath.with(at, Number(nodePath[at]) - 1) : nodePath), ...last];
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
  const isField = selection.length > 2;
  const selected = selection.join("/");
  useEffect(() => {
    list.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  useEffect(() => {
    if (keepsFocus.current) list.current?.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
    keepsFocus.current = false;
  });

  const neighbour = (step: number) => selection.with(-1, Number(selection.at(-1)) + step);
  const canShift = (step: number) => isField && get(data, neighbour(step)) !== undefined;
  const shift = (step: number) => canShift(step) && store.edit((data) => move(data, selection, neighbour(step), true));
  const remove = () => isField && store.edit((data) => put(data, selection, undefined));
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
      if (from) store.edit((data) => move(data, from, row.path));
      else onDrop(nodeAt(data, row.path), { x: event.clientX, y: event.clientY });
    },
  });
  const newItems = NEW_FIELDS.map(([label, about, options]) => ({
    label,
    about,
    choose: () => store.edit((data) => insert(data, nodeAt(data, selection), options, `new_${label.toLowerCase()}`)),
  }));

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
        {root.options && (
          <>
            <IconButton icon="up" label="Move up" disabled={!canShift(-1)} onClick={() => shift(-1)} />
            <IconButton icon="down" label="Move down" disabled={!canShift(1)} onClick={() => shift(1)} />
            <IconButton icon="remove" label="Delete the field" disabled={!isField} onClick={remove} />
            <MenuButton items={newItems}>
              <Icon name="add" /> New
            </MenuButton>
          </>
        )}
      </div>
      <Tree aria-label="Output fields" ref={list} {...dropOn(root)}>
        {shown.map(({ row, isOpen }) => {
          const isSelected = !row.isDerived && same(row.path, selection);
          return (
            <TreeRow
              key={row.key}
              depth={row.depth}
              isOpen={isOpen}
              onOpen={(open) => setClosed({ ...closed, [row.key]: !open })}
              className={[row.isDerived && "derived", hovered === row.key && "hovered"].filter(Boolean).join(" ")}
              aria-label={row.name}
              aria-selected={isSelected}
              data-output={row.key}
              tabIndex={isSelected ? 0 : -1}
              onFocus={() => store.set({ selection: row.path })}
              onKeyDown={row.isDerived ? undefined : onKeyDown}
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
