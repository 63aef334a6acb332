import type { Design } from "../formula/design";

export type FamilyId =
  "normal" | "lognormal" | "student" | "bernoulli" | "binomial" | "poisson" | "negbinomial" | "ordinal";

/** The part of a design that a family reads. */
export type Observations = Omit<Design, "fixed" | "randomTerms">;

/** One row. `response` is on the scale of `Design.response`. */
export interface Observation {
  response: number;
  trials: number;
  exposure: number;
  /** -1 if `response` is an upper bound, 1 if it is a lower bound, otherwise 0. */
  censoring: number;
  /** The row's index into the sigma groups. */
  sigmaIndex: number;
}

export const DEFAULT_OBSERVATION: Observation = { response: 0, trials: 1, exposure: 1, censoring: 0, sigmaIndex: 0 };

export function getObservation(observations: Observations, rowIndex: number): Observation {
  return {
    response: observations.response[rowIndex],
    trials: observations.trials?.[rowIndex] ?? 1,
    exposure: observations.exposure?.[rowIndex] ?? 1,
    censoring: observations.censoring?.[rowIndex] ?? 0,
    sigmaIndex: observations.sigmaGroups?.codes[rowIndex] ?? 0,
  };
}

/** The distribution of one row's response, on the scale of `Design.response`. */
export interface ResponseDistribution {
  mean: number;
  variance: number;
  cdf(response: number): number;
  /** `quantile(random.uniform())` simulates the row. */
  quantile(probability: number): number;
}

/** Rows with equal predictors form a pattern, and share one value of the linear predictor. */
export interface Patterns {
  patternCount: number;
  /** Each row's pattern. */
  patternIndices: Int32Array;
}

/**
 * The log-likelihood of all rows up to a constant, given each pattern's linear predictor. Overwrites `etaGradient` and
 * `parameterGradient` with its derivatives, which are valid only if `needsGradient`.
 */
export type Likelihood = (
  eta: Float64Array,
  parameters: Float64Array,
  etaGradient: Float64Array,
  parameterGradient: Float64Array,
  needsGradient: boolean,
) => number;

/** The prior of a family's parameters, and their map from unconstrained coordinates. */
export interface ParameterPrior {
  initialPosition: number[];
  constrain(position: Float64Array, parameters: Float64Array): void;
  /**
   * Returns the log prior of `position`, with the Jacobian. Overwrites `gradient` with the derivatives of the log prior
   * plus a likelihood whose derivatives in the parameters are `parameterGradient`.
   */
  backpropagate(
    position: Float64Array,
    parameters: Float64Array,
    parameterGradient: Float64Array,
    gradient: Float64Array,
  ): number;
}

/**
 * A likelihood and a link. `eta` is the linear predictor without the log of the exposure, and `parameters` are one
 * draw's values in the order of `getParameterNames`.
 */
export interface Family {
  id: FamilyId;
  /** For use inside a sentence: "negative binomial". */
  label: string;
  /** An identity link implies a location-scale family whose first parameters are the sigmas. */
  link: "identity" | "logit" | "log" | "cumulative-logit";
  /** The quantity that a marginal mean is reported as. For the ordinal family it is the latent location. */
  meanName: "mu" | "p" | "lambda";
  isDiscrete: boolean;
  /** The priors of its parameters, for the methods text. s is the standard deviation of the response. */
  priorDescriptions: string[];
  /** The optional columns of a design that the likelihood uses. Every family takes weights. */
  inputs: readonly ("trials" | "exposure" | "censoring" | "sigmaGroups")[];
  /** The marginal mean at `eta`. */
  inverseLink(eta: number): number;
  /** Maps a value on the scale of `Design.response` to the data's units. */
  toDataScale(response: number): number;
  /** Returns the requirement that a recorded value violates, or `undefined`. It completes "The model needs …". */
  validateResponse(value: number, trials: number): string | undefined;
  getParameterNames(observations: Observations): string[];
  /** The log density, mass or tail probability of one observation in the data's units, without its weight. */
  computeLogLikelihood(observation: Observation, eta: number, parameters: ArrayLike<number>): number;
  /** Ignores the observation's response and censoring. */
  getDistribution(observation: Observation, eta: number, parameters: ArrayLike<number>): ResponseDistribution;
  /**
   * For a canonical link, where the curvature of the log-likelihood in `eta` is the variance: the derivative of that
   * curvature's logarithm. The third and fourth derivatives must be at most the curvature in absolute value.
   */
  getCurvatureSlope?: (eta: number) => number;
  /** For a location-scale family, the sigmas' prior assumes a response with standard deviation 1. */
  createPrior(observations: Observations): ParameterPrior;
  createLikelihood(observations: Observations, patterns: Patterns): Likelihood;
}
