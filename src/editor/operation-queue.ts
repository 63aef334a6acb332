import type { Failure } from "../core/errors";
import type { AnalysisRequest } from "../core/spec/request";
import { applyRequestChange } from "../core/spec/request-change";

/** A unit of work on an analysis. */
export interface Operation {
  /** Replaces the displayed request. */
  request?: AnalysisRequest;
  /** Applied in order, after `request`. */
  patches: Partial<AnalysisRequest>[];
  /** Whether to read every input again. */
  isRerun?: boolean;
  /** Whether to read what has been appended to the files of draws. */
  isFollow?: boolean;
}

export function mergeOperations(operations: Operation[]): Operation {
  const replacementIndex = operations.findLastIndex(({ request }) => request !== undefined);
  return {
    request: operations[replacementIndex]?.request,
    patches: operations.slice(Math.max(0, replacementIndex)).flatMap(({ patches }) => patches),
    isRerun: operations.some(({ isRerun }) => isRerun),
    isFollow: operations.some(({ isFollow }) => isFollow),
  };
}

/** Throws if the final request is invalid. A patch that is invalid by itself is applied together with the next. */
export function applyPatches(request: AnalysisRequest, [patch, next, ...rest]: Operation["patches"]): AnalysisRequest {
  if (!patch) return request;
  if (!next) return applyRequestChange(request, patch);
  let patched: AnalysisRequest;
  try {
    patched = applyRequestChange(request, patch);
  } catch {
    return applyPatches(request, [{ ...patch, ...next }, ...rest]);
  }
  return applyPatches(patched, [next, ...rest]);
}

/** Returns the request that `operation` asks for, whether or not it is valid. */
export function previewRequest(displayedRequest: AnalysisRequest, operation: Operation): AnalysisRequest {
  const { request = displayedRequest, patches } = operation;
  try {
    return applyPatches(request, patches);
  } catch {
    return Object.assign({}, request, ...patches) as AnalysisRequest;
  }
}

export interface OperationHandler {
  /** Never rejects. */
  execute(operation: Operation, signal: AbortSignal): Promise<Failure | undefined>;
  /** Called once for each operation or merged batch, after it has left the queue. */
  complete(operation: Operation, failure?: Failure): void;
}

/**
 * Executes operations one at a time. Those that wait are merged into one; if that fails, each is executed alone, so
 * that an invalid patch does not discard a valid one.
 */
export class OperationQueue {
  private entries: { operation: Operation; resolve(failure?: Failure): void }[] = [];
  private isDraining = false;
  private controller = new AbortController();
  /** The number of leading entries that must be executed alone. */
  private isolatedCount = 0;

  constructor(private readonly handler: OperationHandler) {}

  /** The running operation and those that wait. */
  get operations(): Operation[] {
    return this.entries.map(({ operation }) => operation);
  }

  /** Resolves after `handler.complete`, with the operation's failure. */
  enqueue(operation: Operation): Promise<Failure | undefined> {
    return new Promise((resolve) => {
      this.entries.push({ operation, resolve });
      if (!this.isDraining) void this.drain();
    });
  }

  /** Fails every operation. If the running one succeeds nevertheless, it is completed again. */
  abort(failure: Failure): void {
    this.isolatedCount = 0;
    this.controller.abort();
    this.controller = new AbortController();
    this.completeEntries(this.entries.length, failure);
  }

  private async drain(): Promise<void> {
    this.isDraining = true;
    while (this.entries.length > 0) {
      const batch = this.entries.slice(0, this.isolatedCount > 0 ? 1 : undefined);
      this.isolatedCount = Math.max(0, this.isolatedCount - 1);
      const merged = mergeOperations(batch.map(({ operation }) => operation));
      const { signal } = this.controller;
      const failure = await this.handler.execute(merged, signal);
      if (signal.aborted && !failure) this.handler.complete(merged);
      if (signal.aborted) continue;
      if (failure && batch.length > 1) this.isolatedCount = batch.length;
      else this.completeEntries(batch.length, failure);
    }
    this.isDraining = false;
  }

  private completeEntries(count: number, failure?: Failure): void {
    const completed = this.entries.splice(0, count);
    this.handler.complete(mergeOperations(completed.map(({ operation }) => operation)), failure);
    for (const { resolve } of completed) resolve(failure);
  }
}
