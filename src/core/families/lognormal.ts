import type { Family } from "./family";
import { normalFamily } from "./normal";

/** The normal family on the logarithm of the data, which is what `Design.response` holds. */
export const lognormalFamily: Family = {
  ...normalFamily,
  id: "lognormal",
  label: "log-normal",
  toDataScale: Math.exp,
  validateResponse: (value) => (value > 0 ? undefined : "values above 0"),
  computeLogLikelihood(observation, eta, parameters) {
    const logJacobian = observation.censoring === 0 ? -observation.response : 0;
    return normalFamily.computeLogLikelihood(observation, eta, parameters) + logJacobian;
  },
};
