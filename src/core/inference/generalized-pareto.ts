import { mean } from "../math/moments";

export interface GeneralizedPareto {
  k: number;
  sigma: number;
}

const MIN_GRID_SIZE = 30;
/** The estimate of k is shrunk toward 0.5, as if by this many further observations. */
const PRIOR_SIZE = 10;

/** The mean of log(1 − θx). The factors are multiplied, so that there is a logarithm only before each overflow. */
function computeMeanLogFactor(theta: number, values: Float64Array): number {
  let logSum = 0;
  let product = 1;
  for (let i = 0; i < values.length; i++) {
    product *= 1 - theta * values[i];
    if (product < 1e20 && product > 1e-20) continue;
    logSum += Math.log(product);
    product = 1;
  }
  return (logSum + Math.log(product)) / values.length;
}

/**
 * Fits ascending `exceedances` by the method of Zhang and Stephens (2009), with the prior of R's `loo`.
 * `k` is Infinity if there is no estimate.
 */
export function fitGeneralizedPareto(exceedances: Float64Array): GeneralizedPareto {
  const count = exceedances.length;
  const gridSize = MIN_GRID_SIZE + Math.floor(Math.sqrt(count));
  const quartile = exceedances[Math.floor(count / 4 + 0.5) - 1];
  const thetas = new Float64Array(gridSize);
  const logLikelihoods = new Float64Array(gridSize);
  let maxLogLikelihood = -Infinity;
  for (let j = 0; j < gridSize; j++) {
    thetas[j] = 1 / exceedances[count - 1] + (1 - Math.sqrt(gridSize / (j + 0.5))) / (3 * quartile);
    const k = computeMeanLogFactor(thetas[j], exceedances);
    // At θ = 0 the distribution is the exponential.
    const rate = Math.abs(k) < 1e-10 ? 1 / mean(exceedances) : -thetas[j] / k;
    logLikelihoods[j] = count * (Math.log(rate) - k - 1);
    maxLogLikelihood = Math.max(maxLogLikelihood, logLikelihoods[j]);
  }
  let weightSum = 0;
  let thetaSum = 0;
  for (let j = 0; j < gridSize; j++) {
    const weight = Math.exp(logLikelihoods[j] - maxLogLikelihood);
    weightSum += weight;
    thetaSum += weight * thetas[j];
  }
  const theta = thetaSum / weightSum;
  const k = computeMeanLogFactor(theta, exceedances);
  return { k: Number.isNaN(k) ? Infinity : (k * count + 0.5 * PRIOR_SIZE) / (count + PRIOR_SIZE), sigma: -k / theta };
}

export function computeParetoQuantile({ k, sigma }: GeneralizedPareto, probability: number): number {
  return (sigma * Math.expm1(-k * Math.log1p(-probability))) / k;
}
