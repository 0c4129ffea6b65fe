import { useState } from "react";
import { call, diagnosticsOf, type Report, type RunStatus } from "../api";
import { useDesign } from "../store";
import { Dialog } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { ProblemList } from "../ui/Problems";

const counted = (count: number, noun: string) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function Summary({ report }: { report: Report }) {
  const lines = [
    ...(report.read ?? []).map(({ source, records, rejected }) => [
      "Read",
      source,
      counted(records, "record"),
      rejected > 0 ? `${rejected} rejected` : "",
    ]),
    ...(report.links ?? [])
      .filter((link) => link.rows_without_parent > 0)
      .map(({ field, source, rows_without_parent }) => [
        "No parent",
        source,
        counted(rows_without_parent, "row"),
        field,
      ]),
    ...(report.written ?? []).map(({ dataset, records, files }) => [
      "Wrote",
      dataset,
      counted(records, "record"),
      files.length === 1 ? files[0] : counted(files.length, "file"),
    ]),
  ];
  return (
    <>
      <p>{report.ok ? `Done in ${report.seconds?.toFixed(2)} s.` : "The run stopped, and wrote no file."}</p>
      <table>
        <tbody>
          {lines.map((cells, i) => (
            <tr key={i}>
              {cells.map((cell, j) => (
                <td key={j}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <ProblemList problems={report.diagnostics} />
    </>
  );
}

export function RunButton() {
  const { store } = useDesign();
  const [status, setStatus] = useState<RunStatus>();
  const [isShown, setShown] = useState(false);
  const isRunning = status?.report === null;
  const cancel = () => call("cancel", {}).catch(store.fail);
  const run = async () => {
    setShown(true);
    if (isRunning) return;
    setStatus({ read: 0, total: 0, report: null });
    try {
      let now = await call("run", { text: store.parsed.text });
      while (!now.report) {
        await new Promise((resolve) => setTimeout(resolve, 100));
        setStatus((now = await call("progress", {})));
      }
      setStatus(now);
    } catch (failure) {
      setStatus({ read: 0, total: 0, report: { ok: false, diagnostics: diagnosticsOf(failure) } });
    }
    setShown(true);
  };
  return (
    <>
      <button className="primary" onClick={run}>
        <Icon name="run" /> {isRunning ? "Running…" : "Run"}
      </button>
      {isShown && status && (
        <Dialog title="Run" onClose={() => setShown(false)}>
          <div className="run">
            {status.report ? (
              <Summary report={status.report} />
            ) : (
              <div className="row">
                <progress
                  aria-label="Input read"
                  max={status.total || 1}
                  value={status.total ? status.read : undefined}
                />
                <button onClick={cancel}>Cancel</button>
              </div>
            )}
          </div>
        </Dialog>
      )}
    </>
  );
}
