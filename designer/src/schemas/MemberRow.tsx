// What a row of the schema's tree says of its member.
import { same } from "../model/data";
import { useDesign } from "../store";
import { IconButton } from "../ui/controls";
import { below } from "../ui/Menu";
import { ownerOf, ProblemMark } from "../ui/Problems";
import type { Member } from "./members";

const MOST_CHOICES = 12;

function occurrence({ field: { is_required, repeats } }: Member): string {
  return repeats ? `${is_required ? 1 : 0}..n` : "";
}

function origin({ output }: Member): string {
  const row = output?.row;
  if (!row) return "";
  if (output.isNode) return row.depth > 0 && row.detail === "inherited" ? "" : row.detail && `← ${row.detail}`;
  return `= ${row.detail || row.from[0]?.spelling || (row.isDerived ? row.name : "…")}`;
}

interface Props {
  member: Member;
  isOpen?: boolean;
  onTake: () => void;
  /** Undefined where it cannot be mapped. */
  onMenu?: (place: { x: number; y: number }) => void;
}

export function MemberRow({ member, isOpen, onTake, onMenu }: Props) {
  const { problems } = useDesign();
  const { field, output, match, names, parent } = member;
  const label = names.join(".");
  const row = output?.row;
  const choices = field.choices.slice(0, MOST_CHOICES).join(", ") + (field.choices.length > MOST_CHOICES ? ", …" : "");
  const lacksItself = !output && field.missing > 0 && field.takes_value;
  const asksForChoice = field.missing > field.fields.reduce((sum, inner) => sum + inner.missing, lacksItself ? 1 : 0);
  const hasChoice = field.fields.some((inner) => inner.is_alternative);
  return (
    <>
      <span className={field.has_fields && !field.takes_value ? "name strong" : "name"} title={field.name}>
        {field.name}
      </span>
      {parent && field.is_required && (
        <span className={field.missing > 0 && !output ? "required error" : "required"} role="img" aria-label="required">
          *
        </span>
      )}
      <span className="type" title={choices && `One of ${choices}`}>
        {[occurrence(member), choices ? "code" : field.type].filter(Boolean).join(" ")}
      </span>
      {field.is_alternative && (
        <span className="tag" title="It is one of several alternatives">
          choice
        </span>
      )}
      {field.standing === "foreign" && <span className="tag error">not in the schema</span>}
      {field.standing === "extra" && parent?.field.standing === "named" && (
        <span className="tag" title="The schema allows it, but does not name it">
          extra
        </span>
      )}
      <code title={row?.detail}>{origin(member) || (field.fixed === null ? "" : `always ${field.fixed}`)}</code>
      {match && (
        <button className="match" tabIndex={-1} aria-label={`Map ${label} from ${match.join(".")}`} onClick={onTake}>
          {match.join(".")}?
        </button>
      )}
      {field.missing > 0 && !isOpen && !lacksItself && <span className="tag error">{field.missing} to map</span>}
      {isOpen && asksForChoice && (
        <span className="tag error">{hasChoice ? "has a choice to make" : "map one of its fields"}</span>
      )}
      {row && !row.isDerived && <ProblemMark problems={problems.filter(({ path }) => same(ownerOf(path), row.path))} />}
      {onMenu && (
        <IconButton
          icon={output ? "edit" : "add"}
          label={`Map ${label}`}
          tabIndex={-1}
          onClick={(event) => onMenu(below(event.currentTarget))}
        />
      )}
    </>
  );
}
