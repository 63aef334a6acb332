import type { ProgressUpdate } from "./progress";

/** The functions that a worker calls on the extension host. */
export interface WorkerListener {
  setProgress(progress: ProgressUpdate): void;
}

/** A file that was written to more recently than this may end in half a number. */
export const SETTLING_MS = 3000;
