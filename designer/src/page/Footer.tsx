import { useEffect, useState } from "react";
import { CutOff, type Diagnostic, diagnosticsOf, sentence } from "../api";
import { counted } from "../preview/caption";
import type { Store } from "../store";
import { Icon } from "../ui/Icon";
import { ProblemList, worst } from "../ui/Problems";
import { useDesign } from "./design";
import { distinct, place } from "./problems";

const NOTICE_MS = 12_000;

/** Those that the text in the page does not show. */
function outerProblems({ file, foreignLine, isCutOff }: Store): Diagnostic[] {
  const foreign: Diagnostic = {
    severity: "error",
    code: "yaml",
    message: `${file} is not UTF-8, so \`treefold run\` refuses it`,
    span: { line: foreignLine, column: 1, length: 0 },
    candidates: [],
    hint: "Save writes it as UTF-8",
  };
  return [...(isCutOff ? diagnosticsOf(new CutOff()) : []), ...(foreignLine > 0 ? [foreign] : [])];
}

export function Footer() {
  const { store, isStale, isChecking, isAllChecked, ...design } = useDesign();
  const { notice } = store;
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => notice && store.set({ notice: undefined }), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [store, notice]);
  const all = distinct([...outerProblems(store).map((one) => place(store.parsed, one)), ...design.problems]);
  const problems = all.toSorted((a, b) => +(b.severity === "error") - +(a.severity === "error"));
  const [first] = problems;
  const isBusy = isChecking || store.isBusy || store.drafts.isBusy;
  const verdict = isBusy ? "Checking…" : isAllChecked ? "No problems" : "No problems in the sample";
  return (
    <footer aria-busy={isBusy}>
      {isOpen && <ProblemList problems={problems} leadsThere />}
      <div className="bar">
        <button
          className={`plain ${first ? worst(problems) : ""}`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <Icon name={first ? "problem" : isBusy ? "waiting" : "check"} />
          {first ? counted(problems.length, "problem") : verdict}
        </button>
        <span role="status" className={notice?.isError ? "error" : "muted"}>
          {notice?.text}
        </span>
        {first && !notice && !isOpen && <span className="muted first-problem">{sentence(first)}</span>}
        {isStale && <span className="muted slow">Reading the sources…</span>}
      </div>
    </footer>
  );
}
