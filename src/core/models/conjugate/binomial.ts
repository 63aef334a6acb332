import { describeDispersion, detectDispersion } from "../checks/dispersion";
import type { GroupModel } from "../groups/group-model";
import { bernoulli } from "./bernoulli";

/** Successes out of trials: the Bernoulli posterior on the totals, and a check that the rows share one probability. */
export const binomial: GroupModel = {
  ...bernoulli,
  label: "Binomial",
  needs: {},
  checkFit(group, alarmRate) {
    const dispersion = detectDispersion(group, group.mean * (1 - group.mean), alarmRate);
    if (dispersion === undefined) return undefined;
    const { problem, consequence } = describeDispersion(dispersion, "binomial");
    return { problem, consequence: `${consequence} Fit a model with the column that tells the rows apart.` };
  },
};
