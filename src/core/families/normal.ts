import { normal } from "../distributions/normal";
import type { Family } from "./family";
import { mergeRows } from "./merge-rows";
import { LOG_SQRT_TWO_PI, logNormalCdf, LogNormalCdfTable } from "./normal-tail";
import { combineScalarPriors, getSigmaNames, getSigmaPriors } from "./priors";

export const normalFamily: Family = {
  id: "normal",
  label: "normal",
  link: "identity",
  meanName: "mu",
  isDiscrete: false,
  priorDescriptions: ["σ ~ half-t₃(0, s)"],
  inputs: ["censoring", "sigmaGroups"],
  inverseLink: (eta) => eta,
  toDataScale: (response) => response,
  validateResponse: () => undefined,
  getParameterNames: getSigmaNames,
  computeLogLikelihood({ response, censoring, sigmaIndex }, eta, parameters) {
    const sigma = parameters[sigmaIndex];
    const z = (response - eta) / sigma;
    return censoring === 0 ? (-z * z) / 2 - Math.log(sigma) - LOG_SQRT_TWO_PI : logNormalCdf(-censoring * z);
  },
  getDistribution({ sigmaIndex }, eta, parameters) {
    const { cdf, quantile } = normal(eta, parameters[sigmaIndex]);
    return { mean: eta, variance: parameters[sigmaIndex] ** 2, cdf, quantile };
  },
  createPrior: (observations) => combineScalarPriors(getSigmaPriors(observations)),
  createLikelihood(observations, patterns) {
    const { response, censoring, sigmaGroups, rowCount } = observations;
    // A pattern's uncensored rows reduce to their mean and sum of squares. Censored rows merge only at equal bounds.
    const bounds = censoring && response.map((value, row) => (censoring[row] === 0 ? 0 : value));
    const merged = mergeRows(observations, patterns, [sigmaGroups?.codes, censoring, bounds]);
    const { termPatterns, termIndices } = merged;
    const weights = merged.sum();
    const means = merged.sum((row) => response[row]).map((total, term) => total / (weights[term] || 1));
    const sides = Int8Array.from(merged.select(censoring));
    const sigmaIndices = Int32Array.from(merged.select(sigmaGroups?.codes));
    const observedCounts = new Float64Array(getSigmaNames(observations).length);
    const withinSquares = new Float64Array(observedCounts.length);
    for (let row = 0; row < rowCount; row++) {
      const term = termIndices[row];
      const weight = sides[term] === 0 ? (observations.weights?.[row] ?? 1) : 0;
      observedCounts[sigmaIndices[term]] += weight;
      withinSquares[sigmaIndices[term]] += weight * (response[row] - means[term]) ** 2;
    }
    const tails = new LogNormalCdfTable();
    const inverseSigmas = new Float64Array(observedCounts.length);

    return (eta, sigmas, etaGradient, sigmaGradient, needsGradient) => {
      let total = 0;
      for (let index = 0; index < sigmas.length; index++) {
        const inverseSigma = (inverseSigmas[index] = 1 / sigmas[index]);
        const squares = withinSquares[index] * inverseSigma * inverseSigma;
        total += observedCounts[index] * Math.log(inverseSigma) - squares / 2;
        sigmaGradient[index] = (squares - observedCounts[index]) * inverseSigma;
      }
      etaGradient.fill(0);
      for (let term = 0; term < termPatterns.length; term++) {
        const pattern = termPatterns[term];
        const inverseSigma = inverseSigmas[sigmaIndices[term]];
        const z = (means[term] - eta[pattern]) * inverseSigma;
        // Minus the derivative of the term in z.
        let score = z;
        if (sides[term] === 0) total -= (weights[term] * z * z) / 2;
        else {
          total += weights[term] * tails.evaluate(-sides[term] * z);
          score = sides[term] * tails.slope;
        }
        if (!needsGradient) continue;
        const slope = weights[term] * score * inverseSigma;
        etaGradient[pattern] += slope;
        sigmaGradient[sigmaIndices[term]] += slope * z;
      }
      return total;
    };
  },
};
