import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { type Failure, InputError, toFailure } from "../core/errors";
import { unpack } from "../core/pack";
import type { QueryFunction, QueryName } from "../core/results/queries/queries";
import type { Report } from "../core/results/report";
import type { AnalysisRequest } from "../core/spec/request";
import { listRequestPaths } from "../core/spec/saved";
import { formatList, getBaseName } from "../core/text/text";
import { CancelledError } from "../engine/cancellation";
import type { ColumnChoice } from "../engine/locate";
import type { WorkerClient } from "../engine/worker-client";
import type { ProgressUpdate } from "../protocol/progress";
import type { OutdatedStatus, ViewMemory, ViewSelection, ViewState } from "../protocol/view";
import { AnalysisLoader } from "./analysis-loader";
import { collectInMemoryFiles } from "./documents";
import { logError } from "./error-reporting";
import type { InputDigests } from "./input-snapshot";
import { mergeOperations, type Operation, OperationQueue, previewRequest } from "./operation-queue";
import type { RunFollower } from "./run-follower";

const POLL_INTERVAL_MS = 600;
export const CANCELLED_FAILURE: Failure = { message: "Cancelled." };

export type PageKind = "posterior" | "chain";

/** What is stored of an analysis across a reload: the request, never the draws. */
export interface PersistedAnalysis {
  id: string;
  title: string;
  request: AnalysisRequest;
  selection: ViewSelection;
  memory?: Partial<Record<PageKind, ViewMemory>>;
  digests?: InputDigests;
}

/** The `*.posterior.json` document from which an analysis was opened. */
export interface SavedDocument {
  uri: vscode.Uri;
  save(): Promise<void>;
  /** Defined while the document cannot be read. It replaces Run again. */
  reopen?: () => Promise<void>;
}

/** Whether the user did not ask for `operation`, so that it shows no pending request. */
function isBackground({ request, isFollow, isRerun, patches }: Operation): boolean {
  return (
    isFollow === true && !isRerun && !request && patches.every((patch) => Object.keys(patch).join() === "chainFiles")
  );
}

/** One analysis in the editor: the state that each of its views displays, and the worker that holds its draws. */
export class OpenAnalysis {
  state: ViewState;
  /** The run's title, which other analyses may share. */
  baseTitle: string;
  progress?: ProgressUpdate;
  readonly memory: NonNullable<PersistedAnalysis["memory"]>;
  savedDocument?: SavedDocument;

  private readonly changeEmitter = new vscode.EventEmitter<void>();
  private readonly progressEmitter = new vscode.EventEmitter<void>();
  private readonly editEmitter = new vscode.EventEmitter<Operation>();
  readonly onDidChange = this.changeEmitter.event;
  readonly onDidProgress = this.progressEmitter.event;
  /** Fires after a patch or a rerun that the user asked for has succeeded. */
  readonly onDidEdit = this.editEmitter.event;

