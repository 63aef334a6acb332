import { isDiscrete } from "../../diagnostics/modes";
import type { Distribution } from "../../distributions/distribution";
import { sortUnique, clamp, countLessOrEqual, linspace, extent, range, sum } from "../../math/arrays";
import { type Interval, computeSortedQuantile } from "../../math/order-statistics";
import { sortFiniteValues } from "../../math/sort";

// The shapes that charts are made of: curves, histograms and the spans that they cover.

export interface Curve {
  xs: number[];
  ys: number[];
}

export interface Bins {
  edges: number[];
  /** The values that the bars stand on, if they are discrete. Heights are then probabilities, not densities. */
  centres?: number[];
}

export function sampleCurve(f: (x: number) => number, [low, high]: Interval, points: number = 161): Curve {
  const xs = linspace(low, high, points);
  return { xs, ys: xs.map(f) };
}

/** Also has points where the mass is, so that a density far narrower than the span still shows. */
export function computeDensityCurve(
  { pdf, quantile }: Pick<Distribution, "pdf" | "quantile">,
  [low, high]: Interval,
): Curve {
  const [from, to] = computePlotSpan(quantile);
  const closer = to - from < (high - low) / 2 ? linspace(from, to, 81).filter((x) => x > low && x < high) : [];
  const xs = sortUnique([...linspace(low, high, 141), ...closer]);
  return { xs, ys: xs.map(pdf) };
}

/** Where nearly all the mass is, but no further into heavy tails than leaves the body visible. */
export function computePlotSpan(quantile: (p: number) => number, tail: number = 0.0005): Interval {
  const [min, lower, upper, max] = [tail, 0.25, 0.75, 1 - tail].map(quantile);
  const reach = 4 * (upper - lower) || Infinity;
  return [Math.max(min, lower - reach), Math.min(max, upper + reach)];
}

export function mergeSpans(...spans: Interval[]): Interval {
  return extent(spans.flat());
}

/** At most `size` of the values, evenly spread. */
export function thinValues(values: Float64Array, size: number): Float64Array {
  if (values.length <= size) return values;
  return new Float64Array(size).map((_, i) => values[Math.floor((i * values.length) / size)]);
}

const MAX_BARS = 60;

/** Bins never reach past the values, so a bound stays sharp. `whole` takes in the furthest outliers too. */
export function chooseBins(values: Float64Array, whole: boolean = false): Bins {
  const sorted = sortFiniteValues(thinValues(values, 20_000));
  if (sorted.length === 0) return { edges: [0, 1] };
  const quantile = (p: number): number => computeSortedQuantile(sorted, p);
  const all = extent(values);
  const [min, max] = computePlotSpan(quantile, 0);
  // A fence must not hide a second mode.
  const [low, high] = whole
    ? all
    : [Math.min(min, findFarMode(quantile, 0.03, 0.002)), Math.max(max, findFarMode(quantile, 0.97, 0.998))];
  const [from, to] = [low === sorted[0] ? all[0] : low, high === sorted.at(-1) ? all[1] : high];
  if (from === to) return createDiscreteBins([from]);
  // Outliers stretch the axis, and must not leave the body in one bar.
  const stretch = whole ? (to - from) / (4 * (quantile(0.75) - quantile(0.25))) : 1;
  const bars = clamp(
    Math.round(2 * Math.cbrt(values.length) * (stretch > 1 && stretch < Infinity ? stretch : 1)),
    5,
    48,
  );
  if (!isDiscrete(sorted)) return { edges: linspace(from, to, bars + 1) };
  if (!Number.isInteger(from) || !sorted.every(Number.isInteger)) return createDiscreteBins(sortUnique([...sorted]));
  const [first, last] = [Math.floor(from), Math.ceil(to)];
  if (last - first < (whole ? Math.min(MAX_BARS, 2 * bars) : MAX_BARS))
    return createDiscreteBins(range(last - first + 1).map((i) => first + i));
  // Each bin holds as many whole numbers as the next.
  const width = Math.ceil((last - first + 1) / bars);
  return { edges: range(Math.ceil((last - first + 1) / width) + 1).map((i) => first - 0.5 + i * width) };
}

