import { computed, signal } from "@preact/signals";
import type { Failure } from "../../src/core/errors";
import type { AnalysisRequest } from "../../src/core/spec/request";
import { encodePatch } from "../../src/protocol/view";
import { trackActivity } from "./activity";
import { displayedRun, viewState } from "./analysis";
import { host } from "./host";
import { waitForUpdates } from "./updates";

export type Patch = Partial<AnalysisRequest>;

/** Patches that were sent to the host and whose outcome is not displayed yet, oldest first. */
const unfinishedPatches = signal<Patch[]>([]);

/** The change of a drag in progress. It needs no sampling, and the host has not received it. */
export const previewPatch = signal<Patch | undefined>();

export const isChanging = computed(
  () => unfinishedPatches.value.length > 0 || viewState.value?.pendingRequest !== undefined,
);

const displayedRequest = computed(() => ({ ...displayedRun.value?.request, ...previewPatch.value }));

const editedRequest = computed(() => {
  const { pendingRequest, failedRequest, request, runId } = viewState.value ?? {};
  const baseRequest = pendingRequest ?? (runId === undefined ? failedRequest : undefined) ?? request;
  return Object.assign({}, baseRequest, ...unfinishedPatches.value) as AnalysisRequest;
});

/** The request that the displayed numbers and charts answer. */
export function getDisplayedRequest(): AnalysisRequest {
  return displayedRequest.value as AnalysisRequest;
}

/** The request with every unfinished edit applied. Forms display it and build their patches from it, so edits accumulate. */
export function getEditedRequest(): AnalysisRequest {
  return editedRequest.value;
}

/** Resolves once the outcome is displayed. With `isErrorInline` the caller displays a plain failure, and no banner does. */
export function changeRequest(patch: Patch, isErrorInline: boolean = false): Promise<Failure | undefined> {
  unfinishedPatches.value = [...unfinishedPatches.peek(), patch];
  return trackActivity(async () => {
    try {
      const failure = (await host.changeRequest(encodePatch(patch))) ?? undefined;
      if (isErrorInline && failure && !failure.choices?.length && displayedRun.peek()) await host.dismiss();
      await waitForUpdates();
      return failure;
    } finally {
      unfinishedPatches.value = unfinishedPatches.peek().filter((other) => other !== patch);
    }
  });
}

export function previewChange(patch: Patch): void {
  previewPatch.value = { ...previewPatch.peek(), ...patch };
}

/** Ends a drag. The preview stays displayed until the host has applied `patch`. */
export async function commitPreview(patch: Patch | undefined = previewPatch.peek()): Promise<void> {
  const preview = previewPatch.peek();
  if (!preview) return;
  await changeRequest({ ...patch });
  if (previewPatch.peek() === preview) previewPatch.value = undefined;
}
