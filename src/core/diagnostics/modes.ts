import { computeSortedQuantile } from "../math/order-statistics";

const SLICES = 40;
/** How many times thinner than on both sides the draws must lie for a valley to count. */
const MIN_DENSITY_RATIO = 5;
const NEIGHBORS = 10;

/** Whether the values are whole numbers, or so few distinct ones that bars suit them better than a density. */
export function isDiscrete(sorted: Float64Array): boolean {
  if (sorted.every(Number.isInteger) && Math.abs(sorted[0]) < 1e15) return true;
  let distinct = 1;
  for (let i = 1; i < sorted.length && distinct <= 20; i++) if (sorted[i] !== sorted[i - 1]) distinct++;
  return distinct <= 20 && sorted.length >= 10 * distinct;
}

/**
 * Whether the draws form separate modes. They are cut into slices of equal count, so a slice is wide where the
 * density is low: a valley is a slice far wider than a window on its left and a window on its right.
 */
export function hasSeparateModes(sorted: Float64Array): boolean {
  if (sorted.length < 10 * SLICES) return hasWideGap(sorted);
  const edges: number[] = [];
  for (let i = 0; i <= SLICES; i++) edges.push(computeSortedQuantile(sorted, i / SLICES));
  const windowSize = 4;
  let minLeftWidth = Infinity;
  let valley = 0;
  for (let i = windowSize; i + windowSize <= SLICES; i++) {
    if (valley > (MIN_DENSITY_RATIO * (edges[i + windowSize] - edges[i])) / windowSize)
      return !isDiscrete(sorted) && !isRounded(edges);
    minLeftWidth = Math.min(minLeftWidth, (edges[i] - edges[i - windowSize]) / windowSize);
    const width = edges[i + 1] - edges[i];
    if (width > MIN_DENSITY_RATIO * minLeftWidth) valley = Math.max(valley, width);
  }
  return false;
}

/**
 * For draws too few to slice: whether some gap is over twice as wide as the `NEIGHBORS` distinct values on each side
 * of it. Under a smooth density, a gap is that wide with a probability below 3^-NEIGHBORS.
 */
function hasWideGap(sorted: Float64Array): boolean {
  const values: number[] = [];
  for (let i = 0; i < sorted.length; i++) if (i === 0 || sorted[i] !== sorted[i - 1]) values.push(sorted[i]);
  for (let right = NEIGHBORS + 1; right + NEIGHBORS < values.length; right++) {
    const left = right - 1;
    const spread = Math.max(values[left] - values[left - NEIGHBORS], values[right + NEIGHBORS] - values[right]);
    if (values[right] - values[left] > 2 * spread) return !isDiscrete(sorted);
  }
  return false;
}

/** Coarsely rounded draws leave gaps that are no valleys. */
function isRounded(edges: number[]): boolean {
  return new Set(edges).size < SLICES * 0.6;
}
