import type { FactorColumn } from "../../data/data-frame";
import { sum } from "../../math/arrays";
import { computeFTestProbability, computeNorm, OrthogonalFit } from "./orthogonal-fit";

/** A regression whose errors are independent with one variance. The first predictor is the intercept's column. */
export interface LinearProblem {
  predictors: Float64Array[];
  response: Float64Array;
  observationCount: number;
  fit: OrthogonalFit;
}

/** For each cluster, the sum of `values` times `intercept`. */
function sumClusters(values: Float64Array, { codes, levels }: FactorColumn, intercept: Float64Array): Float64Array {
  const totals = new Float64Array(levels.length);
  for (let row = 0; row < codes.length; row++) totals[codes[row]] += values[row] * intercept[row];
  return totals;
}

/**
 * Whitens `values` for a random intercept whose variance is `varianceRatio` times the residual one. An infinite ratio
 * removes the clusters' means entirely.
 */
export function removeClusterMeans(
  values: Float64Array,
  clusters: FactorColumn,
  intercept: Float64Array,
  varianceRatio: number,
): Float64Array {
  const totals = sumClusters(values, clusters, intercept);
  const shifts = sumClusters(intercept, clusters, intercept).map((size, cluster) =>
    size > 0 ? ((1 - 1 / Math.sqrt(1 + size * varianceRatio)) * totals[cluster]) / size : 0,
  );
  const result = new Float64Array(values.length);
  for (let row = 0; row < result.length; row++)
    result[row] = values[row] - shifts[clusters.codes[row]] * intercept[row];
  return result;
}

/** Generalized least squares at a given `varianceRatio`. */
export function fitWithClusters(
  { predictors, response }: LinearProblem,
  clusters: FactorColumn,
  varianceRatio: number,
): OrthogonalFit {
  const whiten = (values: Float64Array): Float64Array =>
    removeClusterMeans(values, clusters, predictors[0], varianceRatio);
  const fit = new OrthogonalFit(whiten(response));
  for (const column of predictors) fit.addColumn(whiten(column), computeNorm(column));
  return fit;
}

export function getClusterSizes({ predictors: [intercept] }: LinearProblem, clusters: FactorColumn): Float64Array {
  return sumClusters(intercept, clusters, intercept);
}

/** The mean square of the residuals between clusters over their overall one. It takes one pass over the rows. */
export function computeBetweenRatio(problem: LinearProblem, clusters: FactorColumn): number {
  const { fit, predictors, observationCount } = problem;
  const sizes = getClusterSizes(problem, clusters);
  const totals = sumClusters(fit.residuals, clusters, predictors[0]);
  const between = sum(totals.map((total, cluster) => total ** 2 / sizes[cluster] || 0));
  return between / (sizes.length - 1) / (fit.residualSumOfSquares / (observationCount - fit.rank));
}

/** The F test of the clusters, and Henderson's method III estimate of their variance over the residual one. */
export function estimateRandomIntercept(
  problem: LinearProblem,
  clusters: FactorColumn,
): { probability: number; varianceRatio: number } {
  const { fit, predictors, observationCount } = problem;
  const within = fitWithClusters(problem, clusters, Infinity);
  const [before, after] = [fit.residualSumOfSquares, within.residualSumOfSquares];
  const addedDegrees = clusters.levels.length + within.rank - fit.rank;
  const residualDegrees = observationCount - fit.rank - addedDegrees;
  // Clusters that fix the response exactly are computed from it.
  if (addedDegrees < 1 || residualDegrees < 1 || !(after > 1e-14 * before)) return { probability: 1, varianceRatio: 0 };
  const variance = after / residualDegrees;
  const explainedSize = sum(fit.basis.map((vector) => computeNorm(sumClusters(vector, clusters, predictors[0])) ** 2));
  const clusterVariance =
    (before - after - addedDegrees * variance) / (sum(getClusterSizes(problem, clusters)) - explainedSize);
  return {
    probability: computeFTestProbability(before, after, addedDegrees, residualDegrees),
    varianceRatio: Math.max(clusterVariance / variance, 0),
  };
}
