import * as vscode from "vscode";
import { type Failure, toFailure } from "../../core/errors";
import type { ComparedRun, ComparisonRequest } from "../../core/spec/comparison-request";
import { listRequestPaths } from "../../core/spec/saved";
import { CancelledError } from "../../engine/cancellation";
import type { ComparisonResult } from "../../engine/comparison-service";
import { WorkerClient } from "../../engine/worker-client";
import type { ComparisonState } from "../../protocol/comparison";
import { collectInMemoryFiles } from "../documents";
import { logError } from "../error-reporting";
import { InputSnapshot } from "../input-snapshot";
import { CANCELLED_FAILURE } from "../open-analysis";
import { type EditorRun, hasChangedInputs } from "./kept-fits";

const POLL_INTERVAL_MS = 1000;

export type EditorComparisonRequest = ComparisonRequest<EditorRun>;

/** A kept fit reads its original files for as long as they are unchanged, so that its rows link to them. */
async function resolveRun({ name, request, copy }: EditorRun): Promise<ComparedRun> {
  return { name, request: copy && (await hasChangedInputs(copy)) ? copy.request : request };
}

/** One comparison in the editor: the state that its page displays, and the worker that holds its runs. */
export class OpenComparison implements vscode.Disposable {
  state: ComparisonState = { title: "Comparison", settings: {}, files: [], isRunning: false, isUnsaved: false };
  result?: ComparisonResult;
  /** The runs as they were last read. */
  resolvedRuns: ComparedRun[] = [];
  readonly worker = new WorkerClient();
  /** Set if the comparison was opened from a `*.posterior.json` file. */
  savedDocument?: { save(): Promise<void>; reopen(): Promise<void> };

  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changeEmitter.event;
  private snapshot?: InputSnapshot;
  private lastLoad: Promise<unknown> = Promise.resolve();
  private pendingCount = 0;
  private readonly pollTimer = setInterval(() => void this.checkInputs().catch(() => {}), POLL_INTERVAL_MS);

  constructor(public request: EditorComparisonRequest) {}

  updateState(change: Partial<ComparisonState>): void {
    this.state = { ...this.state, ...change };
    this.changeEmitter.fire();
  }

  /** Loads run one at a time. Unless `readsInputs`, the draws of unchanged runs are reused. */
  load(request: EditorComparisonRequest, readsInputs: boolean): Promise<Failure | undefined> {
    const { runs, ...settings } = request;
    const hasOtherRuns = runs !== this.request.runs;
    this.request = request;
    this.pendingCount++;
    this.updateState({ settings, isRunning: true, failure: undefined });
    const completion = this.lastLoad.then(async () => {
      const failure = await this.executeLoad(request, readsInputs || hasOtherRuns);
      this.updateState({ isRunning: --this.pendingCount > 0, failure });
      return failure;
    });
    return (this.lastLoad = completion);
  }

  /** Resolves when no load is pending, and `state.outdated` is current. */
  async waitForIdle(): Promise<void> {
    await this.lastLoad;
    await this.checkInputs();
  }

  /** Removes the result, whose inputs are no longer those of `request`. */
  clearResult(change: Partial<ComparisonState>): void {
    [this.result, this.snapshot] = [undefined, undefined];
    this.updateState({ failure: undefined, outdated: undefined, ...change });
  }

  dispose(): void {
    clearInterval(this.pollTimer);
    this.changeEmitter.dispose();
    this.worker.close();
  }

  private async checkInputs(): Promise<void> {
    const { snapshot } = this;
    if (!snapshot || !this.result || this.state.isRunning) return;
    await snapshot.hashLargeFiles();
    const outdated = await snapshot.compare();
    if (snapshot === this.snapshot && JSON.stringify(outdated) !== JSON.stringify(this.state.outdated))
      this.updateState({ outdated });
  }

  private async executeLoad(request: EditorComparisonRequest, readsInputs: boolean): Promise<Failure | undefined> {
    try {
      let contents;
      if (readsInputs || !this.snapshot || (await this.snapshot.compare())) {
        this.resolvedRuns = await Promise.all(request.runs.map(resolveRun));
        const paths = this.resolvedRuns.flatMap((run) => listRequestPaths(run.request));
        // A wildcard names no file.
        this.snapshot = await InputSnapshot.capture(
          paths.filter((path) => !/[*?]/.test(path)),
          false,
        );
        contents = await collectInMemoryFiles(paths);
      }
      this.result = await this.worker.call("loadComparison", { ...request, runs: this.resolvedRuns }, contents);
      const files = this.resolvedRuns.map((run) => run.request.file);
      this.state = { ...this.state, title: this.result.title, files, outdated: undefined };
      return undefined;
    } catch (error) {
      // The previous result does not describe `request`.
      this.result = undefined;
      this.state = { ...this.state, outdated: undefined };
      if (error instanceof CancelledError) return CANCELLED_FAILURE;
      const failure = toFailure(error);
      if (failure.stack) logError(failure.stack);
      return failure;
    }
  }
}
