// The first records as their target would write them, and whether its schema takes them.
import { memo, useCallback } from "react";
import { call } from "../api";
import type { WrittenSample } from "../api/schemas";
import { useSample } from "../page/answer";
import { counted } from "../preview/caption";
import { useDesign } from "../store";
import { Icon } from "../ui/Icon";
import { ProblemList } from "../ui/Problems";
import { schemaTargetOf, setOptions } from "./endpoints";

/** Tags, or keys. */
const MARKUP = { xml: /(<[^>]*>)/, json: /^( *"(?:[^"\\\n]|\\.)*":)/m };

const Document = memo(function Document({ text, isXml }: { text: string; isXml: boolean }) {
  const parts = text.split(isXml ? MARKUP.xml : MARKUP.json);
  return <pre>{parts.map((part, i) => (i % 2 === 0 ? part : <span key={i}>{part}</span>))}</pre>;
});

function verdict({ records, is_all, is_exact, has_schema, misfits, violations }: WrittenSample) {
  const part = `${is_all ? "" : "the first "}${counted(records, "record")}`;
  const caveat = is_exact ? "" : ", from the start of the input alone";
  if (!has_schema) return { look: "muted", text: `As it is written: ${part}${caveat}.` };
  if (misfits.length > 0) return { look: "error", text: "Not valid yet: the fields do not fit the schema." };
  if (violations.length > 0) return { look: "error", text: `Not valid: checked on ${part}${caveat}.` };
  if (records === 0) return { look: "muted", text: "There is no record to validate." };
  return { look: "valid", text: `Valid: ${is_all && records > 1 ? "all " : ""}${part}${caveat}.` };
}

export function Written({ dataset }: { dataset: string }) {
  const { store, data } = useDesign();
  const { parsed } = store;
  const take = useCallback(() => call("written", { text: parsed.text, dataset }), [parsed, dataset]);
  const { sample, errors, isStale } = useSample(dataset, take);
  const problems = errors.length > 0 || !sample ? errors : [...sample.misfits, ...sample.violations];
  const { look, text } =
    sample && errors.length === 0 ? verdict(sample) : { look: "muted", text: "The last result before the error." };
  const target = schemaTargetOf(data, dataset);
  const hasSeveralRoots = sample && sample.records > 1 && problems.some(({ code }) => code === "not-one-record");
  return (
    <div className="written" aria-busy={isStale}>
      <ProblemList problems={problems} />
      {hasSeveralRoots && target && (
        <button onClick={() => store.edit((data) => setOptions(data, target.path, { split_rows: "1" }))}>
          Write a file for each record
        </button>
      )}
      <div className={errors.length > 0 ? "records outdated" : "records"} tabIndex={0}>
        {sample?.documents.map((text, i) => (
          <Document key={i} text={text} isXml={sample.format === "xml"} />
        ))}
        {sample?.is_cut && <p className="muted">The rest is not shown.</p>}
      </div>
      {sample && (
        <p className={`caption ${look}`}>
          {look !== "muted" && <Icon name={look === "valid" ? "check" : "problem"} />}
          {text}
        </p>
      )}
    </div>
  );
}
