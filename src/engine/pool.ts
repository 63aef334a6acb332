import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { MessagePort, Worker } from "node:worker_threads";
import { type Failure, fromFailure, toFailure } from "../core/errors";
import type { ProgressUpdate } from "../protocol/progress";
import { type CancellationFlag, throwIfCancelled } from "./cancellation";
import { type Task, type TaskJob, type TaskName, type TaskOutput, TASKS } from "./tasks";
import { createPoolWorker, THREADS, WORTH_SHARING_MS } from "./threads";

interface JobMessage {
  id: number;
  name: TaskName;
  job: unknown;
  taskCount: number;
  /** Shared counters: the next task that no thread has taken, and the progress in thousandths of a task. */
  counters: Int32Array;
  cancellation?: CancellationFlag;
}

interface TaskResult {
  id: number;
  index: number;
  result?: unknown;
  failure?: Failure;
}

export interface JobOptions {
  taskCount: number;
  /** The expected duration on one thread. */
  milliseconds: number;
  activity: string;
}

const [NEXT_TASK, PROGRESS] = [0, 1];
const PROGRESS_UNITS = 1000;
const YIELD_INTERVAL_MS = 30;
const PROGRESS_INTERVAL_MS = 100;
const IDLE_TIMEOUT_MS = 10_000;

/** Takes tasks until none is left. After a cancellation, each remaining task fails at once. */
function* runTasks(message: JobMessage, onProgress?: () => void): Generator<TaskResult> {
  const { id, name, job, taskCount, counters, cancellation } = message;
  for (let index; (index = Atomics.add(counters, NEXT_TASK, 1)) < taskCount;) {
    let reportedUnits = 0;
    const reportProgress = (fraction: number): void => {
      throwIfCancelled(cancellation);
      const units = Math.floor(fraction * PROGRESS_UNITS);
      Atomics.add(counters, PROGRESS, units - reportedUnits);
      reportedUnits = units;
      onProgress?.();
    };
    try {
      throwIfCancelled(cancellation);
      const result = (TASKS[name] as Task)(job as never, index, reportProgress);
      reportProgress(1);
      yield { id, index, result };
    } catch (error) {
      yield { id, index, failure: toFailure(error) };
    }
  }
}

export function runPoolWorker(port: MessagePort): void {
  port.on("message", (message: JobMessage) => {
    for (const result of runTasks(message)) port.postMessage(result);
  });
}

/** Workers that were started before there was a pool. The first pool that needs one takes it. */
export const spareHelpers: Worker[] = [];

/** Shares work among the cores. This thread works too, so a job never waits for a worker to start. */
export class ThreadPool {
  private workers: Worker[] = [];
  private readonly openJobs = new Map<number, { accept(result: TaskResult): void; fail(error: Error): void }>();
  private lastId = 0;
  private idleTimer?: NodeJS.Timeout;

  constructor(
    private readonly onProgress: (progress: ProgressUpdate) => void = () => {},
    private readonly threadCount: number = THREADS,
    private readonly cancellation?: CancellationFlag,
  ) {}

  /** Starts workers ahead of a job that is expected to take this long on one thread. */
  prepare(milliseconds: number): Worker[] {
    const workerCount = Math.min(this.threadCount - 1, Math.floor(milliseconds / WORTH_SHARING_MS));
    while (this.workers.length < workerCount) this.workers.push(this.startWorker());
    return this.workers.slice(0, workerCount);
  }

  async run<Name extends TaskName>(
    name: Name,
    job: TaskJob<Name>,
    { taskCount, milliseconds, activity }: JobOptions,
  ): Promise<TaskOutput<Name>[]> {
    clearTimeout(this.idleTimer);
    const { cancellation } = this;
    const counters = new Int32Array(new SharedArrayBuffer(8));
    const message: JobMessage = { id: ++this.lastId, name, job, taskCount, counters, cancellation };
    const results: TaskResult[] = [];
    const finished = new Promise<Error | void>((resolve) => {
      const accept = (result: TaskResult): void => void (results.push(result) === taskCount && resolve());
      this.openJobs.set(message.id, { accept, fail: resolve });
      if (taskCount === 0) resolve();
    });
    const reportProgress = (): void =>
      this.onProgress({ activity, share: Atomics.load(counters, PROGRESS) / (PROGRESS_UNITS * taskCount || 1) });
    reportProgress();
    for (const worker of taskCount > 1 ? this.prepare(milliseconds).slice(0, taskCount - 1) : []) {
      worker.ref();
      worker.postMessage(message);
    }

    let lastYield = performance.now();
    for (const result of runTasks(message, reportProgress)) {
      this.openJobs.get(message.id)?.accept(result);
      // Other queries get their turn, and the workers' results are received.
      if (performance.now() - lastYield < YIELD_INTERVAL_MS) continue;
      await yieldToEventLoop();
      lastYield = performance.now();
    }
    const progressTimer = setInterval(reportProgress, PROGRESS_INTERVAL_MS);
    const workerError = await finished;
    clearInterval(progressTimer);
    this.openJobs.delete(message.id);
    if (this.openJobs.size === 0) this.releaseWorkers();
    if (workerError) throw workerError;
    if (results.some(({ failure }) => failure)) throwIfCancelled(cancellation);
    // In order, so that the same error is reported whichever thread met one first.
    return results
      .sort((a, b) => a.index - b.index)
      .map(({ result, failure }) => {
        if (failure) throw fromFailure(failure);
        return result as TaskOutput<Name>;
      });
  }

  private releaseWorkers(): void {
    for (const worker of this.workers) worker.unref();
    const terminateWorkers = (): void => this.workers.splice(0).forEach((worker) => void worker.terminate());
    this.idleTimer = setTimeout(terminateWorkers, IDLE_TIMEOUT_MS).unref();
  }

  private startWorker(): Worker {
    const worker = spareHelpers.pop() ?? createPoolWorker();
    worker.on("message", (result: TaskResult) => this.openJobs.get(result.id)?.accept(result));
    worker.on("error", (error) => {
      this.workers = this.workers.filter((other) => other !== worker);
      for (const { fail } of this.openJobs.values()) fail(error);
    });
    worker.unref();
    return worker;
  }
}
