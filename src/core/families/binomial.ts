import { gammaln } from "../math/special";
import { computeBetaCdf, createCountDistribution, validateCount } from "./counts";
import type { Family } from "./family";
import { logistic, logLogistic, sumBinomialTerms } from "./logistic";
import { sumByGroup } from "./merge-rows";
import { combineScalarPriors } from "./priors";

export const binomialFamily: Family = {
  id: "binomial",
  label: "binomial",
  link: "logit",
  meanName: "p",
  isDiscrete: true,
  priorDescriptions: [],
  inputs: ["trials"],
  inverseLink: logistic,
  toDataScale: (response) => response,
  validateResponse: (value, trials) =>
    validateCount(value) ?? (value > trials ? `no more successes than trials (${trials})` : undefined),
  getParameterNames: () => [],
  computeLogLikelihood({ response, trials }, eta) {
    const failures = trials - response;
    if (failures === 0) return response * logLogistic(eta);
    if (response === 0) return failures * logLogistic(-eta);
    return (
      gammaln(trials + 1) - gammaln(response + 1) - gammaln(failures + 1) + trials * logLogistic(eta) - failures * eta
    );
  },
  getDistribution({ trials }, eta) {
    const [p, q] = [logistic(eta), logistic(-eta)];
    const computeCdf = (count: number): number =>
      count === 0 ? q ** trials : computeBetaCdf(trials - count, count + 1, q, p);
    return createCountDistribution(trials * p, trials * p * q, computeCdf, trials);
  },
  getCurvatureSlope: (eta) => 1 - 2 * logistic(eta),
  createPrior: () => combineScalarPriors([]),
  createLikelihood(observations, { patternIndices, patternCount }) {
    const successes = sumByGroup(observations, patternIndices, patternCount, (row) => observations.response[row]);
    const trials = sumByGroup(observations, patternIndices, patternCount, (row) => observations.trials?.[row] ?? 1);
    return (eta, _parameters, etaGradient) => sumBinomialTerms(eta, successes, trials, etaGradient);
  },
};

export const bernoulliFamily: Family = {
  ...binomialFamily,
  id: "bernoulli",
  label: "Bernoulli",
  inputs: [],
  validateResponse: (value) => (value === 0 || value === 1 ? undefined : "values of 0 or 1"),
};
