import { mean, variance } from "../math/moments";
import {
  computeDirectAutocovariances,
  computeFftAutocovariances,
  computeIndicatorAutocovariances,
  type Series,
} from "./autocovariance";

export interface Mixing {
  rhat: number;
  ess: number;
}

/** An indicator that is 1 more often than this is faster to treat as any other series. */
const MAX_SPARSE_FRACTION = 0.2;

/** R-hat from the mean of the chains' variances and the variance of their means. */
function basicRhat(within: number, varianceOfMeans: number, length: number): number {
  return Math.sqrt(varianceOfMeans / within + (length - 1) / length);
}

/** R-hat alone, which needs no autocovariances. NaN for a constant series. */
export function rhat({ values, chains, length }: Series): number {
  const means: number[] = [];
  let within = 0;
  for (let chain = 0; chain < chains; chain++) {
    const part = values.subarray(chain * length, (chain + 1) * length);
    means.push(mean(part));
    within += variance(part, means[chain]);
  }
  return basicRhat(within / chains, variance(Float64Array.from(means)), length);
}

/**
 * R-hat and the effective sample size of split chains, as R's `posterior` computes them
 * (Vehtari, Gelman, Simpson, Carpenter and Bürkner 2021). Centres `series` in place. NaN for a constant series.
 */
export function computeMixing(series: Series): Mixing {
  const means = centerChains(series);
  return computeMixingFromLags(series, means, (existing, lastCorrelation) =>
    isEndInSight(existing, lastCorrelation)
      ? [...Array.from(existing), ...computeDirectAutocovariances(series, existing.length)]
      : extendByTransform(series, existing.length),
  );
}

/**
 * `computeMixing` of the series that is 1 at `indices` and 0 elsewhere, with `series.values` as scratch space.
 * While few lags are needed, the work is in proportion to the number of `indices`.
 */
export function computeIndicatorMixing(series: Series, indices: Int32Array): Mixing {
  const means = writeIndicator(series, indices);
  if (indices.length > MAX_SPARSE_FRACTION * series.values.length) return computeMixing(series);
  let isCentered = false;
  return computeMixingFromLags(series, means, (existing, lastCorrelation) => {
    if (!isCentered && isEndInSight(existing, lastCorrelation)) {
      return [...Array.from(existing), ...computeIndicatorAutocovariances(series, indices, means, existing.length)];
    }
    if (!isCentered) centerChains(series);
    isCentered = true;
    return extendByTransform(series, existing.length);
  });
}

/** Returns the autocovariances in `existing` and some more. */
type LagExtender = (existing: ArrayLike<number>, lastCorrelation: number) => ArrayLike<number>;

function computeMixingFromLags({ chains, length }: Series, means: Float64Array, extendLags: LagExtender): Mixing {
  const varianceOfMeans = variance(means);
  let autocovariances = extendLags([], 0);
  const within = (autocovariances[0] * length) / (length - 1);
  const total = autocovariances[0] + varianceOfMeans;
  if (!(total > 0)) return { rhat: NaN, ess: NaN };

  const correlation = (lag: number): number => {
    while (lag >= autocovariances.length) {
      autocovariances = extendLags(autocovariances, correlation(autocovariances.length - 1));
    }
    return lag === 0 ? 1 : 1 - (within - autocovariances[lag]) / total;
  };
  const draws = chains * length;
  const time = Math.max(autocorrelationTime(correlation, length), 1 / Math.log10(draws));
  return { rhat: basicRhat(within, varianceOfMeans, length), ess: draws / time };
}

/** Returns the chains' means. */
function writeIndicator({ values, chains, length }: Series, indices: Int32Array): Float64Array {
  const counts = new Float64Array(chains);
  values.fill(0);
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >= chains * length) continue;
    values[indices[i]] = 1;
    counts[Math.floor(indices[i] / length)]++;
  }
  return counts.map((count) => count / length);
}

function centerChains({ values, chains, length }: Series): Float64Array {
  const means = new Float64Array(chains);
  for (let chain = 0; chain < chains; chain++) {
    const part = values.subarray(chain * length, (chain + 1) * length);
    subtract(part, (means[chain] = mean(part)));
  }
  return means;
}

function subtract(values: Float64Array, amount: number): void {
  for (let i = 0; i < values.length; i++) values[i] -= amount;
}

/** Whether a few more direct sums will do. A transform costs as much as about 40. */
function isEndInSight(existing: ArrayLike<number>, lastCorrelation: number): boolean {
  return existing.length < 64 && lastCorrelation < 0.25;
}

function extendByTransform(series: Series, existingCount: number): Float64Array {
  const maxLagCount = 2 ** Math.ceil(Math.log2(series.length));
  return computeFftAutocovariances(
    series,
    Math.min(Math.max(512, 16 * 2 ** Math.floor(Math.log2(existingCount / 2))), maxLagCount),
  );
}

/** Geyer's initial monotone sequence, with the end term that `posterior` adds. */
function autocorrelationTime(correlation: (lag: number) => number, length: number): number {
  let total = 0;
  let minPair = Infinity;
  for (let lag = 0; ; lag += 2) {
    const even = correlation(lag);
    const pair = even + correlation(lag + 1);
    if (!(pair > 0) || lag >= length - 5) {
      // R's sum over an empty range still picks up lag 0.
      return lag === 0 ? 2 : 2 * total - 1 + (even > 0 || pair >= 0 ? even : 0);
    }
    total += minPair = Math.min(minPair, pair);
  }
}
