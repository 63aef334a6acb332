import { createDifferenceDistribution } from "../../distributions/difference";
import { exponentiateDistribution } from "../../distributions/transformed";
import type { ColumnCombination } from "../../draws/combine-columns";
import type { Data } from "./group-data";
import { countFiniteMoments, type Estimand } from "../estimand";
import type { GroupModel } from "./group-model";

/** A group's estimands, by kind. Each is a column of the sampler. */
export type GroupEstimands = Record<string, Estimand>;

function combineDraws(operation: ColumnCombination["operation"], ...inputs: Estimand[]): ColumnCombination {
  return { operation, columns: inputs.map(({ source }) => source as number) };
}

/** How the group at index `group` differs from the one at index `baseline`. */
export function compareGroups(
  model: GroupModel,
  data: Data,
  estimands: GroupEstimands[],
  group: number,
  baseline: number = 0,
): Estimand[] {
  const [current, base] = [estimands[group], estimands[baseline]];
  const [label, baseLabel] = [data.groups[group].label, data.groups[baseline].label];
  const [location, baseLocation] = [current[model.location], base[model.location]];
  const suffix = baseline === 0 ? `[${label}]` : `[${label},${baseLabel}]`;
  const createNames = (kind: string, symbol: string = kind) => ({
    kind,
    name: kind + suffix,
    symbol: symbol + suffix,
    group,
    comparedLabel: label,
    baselineGroup: baseline,
  });
  const describe = (meaning: string, operator: string) => ({
    meaning: `${meaning} in ${label} ${operator} that in ${baseLabel}`,
    subject: `the ${meaning} of ${data.subject} in ${label} ${operator} that in ${baseLabel}`,
  });

  const exact =
    location.exact && baseLocation.exact && createDifferenceDistribution(location.exact, baseLocation.exact);
  const diff: Estimand = {
    ...createNames("diff"),
    ...describe(location.meaning, "minus"),
    companion: model.ratioMoments && `ratio${suffix}`,
    takesThreshold: !model.logarithmic,
    exact,
    source: combineDraws("difference", location, baseLocation),
  };
  const ratio: Estimand = {
    ...createNames("ratio"),
    ...describe(current[model.headline].meaning, "over"),
    isRatio: true,
    moments: model.ratioMoments?.(data.groups[baseline]) ?? 0,
    ...(model.logarithmic
      ? {
          exact: exact && exponentiateDistribution(exact),
          followsPrevious: true,
          source: combineDraws("exponentiatedDifference", location, baseLocation),
        }
      : { source: combineDraws("ratio", location, baseLocation) }),
  };
  if (!current.sigma) return [diff, ratio];

  const effectMeaning = `${label} minus ${baseLabel}, in standard deviations`;
  const effect: Estimand = {
    ...createNames("effect"),
    meaning: effectMeaning,
    subject: `the effect (${effectMeaning})`,
    source: combineDraws("standardizedDifference", location, baseLocation, current.sigma, base.sigma),
  };
  const sigmaRatio: Estimand = {
    ...createNames("sigmaRatio", "σ ratio"),
    ...describe("σ", "over"),
    isRatio: true,
    moments: countFiniteMoments(current.sigma),
    source: combineDraws("ratio", current.sigma, base.sigma),
  };
  return [diff, ratio, effect, sigmaRatio];
}
