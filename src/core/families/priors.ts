import type { Observations, ParameterPrior } from "./family";

/** The scale of the Student-t priors on a link's scale. */
export const LINK_PRIOR_SCALE = 2.5;

/** The log density of t₃(0, 1), up to a constant. */
export function computeLogT3(x: number): number {
  return -2 * Math.log1p((x * x) / 3);
}

export function differentiateLogT3(x: number): number {
  return (-4 * x) / (3 + x * x);
}

/** The prior of a parameter `lowerBound + exp(x)`, as a density of the unconstrained x. */
export interface ScalarPrior {
  initialValue: number;
  lowerBound: number;
  computeLogDensity(x: number): number;
  differentiate(x: number): number;
}

export const HALF_T3_PRIOR: ScalarPrior = {
  initialValue: Math.log(0.5),
  lowerBound: 0,
  computeLogDensity: (x) => x + computeLogT3(Math.exp(x)),
  differentiate: (x) => 1 + Math.exp(x) * differentiateLogT3(Math.exp(x)),
};

export function combineScalarPriors(priors: ScalarPrior[]): ParameterPrior {
  return {
    initialPosition: priors.map(({ initialValue }) => initialValue),
    constrain(position, parameters) {
      for (let index = 0; index < priors.length; index++)
        parameters[index] = priors[index].lowerBound + Math.exp(position[index]);
    },
    backpropagate(position, _parameters, parameterGradient, gradient) {
      let logPrior = 0;
      for (let index = 0; index < priors.length; index++) {
        const x = position[index];
        logPrior += priors[index].computeLogDensity(x);
        gradient[index] = parameterGradient[index] * Math.exp(x) + priors[index].differentiate(x);
      }
      return logPrior;
    },
  };
}

export function getSigmaNames({ sigmaGroups }: Observations): string[] {
  return sigmaGroups?.levels.map((level) => `sigma[${level}]`) ?? ["sigma"];
}

export function getSigmaPriors(observations: Observations): ScalarPrior[] {
  return getSigmaNames(observations).map(() => HALF_T3_PRIOR);
}
