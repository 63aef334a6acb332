import type { FamilyId } from "../../families/family";
import { concatenate, extent } from "../../math/arrays";
import type { GroupObservations } from "../../data/group-observations";
import type { Data } from "../groups/group-data";
import { MODELS } from "../groups/group-models";
import type { ModelCheckFailure } from "../groups/group-model";
import { chooseFamily, createFamilyRemedy, type FamilyRemedy } from "./choose-family";

/** The negative binomial and ordinal models are formula models, which take one column of a file. */
function allowsFormulaModel({ table, groups }: Data): boolean {
  return table !== undefined && table.minus === undefined && groups.every(({ field }) => field === groups[0].field);
}

/** The held values. If they are a selection, it may have missed the outliers, so the extremes are added. */
function listValues({ values, tally }: GroupObservations): Float64Array {
  return values.length === tally.n ? values : concatenate([values, [tally.lowest[0].value, tally.highest[0].value]]);
}

/** The model to offer for groups that failed their check. `alarmRate` is what each group may spend on a check. */
export function chooseGroupRemedy(data: Data, failure: ModelCheckFailure, alarmRate: number): FamilyRemedy | undefined {
  const { model, groups } = data;
  if (model === "poisson" && failure.kind === "overdispersed" && allowsFormulaModel(data))
    return createFamilyRemedy("negbinomial");
  // No other model has trials or exposures.
  if (groups.some(({ sample, denominator }) => !sample || denominator !== undefined)) return undefined;

  const values = groups.map(({ sample }) => listValues(sample as GroupObservations));
  const isAvailable = (family: FamilyId): boolean => {
    if (family === "negbinomial" || family === "ordinal") return allowsFormulaModel(data);
    if (family === "poisson")
      return !groups.some((group) => MODELS.poisson.checkFit(group, alarmRate, () => values[0]));
    // The continuous models need a spread in every group.
    const hasSpread = groups.every(({ sumSquaredDeviations }) => sumSquaredDeviations > 0);
    return family === "bernoulli" || (hasSpread && (family !== "student" || failure.kind === "outliers"));
  };
  const range = extent(values.flatMap(extent));
  const isDegenerate = failure.kind === "collapsed";
  return chooseFamily({ current: model, values, range, sharesSpread: false, isAvailable, isDegenerate });
}
