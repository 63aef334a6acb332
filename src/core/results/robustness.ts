import type { Analysis } from "./analysis";
import type { Distribution } from "../distributions/distribution";
import type { Interval } from "../math/order-statistics";
import type { Data } from "../models/groups/group-data";
import { formatList, formatCount } from "../text/text";
import { getFocusQuantities } from "./answer";
import { formatExact, createIntervalFormatter } from "../text/numbers";
import { getEstimate, getExactSummary } from "./quantity-report";
import { formatInterval } from "./summary-table";
import { translateTableLocations } from "../io/csv/read-findings";

interface Answer {
  median: number;
  eti: Interval;
}

export interface DiscountedRow {
  /** 0 for a value that stands on no line. */
  line: number;
  value: number;
  group: string;
  /** How much it counts, where a value at the centre counts 1. */
  weight: number;
}

/** The Student-t answer beside the normal one. */
export interface Robustness {
  answers: { name: string; student: Answer; normal: Answer; survives: boolean }[];
  discountedCount: number;
  /** The most discounted first, and at most a hundred. */
  discounted: DiscountedRow[];
  text: string;
}

const DISCOUNTED_BELOW = 0.25;

function listDiscountedRows(analysis: Analysis, { groups }: Data): DiscountedRow[] {
  const getMedian = (kind: string, group = 0): number => getEstimate(analysis, analysis.listByKind(kind)[group]).median;
  const nu = getMedian("nu");
  const rows: DiscountedRow[] = [];
  groups.forEach(({ label, sample }, group) => {
    const [mu, sigma] = [getMedian("mu", group), getMedian("sigma", group)];
    sample?.values.forEach((value, row) => {
      const weight = nu / (nu + ((value - mu) / sigma) ** 2);
      if (weight < DISCOUNTED_BELOW) rows.push({ line: sample.lines[row], value, group: label, weight });
    });
  });
  return rows.sort((a, b) => a.weight - b.weight);
}

export function assessRobustness(analysis: Analysis): Robustness | undefined {
  const { groups, fitNormalAlternative } = analysis.model ?? {};
  if (!groups || !fitNormalAlternative) return undefined;
  const { data } = groups;
  const { level, decision } = analysis.summary;
  const { threshold = 0 } = decision;
  const { estimands } = analysis.memoize(assessRobustness, fitNormalAlternative);
  const getSide = ({ eti }: Answer): number => (eti[0] > threshold ? 1 : eti[1] < threshold ? -1 : 0);
  const containsMedian = ({ eti }: Answer, { median }: Answer): boolean => median >= eti[0] && median <= eti[1];
  // One mean is compared with a threshold only if the user gave one.
  const bySide = data.groups.length > 1 || decision.threshold !== undefined;
  const answers = getFocusQuantities(analysis).map((quantity) => {
    const exact = estimands.find(({ name }) => name === quantity.name)?.exact as Distribution;
    const [student, normal] = [getEstimate(analysis, quantity), getExactSummary(exact, level)].map(
      ({ median, eti }) => ({
        median,
        eti,
      }),
    );
    const survives = bySide
      ? getSide(student) === getSide(normal)
      : containsMedian(student, normal) && containsMedian(normal, student);
    return { name: quantity.name, student, normal, survives };
  });
  const discounted = analysis.memoize(listDiscountedRows, () => listDiscountedRows(analysis, data));

  const changed = answers.filter(({ survives }) => !survives);
  const { name, normal } = changed[0] ?? answers[0];
  const test = bySide
    ? `${changed.length > 0 ? "do not agree" : "agree"} on whether the interval lies above, below or across ${formatExact(threshold)}`
    : changed.length > 0
      ? "do not each hold the other's estimate in their interval"
      : "each hold the other's estimate in their interval";
  const table = analysis.model?.observations?.table;
  const formatValueLocation = (line: number): string =>
    table ? translateTableLocations(`line ${line}`, table) : `line ${line}`;
  const lines = discounted.map(
    ({ line, value }) => `${formatExact(value)}${line > 0 ? ` (${formatValueLocation(line)})` : ""}`,
  );
  const text =
    `The normal model gives ${createIntervalFormatter(normal.eti)(normal.median)} (${formatInterval(normal.eti)}) for ${name}. ` +
    `The conclusion ${changed.length > 0 ? "depends on the model" : "survives"}: the two models ${test}. ` +
    (lines.length > 0
      ? `Student-t discounts ${formatCount(lines.length, "value")}: ${formatList(lines, 3)}.`
      : "Student-t discounts no value much.");
  return { answers, discountedCount: discounted.length, discounted: discounted.slice(0, 100), text };
}
