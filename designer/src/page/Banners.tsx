// What stands between the page and its file, each with a way on that loses nothing.
import { type FormEvent, useState } from "react";
import { rescueFocus } from "../ui/focus";
import { useDesign } from "./design";
import { download, forget, keptWorks, moveTo, type Work } from "./kept";

export function Reconnect({ unsaved }: { unsaved?: Pick<Work, "file" | "text"> }) {
  const [address, setAddress] = useState("");
  const [isWrong, setWrong] = useState(false);
  const go = (event: FormEvent) => {
    event.preventDefault();
    setWrong(!moveTo(address));
  };
  return (
    <div className="banner" role="alert">
      <span>
        This page has no server. Start <code>treefold design</code> again, and paste the address that it prints
        {unsaved ? ": your edits come along." : "."}
      </span>
      <form className="row" onSubmit={go}>
        <input
          aria-label="New address"
          placeholder="http://127.0.0.1:…/#token=…"
          value={address}
          onChange={(event) => setAddress(event.target.value)}
        />
        <button>Go on there</button>
      </form>
      {unsaved && <button onClick={() => download(unsaved)}>Download my edits</button>}
      {isWrong && <span className="error">That is not a designer&apos;s address, with its token.</span>}
    </div>
  );
}

function Conflict({ onDisk }: { onDisk: string }) {
  const { store } = useDesign();
  const settle = (takeIt: boolean) => store.settleConflict(onDisk, takeIt).then(rescueFocus);
  return (
    <div className="banner" role="alert">
      {store.file} has changed on disk, and you have edits that are not saved.
      <button onClick={() => settle(true)}>Take the file</button>
      <button onClick={() => settle(false)}>Keep my edits</button>
    </div>
  );
}

function ForeignBytes() {
  const { store } = useDesign();
  return (
    <div className="banner" role="alert">
      {store.file} is not UTF-8, first in line {store.foreignLine}. Such bytes are shown as Latin-1 (Windows-1252):
      check the letters. Saving keeps a copy of the old file.
      <button onClick={() => store.save().then(rescueFocus)}>Save as UTF-8</button>
    </div>
  );
}

/** Edits that this tab has brought from a server for another file. */
function Strays() {
  const { store } = useDesign();
  const find = () => keptWorks().filter(({ file, isUnsaved }) => isUnsaved && file !== store.file);
  const [strays, setStrays] = useState(find);
  const drop = ({ file }: Work) => {
    forget(file);
    setStrays(find());
    rescueFocus();
  };
  return strays.map((work) => (
    <div key={work.file} className="banner" role="alert">
      You have unsaved edits of {work.file}, but this server has {store.file}.
      <button onClick={() => download(work)}>Download them</button>
      <button onClick={() => drop(work)}>Discard them</button>
    </div>
  ));
}

export function Banners() {
  const { store } = useDesign();
  return (
    <>
      {store.isCutOff && <Reconnect unsaved={store.isDirty ? store.work : undefined} />}
      {store.conflict !== undefined && <Conflict onDisk={store.conflict} />}
      {store.foreignLine > 0 && <ForeignBytes />}
      <Strays />
    </>
  );
}
