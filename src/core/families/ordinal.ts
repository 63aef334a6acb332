import { range, sum } from "../math/arrays";
import { createCountDistribution } from "./counts";
import type { Family, Likelihood, Observations, ParameterPrior, Patterns } from "./family";
import { logistic, logLogistic, sumBinomialTerms } from "./logistic";
import { sumByGroup } from "./merge-rows";
import { computeLogT3, differentiateLogT3, LINK_PRIOR_SCALE } from "./priors";

const getCutpointCount = ({ categories = [] }: Observations): number => categories.length - 1;

function countCategories(observations: Observations): Float64Array {
  return sumByGroup(observations, Int32Array.from(observations.response), getCutpointCount(observations) + 1);
}

/** The probability of the 0-based `category`. */
export function computeCategoryProbability(category: number, eta: number, cutpoints: ArrayLike<number>): number {
  return Math.exp(computeLogProbability(category, eta, cutpoints));
}

/** A difference of two logistic functions is a product of three factors, which does not cancel. */
function computeLogProbability(category: number, eta: number, cutpoints: ArrayLike<number>): number {
  if (category === 0) return logLogistic(cutpoints[0] - eta);
  const lower = cutpoints[category - 1];
  if (category === cutpoints.length) return logLogistic(eta - lower);
  const upper = cutpoints[category];
  return logLogistic(upper - eta) + logLogistic(eta - lower) + Math.log(-Math.expm1(lower - upper));
}

/**
 * Coordinate 0 is the cutpoint nearest the median, which the data determine best. Coordinate k is the log of the
 * distance between cutpoints k − 1 and k.
 */
function createCutpointPrior(observations: Observations): ParameterPrior {
  const counts = countCategories(observations).map((count) => count + 0.5);
  const cutpointCount = counts.length - 1;
  const logits = range(cutpointCount).map((k) =>
    Math.log(sum(counts.subarray(0, k + 1)) / sum(counts.subarray(k + 1))),
  );
  const distances = logits.map(Math.abs);
  const anchor = distances.indexOf(Math.min(...distances));
  return {
    initialPosition: logits.map((logit, k) => (k === 0 ? logits[anchor] : Math.log(logit - logits[k - 1]))),
    constrain(position, cutpoints) {
      cutpoints[anchor] = position[0];
      for (let k = anchor + 1; k < cutpointCount; k++) cutpoints[k] = cutpoints[k - 1] + Math.exp(position[k]);
      for (let k = anchor; k > 0; k--) cutpoints[k - 1] = cutpoints[k] - Math.exp(position[k]);
    },
    backpropagate(position, cutpoints, cutpointGradient, gradient) {
      let logPrior = 0;
      let cumulativeSlope = 0;
      for (let k = 0; k < cutpointCount; k++) {
        gradient[k] = cumulativeSlope;
        logPrior += computeLogT3(cutpoints[k] / LINK_PRIOR_SCALE);
        cumulativeSlope += cutpointGradient[k] + differentiateLogT3(cutpoints[k] / LINK_PRIOR_SCALE) / LINK_PRIOR_SCALE;
      }
      gradient[0] = cumulativeSlope;
      for (let k = 1; k < cutpointCount; k++) {
        logPrior += position[k];
        gradient[k] = 1 + Math.exp(position[k]) * ((k > anchor ? cumulativeSlope : 0) - gradient[k]);
      }
      return logPrior;
    },
  };
}

/** By `computeLogProbability`, a row is a failure at the cutpoint above it and a success at the cutpoint below it. */
function createOrdinalLikelihood(observations: Observations, { patternIndices }: Patterns): Likelihood {
  const { response, weights, rowCount } = observations;
  const cutpointCount = getCutpointCount(observations);
  const terms = new Map<number, { successes: number; trials: number }>();
  for (let row = 0; row < rowCount; row++) {
    for (let k = Math.max(response[row] - 1, 0); k <= Math.min(response[row], cutpointCount - 1); k++) {
      const key = patternIndices[row] * cutpointCount + k;
      const term = terms.get(key) ?? { successes: 0, trials: 0 };
      term.trials += weights?.[row] ?? 1;
      if (k < response[row]) term.successes += weights?.[row] ?? 1;
      terms.set(key, term);
    }
  }
  const keys = Float64Array.from(terms.keys()).sort();
  const termPatterns = Int32Array.from(keys, (key) => Math.floor(key / cutpointCount));
  const termCutpoints = Int32Array.from(keys, (key) => key % cutpointCount);
  const successes = keys.map((key) => terms.get(key)!.successes);
  const trials = keys.map((key) => terms.get(key)!.trials);
  const [logits, logitGradient] = [new Float64Array(keys.length), new Float64Array(keys.length)];
  const counts = countCategories(observations);

  return (eta, cutpoints, etaGradient, cutpointGradient, needsGradient) => {
    for (let term = 0; term < logits.length; term++)
      logits[term] = eta[termPatterns[term]] - cutpoints[termCutpoints[term]];
    let total = sumBinomialTerms(logits, successes, trials, logitGradient);
    etaGradient.fill(0);
    cutpointGradient.fill(0);
    for (let term = 0; needsGradient && term < logits.length; term++) {
      etaGradient[termPatterns[term]] += logitGradient[term];
      cutpointGradient[termCutpoints[term]] -= logitGradient[term];
    }
    for (let k = 1; k < cutpointCount; k++) {
      if (counts[k] === 0) continue;
      const gap = cutpoints[k] - cutpoints[k - 1];
      total += counts[k] * Math.log(-Math.expm1(-gap));
      cutpointGradient[k] += counts[k] / Math.expm1(gap);
      cutpointGradient[k - 1] -= counts[k] / Math.expm1(gap);
    }
    return total;
  };
}

/** P(y ≤ k) = logistic(cutpoint[k] − η). The cutpoints replace the intercept. */
export const ordinalFamily: Family = {
  id: "ordinal",
  label: "ordinal",
  link: "cumulative-logit",
  meanName: "mu",
  isDiscrete: true,
  priorDescriptions: ["each cutpoint ~ t₃(0, 2.5) at centered predictors"],
  inputs: [],
  inverseLink: (eta) => eta,
  toDataScale: (response) => response,
  validateResponse: () => undefined,
  getParameterNames: (observations) => range(getCutpointCount(observations)).map((k) => `cutpoint[${k + 1}]`),
  computeLogLikelihood: ({ response }, eta, cutpoints) => computeLogProbability(response, eta, cutpoints),
  getDistribution(_observation, eta, cutpoints) {
    const cumulative = Array.from(cutpoints, (cutpoint) => logistic(cutpoint - eta));
    const mean = sum(cumulative.map((probability) => 1 - probability));
    const meanSquare = sum(cumulative.map((probability, k) => (2 * k + 1) * (1 - probability)));
    return createCountDistribution(mean, Math.max(meanSquare - mean * mean, 0), (k) => cumulative[k], cutpoints.length);
  },
  createPrior: createCutpointPrior,
  createLikelihood: createOrdinalLikelihood,
};
