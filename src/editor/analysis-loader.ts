import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../core/errors";
import type { AnalysisRequest } from "../core/spec/request";
import { listRequestPaths } from "../core/spec/saved";
import { formatCount, formatList, getBaseName } from "../core/text/text";
import type { LoadOptions, LoadResult } from "../engine/services";
import type { WorkerClient } from "../engine/worker-client";
import { collectInMemoryFiles, getEditorEncoding, isOnDisk } from "./documents";
import { type InputDigests, InputSnapshot } from "./input-snapshot";
import { applyPatches, type Operation } from "./operation-queue";
import { RunFollower } from "./run-follower";

/** Files of draws are followed as they grow, unless a range of their lines was selected. */
function isFollowed({ chainFiles, rows }: AnalysisRequest): boolean {
  return chainFiles !== undefined && rows === undefined;
}

/** If only some of the chains' files are gone, asks whether to go on with the others. */
function checkForDeletedChains(paths: string[]): void {
  const deletedPaths = paths.filter((path) => isOnDisk(path) && !existsSync(path));
  const chainFiles = paths.filter((path) => !deletedPaths.includes(path));
  if (deletedPaths.length === 0 || chainFiles.length === 0) return;
  throw new InputError(`Cannot read ${formatList(deletedPaths.map(getBaseName), 4)}: there is no such file.`, [
    { label: `Use the remaining ${formatCount(chainFiles.length, "file")}`, change: { chainFiles } },
  ]);
}

interface LoadContext {
  hasResult: boolean;
  hasChangedInputs: boolean;
  /** Whether the inputs are read for a request that was valid for an earlier version of them. */
  isRefresh: boolean;
  signal: AbortSignal;
}

/** Executes an analysis's operations in its worker, and records which version of the inputs each run has read. */
export class AnalysisLoader {
  /** The inputs of the displayed run. */
  snapshot?: InputSnapshot;
  follower?: RunFollower;
  /** The original values of fields from which a followed run has dropped a setting. They are retried as it grows. */
  private suspendedFields: Partial<AnalysisRequest> = {};
  private editorEncoding?: string;

  /** `digests` describe the inputs of an earlier run, to which the request's line and column numbers refer. */
  constructor(
    private readonly worker: WorkerClient,
    digests?: InputDigests,
  ) {
    this.snapshot = digests && new InputSnapshot(digests);
  }

  /** `hasResult` tells whether the worker holds a run for `displayedRequest`. */
  async load(
    displayedRequest: AnalysisRequest,
    hasResult: boolean,
    { request: replacement, patches, isRerun, isFollow }: Operation,
    signal: AbortSignal,
  ): Promise<LoadResult & { hasReadInputs: boolean }> {
    const patchedFields = patches.flatMap((patch) => Object.keys(patch));
    const suspendedEntries = Object.entries(this.suspendedFields).filter(([field]) => !patchedFields.includes(field));
    const isRefresh = Boolean(isRerun || isFollow);
    const base = replacement ?? { ...displayedRequest, ...(isRefresh && Object.fromEntries(suspendedEntries)) };
    const request = applyPatches(base, patches);

    const hasChangedInputs = (await this.snapshot?.compare()) !== undefined;
    // A change that needs a new run uses the inputs as they are now, and never a mixture of two versions.
    const readsInputs =
      isRerun ||
      !hasResult ||
      !isDeepStrictEqual(listRequestPaths(request), listRequestPaths(displayedRequest)) ||
      (hasChangedInputs && !isFollow && !(await this.worker.call("canReuseRun", request)));
    const result = readsInputs
      ? await this.loadFromInputs(base, patches, { hasResult, hasChangedInputs, isRefresh, signal })
      : await this.callLoad(request, { follows: isFollow, dropsInvalidSettings: isFollow }, signal);

    if (this.worker.recovery) this.worker.recovery.runId = result.runId;
    await this.follower?.watchFiles(result.inputPaths);
    const droppedEntries = Object.entries(request).filter(
      ([field, value]) => !isDeepStrictEqual(value, result.request[field as keyof AnalysisRequest]),
    );
    const hasDropped = this.follower && result.droppedSettings.length > 0;
    this.suspendedFields = Object.fromEntries(hasDropped ? droppedEntries : isRefresh ? [] : suspendedEntries);
    return { ...result, hasReadInputs: readsInputs };
  }

  /** The worker's cancellation flag stops only the calls that have already been made. */
  private callLoad(request: AnalysisRequest, options: LoadOptions, signal: AbortSignal): Promise<LoadResult> {
    signal.throwIfAborted();
    return this.worker.call("load", request, options);
  }

  /** An encoding that the user has named in the request takes precedence over the editor's. */
  private applyEditorEncoding(request: AnalysisRequest): AnalysisRequest {
    const paths = listRequestPaths(request);
    const fields = paths.length === 1 ? getEditorEncoding(paths[0]) : undefined;
    const isUserChoice = request.encoding !== undefined && request.encoding !== this.editorEncoding;
    if (!fields || isUserChoice || fields.encoding === request.encoding) return request;
    this.editorEncoding = fields.encoding;
    return { ...request, ...fields };
  }

  private async loadFromInputs(
    base: AnalysisRequest,
    patches: Operation["patches"],
    { hasResult, hasChangedInputs, isRefresh, signal }: LoadContext,
  ): Promise<LoadResult> {
    const patched = applyPatches(base, patches);
    const [paths, follows] = [listRequestPaths(patched), isFollowed(patched)];
    if (follows && isRefresh) checkForDeletedChains(paths);
    const snapshot = await InputSnapshot.capture(paths, follows);
    const contents = await collectInMemoryFiles(paths);
    // The follower exists before the first result, since a sampler may not have written a draw yet.
    const follower = follows ? (this.follower ?? new RunFollower()) : undefined;
    if (follower && !hasResult) {
      this.follower = follower;
      await follower.watchFiles(paths);
      await follower.findChainFiles(paths, this.worker);
    }

    const decoded = this.applyEditorEncoding(base);
    const relocated = hasChangedInputs
      ? await this.worker.call("relocate", decoded, contents, Object.assign({}, ...patches), hasResult)
      : decoded;
    const request = applyPatches(relocated, patches);
    const result = await this.callLoad(request, { contents, dropsInvalidSettings: isRefresh }, signal);
    [this.snapshot, this.follower] = [snapshot, follower];
    this.worker.recovery = { runId: result.runId, contents };
    return result;
  }
}
