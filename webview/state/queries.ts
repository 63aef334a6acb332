import { effect } from "@preact/signals";
import { unpack } from "../../src/core/pack";
import type { QueryName, QueryParams, QueryResult } from "../../src/core/results/queries/queries";
import type { AnalysisRequest } from "../../src/core/spec/request";
import { activityStatus } from "./activity";
import { host } from "./host";
import type { LocalRun } from "./local-run";

/** The queried run has been replaced. */
export class StaleResultError extends Error {}

const LOCAL_RUN_DELAY_MS = 100;

let localRun: { runId: string; run: LocalRun } | undefined;
let registeredRunId: string | undefined;
let cancelLoading: (() => void) | undefined;

/** Loads a small run into the page once the page is idle. The worker answers until then, so the first paint never waits. */
export function registerLocalRun(runId: string, request: AnalysisRequest): void {
  async function loadLocalRun(): Promise<void> {
    cancelLoading?.();
    const [packedRun, { LocalRun }] = await Promise.all([host.packRun(runId, request), import("./local-run")]);
    if (typeof packedRun !== "string" || runId !== registeredRunId) return;
    const run = new LocalRun(packedRun);
    // Compiles the diagnostics, which the first frame of a drag would otherwise wait for.
    await run.executeQuery(request, "overview");
    localRun = { runId, run };
  }
  if (runId === registeredRunId) return;
  registeredRunId = runId;
  cancelLoading?.();
  cancelLoading = effect(() => {
    const timer = activityStatus.value === "idle" ? setTimeout(loadLocalRun, LOCAL_RUN_DELAY_MS) : undefined;
    return () => clearTimeout(timer);
  });
}

export async function executeQuery<Name extends QueryName>(
  runId: string,
  request: AnalysisRequest,
  name: Name,
  params?: QueryParams<Name>[0],
): Promise<QueryResult<Name>> {
  if (localRun?.runId === runId) return (await localRun.run.executeQuery(request, name, params)) as QueryResult<Name>;
  const packed = await host.query(runId, request, name, params);
  if (typeof packed !== "string") throw new StaleResultError();
  return unpack(packed);
}
