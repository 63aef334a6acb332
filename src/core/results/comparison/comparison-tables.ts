import { maxBy } from "../../math/arrays";
import type { Interval } from "../../math/order-statistics";
import { createRowFormatter, DASH, formatEss, formatPercent, formatRhat } from "../../text/numbers";
import { getMinEss, type Health } from "../health";
import { formatElpd, formatParetoK } from "../loo/loo-report";
import type { QuantityReport } from "../quantity-report";
import type { TextTable } from "../summary-table";
import { type ComparisonReport, formatShift, type RunReport } from "./comparison-report";

const VERDICT_LABELS: Record<Health, string> = { good: "sound", warning: "use with care", error: "do not trust" };

export function buildRunsTable(runs: Omit<RunReport, "quantities">[]): TextTable {
  return {
    headings: ["Run", "Chains", "Max R-hat", "Min bulk ESS", "Min tail ESS"],
    rows: runs.map(({ name, verdict, maxRhat, minEssBulk, minEssTail }) => [
      name,
      VERDICT_LABELS[verdict.health],
      Number.isFinite(maxRhat) ? formatRhat(maxRhat) : DASH,
      formatEss(minEssBulk),
      formatEss(minEssTail),
    ]),
  };
}

/** The best run first. Undefined if no run has been cross-validated. */
export function buildLooTable(runs: Omit<RunReport, "quantities">[]): TextTable | undefined {
  const rows = runs
    .flatMap(({ loo, ...run }) => (loo ? { ...run, ...loo } : []))
    .sort((a, b) => b.elpd - a.elpd)
    .map(({ name, elpdDiff = NaN, seDiff = NaN, elpd, se, pLoo, maxParetoK }) => [
      name,
      ...[elpdDiff, seDiff, elpd, se, pLoo].map(formatElpd),
      formatParetoK(maxParetoK),
    ]);
  const headings = ["Run", "Difference", "SE of it", "elpd", "SE", "Parameters", "Max k"];
  return rows.length > 0 ? { headings, rows } : undefined;
}

/** Each shared quantity with its report in each run, or undefined where a run lacks it. */
export function listSharedReports({
  runs,
  shared,
}: ComparisonReport): (ComparisonReport["shared"][number] & { reports: (QuantityReport | undefined)[] })[] {
  const indices = runs.map(({ quantities }) => new Map(quantities.map((quantity) => [quantity.name, quantity])));
  return shared.map((quantity) => ({ ...quantity, reports: indices.map((index) => index.get(quantity.name)) }));
}

/** One precision for a quantity in all runs: that of the narrowest interval. */
export function createSharedFormatter(intervals: Interval[]): (value: number) => string {
  return createRowFormatter(maxBy(intervals, ([low, high]) => low - high || -Infinity));
}

/** A row for each run of each of the first `maxCount` shared quantities. */
export function buildSharedTable(report: ComparisonReport, maxCount: number = Infinity): TextTable {
  const rows = listSharedReports(report)
    .slice(0, maxCount)
    .flatMap(({ name, shift, reports }) => {
      const members = reports.flatMap((member, run) =>
        member ? { ...(member.exact ?? member.draws), ess: getMinEss(member.draws), run } : [],
      );
      const formatValue = createSharedFormatter(members.map(({ eti }) => eti));
      return members.map(({ median, eti, ess, run }, index) => [
        index === 0 ? name : "",
        index === 0 ? formatShift(shift) : "",
        report.runs[run].name,
        formatValue(median),
        eti.map(formatValue).join(" to "),
        formatEss(ess),
      ]);
    });
  return {
    headings: ["Quantity", "Shift (sd)", "Run", "Median", `${formatPercent(report.level)} interval`, "ESS"],
    rows,
  };
}

export function listComparisonTables(report: ComparisonReport, maxQuantityCount?: number): TextTable[] {
  return [buildRunsTable(report.runs), buildLooTable(report.runs), buildSharedTable(report, maxQuantityCount)].filter(
    (table): table is TextTable => table !== undefined && table.rows.length > 0,
  );
}
