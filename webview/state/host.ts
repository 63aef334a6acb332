import { InputError } from "../../src/core/errors";
import type { AnalysisRequest } from "../../src/core/spec/request";
import type { HostFunctions } from "../../src/protocol/view";

/** The extension host, or its in-page substitute in an exported HTML file. */
export interface Host {
  /** Whether the host can read files and sample. */
  isEditor: boolean;
  /** Whether the host can apply `patch` to the displayed request. */
  canApply(patch: Partial<AnalysisRequest>): boolean;
  functions: HostFunctions;
}

export let host: HostFunctions;
export let isEditor: Host["isEditor"];
export let canApply: Host["canApply"];

/** Must be called once, before the first render. */
export function connectHost(connected: Host): void {
  ({ functions: host, isEditor, canApply } = connected);
}

/** Logs a defect in the host's output channel. An `InputError` is not a defect. */
export function reportError(error: unknown): void {
  if (error instanceof Error && !(error instanceof InputError)) host.logError(error.stack ?? error.message);
}
