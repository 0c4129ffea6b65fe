import { createRoot } from "react-dom/client";
import { call, diagnosticsOf, sentence } from "./api";
import { App } from "./App";
import { Store } from "./store";
import "./styles/base.css";
import "./styles/canvas.css";
import "./styles/code.css";
import "./styles/editor.css";
import "./styles/forms.css";
import "./styles/schemas.css";
import "./styles/views.css";

const root = createRoot(document.getElementById("root")!);
Promise.all([call("file", {}), call("functions", {})]).then(
  ([file, functions]) => root.render(<App store={new Store(file.name, file.text, functions)} />),
  (failure) => root.render(<p className="empty">{sentence(diagnosticsOf(failure)[0]!)}</p>),
);
