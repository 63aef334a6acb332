import { clamp } from "../../../math/arrays";
import { normalQuantile } from "../../../math/special";
import type { RowDraws } from "./row-draws";

/**
 * For each row, posterior means times its weight. At one posterior draw the rows' residuals have exactly their nominal
 * distribution (Johnson 2004), with or without random effects, so tests of these means are conservative.
 */
export interface RowScores {
  /** The response minus its mean, the variance of that, and the squared Pearson residual. */
  residuals: Float64Array;
  variances: Float64Array;
  pearsonSquares: Float64Array;
  /** The probability of a zero, and the variance of its indicator. */
  zeroProbabilities: Float64Array;
  zeroVariances: Float64Array;
  /**
   * z, z² − 1 and z³ − 3z for the quantile residual z (Dunn and Smyth 1996), with variances of at most 1, 2 and 6. A
   * discrete or censored response confines z to an interval, over which they are averaged.
   */
  hermite: [Float64Array, Float64Array, Float64Array];
}

/** Bounds |z| near 7, beyond which a cdf has no digits left. */
const MIN_TAIL = 1e-12;

const toNormalScore = (probability: number): number => normalQuantile(clamp(probability, MIN_TAIL, 1 - MIN_TAIL));

/** The means of the Hermite polynomials between two quantiles of the standard normal distribution. */
function computeHermiteMeans(lowerProbability: number, upperProbability: number): number[] {
  const [lower, upper] = [toNormalScore(lowerProbability), toNormalScore(upperProbability)];
  const mass = upperProbability - lowerProbability;
  if (mass < 1e-8) {
    const z = toNormalScore((lowerProbability + upperProbability) / 2);
    return [z, z * z - 1, z * (z * z - 3)];
  }
  const [first, second] = [lower, upper].map((z) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI) / mass);
  return [first - second, lower * first - upper * second, (lower * lower - 1) * first - (upper * upper - 1) * second];
}

export function computeRowScores({ family, observations, weights, draws }: RowDraws): RowScores {
  const createColumn = (): Float64Array => new Float64Array(observations.length);
  const scores: RowScores = {
    residuals: createColumn(),
    variances: createColumn(),
    pearsonSquares: createColumn(),
    zeroProbabilities: createColumn(),
    zeroVariances: createColumn(),
    hermite: [createColumn(), createColumn(), createColumn()],
  };
  for (const { predictor, familyParameters } of draws) {
    observations.forEach((observation, row) => {
      const { response, censoring } = observation;
      const { mean, variance, cdf } = family.getDistribution(observation, predictor[row], familyParameters);
      const share = weights[row] / draws.length;
      scores.residuals[row] += share * (response - mean);
      scores.variances[row] += share * variance;
      if (variance > 0) scores.pearsonSquares[row] += (share * (response - mean) ** 2) / variance;
      // One trial has no dispersion and no shape.
      if (family.id === "bernoulli") return;
      const zeroProbability = family.isDiscrete ? cdf(0) : 0;
      scores.zeroProbabilities[row] += share * zeroProbability;
      scores.zeroVariances[row] += share * zeroProbability * (1 - zeroProbability);
      const probability = cdf(response);
      const lowerProbability = family.isDiscrete ? cdf(response - 1) : censoring < 0 ? 0 : probability;
      computeHermiteMeans(lowerProbability, censoring > 0 ? 1 : probability).forEach((value, degree) => {
        scores.hermite[degree][row] += share * value;
      });
    });
  }
  return scores;
}
