import type { NormalSettings } from "../../spec/analysis-spec";
import { METHODS } from "./methods/methods";
import { checkNormalFit } from "../checks/normal-fit";
import { type Statistics, weightStatistics } from "../../data/statistics";
import type { GroupPosterior, GroupModel, Parameter } from "../groups/group-model";
import type { Predictive } from "../estimand";
import type { NormalPosterior } from "./priors/prior";
import { getPriorFamily } from "./priors/priors";

function listNormalParameters({ mu, sigma2, sigma, yNew }: NormalPosterior, scale: string): Parameter[] {
  return [
    { name: "mu", symbol: "μ", meaning: `mean${scale}`, exact: mu },
    { name: "sigma2", symbol: "σ²", meaning: `variance${scale}`, exact: sigma2 },
    { name: "sigma", symbol: "σ", meaning: `standard deviation${scale}`, exact: sigma, followsPrevious: true },
    { name: "yNew", symbol: "ỹ", meaning: `next value${scale}`, exact: yNew },
  ];
}

/** `extra` adds a last parameter to each group, a function of its μ. */
export function fitNormal(
  groups: Statistics[],
  { prior, method, start }: NormalSettings,
  scale: string = "",
  extra?: { parameter(posterior: NormalPosterior): Parameter; computeValue(mu: number): number },
): GroupPosterior {
  const posteriors = groups.map((group) => getPriorFamily(prior).posterior(group, prior));
  const width = extra ? 5 : 4;
  return {
    groups: posteriors.map((posterior) => [
      ...listNormalParameters(posterior, scale),
      ...(extra ? [extra.parameter(posterior)] : []),
    ]),
    shared: [],
    markov: METHODS[method].markov,
    normal: posteriors,
    sampler(random, chain) {
      const steps = posteriors.map((posterior) =>
        METHODS[method].sampler(posterior, random, { chain, variance: start }),
      );
      return (row) => {
        for (let group = 0, offset = 0; group < steps.length; group++, offset += width) {
          steps[group](row, offset);
          row[offset + 2] = Math.sqrt(row[offset + 1]);
          row[offset + 3] = row[offset] + row[offset + 2] * random.normal();
          if (extra) row[offset + 4] = extra.computeValue(row[offset]);
        }
      };
    },
  };
}

export const normal: GroupModel = {
  label: "Normal",
  needs: {},
  hasBayesFactor: true,
  location: "mu",
  headline: "mu",
  describePrior: ({ prior }) => `the ${prior.kind} prior, ${getPriorFamily(prior).formula(prior)}`,
  describeSampler: ({ method }) => `the ${METHODS[method].label} method (${METHODS[method].how})`,
  validateGroup: (group, { prior }) =>
    getPriorFamily(prior).validateGroup(weightStatistics(group, group.weight), prior),
  fit: (groups, settings) =>
    fitNormal(
      groups.map((group) => weightStatistics(group, group.weight)),
      settings,
    ),
  getPredictive: (_group, parameters) => parameters.find(({ name }) => name === "yNew")?.exact as Predictive,
  checkFit: ({ sample }, alarm) => sample && checkNormalFit(sample.tally, alarm),
};
