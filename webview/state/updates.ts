import { batch, effect } from "@preact/signals";
import { toFailure } from "../../src/core/errors";
import type { PageFunctions, ViewState, ViewUpdate } from "../../src/protocol/view";
import { beginActivity, trackActivity } from "./activity";
import { type DisplayedRun, displayedRun, progress, viewState } from "./analysis";
import { reportError } from "./host";
import { restoreMemory } from "./memory";
import { executeQuery, registerLocalRun, StaleResultError } from "./queries";

let latestUpdate: Promise<void> = Promise.resolve();
let latestState: ViewState | undefined;

effect(() => (viewState.value?.pendingRequest ? beginActivity() : undefined));

async function loadRun(runId: string, { request }: ViewState): Promise<DisplayedRun> {
  const current = displayedRun.peek();
  if (current?.runId === runId && JSON.stringify(current.request) === JSON.stringify(request)) return current;
  return { runId, request, metadata: await executeQuery(runId, request, "outline") };
}

/** Clears a selected quantity that the run does not have. */
async function validateSelection(runId: string, state: ViewState): Promise<ViewState> {
  const { quantity } = state.selection;
  if (quantity === undefined || (await executeQuery(runId, state.request, "has", { name: quantity }))) return state;
  return { ...state, selection: { ...state.selection, quantity: undefined } };
}

function publishState(state?: ViewState, run?: DisplayedRun): void {
  batch(() => {
    viewState.value = state;
    displayedRun.value = run;
  });
}

async function applyState(state?: ViewState): Promise<void> {
  if (state?.runId === undefined) return publishState(state);
  const current = viewState.peek();
  // Loading can take as long as the pending run, so the status is published first, over the previous result.
  if (current?.analysisId !== state.analysisId) publishState(state);
  else viewState.value = { ...state, selection: current.selection };
  try {
    const [run, validated] = await Promise.all([loadRun(state.runId, state), validateSelection(state.runId, state)]);
    if (state === latestState) publishState(validated, run);
  } catch (error) {
    if (error instanceof StaleResultError || state !== latestState) return;
    reportError(error);
    publishState({ ...state, runId: undefined, failure: toFailure(error) });
  }
}

export const pageFunctions: PageFunctions = {
  update({ state, memory }: ViewUpdate): void {
    if (state && memory) restoreMemory(state.analysisId, memory);
    if (state?.isSmall && state.runId !== undefined) registerLocalRun(state.runId, state.request);
    latestState = state;
    latestUpdate = trackActivity(() => applyState(state));
  },
  setProgress: (update) => void (progress.value = update ?? undefined),
};

/** Resolves once every update received so far is reflected in the signals. */
export async function waitForUpdates(): Promise<void> {
  for (let awaited; awaited !== latestUpdate;) await (awaited = latestUpdate);
}
