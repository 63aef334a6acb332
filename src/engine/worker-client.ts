import { Worker } from "node:worker_threads";
import { InputError } from "../core/errors";
import type { ProgressUpdate } from "../protocol/progress";
import { createRpc, type Remote } from "../protocol/rpc";
import type { WorkerListener } from "../protocol/worker";
import { getAssetPath } from "./assets";
import { type CancellationFlag, CancelledError } from "./cancellation";
import type { Services, WorkerOptions } from "./services";

/** The time that a worker has to respond to the cancellation flag before its thread is terminated. */
const CANCEL_TIMEOUT_MS = 1500;

/** Calls the services of a worker thread. After a termination or a crash, the next call starts a new thread. */
export class WorkerClient {
  /** Called with undefined when the last call has finished. */
  onProgress: (progress?: ProgressUpdate) => void = () => {};
  /** Passed to a replacement thread, which recomputes the displayed run on demand. */
  recovery?: WorkerOptions["recovery"];
  private connection?: { thread: Worker; services: Remote<Services>; cancellation: CancellationFlag };
  private readonly activeCalls = new Set<Promise<unknown>>();
  private cancelling?: Promise<void>;
  private isClosed = false;

  get isBusy(): boolean {
    return this.activeCalls.size > 0;
  }

  async call<Name extends keyof Services>(
    method: Name,
    ...parameters: Parameters<Services[Name]>
  ): Promise<Awaited<ReturnType<Services[Name]>>> {
    // A call that started while the flag is set would be cancelled too.
    if (this.cancelling) await this.cancelling;
    if (this.isClosed) throw new CancelledError();
    const { services, cancellation } = (this.connection ??= this.startThread());
    const result = services.$callRaw({ method, args: parameters });
    this.activeCalls.add(result);
    try {
      return (await result) as Awaited<ReturnType<Services[Name]>>;
    } catch (error) {
      throw Atomics.load(cancellation, 0) ? new CancelledError() : error;
    } finally {
      this.activeCalls.delete(result);
      if (!this.isBusy) this.onProgress();
    }
  }

  /** Stops the active calls. The worker keeps its draws unless it exceeds `CANCEL_TIMEOUT_MS`. */
  cancel(): void {
    if (!this.connection || this.cancelling) return;
    const { cancellation } = this.connection;
    Atomics.store(cancellation, 0, 1);
    const timer = setTimeout(() => this.terminateThread(new CancelledError()), CANCEL_TIMEOUT_MS);
    this.cancelling = Promise.allSettled(this.activeCalls).then(() => {
      clearTimeout(timer);
      Atomics.store(cancellation, 0, 0);
      this.cancelling = undefined;
    });
  }

  /** Terminates the thread and rejects all later calls. */
  close(): void {
    this.isClosed = true;
    this.terminateThread(new CancelledError());
  }

  private startThread(): NonNullable<WorkerClient["connection"]> {
    const cancellation = new Int32Array(new SharedArrayBuffer(4));
    const workerData: WorkerOptions = { cancellation, recovery: this.recovery };
    const thread = new Worker(getAssetPath("worker.js"), { workerData });
    const isCurrent = (): boolean => this.connection?.thread === thread;
    const listener: WorkerListener = { setProgress: (progress) => isCurrent() && this.onProgress(progress) };
    let cause: string | undefined;
    thread.on("error", (error) => (cause = error.message));
    thread.on("exit", (exitCode) => {
      const message = `The background worker stopped (${cause ?? `exit code ${exitCode}`}). Try again, with a smaller run if memory ran out.`;
      if (isCurrent()) this.terminateThread(new InputError(message));
    });
    const services = createRpc<Services>(listener, {
      post: (message) => thread.postMessage(message),
      on: (receive) => void thread.on("message", receive),
    });
    return { thread, services, cancellation };
  }

  private terminateThread(reason: Error): void {
    void this.connection?.thread.terminate();
    this.connection?.services.$close(reason);
    this.connection = undefined;
  }
}
