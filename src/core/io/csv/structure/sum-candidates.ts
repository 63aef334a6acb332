import { range, sum } from "../../../math/arrays";
import { measureSpan } from "../../../math/value-span";

const MAX_SUMMED_ROWS = 20;

/** The row at which a sum would distort a column most: the largest in magnitude of the first `size` values. */
export function findLargestMagnitude(values: Float64Array, size: number): number {
  const { minIndex, maxIndex } = measureSpan(values, size);
  return -values[minIndex] > values[maxIndex] ? minIndex : maxIndex;
}

function listValuesAbove(values: Float64Array, index: number): Float64Array {
  return values.slice(Math.max(0, index - MAX_SUMMED_ROWS), index).map((value) => value || 0);
}

/** Whether the value at `index` is large enough to be the sum of many rows. */
export function maySumManyRows(values: Float64Array, index: number): boolean {
  return Math.abs(values[index]) >= 0.99 * sum(listValuesAbove(values, index).map(Math.abs));
}

/** Whether the value at `index` is the sum of a few values directly above it. */
export function sumsFewRows(values: Float64Array, index: number): boolean {
  const above = listValuesAbove(values, index);
  return range(above.length - 1).some((start) => Math.abs(sum(above.subarray(start)) / values[index] - 1) < 1e-6);
}
