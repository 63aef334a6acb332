import { effect, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { unpack } from "../../src/core/pack";
import { type DesignCheck, EMPTY_DESIGN_CHECK, getDesignKey } from "../../src/core/results/design-check";
import { activityStatus, beginActivity } from "./activity";
import { type DisplayedRun, displayedRun, getMetadata } from "./analysis";
import { host, reportError } from "./host";

const latest = signal<{ key: string; runId: string; check: DesignCheck } | undefined>();

/**
 * The design check of the displayed run. Only the host has the table's other columns, so it answers for a small run too.
 * It is asked once the page has nothing else to load, and never during a drag.
 */
export function useDesignCheck(): DesignCheck {
  const { runId, request } = displayedRun.value as DisplayedRun;
  const key = JSON.stringify([runId, getDesignKey(request)]);
  const hasTable = getMetadata().data?.table !== undefined;

  useLayoutEffect(() => {
    if (!hasTable || latest.peek()?.key === key) return undefined;
    const endActivity = beginActivity("deferred");
    let isCurrent = true;
    async function loadCheck(): Promise<void> {
      stopWaiting();
      try {
        const packed = await host.query(runId, request, "design");
        if (isCurrent && typeof packed === "string") latest.value = { key, runId, check: unpack(packed) };
      } catch (error) {
        reportError(error);
      } finally {
        endActivity();
      }
    }
    const stopWaiting = effect(() => {
      const timer = activityStatus.value === "active" ? undefined : setTimeout(loadCheck);
      return () => clearTimeout(timer);
    });
    return () => {
      isCurrent = false;
      stopWaiting();
      endActivity();
    };
  }, [key]);

  // Its sentences name their groups and level, so a run's check stays true while that of an edited request loads.
  return latest.value?.runId === runId ? latest.value.check : EMPTY_DESIGN_CHECK;
}
