// Pareto-smoothed importance sampling for one left-out observation, as R's `loo` computes it
// (Vehtari, Gelman and Gabry 2017).
import { computeMixing } from "../diagnostics/ess";
import { createSplitChainWorkspace } from "../diagnostics/workspace";
import { fastExp } from "../families/fast-exp";
import { extent } from "../math/arrays";
import { computeParetoQuantile, fitGeneralizedPareto } from "./generalized-pareto";

export interface PointwiseEstimate {
  /** The log predictive density without the observation. NaN if a draw's log-likelihood is not finite. */
  elpd: number;
  /** The log predictive density with it. */
  lpd: number;
  /** Infinity if it cannot be estimated. NaN if the largest ratios are all equal, so that there is no tail. */
  paretoK: number;
}

const MIN_TAIL_LENGTH = 5;
const MIN_HALF_CHAIN_LENGTH = 3;
const PILOT_STRIDE = 32;

/** Pareto k above this makes an estimate from `drawCount` draws unreliable. */
export function getParetoThreshold(drawCount: number): number {
  return Math.min(1 - 1 / Math.log10(drawCount), 0.7);
}

/** Writes exp(`values` − `offset`) to `output`, and returns its sum. */
function exponentiateValues(values: Float64Array, offset: number, output: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += output[i] = fastExp(values[i] - offset);
  return total;
}

function copyValuesUpTo(values: Float64Array, bound: number, output: Float64Array): number {
  let count = 0;
  for (let i = 0; i < values.length; i++) if (values[i] <= bound) output[count++] = values[i];
  return count;
}

/** The `count` smallest values, ascending, in `scratch`. A pilot sample bounds them, so that few are sorted. */
function selectSmallest(values: Float64Array, count: number, scratch: Float64Array): Float64Array {
  const pilot = new Float64Array(Math.floor(values.length / PILOT_STRIDE));
  for (let i = 0; i < pilot.length; i++) pilot[i] = values[i * PILOT_STRIDE];
  pilot.sort();
  let candidateCount = 0;
  for (let rank = Math.ceil((1.25 * count) / PILOT_STRIDE) + 1; candidateCount < count; rank *= 2)
    candidateCount = copyValuesUpTo(values, pilot[rank] ?? Infinity, scratch);
  return scratch.subarray(0, candidateCount).sort().subarray(0, count);
}

/** The sum of exp(`factor` · (value − `origin`)) over the `count` largest values, the smallest of which is `cutoff`. */
function sumBodyTerms(values: Float64Array, count: number, cutoff: number, origin: number, factor: number): number {
  if (factor === 0) return count;
  let total = 0;
  let tieCount = count;
  for (let i = 0; i < values.length; i++) {
    if (values[i] <= cutoff) continue;
    total += fastExp(factor * (values[i] - origin));
    tieCount--;
  }
  return total + tieCount * Math.exp(factor * (cutoff - origin));
}

/** Replaces the ascending `ratios`, which are at most 1, by the quantiles of their fitted distribution. Returns its k. */
function smoothTail(ratios: Float64Array, cutoffRatio: number): number {
  if (ratios.length < MIN_TAIL_LENGTH) return Infinity;
  if (ratios[0] === 1) return NaN;
  const distribution = fitGeneralizedPareto(ratios.map((ratio) => ratio - cutoffRatio));
  if (!Number.isFinite(distribution.k)) return Infinity;
  for (let i = 0; i < ratios.length; i++)
    ratios[i] = Math.min(cutoffRatio + computeParetoQuantile(distribution, (i + 0.5) / ratios.length), 1);
  return distribution.k;
}

/** `chains` hold an observation's log-likelihood, and the posterior holds its likelihood to the given `power`. */
export function computePointwiseLoo(chains: readonly Float64Array[], power: number = 1): PointwiseEstimate {
  const { values, series, sorted } = createSplitChainWorkspace(chains);
  const drawCount = values.length;
  const [min, max] = extent(values);
  const lpd = max + Math.log(exponentiateValues(values, max, series.values) / drawCount);
  if (!Number.isFinite(lpd + min)) return { elpd: NaN, lpd: NaN, paretoK: NaN };

  const ess = series.length < MIN_HALF_CHAIN_LENGTH || min === max ? NaN : computeMixing(series).ess;
  const relativeEfficiency = ess / drawCount || 1;
  const tailLength = Math.ceil(Math.min(0.2 * drawCount, 3 * Math.sqrt(drawCount / relativeEfficiency)));
  // The importance ratios are exp(power · (min − value)), so the smallest values make their tail.
  const smallest = selectSmallest(values, Math.min(tailLength + 1, drawCount), sorted).reverse();
  const [cutoff, tail] = [smallest[0], smallest.subarray(1)];
  const weights = tail.map((value) => Math.exp(power * (min - value)));
  const paretoK = smoothTail(weights, Math.exp(power * (min - cutoff)));

  const bodyCount = drawCount - tail.length;
  let weightSum = sumBodyTerms(values, bodyCount, cutoff, min, -power);
  let likelihoodSum = sumBodyTerms(values, bodyCount, cutoff, min, 1 - power);
  for (let i = 0; i < tail.length; i++) {
    weightSum += weights[i];
    // An unsmoothed ratio may have underflowed.
    const logWeight = Number.isFinite(paretoK) ? Math.log(weights[i]) : power * (min - tail[i]);
    likelihoodSum += Math.exp(logWeight + (tail[i] - min));
  }
  return { elpd: min + Math.log(likelihoodSum / weightSum), lpd, paretoK };
}
