import { beta } from "../../distributions/beta";
import { gamma } from "../../distributions/gamma";
import { normalQuantile } from "../../math/special";
import { describeDispersion, detectDispersion } from "../checks/dispersion";
import { countReciprocalMoments } from "./bernoulli";
import { getTotals, type Group } from "../groups/group-data";
import type { GroupModel } from "../groups/group-model";

/** The posterior's shape and rate, under Jeffreys' prior. */
function getGammaParameters(group: Group): [number, number] {
  const [total, exposure] = getTotals(group);
  return [0.5 + total, exposure];
}

export const poisson: GroupModel = {
  label: "Poisson",
  needs: { domain: "count" },
  location: "lambda",
  headline: "lambda",
  ratioMoments: (baseline) => countReciprocalMoments(getGammaParameters(baseline)[0]),
  describePrior: () => "Jeffreys' prior, p(λ) ∝ 1/√λ",
  describeSampler: () => "independent draws from the exact posterior",
  validateGroup: () => undefined,

  fit: (groups) => ({
    groups: groups.map((group) => [
      {
        name: "lambda",
        symbol: "λ",
        meaning: group.denominator ? "rate" : "mean count",
        exact: gamma(...getGammaParameters(group)),
      },
    ]),
    shared: [],
    markov: false,
    sampler(random) {
      const posteriors = groups.map(getGammaParameters);
      const variates = posteriors.map(([shape]) => random.gamma(shape));
      return (row) => {
        for (let group = 0; group < variates.length; group++) row[group] = variates[group]() / posteriors[group][1];
      };
    },
  }),

  /** Negative binomial. */
  getPredictive(group) {
    const [shape, rate] = getGammaParameters(group);
    const cdf = (value: number): number => (value < 0 ? 0 : beta(shape, Math.floor(value) + 1).cdf(rate / (rate + 1)));
    const quantile = (p: number): number => {
      const spread = Math.sqrt(shape * (rate + 1)) / rate;
      let [below, reached] = [-1, Math.ceil(shape / rate + (Math.abs(normalQuantile(p)) + 20) * (spread + 1))];
      while (reached - below > Math.max(1, reached * 1e-12)) {
        const middle = Math.floor((below + reached) / 2);
        if (cdf(middle) >= p) reached = middle;
        else below = middle;
      }
      return reached;
    };
    return { cdf, quantile };
  },

  checkFit(group, alarmRate) {
    const dispersion = detectDispersion(group, group.mean, alarmRate);
    return dispersion === undefined ? undefined : describeDispersion(dispersion, "Poisson");
  },
};
