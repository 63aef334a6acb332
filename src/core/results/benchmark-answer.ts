import { InputError } from "../errors";
import type { Finding } from "../finding";
import { maxBy } from "../math/arrays";
import { createIntervalFormatter, formatExact, formatPercent, formatProbability } from "../text/numbers";
import { formatCount, formatList } from "../text/text";
import type { Analysis } from "./analysis";
import { computeDecision } from "./decision";
import { getEstimate } from "./quantity-report";

/** More comparisons than this are counted, and the results table lists them. */
const MAX_SENTENCES = 3;

/** The ratio of two groups' times. */
interface TimeRatio {
  name: string;
  /** "sort: after takes", and "before". */
  subject: string;
  baseline: string;
  median: number;
  eti: [number, number];
}

function listTimeRatios(analysis: Analysis): TimeRatio[] {
  const { estimands = [], groupLocations = [], observations } = analysis.model ?? {};
  const origin = observations?.table?.layout.hints.origin;
  const pairs = origin?.kind === "benchmark" ? origin.pairs : undefined;
  return estimands.flatMap(({ kind, name, group = 0, baselineGroup = 0 }) => {
    if (kind !== "ratio" || groupLocations.length === 0) return [];
    const { label } = groupLocations[group];
    const pair = pairs?.find(({ after }) => after === label && after !== "after");
    const { median, eti } = getEstimate(analysis, analysis.getQuantity(name));
    return pair
      ? { name, subject: `${pair.name}: after takes`, baseline: "before", median, eti }
      : { name, subject: `${label} takes`, baseline: groupLocations[baselineGroup].label, median, eti };
  });
}

function formatRatio({ subject, baseline, median, eti }: TimeRatio): string {
  // To the first digit of the interval's half width, with at least two digits in its lower end.
  const exponent = Math.floor(Math.log10(Math.min((eti[1] - eti[0]) / 2, eti[0] / 10)));
  const isModerate = eti[0] > 1e-3 && eti[1] < 1e3 && exponent > -9;
  const format = isModerate ? (ratio: number) => ratio.toFixed(Math.max(0, -exponent)) : createIntervalFormatter(eti);
  return `${subject} ${format(median)} times as long as ${baseline} (${format(eti[0])} to ${format(eti[1])})`;
}

/** Returns undefined unless the analysis compares benchmark results. */
export function formatBenchmarkAnswer(analysis: Analysis): string[] | undefined {
  if (analysis.model?.observations?.table?.layout.hints.origin?.kind !== "benchmark") return undefined;
  const ratios = listTimeRatios(analysis);
  if (ratios.length === 0) return undefined;
  if (ratios.length <= MAX_SENTENCES) return ratios.map((ratio) => `${formatRatio(ratio)}.`);
  const slowerCount = ratios.filter(({ eti }) => eti[0] > 1).length;
  const fasterCount = ratios.filter(({ eti }) => eti[1] < 1).length;
  const level = formatPercent(analysis.summary.level);
  return [
    `Of ${formatCount(ratios.length, "comparison")}, the ${level} interval shows a longer time in ${slowerCount} and a shorter time in ${fasterCount}.`,
    `At the highest ratio, ${formatRatio(maxBy(ratios, ({ median }) => median))}.`,
    `At the lowest ratio, ${formatRatio(maxBy(ratios, ({ median }) => -median))}.`,
  ];
}

/** An error finding if a ratio exceeds `maxSlowdown` with at least the probability of the intervals. */
export function checkSlowdown(analysis: Analysis): Finding | undefined {
  const { level, decision } = analysis.summary;
  const { maxSlowdown: threshold } = decision;
  if (threshold === undefined) return undefined;
  const ratios = listTimeRatios(analysis);
  if (ratios.length === 0)
    throw new InputError("A limit on the slowdown needs two groups to compare, and there is one.");
  const slower = ratios.filter(
    ({ name }) => computeDecision(analysis, analysis.getQuantity(name), { threshold, byFactor: true }).pAbove >= level,
  );
  if (slower.length === 0) return undefined;
  return {
    code: "slowdown",
    severity: "error",
    message: `The time ratio is above ${formatExact(threshold)} with a probability of at least ${formatProbability(level)}: ${formatList(slower.map(formatRatio), 5)}.`,
    quantities: slower.map(({ name }) => name),
  };
}
