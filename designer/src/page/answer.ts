import { useEffect, useRef, useState } from "react";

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
