import type { Interval } from "../math/order-statistics";
import {
  DASH,
  formatEss,
  createRowFormatter,
  createIntervalFormatter,
  formatPercent,
  formatRhat,
  formatSignificant,
} from "../text/numbers";
import type { QuantityReport } from "./quantity-report";

/** A table as people read it. The view, the terminal, Markdown and LaTeX all show this. */
export interface TextTable {
  headings: string[];
  rows: string[][];
}

export interface SummaryColumn {
  field: keyof NonNullable<QuantityReport["reasons"]>;
  heading: string;
  explanation: string;
}

export function getSummaryColumns(level: number, withMode: boolean): SummaryColumn[] {
  const share = formatPercent(level);
  const columns: [SummaryColumn["field"], string, string][] = [
    ["mean", "Mean", "The posterior mean."],
    ["sd", "SD", "The posterior standard deviation: how uncertain the quantity is."],
    ["median", "Median", "The value with half the probability on each side."],
    ["mode", "Mode", "Where the exact density is highest."],
    ["eti", `${share} interval`, `The equal-tailed interval: it holds ${share}, with the rest split evenly.`],
    ["hdi", `Shortest ${share}`, `The shortest interval that holds ${share} of the probability.`],
    ["rhat", "R-hat", "Rank-normalised split R-hat. Above 1.01, the chains do not agree yet."],
    ["essBulk", "Bulk ESS", "How many independent draws these are worth, for the centre. Aim for 400 or more."],
    ["essTail", "Tail ESS", "How many independent draws these are worth, for the 5% and 95% quantiles."],
    ["mcseMean", "MCSE", "The Monte Carlo standard error: how far the draws' mean may be from the true one."],
  ];
  return columns
    .filter(([field]) => withMode || field !== "mode")
    .map(([field, heading, explanation]) => ({ field, heading, explanation }));
}

export function formatInterval(
  interval: Interval,
  format: (value: number) => string = createIntervalFormatter(interval),
): string {
  return interval.some(Number.isNaN) ? DASH : interval.map(format).join(" to ");
}

/** Exact figures where there are any, unless `fromDraws`. */
export function formatSummaryCells(
  { exact, draws }: QuantityReport,
  fromDraws = false,
): Record<SummaryColumn["field"], string> {
  const { mean, sd, median, eti, hdi } = (!fromDraws && exact) || draws;
  const format = createRowFormatter((exact ?? draws).eti);
  return {
    mean: format(mean),
    sd: format(sd),
    median: format(median),
    mode: exact && !fromDraws ? format(exact.mode) : DASH,
    eti: formatInterval(eti, format),
    hdi: formatInterval(hdi, format),
    rhat: formatRhat(draws.rhat),
    essBulk: formatEss(draws.essBulk),
    essTail: formatEss(draws.essTail),
    mcseMean: formatSignificant(draws.mcseMean, 2),
  };
}

export function buildSummaryTable(quantities: QuantityReport[], level: number): TextTable {
  const columns = getSummaryColumns(
    level,
    quantities.some(({ exact }) => exact),
  );
  return {
    headings: ["Quantity", ...columns.map(({ heading }) => heading)],
    rows: quantities.map((quantity) => {
      const cells = formatSummaryCells(quantity);
      return [quantity.name, ...columns.map(({ field }) => cells[field])];
    }),
  };
}

/**
 * The quantities of a table that people read. A mixed model's effects of single units would bury the rest, and a ratio
 * whose interval reaches 0 only says that the baseline may be 0.
 */
export function selectReadableQuantities({
  model,
  quantities,
}: {
  model?: string;
  quantities: QuantityReport[];
}): QuantityReport[] {
  const isOmitted = ({ name, draws }: QuantityReport): boolean =>
    name.startsWith("r[") || (name.startsWith("ratio[") && draws.eti[0] < 0);
  return model === undefined ? quantities : quantities.filter((quantity) => !isOmitted(quantity));
}

/** Why values are missing from a row. Tails that are heavy only in theory, under a tight interval, need no note. */
export function listMissingValueReasons({ reasons = {}, draws: { eti, median } }: QuantityReport): string[] {
  const isTight = eti[1] - eti[0] < Math.abs(median) && eti[1] > eti[0];
  const { mean: _mean, sd: _sd, mcseMean: _mcse, mode: _mode, ...diagnostics } = reasons;
  return [...new Set(Object.values(isTight ? diagnostics : reasons))];
}
