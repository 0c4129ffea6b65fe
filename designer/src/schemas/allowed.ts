// The fields that a source's schema allows and its data lacks.
import { useCallback } from "react";
import { call } from "../api";
import type { FieldAddress } from "../api/edits";
import type { Allowed } from "../api/schemas";
import { asOptions } from "../model/data";
import type { Incoming } from "../model/incoming";
import { useAnswer, useDesign } from "../store";

export interface AllowedField extends Incoming {
  hasFields: boolean;
}

/** Gives those of each incoming field. Of one that the data lacks itself, only if it is `unfolded`. */
export function useAllowed(unfolded: FieldAddress[]) {
  const { parsed } = useDesign().store;
  const ask = useCallback(async () => {
    const hasSchema = Object.values(asOptions(parsed.data.sources)).some((source) => asOptions(source).schema);
    const none: Allowed[] = [];
    const all = hasSchema ? await call("allowed", { text: parsed.text, unfolded }).catch(() => none) : none;
    return new Map(all.map(({ owner, fields }) => [JSON.stringify(owner), fields]));
  }, [parsed, unfolded]);
  const { answer, isStale } = useAnswer(ask);
  const allowedIn = (parent: Incoming): AllowedField[] =>
    (answer?.get(JSON.stringify(parent.address)) ?? []).map(({ has_fields: hasFields, ...field }) => {
      const [id, address] = [`${parent.id}.${field.spelling}`, [...parent.address, field.name]];
      return { ...field, id, address, parent, children: [], hasFields };
    });
  return { allowedIn, isStale };
}
