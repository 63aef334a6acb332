import type { Failure } from "../core/errors";
import type { ComparisonSettings } from "../core/spec/comparison-request";
import type { ProgressUpdate } from "./progress";
import type { HostFunctions, OutdatedStatus } from "./view";

/** The state of one comparison. The host owns it, and the page only displays it. */
export interface ComparisonState {
  title: string;
  settings: ComparisonSettings;
  /** The table of each run, if it has one. */
  files: (string | undefined)[];
  isRunning: boolean;
  failure?: Failure;
  outdated?: OutdatedStatus;
  /** Whether the comparison has a `*.posterior.json` file, and differs from it. */
  isUnsaved: boolean;
}

type SharedFunctionName =
  "connect" | "revealLocation" | "exportAnalysis" | "saveAnalysis" | "savePicture" | "runAgain" | "cancel" | "logError";

/** The functions that a comparison's page calls on its host. */
export interface ComparisonHostFunctions extends Pick<HostFunctions, SharedFunctionName> {
  changeSettings(change: ComparisonSettings): void;
  removeRun(index: number): void;
}

export interface ComparisonPageFunctions {
  update(state: ComparisonState): void;
  /** The packed `ComparisonView`, or undefined while there is no result. */
  setView(packedView?: string): void;
  setProgress(progress?: ProgressUpdate): void;
}
