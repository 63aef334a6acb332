import { maxBy, linspace } from "../math/arrays";
import { findPeak } from "../math/roots";
import { type Distribution, createLazyValue } from "./distribution";

/** An increasing map onto the positive numbers. */
export interface Transform {
  forward(x: number): number;
  inverse(y: number): number;
  inverseSlope(y: number): number;
}

interface Features extends Pick<Distribution, "mean" | "sd" | "shape"> {
  /** Called once, and only if the mode is asked for. */
  mode(): number;
}

/** Quantiles carry over under an increasing map. Moments and modes do not, so the caller gives them. */
export function transformDistribution(base: Distribution, map: Transform, features: Features): Distribution {
  const mode = createLazyValue(features.mode);
  return {
    pdf: (y) => (y > 0 && y < Infinity ? base.pdf(map.inverse(y)) * map.inverseSlope(y) : 0),
    cdf: (y) => (y > 0 ? base.cdf(map.inverse(y)) : 0),
    quantile: (p) => map.forward(base.quantile(p)),
    ...features,
    get mode() {
      return mode();
    },
  };
}

/** The distribution of −X. */
export function negateDistribution(base: Distribution): Distribution {
  const { pdf, cdf, quantile, shape } = base;
  const symmetric = shape === "symmetric";
  return {
    pdf: (x) => pdf(-x),
    cdf: (x) => (symmetric ? cdf(2 * base.mode + x) : 1 - cdf(-x)),
    quantile: (p) => (symmetric ? quantile(p) - 2 * base.mode : -quantile(1 - p)),
    mean: -base.mean,
    sd: base.sd,
    get mode() {
      return -base.mode;
    },
    shape,
  };
}

/**
 * The distribution of exp(X). It has no moments if X has Student's tails, so none are computed.
 * Such tails also give the density a pole at 0, so the mode is the interior peak, if there is one.
 */
export function exponentiateDistribution(base: Distribution): Distribution {
  const map: Transform = { forward: Math.exp, inverse: Math.log, inverseSlope: (y) => 1 / y };
  const symmetric = base.shape === "symmetric";
  const mode = (): number => {
    const [low, median, high] = [0.16, 0.5, 0.84].map(base.quantile);
    const toLog = (u: number): number => median + ((high - low) / 2) * Math.sinh(u);
    const logDensity = (u: number): number => Math.log(base.pdf(toLog(u))) - (toLog(u) - median);
    return Math.exp(toLog(symmetric ? findPeakBelowZero(logDensity, -2.5) : findInteriorPeak(logDensity, -2.5, 1.5)));
  };
  return transformDistribution(base, map, { mean: NaN, sd: NaN, mode, shape: symmetric ? "unimodal" : "any" });
}

/** The first local peak on the way from 0 down to `min`, or NaN if there is none. */
function findPeakBelowZero(f: (x: number) => number, min: number): number {
  const step = 0.125;
  for (let x = 0, height = f(0); x > min; x -= step) {
    const nextHeight = f(x - step);
    if (nextHeight <= height) return findPeak(f, x - step, x + step);
    height = nextHeight;
  }
  return NaN;
}

/** The highest local peak strictly inside a range, or NaN if there is none. */
export function findInteriorPeak(f: (x: number) => number, low: number, high: number): number {
  const xs = linspace(low, high, 33);
  const heights = xs.map(f);
  const peaks = [...xs.keys()].filter((i) => heights[i] >= heights[i - 1] && heights[i] > heights[i + 1]);
  if (peaks.length === 0) return NaN;
  const peakIndex = maxBy(peaks, (i) => heights[i]);
  return findPeak(f, xs[peakIndex - 1], xs[peakIndex + 1]);
}