/** The far end of a cluster in a tail. A heavy tail spreads out instead, and gives the median. */
function findFarMode(quantile: (p: number) => number, inner: number, outer: number): number {
  const [median, near, far] = [0.5, inner, outer].map(quantile);
  return Math.abs(far - near) < Math.abs(near - median) ? far : median;
}

function createDiscreteBins(centres: number[]): Bins {
  const gap =
    centres.length > 1
      ? Math.min(...centres.slice(1).map((x, i) => x - centres[i]))
      : Math.min(Math.abs(centres[0]), 1) || 1;
  const between = centres.slice(1).map((x, i) => (centres[i] + x) / 2);
  return { centres, edges: [centres[0] - gap / 2, ...between, centres[centres.length - 1] + gap / 2] };
}

export interface Histogram extends Bins {
  heights: number[];
  /** The share of the values that lie beyond the bins. */
  outside: number;
}

export function computeHistogram(values: Float64Array, bins: Bins = chooseBins(values)): Histogram {
  const { edges, centres } = bins;
  const counts = new Float64Array(edges.length - 1);
  const [low, high] = [edges[0], edges[counts.length]];
  const perUnit = counts.length / (high - low);
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (!(value >= low && value <= high)) continue;
    counts[
      Math.min(centres ? countLessOrEqual(edges, value) - 1 : Math.floor((value - low) * perUnit), counts.length - 1)
    ]++;
  }
  const total = values.length || 1;
  return {
    ...bins,
    heights: Array.from(counts, (n) => (n / total) * (centres ? 1 : perUnit)),
    outside: (values.length - sum(counts)) / total,
  };
}

/** A kernel density, reflected at the ends of the span so that it neither spills over a bound nor sags at one. */
export function estimateKernelDensity(values: Float64Array, [low, high]: Interval): Curve {
  const cells = 192;
  const edges = linspace(low, high, cells + 1);
  const { heights } = computeHistogram(values, { edges });
  // Silverman's rule, from the narrowest quarter of the values, so that separate modes stay separate.
  const sorted = sortFiniteValues(thinValues(values, 2000));
  const quarter = sorted.length >> 2;
  const narrowest = extent(sorted.subarray(quarter).map((value, i) => value - sorted[i]))[0];
  const width = clamp((1.7 * narrowest * values.length ** -0.2 * cells) / (high - low), 1.5, cells / 8);
  const reach = Math.ceil(3 * width);
  const kernel = range(2 * reach + 1).map((i) => Math.exp(-(((i - reach) / width) ** 2) / 2));
  const total = sum(kernel);
  const getReflectedHeight = (cell: number): number =>
    heights[cell < 0 ? -1 - cell : cell >= cells ? 2 * cells - 1 - cell : cell];
  return {
    xs: range(cells).map((cell) => (edges[cell] + edges[cell + 1]) / 2),
    ys: range(cells).map(
      (cell) => sum(kernel.map((weight, i) => weight * getReflectedHeight(cell + i - reach))) / total,
    ),
  };
}

/** Rows `from` to `to` as a line, counted from 1. Past two rows a pixel it keeps each pixel's extremes, so spikes survive. */
export function downsampleTrace(values: Float64Array, from: number, to: number, pixels: number): Curve {
  const [first, end] = [Math.max(0, Math.floor(from) - 1), Math.min(values.length, Math.ceil(to))];
  const step = Math.max(1, Math.ceil((to - from) / pixels));
  const curve: Curve = { xs: [], ys: [] };
  const add = (row: number): void => {
    curve.xs.push(row + 1);
    curve.ys.push(values[row]);
  };
  // Buckets lie on a fixed lattice, so that the line does not shimmer as it is panned.
  for (let start = first - (first % step); start < end; start += step) {
    const stop = Math.min(start + step, values.length);
    let lowest = start;
    let highest = start;
    for (let row = start + 1; row < stop; row++) {
      if (values[row] < values[lowest]) lowest = row;
      else if (values[row] > values[highest]) highest = row;
    }
    add(Math.min(lowest, highest));
    if (lowest !== highest) add(Math.max(lowest, highest));
  }
  return curve;
}
