import { signal } from "@preact/signals";
import { unpack } from "../../src/core/pack";
import type { ComparisonView } from "../../src/core/results/comparison/comparison-view";
import type { ComparisonHostFunctions, ComparisonPageFunctions, ComparisonState } from "../../src/protocol/comparison";
import type { HostFunctions } from "../../src/protocol/view";
import { progress } from "./analysis";
import { downloadPicture } from "./download-picture";
import { createEditorHost } from "./editor-host";
import { connectHost, host } from "./host";

/** Undefined in an exported page, which holds only the view. */
export const comparisonState = signal<ComparisonState | undefined>();
export const comparisonView = signal<ComparisonView | undefined>();

const pageFunctions: ComparisonPageFunctions = {
  update: (state) => void (comparisonState.value = state),
  setView: (packedView) => void (comparisonView.value = packedView ? unpack(packedView) : undefined),
  setProgress: (update) => void (progress.value = update),
};

/** The shared components call those of `host`'s functions that a comparison's host has too. */
export function getComparisonHost(): ComparisonHostFunctions {
  return host as HostFunctions & ComparisonHostFunctions;
}

export function connectComparisonHost(isStandalone: boolean): void {
  if (!isStandalone) return connectHost(createEditorHost(pageFunctions));
  const functions: Partial<HostFunctions> = {
    connect: () => pageFunctions.setView(document.getElementById("run")?.textContent ?? undefined),
    savePicture: downloadPicture,
    logError: console.error,
  };
  connectHost({ isEditor: false, canApply: () => false, functions: functions as HostFunctions });
}
