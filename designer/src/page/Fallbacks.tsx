// What is shown in place of what cannot be drawn.
import { type ReactNode, useSyncExternalStore } from "react";
import { diagnosticsOf } from "../api";
import type { Store } from "../store";
import { Guard } from "../ui/Guard";
import { useDesign, useReport } from "./design";

function Undrawn({ name, failure }: { name: string; failure: unknown }) {
  const message = `${name} cannot be shown (${String(failure)})`;
  useReport(name, diagnosticsOf(message));
  return <p className="empty">{message}. Undo, or go on in the YAML view.</p>;
}

/** A part of the page that fails alone. */
export function Part({ name, children }: { name: string; children: ReactNode }) {
  const { store, isStale } = useDesign();
  const version = `${store.version} ${isStale}`;
  return (
    <Guard version={version} instead={(failure) => <Undrawn name={name} failure={failure} />}>
      {children}
    </Guard>
  );
}

/** The bare text, for when the page itself fails. It asks nothing of the mapping. */
export function Rescue({ store, failure, onRetry }: { store: Store; failure: unknown; onRetry: () => void }) {
  useSyncExternalStore(store.subscribe, () => store.version);
  return (
    <div className="rescue">
      <div className="banner" role="alert">
        The page cannot be drawn ({String(failure)}). Your edits are in the text below.
        <button disabled={store.past.length === 0} onClick={() => store.undo()}>
          Undo
        </button>
        <button onClick={onRetry}>Try again</button>
        <button onClick={store.save}>Save</button>
        <span role="status">{store.notice?.text ?? (store.isDirty ? "Edited" : "Saved")}</span>
      </div>
      <textarea
        aria-label="YAML"
        spellCheck={false}
        value={store.parsed.text}
        onChange={(event) => store.setText(event.target.value, "yaml")}
      />
    </div>
  );
}
