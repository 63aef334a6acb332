import { computeWeightedMoments } from "../../data/weighted-statistics";
import type { Finding } from "../../finding";
import { extent, range } from "../../math/arrays";
import { formatSignificant, formatToDecimalExponent } from "../../text/numbers";
import { formatCount, formatList } from "../../text/text";
import type { Analysis } from "../analysis";
import { formatRowLabel, type PointwiseLoo } from "./pointwise-loo";

export interface FlaggedRow {
  /** Counted from 1, among the rows that were used. */
  row: number;
  label: string;
  line?: number;
  field?: number;
  paretoK: number;
}

export interface LooReport {
  elpd: number;
  se: number;
  pLoo: number;
  /** The number of observations. Frequencies are summed. */
  n: number;
  maxParetoK: number;
  paretoThreshold: number;
  /** The rows whose k is above `paretoThreshold`, the highest first. */
  highParetoK: FlaggedRow[];
  text: string;
}

/** The total of pointwise `values`, and its standard error √(n · var). A row counts `weights[row]` times. */
export function computeTotal(values: Float64Array, weights?: Float64Array): { total: number; se: number; n: number } {
  const { n, mean, sumSquaredDeviations } = computeWeightedMoments(values, weights ?? values.map(() => 1));
  return { total: n * mean, se: Math.sqrt((n * sumSquaredDeviations) / (n - 1)), n };
}

/** One decimal, as R prints it, or two digits of a value that would then show as 0. */
export function formatElpd(value: number): string {
  return Math.abs(value) < 0.1 ? formatSignificant(value, 2) : formatToDecimalExponent(value, -1);
}

export function formatParetoK(k: number): string {
  return formatToDecimalExponent(k, -2);
}

export function describeRow(loo: PointwiseLoo, row: number): FlaggedRow {
  const { lines, fields } = (loo.origin ? undefined : loo.identity) ?? {};
  return {
    row: row + 1,
    label: formatRowLabel(loo, row),
    line: lines?.[row] || undefined,
    field: fields && fields[row] >= 0 ? fields[row] : undefined,
    paretoK: loo.paretoK[row],
  };
}

export function createLooReport(loo: PointwiseLoo): LooReport {
  const { paretoK, paretoThreshold } = loo;
  const weights = loo.identity?.weights;
  const { total: elpd, se, n } = computeTotal(loo.elpd, weights);
  const pLoo = computeTotal(loo.lpd, weights).total - elpd;
  const highParetoK = range(paretoK.length)
    .filter((row) => paretoK[row] > paretoThreshold)
    .sort((a, b) => paretoK[b] - paretoK[a])
    .map((row) => describeRow(loo, row));
  const maxParetoK = highParetoK[0]?.paretoK ?? (paretoK.some(Number.isFinite) ? extent(paretoK)[1] : NaN);
  const text = `Leave-one-out over ${formatCount(n, "observation")}: the expected log predictive density (elpd) is ${formatElpd(elpd)}, with a standard error of ${formatElpd(se)}, and the effective number of parameters is ${formatElpd(pLoo)}.`;
  return { elpd, se, pLoo, n, maxParetoK, paretoThreshold, highParetoK, text };
}

export function createParetoFinding({ request, model }: Analysis, report: LooReport): Finding | undefined {
  const { highParetoK, paretoThreshold, maxParetoK } = report;
  if (highParetoK.length === 0) return undefined;
  const labels = formatList([...new Set(highParetoK.map(({ label }) => label))], 4);
  const evidence = Number.isFinite(maxParetoK)
    ? `Pareto k reaches ${formatParetoK(maxParetoK)}, and should be at most ${formatParetoK(paretoThreshold)}`
    : "there are too few distinct draws to estimate Pareto k";
  const needsMoreDraws = maxParetoK <= 0.7 || !Number.isFinite(maxParetoK);
  const advice = needsMoreDraws
    ? "More draws may mend it."
    : "The fit depends strongly on such a row, so the elpd is probably too high. Check the data there, or use a model with heavier tails or fewer parameters.";
  const { line } = highParetoK[0];
  return {
    code: "pareto-k",
    severity: "warning",
    message: `Leave-one-out is unreliable for ${formatCount(highParetoK.length, "row")} (${labels}): ${evidence}. ${advice}`,
    file: model && line ? request.file : undefined,
    line,
  };
}
