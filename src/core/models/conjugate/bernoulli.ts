import { beta } from "../../distributions/beta";
import { getTotals, type Group } from "../groups/group-data";
import type { GroupModel } from "../groups/group-model";

/** The posterior's two shapes, under Jeffreys' prior. */
function getShapes(group: Group): [number, number] {
  const [ones, n] = getTotals(group);
  return [0.5 + ones, 0.5 + n - ones];
}

/** 1/x has a mean if the density of x near 0 falls faster than shape 1 allows, and an sd beyond shape 2. */
export function countReciprocalMoments(shape: number): number {
  return shape > 2 ? 2 : shape > 1 ? 1 : 0;
}

export const bernoulli: GroupModel = {
  label: "Bernoulli",
  needs: { domain: "binary" },
  location: "p",
  headline: "p",
  ratioMoments: (baseline) => countReciprocalMoments(getShapes(baseline)[0]),
  describePrior: () => "Jeffreys' prior, p ~ Beta(½, ½)",
  describeSampler: () => "independent draws from the exact posterior",
  validateGroup: () => undefined,

  fit: (groups) => ({
    groups: groups.map((group) => [
      { name: "p", symbol: "p", meaning: "proportion", exact: beta(...getShapes(group)) },
    ]),
    shared: [],
    markov: false,
    sampler(random) {
      const [ones, zeros] = [0, 1].map((side) => groups.map((group) => random.gamma(getShapes(group)[side])));
      return (row) => {
        for (let group = 0; group < ones.length; group++) {
          const success = ones[group]();
          row[group] = success / (success + zeros[group]());
        }
      };
    },
  }),

  getPredictive(group) {
    const [ones, zeros] = getShapes(group);
    const pZero = zeros / (ones + zeros);
    return { cdf: (value) => (value < 0 ? 0 : value < 1 ? pZero : 1), quantile: (p) => +(p > pZero) };
  },
  // Any run of zeros and ones is a Bernoulli sample; only its order can speak against the model.
  checkFit: () => undefined,
};
