import { type ReactNode, useState } from "react";
import type { FieldAddress } from "../api/edits";
import type { Incoming } from "../model/incoming";
import { type AllowedField, useAllowed } from "../schemas/allowed";
import { IconButton } from "../ui/controls";
import { below } from "../ui/Menu";
import { Tree, TreeRow } from "../ui/Tree";

interface Props {
  roots: Incoming[];
  isUsed: (root: Incoming) => boolean;
  onAdd?: (field: Incoming, place: { x: number; y: number }) => void;
  onDrag: (field?: Incoming) => void;
}

export function IncomingPanel({ roots, isUsed, onAdd, onDrag }: Props) {
  const [search, setSearch] = useState("");
  const [opened, setOpened] = useState<Record<string, boolean>>({});
  const [unfolded, setUnfolded] = useState<FieldAddress[]>([]);
  const { allowedIn, isStale } = useAllowed(unfolded);
  const isHit = ({ name }: Incoming) => name.toLowerCase().includes(search.trim().toLowerCase());
  const hasHit = (field: Incoming): boolean =>
    isHit(field) || field.children.some(hasHit) || allowedIn(field).some(hasHit);

  /** Those that the data lacks stand apart, under a row that counts them. */
  const allowedRows = (owner: Incoming, depth: number, showsAll: boolean): ReactNode[] => {
    const fields = allowedIn(owner).filter((field) => showsAll || hasHit(field));
    if (fields.length === 0) return [];
    const key = `${owner.id} allowed`;
    const isOpen = (search !== "" && !showsAll) || (opened[key] ?? false);
    const row = (
      <TreeRow
        key={key}
        depth={depth}
        isOpen={isOpen}
        onOpen={(open) => setOpened({ ...opened, [key]: open })}
        onClick={() => setOpened({ ...opened, [key]: !isOpen })}
        className="allowed more"
        aria-label={`What the schema also allows in ${owner.id}`}
        tabIndex={-1}
      >
        <span className="name">{fields.length} more in the schema</span>
      </TreeRow>
    );
    return [row, ...(isOpen ? fields.flatMap((field) => rowsOf(field, depth + 1, showsAll)) : [])];
  };

  const rowsOf = (field: Incoming | AllowedField, depth: number, showsAll: boolean): ReactNode[] => {
    if (!showsAll && !hasHit(field)) return [];
    const isLacking = "hasFields" in field;
    const lacking = allowedIn(field);
    const hasFields = isLacking ? field.hasFields : field.children.length + lacking.length > 0;
    const startsOpen = !isLacking && (depth > 0 ? field.children.length > 0 : roots.length <= 3 || isUsed(field));
    const isSearched = search !== "" && (!isLacking || !(showsAll || isHit(field)));
    const isOpen = hasFields ? isSearched || (opened[field.id] ?? startsOpen) : undefined;
    const onOpen = (open: boolean) => {
      setOpened({ ...opened, [field.id]: open });
      if (open && isLacking && lacking.length === 0) setUnfolded([...unfolded, field.address]);
    };
    const row = (
      <TreeRow
        key={field.id}
        depth={depth}
        isOpen={isOpen}
        onOpen={onOpen}
        className={isLacking ? "allowed" : undefined}
        aria-label={field.id}
        data-incoming={field.id}
        tabIndex={depth === 0 ? 0 : -1}
        draggable={onAdd !== undefined}
        onDragStart={(event) => {
          event.dataTransfer.setData("text/plain", field.id);
          onDrag(field);
        }}
        onDragEnd={() => onDrag(undefined)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          onAdd?.(field, below(event.currentTarget));
        }}
      >
        <span className={depth === 0 ? "name strong" : "name"}>{field.name}</span>
        <span className="type">{field.type}</span>
        <span className="spacer" />
        {onAdd && (
          <IconButton
            icon="add"
            label={`Add ${field.id}`}
            tabIndex={-1}
            onClick={(event) => onAdd(field, below(event.currentTarget))}
          />
        )}
      </TreeRow>
    );
    if (!isOpen) return [row];
    const showsInner = showsAll || isHit(field);
    const inner = (isLacking ? lacking : field.children).flatMap((child) => rowsOf(child, depth + 1, showsInner));
    return [row, ...inner, ...(isLacking ? [] : allowedRows(field, depth + 1, showsInner))];
  };

  const rows = roots.flatMap((root) => rowsOf(root, 0, false));
  return (
    <div className="panel incoming" aria-busy={isStale}>
      <div className="bar">
        <h2>Incoming</h2>
        <input
          type="search"
          aria-label="Search the incoming fields"
          placeholder="Search"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      </div>
      <Tree aria-label="Incoming fields">{rows}</Tree>
      {rows.length === 0 && search && <p className="empty">No field has that name.</p>}
    </div>
  );
}
