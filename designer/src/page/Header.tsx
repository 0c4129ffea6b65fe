import { useEffect, useState } from "react";
import { RunButton } from "../preview/Run";
import { Choice, IconButton } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { useDesign } from "./design";
import { VIEWS } from "./events";

function ThemeButton() {
  const [theme, setTheme] = useState(localStorage.getItem("theme") ?? "");
  useEffect(() => {
    document.documentElement.style.colorScheme = theme;
    localStorage.setItem("theme", theme);
  }, [theme]);
  const isDark = () => (theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  return <IconButton icon="theme" label="Light or dark" onClick={() => setTheme(isDark() ? "light" : "dark")} />;
}

export function Header() {
  const { store } = useDesign();
  const state = store.isDirty || store.isBusy ? "Edited" : store.saved === null ? "New" : "Saved";
  return (
    <header>
      <title>{`${store.file} · Treefold`}</title>
      <h1>
        <Icon name="steps" /> {store.file}
      </h1>
      <span className="muted file-state">{state}</span>
      <Choice label="View" choices={VIEWS} value={store.view} onChange={(view) => store.show({ view })} />
      <span className="spacer" />
      <IconButton icon="undo" label="Undo" disabled={store.past.length === 0} onClick={store.undo} />
      <IconButton icon="redo" label="Redo" disabled={store.future.length === 0} onClick={store.redo} />
      <ThemeButton />
      <button onClick={store.save}>Save</button>
      <RunButton />
    </header>
  );
}
