import type { Failure } from "../core/errors";
import type { LabeledColumn } from "../core/spec/request-formula";
import type { QueryName } from "../core/results/queries/queries";
import type { AnalysisRequest } from "../core/spec/request";
import type { ProgressUpdate } from "./progress";

/** The selection shared by the posterior view, the tree and the Chain view. `chain` is a zero-based index. */
export interface ViewSelection {
  quantity?: string;
  chain: number;
  tab?: string;
}

/** Why the displayed result does not describe the inputs as they are now. `fileNames` are base names. */
export interface OutdatedStatus {
  /**
   * - `changed`: the files differ from the bytes that were analyzed.
   * - `deleted`: the files no longer exist.
   * - `restarted`: a sampler has started to overwrite the files, so the result is the previous run's.
   * - `rerunFailed`: Run again failed or was cancelled, so the result is the previous run's.
   */
  reason: "changed" | "deleted" | "restarted" | "rerunFailed";
  fileNames: string[];
}

/** The state of one analysis. The host owns it, and pages only display it. */
export interface ViewState {
  analysisId: string;
  /** Unique among the open analyses. */
  title: string;
  /** The request of the displayed result, or the initial request while there is no result. */
  request: AnalysisRequest;
  /** `request` with every unfinished patch applied. Defined exactly while a run or a change is in progress. */
  pendingRequest?: AnalysisRequest;
  /** The request that caused `failure`. */
  failedRequest?: AnalysisRequest;
  failure?: Failure;
  /** Identifies the displayed draws. Undefined while there is no result. */
  runId?: string;
  /** Whether the page fetches the run and executes its queries locally. */
  isSmall: boolean;
  selection: ViewSelection;
  /** Dismissing a failure does not clear it. */
  outdated?: OutdatedStatus;
  /** Whether the analysis has a `*.posterior.json` file, and `request` differs from it. */
  isUnsaved: boolean;
  /** `growing`: the files of draws are being appended to. `waiting`: they are watched, but hold no usable draws yet. */
  following?: "growing" | "waiting";
  /** Describes a change that the host made to `request`, such as dropping the threshold of a removed quantity. */
  notice?: string;
  /** Defined if fits of this analysis are kept for comparison: whether the displayed one is, and how many others. */
  kept?: { isCurrent: boolean; otherCount: number };
}

/** Page state such as zoom and drafts, as JSON. The host stores one per analysis and page kind, across reloads. */
export type ViewMemory = Record<string, unknown>;

export interface ViewUpdate {
  /** Undefined if no analysis is open. */
  state?: ViewState;
  /** Present in the first update that a page receives for each analysis. */
  memory?: ViewMemory;
}

/** A position in an input file. `line` is one-based, and `field` zero-based. */
export interface FileLocation {
  file: string;
  line: number;
  field?: number;
}

/** Fields to set in a request. Null removes a field, because a webview's messages drop `undefined`. */
export type RequestPatch = { [Field in keyof AnalysisRequest]?: AnalysisRequest[Field] | null };

export function encodePatch(change: Partial<AnalysisRequest>): RequestPatch {
  return Object.fromEntries(Object.entries(change).map(([field, value]) => [field, value ?? null]));
}

export function decodePatch(patch: RequestPatch): Partial<AnalysisRequest> {
  return Object.fromEntries(Object.entries(patch).map(([field, value]) => [field, value ?? undefined]));
}

export const PICTURE_FORMATS = ["png", "svg"] as const;
export type PictureFormat = (typeof PICTURE_FORMATS)[number];

export interface Picture {
  format: PictureFormat;
  /** Base64 for a PNG, and text for an SVG. */
  content: string;
}

/** The functions that a page calls on its host. */
export interface HostFunctions {
  /** Called once the page has loaded. The host responds with `update`. */
  connect(): void;
  /** Returns the packed result, or undefined if the run `runId` has been replaced. */
  query(runId: string, request: AnalysisRequest, name: QueryName, params?: unknown): Promise<string | undefined>;
  /** Returns the packed `Run` of a small run, or undefined if it has been replaced. */
  packRun(runId: string, request: AnalysisRequest): Promise<string | undefined>;
  /** Applies `patch` on top of the pending request. Resolves after the resulting `update`, with the patch's failure. */
  changeRequest(patch: RequestPatch): Promise<Failure | undefined>;
  /** Applies `patch` to `failedRequest`: the answer to one of `failure.choices`. */
  retryRequest(patch: RequestPatch): Promise<Failure | undefined>;
  select(selection: ViewSelection, showChainView?: boolean): void;
  storeMemory(analysisId: string, memory: ViewMemory): void;
  revealLocation(location: FileLocation): void;
  exportAnalysis(): void;
  saveAnalysis(): void;
  savePicture(name: string, picture: Picture): void;
  /** The columns of the request's table, or undefined if it cannot be read. */
  listColumns(): Promise<LabeledColumn[] | undefined>;
  runAgain(): void;
  cancel(): void;
  /** Clears `failure`, `failedRequest` and `notice`. */
  dismiss(): void;
  openExample(): void;
  /** Keeps the displayed fit for comparison, or discards it if it is kept. */
  keepFit(): void;
  compareWithKeptFits(): void;
  /** `chainSets` are those of the finding `mixed-runs`. */
  compareChainSets(chainSets: number[][]): void;
  logError(message: string): void;
}

/** The functions that a host calls on a page. */
export interface PageFunctions {
  update(update: ViewUpdate): void;
  /** Undefined when no work is in progress. */
  setProgress(progress?: ProgressUpdate): void;
}
