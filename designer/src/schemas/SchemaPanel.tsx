// The output of a step in the shape of its target's schema.
import { type DragEvent, type KeyboardEvent, type RefObject, useEffect, useRef, useState } from "react";
import type { OutputRow } from "../editor/rows";
import { focusInForm } from "../forms/focus";
import { same } from "../model/data";
import type { Incoming } from "../model/incoming";
import { useDesign } from "../store";
import { Icon } from "../ui/Icon";
import { below, Menu, type MenuItem, type OpenMenu } from "../ui/Menu";
import { ProblemList } from "../ui/Problems";
import { Tree, TreeRow } from "../ui/Tree";
import { ConstantDialog, FieldDialog } from "./MemberDialogs";
import { MemberRow } from "./MemberRow";
import { allMembers, keyOf, type Member, MemberEdits, pathAround, takes } from "./members";
import { useMembers, useTargetSchema } from "./targetSchema";

export { ChooseSchema } from "./ChooseSchema";
export { useTargetSchema };

/** A closed member opens when a field is held over it for so long. */
const HOVER_MS = 700;

const isOptional = ({ field, output, match }: Member) => !output && !match && !field.missing && !field.starts_open;
/** A choice that has yet to be made keeps its branches in sight. */
const isOpenChoice = ({ field, parent }: Member) => field.is_alternative && parent!.field.missing > 0;

function Progress({ missing, required }: { missing: number; required: number }) {
  if (required === 0) return null;
  return (
    <span className={missing > 0 ? "progress error" : "progress valid"}>
      {missing === 0 && <Icon name="check" />}
      {missing > 0 ? `${missing} of ${required} required to map` : `All ${required} required are mapped`}
    </span>
  );
}

interface Props {
  step: string;
  rows: OutputRow[];
  dragged: RefObject<Incoming | undefined>;
}

