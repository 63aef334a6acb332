export type Interval = [low: number, high: number];

/** R's type 7 quantile, with R's arithmetic: tail ESS compares draws with it, so the last bit matters. */
export function computeSortedQuantile(sorted: Float64Array, p: number): number {
  const position = 1 + (sorted.length - 1) * p;
  const below = Math.floor(position);
  const share = position - below;
  const lower = sorted[below - 1];
  return share === 0 || sorted[below] === lower ? lower : (1 - share) * lower + share * sorted[below];
}

export function computeSortedMedian(sorted: Float64Array): number {
  const middle = sorted.length >> 1;
  return sorted.length % 2 ? sorted[middle] : (sorted[middle - 1] + sorted[middle]) / 2;
}

export function computeSortedEqualTailedInterval(sorted: Float64Array, level: number): Interval {
  const tail = (1 - level) / 2;
  return [computeSortedQuantile(sorted, tail), computeSortedQuantile(sorted, 1 - tail)];
}

/** The narrowest interval that holds the share `level`, as coda's `HPDinterval` finds it. */
export function computeSortedShortestInterval(sorted: Float64Array, level: number): Interval {
  const gap = Math.min(Math.max(roundHalfToEven(sorted.length * level), 1), sorted.length - 1);
  let start = 0;
  let minWidth = Infinity;
  for (let i = 0; i + gap < sorted.length; i++) {
    const width = sorted[i + gap] - sorted[i];
    if (width < minWidth) {
      minWidth = width;
      start = i;
    }
  }
  return [sorted[start], sorted[start + gap]];
}

function roundHalfToEven(x: number): number {
  const rounded = Math.round(x);
  return rounded - x === 0.5 && rounded % 2 === 1 ? rounded - 1 : rounded;
}

/** The median absolute deviation, scaled to estimate a normal sd. */
export function computeSortedMad(sorted: Float64Array): number {
  const median = computeSortedMedian(sorted);
  return 1.4826 * computeSortedMedian(sorted.map((value) => Math.abs(value - median)).sort());
}
