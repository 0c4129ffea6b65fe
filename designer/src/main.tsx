import { createRoot } from "react-dom/client";
import { call, CutOff, diagnosticsOf, sentence, watchContact } from "./api";
import { App } from "./App";
import { Reconnect } from "./page/Banners";
import { reloadForNewToken } from "./page/events";
import { arrive, keep, keptWorks } from "./page/kept";
import { Store } from "./store";
import "./styles/base.css";
import "./styles/canvas.css";
import "./styles/code.css";
import "./styles/editor.css";
import "./styles/forms.css";
import "./styles/schemas.css";
import "./styles/views.css";

async function open() {
  arrive();
  const [file, functions] = await Promise.all([call("file", {}), call("functions", {})]);
  const store = new Store(file.name, file.text, functions);
  const work = keptWorks().find((one) => one.file === file.name);
  if (work) store.resume(work);
  store.compareWith(file);
  store.subscribe(() => keep(store.work));
  watchContact(store.noteContact);
  return <App store={store} />;
}

function Closed({ failure }: { failure: unknown }) {
  if (failure instanceof CutOff) return <Reconnect unsaved={keptWorks().findLast(({ isUnsaved }) => isUnsaved)} />;
  return <p className="empty">{sentence(diagnosticsOf(failure)[0]!)}</p>;
}

const root = createRoot(document.getElementById("root")!);
reloadForNewToken();
open().then(
  (app) => root.render(app),
  (failure) => root.render(<Closed failure={failure} />),
);
