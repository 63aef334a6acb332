import type { Distribution } from "../../distributions/distribution";
import { exponentiateDistribution } from "../../distributions/transformed";
import type { SufficientStatistics } from "../../data/sufficient-statistics";
import { checkNormalFit } from "../checks/normal-fit";
import { weightStatistics } from "../../data/statistics";
import type { Group } from "../groups/group-data";
import type { GroupModel } from "../groups/group-model";
import { fitNormal, normal } from "./normal";

export function logTransformGroup(group: Group): Group {
  const { n, mean, sumSquaredDeviations: squares } = group.sample?.logs as SufficientStatistics;
  return { ...group, n, mean, sumSquaredDeviations: squares };
}

/** The normal model for the logarithms. */
export const lognormal: GroupModel = {
  ...normal,
  label: "Log-normal",
  needs: { domain: "positive", logs: true },
  hasBayesFactor: false,
  headline: "geometricMean",
  logarithmic: true,
  describePrior: (settings) => `${normal.describePrior(settings)}, on the log scale`,
  validateGroup: (group, settings) => normal.validateGroup(logTransformGroup(group), settings),
  fit: (groups, settings) =>
    fitNormal(
      groups.map((group) => weightStatistics(logTransformGroup(group), group.weight)),
      settings,
      " of the logarithm",
      {
        parameter: ({ mu }) => ({
          name: "geometricMean",
          symbol: "exp μ",
          meaning: "geometric mean",
          exact: exponentiateDistribution(mu),
        }),
        computeValue: Math.exp,
      },
    ),
  getPredictive: (group, parameters, draws) =>
    exponentiateDistribution(normal.getPredictive(group, parameters, draws) as Distribution),
  checkFit(group, alarmRate) {
    const onLogs = checkNormalFit(group.sample?.logs as SufficientStatistics, alarmRate, Math.exp);
    return onLogs && { ...onLogs, problem: `${onLogs.problem}, even on the log scale` };
  },
};
