// The ways to give a member of a schema its value without dragging.
import { type FormEvent, useState } from "react";
import type { Incoming } from "../model/incoming";
import { Dialog } from "../ui/controls";
import { stepThrough } from "../ui/Menu";
import { type Member, takes } from "./members";

const MOST_LISTED = 200;

const withAllInside = (field: Incoming): Incoming[] => [field, ...field.children.flatMap(withAllInside)];

interface Props<Chosen> {
  member: Member;
  onChoose: (chosen: Chosen) => void;
  onClose: () => void;
}

function useAnswerForm<Chosen>({ onChoose, onClose }: Props<Chosen>) {
  const [typed, setTyped] = useState("");
  const choose = (chosen: Chosen) => {
    onClose();
    onChoose(chosen);
  };
  const submit = (chosen: Chosen | undefined) => (event: FormEvent) => {
    event.preventDefault();
    if (chosen !== undefined) choose(chosen);
  };
  return { typed, setTyped, choose, submit, isHit: (text: string) => text.toLowerCase().includes(typed.toLowerCase()) };
}

export function FieldDialog(props: Props<Incoming> & { roots: Incoming[] }) {
  const { member, roots, onClose } = props;
  const { typed, setTyped, choose, submit, isHit } = useAnswerForm(props);
  const fields = roots.flatMap(withAllInside).filter((field) => takes(member, field) && isHit(field.id));
  return (
    <Dialog title={`Map ${member.field.name} from`} onClose={onClose}>
      <form onSubmit={submit(fields[0])} onKeyDown={stepThrough}>
        <div className="bar">
          <input
            aria-label="Incoming field"
            placeholder="Search; Enter takes the first"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </div>
        <div className="files">
          {fields.slice(0, MOST_LISTED).map((field) => (
            <button key={field.id} type="button" aria-label={field.id} onClick={() => choose(field)}>
              {field.id} <span className="muted">{field.type}</span>
            </button>
          ))}
          {fields.length === 0 && <p className="empty">No such field would fit here.</p>}
        </div>
      </form>
    </Dialog>
  );
}

export function ConstantDialog(props: Props<string>) {
  const { name, type, choices } = props.member.field;
  const { typed, setTyped, choose, submit, isHit } = useAnswerForm(props);
  return (
    <Dialog title={`A constant for ${name}`} onClose={props.onClose}>
      <form className="bar" onSubmit={submit(typed)}>
        <input
          aria-label="Constant"
          placeholder={type}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <button className="primary">Set it</button>
      </form>
      {choices.length > 0 && (
        <div className="files codes" role="group" aria-label="Allowed values" onKeyDown={stepThrough}>
          {choices.filter(isHit).map((choice, i) => (
            <button key={i} onClick={() => choose(choice)}>
              {choice}
            </button>
          ))}
        </div>
      )}
    </Dialog>
  );
}