function StepSchema({ step, rows, dragged }: Props) {
  const { store, data, selection } = useDesign();
  const [opened, setOpened] = useState<Record<string, boolean>>({});
  const [hidesOptional, setHidesOptional] = useState(false);
  /** The row that has the focus, which the selection cannot name while it is not mapped. */
  const [cursor, setCursor] = useState<string>();
  const [hovered, setHovered] = useState<string>();
  const [menu, setMenu] = useState<OpenMenu>();
  const [asking, setAsking] = useState<{ member: Member; what: "field" | "constant" }>();
  const unfolded = Object.keys(opened).flatMap((key) => (opened[key] ? [JSON.parse(key) as string[]] : []));
  const { schema, root, roots, errors, isStale } = useMembers(step, rows, unfolded);
  const file = useTargetSchema(step)?.file;
  const list = useRef<HTMLDivElement>(null);

  const isOpen = ({ key, field }: Member) => (field.has_fields ? (opened[key] ?? field.starts_open) : undefined);
  const visible = (member: Member): Member[] => {
    if (hidesOptional && isOptional(member) && !isOpenChoice(member) && !opened[member.key]) return [];
    return [member, ...(isOpen(member) ? member.children.flatMap(visible) : [])];
  };
  const shown = root ? visible(root) : [];
  const atSelection = shown.filter((member) => same(pathAround(member), selection));
  const selected = (atSelection.find(({ key }) => key === cursor) ?? atSelection[0])?.key;
  useEffect(() => {
    list.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  // The selection follows the row that has the focus, when that is mapped or unmapped.
  const select = (member: Member) => store.set({ selection: pathAround(member), column: member.output?.row?.column });
  useEffect(() => {
    const member = shown.find(({ key }) => key === cursor);
    if (member && selected !== cursor && !isStale && list.current?.contains(document.activeElement)) select(member);
  });
  useEffect(() => {
    if (hovered === undefined) return;
    const timer = setTimeout(() => setOpened((all) => ({ ...all, [hovered]: true })), HOVER_MS);
    return () => clearTimeout(timer);
  }, [hovered]);

  const change = (make: (edits: MemberEdits) => unknown) => {
    const edits = new MemberEdits(data, ["steps", step]);
    make(edits);
    return store.apply(...edits.edits);
  };
  const take = (members: Member[]) => change((edits) => members.forEach((one) => edits.copy(one, one.match!)));
  const byKey = new Map((root ? allMembers(root) : []).map((member) => [member.key, member]));
  const proposed = (schema?.matches ?? [])
    .flatMap(({ member }) => byKey.get(keyOf(member)) ?? [])
    .filter((one) => one.match);
  const writeExpression = async (member: Member) => {
    await change((edits) => edits.write(member, ""));
    focusInForm(".expression .cm-content");
  };
  const unmap = ({ output, parent }: Member) => {
    const row = output?.row;
    if (row && parent) void store.apply({ op: "delete", path: row.path, column: row.column });
  };
  const waysFor = (member: Member): MenuItem[] => {
    const { field, output, match, parent } = member;
    if (!parent) return [];
    const isFree = field.standing === "named" && !output;
    const takesField = isFree || (field.standing === "named" && field.takes_value);
    return [
      match && { label: `Take ${match.join(".")}`, about: "Its name matches.", choose: () => take([member]) },
      takesField && {
        label: field.takes_value ? "Incoming field" : "Incoming rows",
        choose: () => setAsking({ member, what: "field" }),
      },
      isFree && field.takes_value && { label: "Expression", choose: () => writeExpression(member) },
      isFree && field.takes_value && { label: "Constant", choose: () => setAsking({ member, what: "constant" }) },
      output?.row && { label: "Unmap", choose: () => unmap(member) },
    ].flatMap((item) => item || []);
  };

  const onKeyDown = (member: Member) => (event: KeyboardEvent) => {
    if (event.key === "Delete") unmap(member);
    if (event.key === " " && member.match) void take([member]);
    if (event.key === "Enter" && waysFor(member).length > 0)
      setMenu({ ...below(event.currentTarget), items: waysFor(member) });
    if (event.key === " " || event.key === "Enter") event.preventDefault();
  };
  const dropOn = (member: Member) => ({
    onDragOver: (event: DragEvent) => {
      if (!dragged.current) return;
      setHovered(member.key);
      if (takes(member, dragged.current)) event.preventDefault();
    },
    onDragLeave: () => setHovered(undefined),
    onDrop: (event: DragEvent<HTMLElement>) => {
      event.preventDefault();
      event.currentTarget.focus();
      setHovered(undefined);
      const field = dragged.current;
      if (field && takes(member, field)) void change((edits) => edits.drop(member, field));
    },
  });

  return (
    <div className="panel output schema" aria-busy={isStale}>
      <div className="bar">
        <h2 title={file}>{file?.split("/").at(-1)}</h2>
        {schema && <Progress missing={schema.record.missing} required={schema.required} />}
        <span className="spacer" />
        {proposed.length > 0 && (
          <button onClick={() => void take(proposed)}>
            {proposed.length === 1 ? "Take 1 match" : `Take ${proposed.length} matches`}
          </button>
        )}
        <label>
          <input type="checkbox" checked={hidesOptional} onChange={(event) => setHidesOptional(event.target.checked)} />
          Hide optional
        </label>
      </div>
      <ProblemList problems={errors} />
      <Tree aria-label="Schema fields" ref={list}>
        {shown.map((member) => {
          const { key, names, field, output, parent } = member;
          const ways = waysFor(member);
          const looks = [!output && "unmapped", hovered === key && "hovered"];
          return (
            <TreeRow
              key={key}
              depth={names.length}
              isOpen={isOpen(member)}
              onOpen={(open) => setOpened({ ...opened, [key]: open })}
              className={looks.filter(Boolean).join(" ")}
              aria-label={parent ? names.join(".") : field.name}
              aria-selected={key === selected}
              data-output={output?.row?.key}
              tabIndex={key === (selected ?? root!.key) ? 0 : -1}
              onFocus={() => {
                setCursor(key);
                select(member);
              }}
              onKeyDown={onKeyDown(member)}
              {...dropOn(member)}
            >
              <MemberRow
                member={member}
                isOpen={isOpen(member)}
                onTake={() => void take([member])}
                onMenu={ways.length > 0 ? (place) => setMenu({ ...place, items: ways }) : undefined}
              />
            </TreeRow>
          );
        })}
      </Tree>
      {menu && <Menu {...menu} onClose={() => setMenu(undefined)} />}
      {asking?.what === "field" && (
        <FieldDialog
          member={asking.member}
          roots={roots}
          onChoose={(field) => void change((edits) => edits.drop(asking.member, field))}
          onClose={() => setAsking(undefined)}
        />
      )}
      {asking?.what === "constant" && (
        <ConstantDialog
          member={asking.member}
          onChoose={(text) => void change((edits) => edits.write(asking.member, { text }))}
          onClose={() => setAsking(undefined)}
        />
      )}
    </div>
  );
}

/** What was opened of one step's schema means nothing in another's. */
export function SchemaPanel(props: Props) {
  return <StepSchema key={props.step} {...props} />;
}
