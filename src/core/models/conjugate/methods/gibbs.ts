import { clamp } from "../../../math/arrays";
import type { NormalPosterior } from "../priors/prior";
import type { ChainStart, Method } from "./method";

/** Overdispersed: chains start on alternate sides of σ²'s median, several times further out than its 95% interval. */
export function getInitialVariance({ sigma2 }: NormalPosterior, { chain, variance }: ChainStart): number {
  if (variance !== undefined) return variance;
  const median = sigma2.quantile(0.5);
  const reach = 2 + 2 / (1 + Math.floor(chain / 2));
  return median * clamp((sigma2.quantile(chain % 2 ? 0.975 : 0.025) / median) ** reach, 1e-4, 1e4);
}

export const gibbs: Method = {
  label: "Gibbs",
  how: "μ given σ², then σ² given μ, in turn",
  markov: true,
  sampler(posterior, random, start) {
    const gamma = random.gamma(posterior.conditionalShape);
    const last = Float64Array.of(getInitialVariance(posterior, start));
    return (row, offset) => {
      const mu = posterior.conditionalMean(last[0]) + posterior.conditionalSd(last[0]) * random.normal();
      row[offset] = mu;
      row[offset + 1] = last[0] = posterior.conditionalScale(mu) / gamma();
    };
  },
};
