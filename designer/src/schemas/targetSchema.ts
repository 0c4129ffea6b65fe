import { useCallback } from "react";
import { call, type Diagnostic, diagnosticsOf } from "../api";
import type { TargetSchema } from "../api/schemas";
import type { OutputRow } from "../editor/rows";
import { asText } from "../model/data";
import { dependentsOf, partsOf } from "../model/graph";
import { useAnswer, useDesign } from "../store";
import { schemaTargetOf } from "./endpoints";
import { memberTree } from "./members";
import { asGiven, outputTree } from "./outputs";

/** The schema's file, and the target that names it. Undefined where no target of the step has one. */
export function useTargetSchema(step: string) {
  const target = schemaTargetOf(useDesign().data, step);
  return target && { file: asText(target.options.schema), path: target.path };
}

/** The members of the step's schema, as far as the engine opens them by itself or they are `unfolded`. */
export function useMembers(step: string, rows: OutputRow[], unfolded: string[][]) {
  const { store, data, datasets, tree, wiring } = useDesign();
  const { parsed } = store;
  const later = dependentsOf(partsOf(data, wiring), step);
  const inputs = datasets.filter(({ owner }) => !later.has(owner)).map(({ name }) => name);
  const outputs = outputTree(rows, datasets.find(({ name }) => name === step)?.fields ?? []);
  // As text, since the rows are new objects at each drawing.
  const question = JSON.stringify({ step: asGiven(outputs), inputs, unfolded });
  const ask = useCallback(
    (): Promise<{ schema?: TargetSchema; errors: Diagnostic[] }> =>
      call("target_schema", { text: parsed.text, ...JSON.parse(question) }).then(
        (schema) => ({ schema, errors: [] }),
        (failure) => ({ errors: diagnosticsOf(failure) }),
      ),
    [parsed, question],
  );
  const { answer, isStale } = useAnswer(ask);
  const schema = answer?.schema;
  const roots = tree.filter(({ name }) => inputs.includes(name));
  return { schema, root: schema && memberTree(schema, outputs), roots, errors: answer?.errors ?? [], isStale };
}
