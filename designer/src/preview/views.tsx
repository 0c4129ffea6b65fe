// Records as a document tree, as a table, and as the hierarchy that they describe.
import { type ReactNode, useState } from "react";
import { brief, type Json, member, membersOf } from "./json";

const PAGE = 50;

function Plain({ value }: { value: Json | undefined }) {
  if (!value || !("text" in value)) return <span className="muted">{brief(value)}</span>;
  return (
    <span className={`json-${value.kind}`}>{value.kind === "string" && value.text === "" ? '""' : value.text}</span>
  );
}

function Branch({ name, value, opensTo }: { name: string; value: Json; opensTo: number }) {
  const [isOpen, setOpen] = useState(opensTo > 0);
  const [shown, setShown] = useState(PAGE);
  const members = membersOf(value);
  const key = <span className="key">{name}</span>;
  if (members.length === 0) {
    return (
      <div className="leaf">
        {key} <Plain value={value} />
      </div>
    );
  }
  const isArray = "members" in value && value.isArray;
  return (
    <details
      open={isOpen}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}
    >
      <summary>
        {key} <span className="muted">{isOpen ? isArray && `[${members.length}]` : brief(value)}</span>
      </summary>
      {isOpen &&
        members
          .slice(0, shown)
          .map(([inner, one], i) => (
            <Branch key={i} name={inner} value={one} opensTo={isArray && i > 2 ? 0 : opensTo - 1} />
          ))}
      {isOpen && members.length > shown && <button onClick={() => setShown(shown * 4)}>Show more</button>}
    </details>
  );
}

export function Documents({ records }: { records: Json[] }) {
  return (
    <div className="documents">
      {records.map((record, i) => (
        <Branch key={i} name={`#${i + 1}`} value={record} opensTo={i < 3 ? 5 : 0} />
      ))}
    </div>
  );
}

export function Table({ records }: { records: Json[] }) {
  const rows = records.map((record) => new Map(membersOf(record)));
  const columns = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  return (
    <table>
      <thead>
        <tr>
          {columns.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, i) => (
          <tr key={i}>
            {columns.map((name) => (
              <td key={name}>
                <Plain value={row.get(name)} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const PLACE_COLUMNS = ["NODE", "ROOT", "LEVEL", "PATH", "LEAF_FLAG", "TREE_SIZE", "_row_id", "_parent_id", "_position"];

/** A node with several parents is drawn below each, and counts once. */
export const countNodes = (records: Json[]) =>
  new Set(records.map((record) => JSON.stringify(member(record, "NODE") ?? member(record, "_row_id")))).size;

/** Of the mode `paths` or `edges`, whose rows come depth first. `keys` are the columns that the drawing shows. */
export function Hierarchy({ records, keys }: { records: Json[]; keys: string[] }) {
  const levelOfRow = new Map<string, number>();
  const levels = records.map((record) => {
    const [stated, above] = [member(record, "LEVEL"), levelOfRow.get(brief(member(record, "_parent_id")))];
    const level = stated ? Number(brief(stated)) : (above ?? -1) + 1;
    if (!stated) levelOfRow.set(brief(member(record, "_row_id")), level);
    return level;
  });
  let at = 0;
  const list = (level: number): ReactNode => {
    const items = [];
    while (levels[at] === level) {
      const record = records[at++]!;
      const rest = membersOf(record).filter(
        ([key, value]) => ![...PLACE_COLUMNS, ...keys].includes(key) && brief(value) !== "null",
      );
      items.push(
        <li key={at}>
          <div>
            <strong>{brief(member(record, "NODE") ?? member(record, "_row_id"))}</strong>
            <span className="muted">{rest.map(([, value]) => brief(value)).join(" · ")}</span>
          </div>
          {list(level + 1)}
        </li>,
      );
    }
    return items.length > 0 && <ul>{items}</ul>;
  };
  return <div className="hierarchy">{list(0)}</div>;
}
