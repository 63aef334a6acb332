import { countLessOrEqual } from "../math/arrays";
import { computeSortedMedian, computeSortedQuantile } from "../math/order-statistics";
import { type Mixing, computeIndicatorMixing, computeMixing, rhat } from "./ess";
import type { SplitChainWorkspace } from "./workspace";
import { rankNormalize, rankNormalizeFolded } from "./ranks";

// Each function takes a sorted workspace of chains of equal length, without NaN.

/** With fewer draws in a chain, the ESS no longer depends on the draws, so we withhold it. */
export const MIN_DRAWS = 12;

export function computeBulkMixing(workspace: SplitChainWorkspace): Mixing {
  rankNormalize(workspace, workspace.series);
  return computeMixing(workspace.series);
}

/** The larger of the bulk and the folded R-hat. */
export function rankRhat(workspace: SplitChainWorkspace, bulk: Mixing): number {
  const median = computeSortedMedian(workspace.sorted);
  if (!Number.isFinite(median)) return NaN;
  rankNormalizeFolded(median, workspace, workspace.series);
  return Math.max(bulk.rhat, rhat(workspace.series));
}

function rescale(values: Float64Array, origin: number, factor: number, output: Float64Array): void {
  for (let i = 0; i < values.length; i++) output[i] = (values[i] - origin) * factor;
}

/** The ESS of the indicator that a draw exceeds `threshold`. */
export function computeThresholdEss({ order, sorted, series }: SplitChainWorkspace, threshold: number): number {
  const count = countLessOrEqual(sorted, threshold);
  // An indicator and its complement have the same ESS.
  return computeIndicatorMixing(series, 2 * count < order.length ? order.subarray(0, count) : order.subarray(count))
    .ess;
}

export function essQuantile(workspace: SplitChainWorkspace, p: number): number {
  return computeThresholdEss(workspace, computeSortedQuantile(workspace.sorted, p));
}

export function essTail(workspace: SplitChainWorkspace): number {
  return Math.min(essQuantile(workspace, 0.05), essQuantile(workspace, 0.95));
}

export function essMean({ values, sorted, series }: SplitChainWorkspace): number {
  // Rescaled, so that the answer does not depend on the units.
  rescale(values, sorted[sorted.length >> 1], 1 / (sorted[sorted.length - 1] - sorted[0]), series.values);
  return computeMixing(series).ess;
}