  readonly loader: AnalysisLoader;
  private readonly queue = new OperationQueue({
    execute: (operation, signal) => this.executeOperation(operation, signal),
    complete: (operation, failure) => this.completeOperation(operation, failure),
  });
  private failedOperation?: Operation;
  /** What the user has dismissed, so that the next read of a followed run does not display it again. */
  private dismissed: Pick<ViewState, "failure" | "notice"> = {};
  private pollTimer?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    { id, title, request, selection, memory = {}, digests }: PersistedAnalysis,
    readonly worker: WorkerClient,
  ) {
    this.state = { analysisId: id, title, request, selection, isSmall: false, isUnsaved: false };
    [this.baseTitle, this.memory] = [title, memory];
    this.loader = new AnalysisLoader(worker, digests);
    worker.onProgress = (progress) => {
      if (progress === this.progress) return;
      this.progress = progress;
      this.progressEmitter.fire();
    };
  }

  toPersisted(): PersistedAnalysis {
    const { analysisId: id, title, request, selection } = this.state;
    const digests = this.loader.follower ? undefined : this.loader.snapshot?.digests;
    return { id, title, request, selection, memory: this.memory, digests };
  }

  updateState(change: Partial<ViewState>): void {
    const state = { ...this.state, ...change };
    if (isDeepStrictEqual(state, this.state)) return;
    this.state = state;
    if (!this.isClosed) this.changeEmitter.fire();
  }

  /** Unlike `runAgain`, this fails on a setting that the inputs do not support. */
  replaceRequest(request: AnalysisRequest): Promise<Failure | undefined> {
    return this.submit({ request, patches: [] });
  }

  /** An analysis that is restored after a reload runs only once it is displayed. */
  ensureStarted(): void {
    const { runId, pendingRequest, failure, outdated, following } = this.state;
    if (!runId && !pendingRequest && !failure && !outdated && !following) void this.runAgain();
  }

  /** Reads every input again. If that fails, the previous result stays, marked as outdated. */
  async runAgain(): Promise<Failure | undefined> {
    if (!this.savedDocument?.reopen) return this.submit({ patches: [], isRerun: true });
    await this.savedDocument.reopen();
    return this.state.failure;
  }

  /** Applies `patch` on top of the pending request, or of the failed one if it answers its question or there is no result. */
  changeRequest(patch: Partial<AnalysisRequest>): Promise<Failure | undefined> {
    const answersQuestion = this.state.failure?.choices?.some(({ change }) =>
      Object.keys(patch).some((field) => field in change),
    );
    return this.state.runId && !answersQuestion ? this.submit({ patches: [patch] }) : this.retryRequest(patch);
  }

  /** Repeats the operation that failed, with `patch` added. */
  retryRequest(patch: Partial<AnalysisRequest>): Promise<Failure | undefined> {
    return this.submit(mergeOperations([this.failedOperation ?? { patches: [] }, { patches: [patch] }]));
  }

  cancel(): void {
    if (!this.worker.isBusy && !this.state.pendingRequest) return;
    this.worker.cancel();
    this.queue.abort(CANCELLED_FAILURE);
  }

  dismiss(): void {
    this.dismissed = { failure: this.state.failure, notice: this.state.notice };
    this.failedOperation = undefined;
    this.updateState({ failure: undefined, failedRequest: undefined, notice: undefined });
  }

  /** Executes a query on the displayed result. */
  readonly query = (async (name: QueryName, params?: unknown) => {
    if (!this.state.runId && this.state.pendingRequest) await this.waitForIdle();
    const { runId, request } = this.state;
    const packed = runId && (await this.worker.call("query", runId, request, name, params));
    if (!packed) throw new CancelledError();
    return unpack(packed);
  }) as QueryFunction;

  /** The columns of the latest request's table. Undefined if it cannot be read, which the run itself reports. */
  async listColumns(): Promise<ColumnChoice[] | undefined> {
    const { pendingRequest, failedRequest, request, runId } = this.state;
    const { file, ...options } = pendingRequest ?? (runId ? request : (failedRequest ?? request));
    if (file === undefined) return undefined;
    try {
      return (await this.worker.call("listColumns", { ...options, file }, await collectInMemoryFiles([file]))).columns;
    } catch (error) {
      if (error instanceof InputError || error instanceof CancelledError) return undefined;
      throw error;
    }
  }

  /** Resolves when no request is pending. */
  waitForIdle(): Promise<void> {
    return new Promise((resolve) => {
      if (!this.state.pendingRequest) return resolve();
      const listener = this.onDidChange(() => this.state.pendingRequest ?? (listener.dispose(), resolve()));
    });
  }

  async createReport(): Promise<Report> {
    return JSON.parse(await this.worker.call("createReport", this.state.request)) as Report;
  }

  /** Updates `state.outdated`, and reads what has been appended to followed files. */
  async checkInputs(): Promise<void> {
    const { snapshot, follower } = this.loader;
    await snapshot?.hashLargeFiles();
    const inputStatus = await snapshot?.compare();
    if (this.queue.operations.length > 0 || snapshot !== this.loader.snapshot) return;
    if (follower && !inputStatus) return this.followRun(follower);
    const { outdated, runId } = this.state;
    // After a failed Run again the result stays marked, whatever the inputs hold.
    const keepsMark = !inputStatus && outdated?.reason === "rerunFailed";
    if (runId && !keepsMark) this.updateState({ outdated: inputStatus, following: undefined });
  }

  close(): void {
    clearTimeout(this.pollTimer);
    this.worker.close();
    this.queue.abort(CANCELLED_FAILURE);
    this.isClosed = true;
    vscode.Disposable.from(this.changeEmitter, this.progressEmitter, this.editEmitter).dispose();
  }

  private submit(operation: Operation): Promise<Failure | undefined> {
    const completion = this.queue.enqueue(operation);
    [this.failedOperation, this.dismissed.failure] = [undefined, undefined];
    this.updateState({ pendingRequest: this.getPendingRequest(), failure: undefined, failedRequest: undefined });
    return completion;
  }

  private getPendingRequest(): AnalysisRequest | undefined {
    const { operations } = this.queue;
    return operations.every(isBackground) ? undefined : previewRequest(this.state.request, mergeOperations(operations));
  }

  /** Stores the result in `state` without an event: `completeOperation` publishes it with the new pending request. */
  private async executeOperation(operation: Operation, signal: AbortSignal): Promise<Failure | undefined> {
    try {
      const result = await this.loader.load(this.state.request, this.state.runId !== undefined, operation, signal);
      const { request, runId, isSmall, title, droppedSettings, hasReadInputs } = result;
      this.baseTitle = title;
      // The run finished before it saw the cancellation, and is kept.
      if (signal.aborted) this.dismiss();
      this.state = { ...this.state, request, runId, isSmall };
      if (hasReadInputs || operation.isFollow) {
        this.loader.follower?.acceptRestart();
        const notice =
          droppedSettings.length > 0
            ? `Left out, since this run does not allow it: ${formatList(droppedSettings)}.`
            : undefined;
        const following = this.loader.follower?.isGrowing ? "growing" : undefined;
        this.state = {
          ...this.state,
          outdated: undefined,
          following,
          notice: notice === this.dismissed.notice ? undefined : notice,
        };
      }
      return undefined;
    } catch (error) {
      return error instanceof CancelledError ? CANCELLED_FAILURE : toFailure(error);
    }
  }

  private completeOperation(operation: Operation, failure?: Failure): void {
    if (failure) this.state = { ...this.state, ...this.describeFailure(operation, failure) };
    else if (operation.isFollow && this.failedOperation?.patches.length === 0) {
      // The failure was caused by the files, which have now been read. A failed patch stays reported.
      this.failedOperation = undefined;
      this.state = { ...this.state, failure: undefined, failedRequest: undefined };
    }
    this.state = { ...this.state, pendingRequest: this.getPendingRequest() };
    if (this.isClosed) return;
    this.changeEmitter.fire();
    const isEdit = !isBackground(operation) && (operation.isRerun || operation.patches.length > 0);
    if (!failure && isEdit) this.editEmitter.fire(operation);
    this.schedulePoll();
  }

  private describeFailure(operation: Operation, failure: Failure): Partial<ViewState> {
    const { request, runId, outdated } = this.state;
    const fileNames = listRequestPaths(request).map(getBaseName);
    const isRefresh = operation.isRerun || operation.isFollow;
    const reason = operation.isRerun ? "rerunFailed" : failure.isPending ? "restarted" : "changed";
    const mark = { outdated: outdated ?? (runId && isRefresh ? ({ reason, fileNames } as OutdatedStatus) : undefined) };
    if (failure.isPending) return { ...mark, following: "waiting" };
    if (isBackground(operation) && failure.message === this.dismissed.failure?.message) return mark;
    if (failure.stack) logError(failure.stack);
    this.failedOperation = operation;
    const following = isRefresh ? undefined : this.state.following;
    return { ...mark, following, failure, failedRequest: previewRequest(request, operation) };
  }

  private schedulePoll(): void {
    clearTimeout(this.pollTimer);
    if (this.isClosed) return;
    this.pollTimer = setTimeout(async () => {
      // Waiting for the views' queries keeps a fast writer from starving them.
      if (!this.worker.isBusy) await this.checkInputs().catch(() => {});
      this.schedulePoll();
    }, POLL_INTERVAL_MS);
  }

  private async followRun(follower: RunFollower): Promise<void> {
    const { needsReading, outdated } = await follower.poll();
    const { request, runId, following } = this.state;
    if (outdated?.reason === "deleted") return this.updateState({ outdated, following: undefined });
    if (outdated) this.updateState(runId ? { outdated, following: following && "waiting" } : { outdated: undefined });
    const chainFiles = await follower.findChainFiles(request.chainFiles ?? [], this.worker);
    // The mark of an editor's unsaved text, which has been reverted, is cleared by reading too.
    const isMarkStale = this.state.outdated?.reason === "changed" && !this.state.failure && !this.dismissed.failure;
    if (needsReading || chainFiles || isMarkStale)
      await this.queue.enqueue({ patches: chainFiles ? [{ chainFiles }] : [], isFollow: true });
  }
}
