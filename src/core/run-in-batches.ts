/** Steps from `from` to `to`. If it stops short, it gives the step at which. */
export type BatchLoop<State> = (state: State, from: number, to: number) => number | void;

const STEPS_PER_CALL = 100;

/**
 * Runs a hot loop in pieces, and gives the step at which it stopped. Compiling is a large part of a second's work, and
 * this way a loop is compiled once: not again in the middle of a long call, and not again as a part of its caller,
 * since the compiler inlines nothing at a call that many loops share. So pass the loop itself, and no wrapper.
 */
export function runInBatches<State>(loop: BatchLoop<State>, state: State, from: number, to: number): number {
  while (from < to) {
    const end = Math.min(from + STEPS_PER_CALL, to);
    from = loop(state, from, end) ?? end;
    if (from < end) break;
  }
  return from;
}
