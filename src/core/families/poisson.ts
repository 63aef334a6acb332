import { computeGammaTails, gammaln } from "../math/special";
import { createCountDistribution, validateCount } from "./counts";
import type { Family } from "./family";
import { fastExp } from "./fast-exp";
import { sumByGroup } from "./merge-rows";
import { combineScalarPriors } from "./priors";

function sumPoissonTerms(
  eta: Float64Array,
  counts: Float64Array,
  exposures: Float64Array,
  gradient: Float64Array,
): number {
  let total = 0;
  for (let index = 0; index < eta.length; index++) {
    const mean = exposures[index] * fastExp(eta[index]);
    total += counts[index] * eta[index] - mean;
    gradient[index] = counts[index] - mean;
  }
  return total;
}

export const poissonFamily: Family = {
  id: "poisson",
  label: "Poisson",
  link: "log",
  meanName: "lambda",
  isDiscrete: true,
  priorDescriptions: [],
  inputs: ["exposure"],
  inverseLink: Math.exp,
  toDataScale: (response) => response,
  validateResponse: validateCount,
  getParameterNames: () => [],
  computeLogLikelihood({ response, exposure }, eta) {
    const logMean = eta + Math.log(exposure);
    return response * logMean - Math.exp(logMean) - gammaln(response + 1);
  },
  getDistribution({ exposure }, eta) {
    const mean = exposure * Math.exp(eta);
    return createCountDistribution(mean, mean, (count) => computeGammaTails(count + 1, mean)[1]);
  },
  getCurvatureSlope: () => 1,
  createPrior: () => combineScalarPriors([]),
  createLikelihood(observations, { patternIndices, patternCount }) {
    const counts = sumByGroup(observations, patternIndices, patternCount, (row) => observations.response[row]);
    const exposures = sumByGroup(
      observations,
      patternIndices,
      patternCount,
      (row) => observations.exposure?.[row] ?? 1,
    );
    return (eta, _parameters, etaGradient) => sumPoissonTerms(eta, counts, exposures, etaGradient);
  },
};
