import { signal } from "@preact/signals";
import type { AnalysisMetadata } from "../../src/core/results/queries/metadata";
import type { AnalysisRequest } from "../../src/core/spec/request";
import type { ProgressUpdate } from "../../src/protocol/progress";
import type { ViewState } from "../../src/protocol/view";

/** A result with its metadata. It stays displayed until the metadata of its successor has loaded. */
export interface DisplayedRun {
  runId: string;
  request: AnalysisRequest;
  metadata: AnalysisMetadata;
}

/** The host's state, published together with the matching `displayedRun`. Only `updates.ts` writes these signals. */
export const viewState = signal<ViewState | undefined>();
export const displayedRun = signal<DisplayedRun | undefined>();
export const progress = signal<ProgressUpdate | undefined>();

/** For components that are mounted only while a result is displayed. */
export function getMetadata(): AnalysisMetadata {
  return (displayedRun.value as DisplayedRun).metadata;
}
