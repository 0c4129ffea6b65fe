// The form of a field that the mapping gives without naming it: one under `*`, or a column or table of a step.
import type { Path } from "../model/data";
import { useDesign } from "../store";
import { DraftInput } from "../ui/controls";
import { Entry } from "./Form";

export function ColumnForm({ path, column }: { path: Path; column: string[] }) {
  const { store } = useDesign();
  const rename = async (name: string) => {
    const { text } = store.parsed;
    await store.apply({ op: "rename", path, column, name });
    if (store.column === column && store.parsed.text !== text) store.set({ column: column.with(-1, name) });
  };
  return (
    <Entry label="Name">
      <DraftInput label="Name" value={column.at(-1)!} onChange={rename} />
    </Entry>
  );
}
