import { runInBatches } from "../run-in-batches";

export interface ValueSpan {
  /** The first indices of the minimum and the maximum. They hold NaN only if all indices do. */
  minIndex: number;
  maxIndex: number;
  /** NaN if any value is. */
  mean: number;
}

interface SpanRun extends Omit<ValueSpan, "mean"> {
  values: Float64Array;
  /** The first number, and the sum of the deviations from it. */
  sums: Float64Array;
}

/** Passes over four values at a time while they lie within the extremes so far. */
function trackExtremes(run: SpanRun, index: number, end: number): void {
  const { values, sums } = run;
  // prettier-ignore
  let min = values[run.minIndex], max = values[run.maxIndex], total = 0;
  const origin = sums[0];
  for (; index < end; index++) {
    for (; index < end - 4; index += 4) {
      // prettier-ignore
      const a = values[index], b = values[index + 1], c = values[index + 2], d = values[index + 3];
      if (a < min || a > max || b < min || b > max || c < min || c > max || d < min || d > max) break;
      total += a - origin + (b - origin) + (c - origin + (d - origin));
    }
    total += values[index] - origin;
    if (values[index] < min) min = values[(run.minIndex = index)];
    if (values[index] > max) max = values[(run.maxIndex = index)];
  }
  sums[1] += total;
}

/** The extremes and the mean of the first `size` values, in one pass. */
export function measureSpan(values: Float64Array, size: number = values.length): ValueSpan {
  let first = 0;
  while (first < size - 1 && Number.isNaN(values[first])) first++;
  const run = { values, sums: Float64Array.of(values[first], 0), minIndex: first, maxIndex: first };
  runInBatches(trackExtremes, run, 0, size);
  return { minIndex: run.minIndex, maxIndex: run.maxIndex, mean: run.sums[0] + run.sums[1] / size };
}
