import { useDesign } from "../page/design";
import { Dialog } from "./controls";

/** Asks before an edit that would change more than it touches. */
export function Question() {
  const { store } = useDesign();
  if (!store.question) return null;
  return (
    <Dialog title="This would change more" onClose={() => store.answer(false)}>
      <ul className="changes">
        {store.question.changes.map((change) => (
          <li key={change}>{change}</li>
        ))}
      </ul>
      <div className="bar">
        <span className="spacer" />
        <button onClick={() => store.answer(true)}>Do it anyway</button>
        <button className="primary" data-autofocus onClick={() => store.answer(false)}>
          Leave it
        </button>
      </div>
    </Dialog>
  );
}
