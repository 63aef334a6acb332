/** Work that the user stopped. It is no failure, and is not reported. */
export class CancelledError extends Error {}

/** A flag in shared memory. While its first element is not 0, work stops at the next check. */
export type CancellationFlag = Int32Array;

export function throwIfCancelled(flag?: CancellationFlag): void {
  if (flag && Atomics.load(flag, 0) !== 0) throw new CancelledError("Cancelled.");
}
