import { useEffect, useRef } from "react";
import type { Report } from "../api";
import { useDesign } from "../page/design";
import { Dialog } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { ProblemList } from "../ui/Problems";
import { counted } from "./caption";
import { useRun } from "./running";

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
    ...(report.rejected ?? []).map(({ dataset, records, file }) => [
      "Rejected",
      dataset,
      counted(records, "record"),
      file,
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

/** Takes the focus from Cancel, whose place it takes. */
function Done({ onClick }: { onClick: () => void }) {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => button.current?.focus(), []);
  return (
    <div className="row">
      <span className="spacer" />
      <button ref={button} data-autofocus onClick={onClick}>
        OK
      </button>
    </div>
  );
}

export function RunButton() {
  const { store } = useDesign();
  const { run, isShown, start, cancel, hide } = useRun(store);
  return (
    <>
      <button className="primary" onClick={start}>
        <Icon name="run" /> {run?.is_running ? "Running…" : "Run"}
      </button>
      {isShown && run && (
        <Dialog title="Run" onClose={hide}>
          <div className="run">
            {run.is_running ? (
              <div className="row">
                <progress aria-label="Input read" max={run.total || 1} value={run.total ? run.read : undefined} />
                <button onClick={cancel}>Cancel</button>
              </div>
            ) : (
              <>
                {run.report ? (
                  <Summary report={run.report} />
                ) : (
                  <p>The page lost its server, and does not know how the run ended. Look at the targets.</p>
                )}
                <Done onClick={hide} />
              </>
            )}
          </div>
        </Dialog>
      )}
    </>
  );
}
