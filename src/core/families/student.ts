import digamma from "@stdlib/math/base/special/digamma";
import { studentT } from "../distributions/student-t";
import { computeLogHalfStepRatio } from "../math/special";
import type { Family } from "./family";
import { mergeRows, sumByGroup } from "./merge-rows";
import { normalFamily } from "./normal";
import { combineScalarPriors, getSigmaNames, getSigmaPriors, type ScalarPrior } from "./priors";

/** ν − 1 is exponential with this mean (Kruschke 2013). */
export const MEAN_EXCESS_DEGREES = 29;

export const DEGREES_PRIOR: ScalarPrior = {
  initialValue: Math.log(9),
  lowerBound: 1,
  computeLogDensity: (x) => x - Math.exp(x) / MEAN_EXCESS_DEGREES,
  differentiate: (x) => 1 - Math.exp(x) / MEAN_EXCESS_DEGREES,
};

/** Factors are multiplied until their product passes this, so that many rows share one logarithm. */
const MAX_PRODUCT = 1e100;

export const studentFamily: Family = {
  ...normalFamily,
  id: "student",
  label: "Student-t",
  priorDescriptions: [...normalFamily.priorDescriptions, `ν − 1 ~ Exponential(mean ${MEAN_EXCESS_DEGREES})`],
  inputs: ["sigmaGroups"],
  getParameterNames: (observations) => [...getSigmaNames(observations), "nu"],
  computeLogLikelihood({ response, sigmaIndex }, eta, parameters) {
    const [sigma, nu] = [parameters[sigmaIndex], parameters[parameters.length - 1]];
    const logHeight = computeLogHalfStepRatio(nu / 2) - Math.log(sigma * Math.sqrt(2 * Math.PI));
    return logHeight - ((nu + 1) / 2) * Math.log1p(((response - eta) / sigma) ** 2 / nu);
  },
  getDistribution({ sigmaIndex }, eta, parameters) {
    const { cdf, quantile, sd } = studentT(parameters[parameters.length - 1], eta, parameters[sigmaIndex]);
    return { mean: eta, variance: Number.isNaN(sd) ? Infinity : sd * sd, cdf, quantile };
  },
  createPrior: (observations) => combineScalarPriors([...getSigmaPriors(observations), DEGREES_PRIOR]),
  createLikelihood(observations, patterns) {
    const { response, sigmaGroups, rowCount } = observations;
    const merged = mergeRows(observations, patterns, [sigmaGroups?.codes, response]);
    const { termPatterns } = merged;
    const [weights, values] = [merged.sum(), merged.select(response)];
    const sigmaIndices = Int32Array.from(merged.select(sigmaGroups?.codes));
    const sigmaCount = getSigmaNames(observations).length;
    const groupSizes = sumByGroup(observations, sigmaGroups?.codes ?? new Int32Array(rowCount), sigmaCount);
    const precisions = new Float64Array(sigmaCount);
    // For each sigma group, Σ q / (1 + q) with q = (residual / σ)² / ν.
    const shares = new Float64Array(sigmaCount);

    return (eta, parameters, etaGradient, parameterGradient, needsGradient) => {
      const nu = parameters[sigmaCount];
      for (let index = 0; index < sigmaCount; index++)
        precisions[index] = 1 / (nu * parameters[index] * parameters[index]);
      shares.fill(0);
      etaGradient.fill(0);
      let logSum = 0;
      let product = 1;
      for (let term = 0; term < termPatterns.length; term++) {
        const pattern = termPatterns[term];
        const residual = values[term] - eta[pattern];
        const scaled = residual * precisions[sigmaIndices[term]];
        const factor = 1 + residual * scaled;
        if (needsGradient) {
          const slope = (weights[term] * scaled) / factor;
          etaGradient[pattern] += (nu + 1) * slope;
          shares[sigmaIndices[term]] += slope * residual;
        }
        if (weights[term] !== 1) logSum += weights[term] * Math.log(factor);
        else if ((product *= factor) > MAX_PRODUCT) {
          logSum += Math.log(product);
          product = 1;
        }
      }
      logSum += Math.log(product);
      const logHeight = computeLogHalfStepRatio(nu / 2);
      const heightSlope = (digamma((nu + 1) / 2) - digamma(nu / 2) - 1 / nu) / 2;
      let total = (-(nu + 1) / 2) * logSum;
      parameterGradient[sigmaCount] = -logSum / 2;
      for (let index = 0; index < sigmaCount; index++) {
        total += groupSizes[index] * (logHeight - Math.log(parameters[index]));
        parameterGradient[index] = ((nu + 1) * shares[index] - groupSizes[index]) / parameters[index];
        parameterGradient[sigmaCount] += groupSizes[index] * heightSlope + ((nu + 1) * shares[index]) / (2 * nu);
      }
      return total;
    };
  },
};
