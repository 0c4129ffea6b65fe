import { type ReactNode, useState } from "react";
import type { Incoming } from "../model/incoming";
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
  const isHit = ({ name }: Incoming) => name.toLowerCase().includes(search.trim().toLowerCase());
  const hasHit = (field: Incoming): boolean => isHit(field) || field.children.some(hasHit);

  const rowsOf = (field: Incoming, depth: number, showsAll: boolean): ReactNode[] => {
    if (!showsAll && !hasHit(field)) return [];
    const startsOpen = depth > 0 || roots.length <= 3 || isUsed(field);
    const isOpen = field.children.length > 0 ? search !== "" || (opened[field.id] ?? startsOpen) : undefined;
    const row = (
      <TreeRow
        key={field.id}
        depth={depth}
        isOpen={isOpen}
        onOpen={(open) => setOpened({ ...opened, [field.id]: open })}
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
    const inner = isOpen ? field.children.flatMap((child) => rowsOf(child, depth + 1, showsAll || isHit(field))) : [];
    return [row, ...inner];
  };

  const rows = roots.flatMap((root) => rowsOf(root, 0, false));
  return (
    <div className="panel incoming">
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
