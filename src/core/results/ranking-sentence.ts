import { maxBy, range } from "../math/arrays";
import type { Estimand } from "../models/estimand";
import { createIntervalFormatter, formatPercent, formatProbability } from "../text/numbers";
import { formatInteger } from "../text/text";
import type { Analysis } from "./analysis";
import { getGroupRanks } from "./group-ranks";
import { getEstimate } from "./quantity-report";
import { formatInterval } from "./summary-table";

/** A bare number would read as a value. */
const formatGroup = (label: string): string => (Number.isNaN(Number(label)) ? label : `group ${label}`);

/** With more than two groups, the one clause that precedes the result tables. It starts in lower case. */
export function formatRankingClause(analysis: Analysis): string | undefined {
  const { groupLocations: locations = [], focus = [] } = analysis.model ?? {};
  if (locations.length <= 2) return undefined;
  const ranks = getGroupRanks(analysis);
  const top = maxBy(range(ranks.length), (group) => ranks[group].pHighest);
  const estimate = ({ name }: Estimand) => getEstimate(analysis, analysis.getQuantity(name));
  const getDistance = (comparison: Estimand): number => {
    const { median } = estimate(comparison);
    return Math.abs(comparison.isRatio ? Math.log(median) : median);
  };
  const largest = maxBy(
    focus.filter(({ baselineGroup }) => baselineGroup === 0),
    getDistance,
  );
  const { median, eti } = estimate(largest);
  const format = createIntervalFormatter(eti);
  const kind = largest.kind === "oddsRatio" ? "an odds ratio" : largest.isRatio ? "a ratio" : "a difference";
  return (
    `among ${formatInteger(locations.length)} groups, ${locations[top].estimand.subject} is the highest with probability ${formatProbability(ranks[top].pHighest)}; ` +
    `the furthest from ${formatGroup(locations[0].label)} is ${formatGroup(locations[largest.group ?? 0].label)}, with ${kind} of ${format(median)} ` +
    `(${formatPercent(analysis.summary.level)} interval ${formatInterval(eti, format)})`
  );
}
