// The run belongs to the server. The page follows it, also one that began before a reload or in another tab.
import { useCallback, useEffect, useRef, useState } from "react";
import { call, CutOff, type RunStatus } from "../api";
import { recall, remember } from "../page/kept";
import type { Store } from "../store";

const POLL_MS = 100;
/** Set from the start of a run until its report has been shown. */
const AWAITED = "run";
const UNKNOWN: RunStatus = { is_running: false, read: 0, total: 0, report: null };

export function useRun(store: Store) {
  const [run, setRun] = useState<RunStatus>();
  const [isShown, setShown] = useState(false);
  const isBusy = useRef(false);

  const follow = useCallback(async (status: RunStatus) => {
    remember(AWAITED, true);
    setShown(true);
    setRun(status);
    while (status.is_running) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      setRun((status = await call("progress", {}).catch(() => UNKNOWN)));
    }
    // A reload too ends a call, and the next page must still ask.
    if (status.report) remember(AWAITED, undefined);
    setShown(true);
  }, []);

  const alone = useCallback(
    async (work: () => Promise<unknown>) => {
      isBusy.current = true;
      await work().catch(store.fail);
      isBusy.current = false;
    },
    [store],
  );

  useEffect(() => {
    void alone(async () => {
      const status = await call("progress", {});
      if (status.is_running || (status.report && recall(AWAITED))) await follow(status);
    });
  }, [alone, follow]);

  const begin = async () => {
    if (!(await store.finishTyping())) return;
    const status = await call("run", { text: store.parsed.text }).catch(async (failure) => {
      const other = failure instanceof CutOff ? undefined : await call("progress", {});
      if (!other?.is_running) throw failure;
      store.tell("No new run was started: this one was under way already.");
      return other;
    });
    await follow(status);
  };

  return {
    run,
    isShown,
    start: () => (isBusy.current ? setShown(run?.is_running ?? false) : void alone(begin)),
    cancel: () => void call("cancel", {}).catch(store.fail),
    hide: () => setShown(false),
  };
}
