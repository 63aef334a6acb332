import type { Distribution } from "../../../distributions/distribution";
import type { Random } from "../../../math/random";
import type { Prior } from "../../../spec/request";
import { formatCount } from "../../../text/text";
import type { Statistics } from "../../../data/statistics";

export interface Marginals {
  mu: Distribution;
  sigma2: Distribution;
  sigma: Distribution;
}

/** The normal model's posterior: all that its four methods, its plots and its report need. */
export interface NormalPosterior extends Marginals {
  yNew: Distribution;
  jointMode: { mu: number; sigma2: number };
  /** Unnormalised. */
  logDensity(mu: number, variance: number): number;
  /** μ given σ² is normal. */
  conditionalMean(variance: number): number;
  conditionalSd(variance: number): number;
  /** σ² given μ is inverse gamma. */
  conditionalShape: number;
  conditionalScale(mu: number): number;
  /** Generators of draws from the two marginals. */
  muVariates(random: Random): () => number;
  varianceVariates(random: Random): () => number;
}

export type PriorByKind<Kind extends Prior["kind"]> = Extract<Prior, { kind: Kind }>;

/** A prior is one file that implements this, and one line in `priors.ts`. */
export interface PriorFamily<P extends Prior = Prior> {
  formula(prior: P): string;
  /** Why the posterior would be improper, or out of reach. Reads on from the data's name. */
  validateGroup(data: Statistics, prior?: P): string | undefined;
  posterior(data: Statistics, prior: P): NormalPosterior;
  /** The prior's own marginals, if it is proper. */
  marginals?(prior: P): Marginals;
  /** The two conditionals as a student writes them, each with the slots that a step fills in. */
  conditionals: { mu: string; sigma2: string };
}

/** An improper prior needs enough values, and some spread among them. */
export function validateImproperPriorData(
  name: string,
  minCount: number,
  { n, sumSquaredDeviations: squares }: Statistics,
): string | undefined {
  const remedy = "or choose a proper prior (conjugate or independent).";
  if (n < minCount)
    return `has only ${formatCount(n, "value")}, and under the ${name} prior the posterior is improper with fewer than ${minCount}. Add values, ${remedy}`;
  if (squares > 0) return undefined;
  return `has no spread: all its values are equal, so under the ${name} prior the posterior is improper. Record more digits, ${remedy}`;
}

/** A proper prior suits any data, unless one of its numbers is so far from them that doubles cannot hold both. */
export function validatePriorScales(workable: Record<string, boolean>): string | undefined {
  const name = Object.keys(workable).find((key) => !workable[key]);
  return (
    name &&
    `is too far in scale from the prior's ${name} for the posterior to be computed. Give a less extreme ${name}, in the data's units.`
  );
}

/** Whether the numbers that both proper priors have are workable, in the form that `scaleObjection` takes. */
export function checkPriorScales(
  { n, mean, sumSquaredDeviations: squares }: Statistics,
  { mu0, alpha, beta }: PriorByKind<"conjugate" | "independent">,
): Record<string, boolean> {
  const sigma = Math.sqrt((beta + squares / 2) / (alpha + n / 2));
  return {
    alpha: alpha <= 1e15,
    beta: sigma > 1e-140 && sigma < 1e140,
    mu0: Math.abs(mu0 - mean) < Math.min(1e50 * sigma, 1e140),
  };
}
