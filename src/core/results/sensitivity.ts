import { computeEqualTailedInterval, type Distribution } from "../distributions/distribution";
import type { Interval } from "../math/order-statistics";
import { convertPrior } from "../models/conjugate/priors/elicit";
import { getPriorFamily, PRIOR_KINDS } from "../models/conjugate/priors/priors";
import { poolStatistics } from "../data/statistics";
import type { Prior } from "../spec/request";
import { createIntervalFormatter, DASH, formatPercent } from "../text/numbers";
import type { Analysis } from "./analysis";
import { getFocusQuantities } from "./answer";
import { requireNormalModel } from "./methods-comparison";
import { formatInterval, type TextTable } from "./summary-table";

export interface PriorResult {
  prior: Prior;
  /** Empty if the posterior is improper under this prior. */
  quantities: { name: string; median: number; eti: Interval }[];
}

/** The answer under each kind of prior. The other kinds say as nearly as they can what the chosen one says. */
export function computeSensitivity(analysis: Analysis): { results: PriorResult[]; table: TextTable } {
  const { normal, groups } = requireNormalModel(analysis, "The sensitivity to the prior");
  const { level } = analysis.summary;
  const chosen = normal.settings.prior;
  const names = [getFocusQuantities(analysis)[0].name, analysis.listByKind("sigma")[0].name];
  const results = PRIOR_KINDS.map((kind): PriorResult => {
    const prior = convertPrior(kind, chosen, poolStatistics(groups.statistics));
    const estimands = normal.refitWithPrior(prior)?.estimands;
    const quantities = (estimands ? names : []).map((name) => {
      const exact = estimands?.find((estimand) => estimand.name === name)?.exact as Distribution;
      return { name, median: exact.quantile(0.5), eti: computeEqualTailedInterval(exact, level) };
    });
    return { prior, quantities };
  });
  const rows = results.map(({ prior, quantities }) => [
    `${prior.kind}${prior === chosen ? " (chosen)" : ""}`,
    ...(quantities.length > 0
      ? quantities.flatMap(({ median, eti }) => [createIntervalFormatter(eti)(median), formatInterval(eti)])
      : [DASH, "improper posterior", DASH, DASH]),
    getPriorFamily(prior).formula(prior),
  ]);
  const headings = ["Prior", ...names.flatMap((name) => [name, `${formatPercent(level)} interval`]), "Form"];
  return { results, table: { headings, rows } };
}
