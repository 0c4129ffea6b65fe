import { useCallback, useEffect, useRef, useState } from "react";
import { type Diagnostic, diagnosticsOf } from "../api";

/**
 * Asks again whenever `ask` changes, with one question under way at most. `answer` may be to an earlier one. The signal
 * tells a long question that it is no longer wanted. What `ask` throws is thrown where the answer is drawn.
 */
export function useAnswer<Answer>(
  ask: (signal: AbortSignal) => Promise<Answer>,
  delayMs = 40,
): { answer?: Answer; isStale: boolean } {
  const [state, setState] = useState<{ ask: unknown; answer: Answer } | { ask: unknown; failure: unknown }>();
  const underWay = useRef<Promise<unknown>>(Promise.resolve());
  useEffect(() => {
    const wish = new AbortController();
    const answer = async () => {
      try {
        if (!wish.signal.aborted) setState({ ask, answer: await ask(wish.signal) });
      } catch (failure) {
        if (!wish.signal.aborted) setState({ ask, failure });
      }
    };
    const timer = setTimeout(() => (underWay.current = underWay.current.then(answer)), delayMs);
    return () => {
      wish.abort();
      clearTimeout(timer);
    };
  }, [ask, delayMs]);
  if (state && "failure" in state) throw state.failure;
  return { answer: state?.answer, isStale: state?.ask !== ask };
}

/** A sample of what `of` names. While an expression is half typed, the last one stays in sight beside the errors. */
export function useSample<Sample>(of: string, take: () => Promise<Sample | undefined>) {
  const ask = useCallback(async (): Promise<{ of: string; sample?: Sample; errors: Diagnostic[] }> => {
    try {
      return { of, sample: await take(), errors: [] };
    } catch (failure) {
      return { of, errors: diagnosticsOf(failure) };
    }
  }, [of, take]);
  const { answer, isStale } = useAnswer(ask);
  const [last, setLast] = useState(answer);
  if (answer?.sample && answer !== last) setLast(answer);
  return { sample: last?.of === of ? last.sample : undefined, errors: answer?.of === of ? answer.errors : [], isStale };
}
