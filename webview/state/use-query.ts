import { computed, useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { QueryName, QueryParams, QueryResult } from "../../src/core/results/queries/queries";
import type { AnalysisRequest } from "../../src/core/spec/request";
import { scheduleWhenVisible, trackActivity } from "./activity";
import { type DisplayedRun, displayedRun } from "./analysis";
import { reportError } from "./host";
import { executeQuery, StaleResultError } from "./queries";
import { getDisplayedRequest } from "./request";

export interface QueryState<Name extends QueryName> {
  /** The latest result, with the parameters and the request that produced it. It remains while the next one loads. */
  result?: { data: QueryResult<Name>; params: QueryParams<Name>[0]; request: AnalysisRequest };
  error?: string;
  /** Whether `result` describes an earlier run than the displayed one. */
  isStale: boolean;
  retry(): void;
}

interface QueryOptions {
  /** The query is deferred while this element is outside the viewport. */
  elementRef?: RefObject<Element | null>;
  isEnabled?: boolean;
}

const runKey = computed(() => displayedRun.value && JSON.stringify([displayedRun.value.runId, getDisplayedRequest()]));

/** Runs one task at a time and keeps only the newest waiting task, so that a drag builds no backlog. */
class LatestTaskQueue {
  private waitingTask?: () => Promise<void>;
  private isRunning = false;

  async enqueue(task: () => Promise<void>): Promise<void> {
    this.waitingTask = task;
    if (this.isRunning) return;
    this.isRunning = true;
    while (this.waitingTask) {
      const nextTask = this.waitingTask;
      this.clear();
      await nextTask();
    }
    this.isRunning = false;
  }

  clear(): void {
    this.waitingTask = undefined;
  }
}

/** Executes a query on the displayed run, and again whenever the run, the request or `params` change. */
export function useQuery<Name extends QueryName>(
  name: Name,
  params: QueryParams<Name>[0],
  { elementRef, isEnabled = true }: QueryOptions = {},
): QueryState<Name> {
  const outcome = useSignal<Pick<QueryState<Name>, "result" | "error"> & { runId?: string }>({});
  const attemptCount = useSignal(0);
  const queue = useMemo(() => new LatestTaskQueue(), []);
  const { runId } = displayedRun.value as DisplayedRun;
  const request = getDisplayedRequest();

  async function loadResult(): Promise<void> {
    try {
      outcome.value = { runId, result: { data: await executeQuery(runId, request, name, params), params, request } };
    } catch (error) {
      if (error instanceof StaleResultError) return;
      outcome.value = { error: (error as Error).message };
      reportError(error);
    }
  }

  useLayoutEffect(() => {
    if (!isEnabled) return undefined;
    const startQuery = (): void => void trackActivity(() => queue.enqueue(loadResult));
    const cancel = elementRef?.current ? scheduleWhenVisible(elementRef.current, startQuery) : undefined;
    // The worker answers in order, so the microtask puts this query after those of the visible charts.
    if (!cancel) queueMicrotask(startQuery);
    return () => {
      cancel?.();
      queue.clear();
    };
  }, [runKey.value, name, JSON.stringify(params), isEnabled, attemptCount.value]);

  const { result, error, runId: resultRunId = runId } = outcome.value;
  return { result, error, isStale: resultRunId !== runId, retry: () => void attemptCount.value++ };
}
