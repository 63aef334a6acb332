import { maxBy } from "../math/arrays";
import type { Interval } from "../math/order-statistics";
import { findRoot } from "../math/roots";

/** A continuous distribution. A moment or mode that does not exist is NaN. */
export interface Distribution {
  pdf(x: number): number;
  cdf(x: number): number;
  quantile(p: number): number;
  readonly mean: number;
  readonly sd: number;
  readonly mode: number;
  /** Selects the search for the shortest interval. "unimodal" allows at most one peak, besides a pole at a bound. */
  readonly shape: "symmetric" | "unimodal" | "any";
  /** The variable as `origin` plus an offset, which doubles resolve even if its spread is below the ulp of `origin`. */
  readonly shift?: { origin: number; getOffsets(): Distribution };
}

export function computeEqualTailedInterval(distribution: Distribution, level: number): Interval {
  const low = distribution.quantile((1 - level) / 2);
  return [
    low,
    distribution.shape === "symmetric" ? 2 * distribution.mode - low : distribution.quantile((1 + level) / 2),
  ];
}

const getWidth = ([low, high]: Interval): number => high - low;

/** The shortest interval has the same density at both ends, unless one end is a bound of the support. */
export function computeShortestInterval(distribution: Distribution, level: number): Interval {
  const { cdf, quantile, shape } = distribution;
  if (shape === "symmetric") return computeEqualTailedInterval(distribution, level);
  const interior =
    (shape === "unimodal" ? solveEqualDensities(distribution, level) : undefined) ??
    searchEqualDensities(distribution, level);
  const [min, max, width] = [quantile(0), quantile(1), getWidth(interior)];
  const candidates: Interval[] = [];
  if (Number.isFinite(min) && cdf(min + width) >= level - 1e-6) candidates.push([min, quantile(level)]);
  if (Number.isFinite(max) && 1 - cdf(max - width) >= level - 1e-6) candidates.push([quantile(1 - level), max]);
  return maxBy([...candidates, interior], (interval) => -getWidth(interval));
}

/**
 * Newton's method on both ends at once, which needs no further quantiles.
 * Returns `undefined` if it does not converge to a local minimum of the width, as happens near a bound.
 */
function solveEqualDensities(distribution: Distribution, level: number): Interval | undefined {
  const { pdf, cdf, quantile } = distribution;
  const min = quantile(0);
  const max = quantile(1);
  let [low, high] = computeEqualTailedInterval(distribution, level);
  for (let iteration = 0; iteration < 12; iteration++) {
    const [lowScale, highScale] = [low - min, max - high].map((distance) => Math.min(distance, high - low));
    const [lowDensity, highDensity] = [pdf(low), pdf(high)];
    const lowSlope = Math.log(pdf(low + 1e-5 * lowScale) / lowDensity) / (1e-5 * lowScale);
    const highSlope = Math.log(highDensity / pdf(high - 1e-5 * highScale)) / (1e-5 * highScale);
    if (!(lowSlope > 0 && highSlope < 0)) return undefined;
    const excessMass = cdf(high) - cdf(low) - level;
    const logRatio = Math.log(lowDensity / highDensity);
    const determinant = lowSlope * highDensity - highSlope * lowDensity;
    const lowStep = -(logRatio * highDensity + excessMass * highSlope) / determinant;
    const highStep = -(logRatio * lowDensity + excessMass * lowSlope) / determinant;
    // Damped, so that neither end crosses a bound.
    const damping = Math.min(1, (0.7 * lowScale) / Math.abs(lowStep), (0.7 * highScale) / Math.abs(highStep));
    low += damping * lowStep;
    high += damping * highStep;
    if (Math.abs(lowStep) < 1e-6 * lowScale && Math.abs(highStep) < 1e-6 * highScale) return [low, high];
  }
  return undefined;
}

/** The grid of the bracketing search: logits of the fraction of the excluded mass that lies below the interval. */
const LOGITS = [-25, -12, -6, -3, -2, -1.2, -0.5, 0, 0.5, 1.2, 2, 3, 6, 12, 25];

/** Brackets a local minimum of the width on `LOGITS`, then refines it. */
function searchEqualDensities({ pdf, quantile, shape }: Distribution, level: number): Interval {
  const cache = new Map<number, Interval>();
  const getInterval = (logit: number): Interval => {
    const getTail = (sign: number): number => (1 - level) / (1 + Math.exp(sign * logit));
    const interval = cache.get(logit) ?? [quantile(getTail(-1)), quantile(1 - getTail(1))];
    cache.set(logit, interval);
    return interval;
  };
  const selectShortest = (logits: number[]): number => maxBy(logits, (logit) => -getWidth(getInterval(logit)));
  const getLogRatio = (logit: number): number =>
    getInterval(logit).reduce((low, high) => Math.log(pdf(low) / pdf(high)));

  const start = shape === "any" ? selectShortest(LOGITS.filter((logit) => Math.abs(logit) <= 6)) : 0;
  const direction = getLogRatio(start) < 0 ? 1 : -1;
  let index = LOGITS.indexOf(start) + direction;
  while (index in LOGITS && getLogRatio(LOGITS[index]) * direction < 0) index += direction;
  const last = LOGITS[index - direction];
  const root = index in LOGITS ? findRoot(getLogRatio, last, LOGITS[index], 1e-9) : last;
  return getInterval(selectShortest([root, start]));
}

/** A value that is computed on first use. */
export function createLazyValue<T>(compute: () => T): () => T {
  let cached: { value: T } | undefined;
  return () => (cached ??= { value: compute() }).value;
}
