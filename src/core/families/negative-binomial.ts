import digamma from "@stdlib/math/base/special/digamma";
import { gammaln } from "../math/special";
import { computeBetaCdf, createCountDistribution } from "./counts";
import type { Family } from "./family";
import { fastExp } from "./fast-exp";
import { groupEqualRows, mergeRows, sumByGroup } from "./merge-rows";
import { poissonFamily } from "./poisson";
import { combineScalarPriors, type ScalarPrior } from "./priors";

/** 1/√shape ~ Exponential(1). */
const SHAPE_PRIOR: ScalarPrior = {
  initialValue: 0,
  lowerBound: 0,
  computeLogDensity: (x) => -x / 2 - Math.exp(-x / 2),
  differentiate: (x) => (Math.exp(-x / 2) - 1) / 2,
};

/** From this shape on, differences of log-gammas come from Stirling's series, which does not cancel. */
const MIN_STIRLING_SHAPE = 50;
/** Above this shape the beta function's kernel loses more digits than the Poisson limit does. */
const MAX_BETA_SHAPE = 1e8;

const MAX_PRODUCT = 1e100;

const computeStirlingError = (x: number): number => (1 / 12 - (1 / 360 - 1 / (1260 * x * x)) / (x * x)) / x;
const differentiateStirlingError = (x: number): number => (-1 / 12 + (1 / 120 - 1 / (252 * x * x)) / (x * x)) / (x * x);

/** log(Γ(shape + count) / (Γ(shape) · shape^count)), which tends to 0 as `shape` grows. */
function computeLogRisingRatio(count: number, shape: number): number {
  const end = shape + count;
  if (shape < MIN_STIRLING_SHAPE) return gammaln(end) - gammaln(shape) - count * Math.log(shape);
  return (end - 0.5) * Math.log1p(count / shape) - count + computeStirlingError(end) - computeStirlingError(shape);
}

function differentiateLogRisingRatio(count: number, shape: number): number {
  const end = shape + count;
  if (shape < MIN_STIRLING_SHAPE) return digamma(end) - digamma(shape) - count / shape;
  const errorSlope = differentiateStirlingError(end) - differentiateStirlingError(shape);
  return Math.log1p(count / shape) - ((end - 0.5) * count) / (shape * end) + errorSlope;
}

export const negativeBinomialFamily: Family = {
  ...poissonFamily,
  id: "negbinomial",
  label: "negative binomial",
  priorDescriptions: ["1/√shape ~ Exponential(1)"],
  getParameterNames: () => ["shape"],
  computeLogLikelihood({ response, exposure }, eta, parameters) {
    const shape = parameters[0];
    const logMean = eta + Math.log(exposure);
    const logKernel = response * logMean - (response + shape) * Math.log1p(Math.exp(logMean) / shape);
    return logKernel + computeLogRisingRatio(response, shape) - gammaln(response + 1);
  },
  getDistribution(observation, eta, parameters) {
    const shape = parameters[0];
    if (shape > MAX_BETA_SHAPE) return poissonFamily.getDistribution(observation, eta, parameters);
    const mean = observation.exposure * Math.exp(eta);
    const computeCdf = (count: number): number =>
      computeBetaCdf(shape, count + 1, shape / (shape + mean), 1 / (1 + shape / mean));
    return createCountDistribution(mean, mean + (mean * mean) / shape, computeCdf);
  },
  getCurvatureSlope: undefined,
  createPrior: () => combineScalarPriors([SHAPE_PRIOR]),
  createLikelihood(observations, patterns) {
    const { response, exposure, rowCount } = observations;
    const merged = mergeRows(observations, patterns, [exposure]);
    const [weights, counts] = [merged.sum(), merged.sum((row) => response[row])];
    // Terms with equal weights and counts have equal exponents, so a run of them shares one logarithm.
    const runs = groupEqualRows(weights.length, [weights, counts]);
    const order = Int32Array.from(weights.keys()).sort((a, b) => runs.groupIndices[a] - runs.groupIndices[b] || a - b);
    const runEnds = new Int32Array(runs.firstRows.length);
    order.forEach((term, index) => (runEnds[runs.groupIndices[term]] = index + 1));
    const termPatterns = order.map((term) => merged.termPatterns[term]);
    const termExposures = merged.select(exposure, 1);
    const exposures = Float64Array.from(order, (term) => termExposures[term]);
    // The gamma functions depend only on the count, so each distinct count needs them once.
    const { groupIndices, firstRows } = groupEqualRows(rowCount, [response]);
    const frequencies = sumByGroup(observations, groupIndices, firstRows.length);
    return (eta, parameters, etaGradient, parameterGradient, needsGradient) => {
      const shape = parameters[0];
      let total = 0;
      let shapeGradient = 0;
      for (let index = 0; index < firstRows.length; index++) {
        total += frequencies[index] * computeLogRisingRatio(response[firstRows[index]], shape);
        shapeGradient += frequencies[index] * differentiateLogRisingRatio(response[firstRows[index]], shape);
      }
      etaGradient.fill(0);
      const inverseShape = 1 / shape;
      for (let run = 0, index = 0; run < runEnds.length; run++) {
        const weight = weights[runs.firstRows[run]];
        const count = counts[runs.firstRows[run]];
        const exponent = count + weight * shape;
        while (index < runEnds[run]) {
          // Π (1 + mean / shape) − 1, which keeps its digits where the shape is large.
          let excess = 0;
          for (; index < runEnds[run] && excess < MAX_PRODUCT; index++) {
            const pattern = termPatterns[index];
            const ratio = exposures[index] * fastExp(eta[pattern]) * inverseShape;
            excess += ratio + ratio * excess;
            total += count * eta[pattern];
            if (!needsGradient) continue;
            const fitted = (exponent * ratio) / (1 + ratio);
            etaGradient[pattern] += count - fitted;
            shapeGradient += fitted * inverseShape;
          }
          const logProduct = Math.log1p(excess);
          total -= exponent * logProduct;
          shapeGradient -= weight * logProduct;
        }
      }
      parameterGradient[0] = shapeGradient;
      return total;
    };
  },
};
