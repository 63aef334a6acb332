import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { getAssetPath } from "./assets";

export const THREADS = Number(process.env.POSTERIOR_LENS_THREADS) || Math.min(availableParallelism(), 16);

/** A helper takes about this long to start and warm up, so shorter work is not shared. */
export const WORTH_SHARING_MS = 60;
/** Roughly how fast one thread reads a table. */
export const BYTES_PER_MS = 400_000;

export function createPoolWorker(): Worker {
  const helper = new Worker(getAssetPath("helper.js"));
  helper.unref();
  return helper;
}
