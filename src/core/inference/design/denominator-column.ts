import { studentT } from "../../distributions/student-t";
import { getVariableColumn } from "../../formula/variable";
import { extent, maxBy, sum } from "../../math/arrays";
import type { Alternative, DesignIssue } from "./design-issue";
import { areCounts, type DesignTable, type OtherColumn, selectFilledRows } from "./design-table";
import { centerValues } from "./working-model";

const TRIALS_NAME_PATTERN = /^(n|total|size)$|\b(trials?|attempts?|out of|tested|denom(inator)?|n total|total n)\b/;
const EXPOSURE_NAME_PATTERN =
  /\b(exposure|pop(ulation)?|holders|at risk|person (years|time|days)|pyears|effort|visitors|impressions|offset)\b/;
/** The false-alarm rate of one column with such a name, and the rate that all other columns share. */
const ALARM_RATES = { named: 0.05, unnamed: 0.004 };
/** The exponents b of count ∝ column^b that are about proportional. */
const PROPORTIONAL_EXPONENTS = [0.7, 1.3];
/** Measurements in whole units, such as weight before and after, are proportional too. They vary less than counts do. */
const MIN_UNNAMED = { rangeRatio: 3, dispersion: 0.4 };
/** Below this overall share, successes out of trials are as good as a rate. */
const RARE_SHARE = 0.2;
const NEWTON_STEP_COUNT = 8;

/** Quasi-Poisson regression of the counts on log(size), with a rate for each group. Returns the slope. */
function fitExponent(
  { response, groups }: DesignTable,
  sizes: Float64Array,
): { exponent: number; error: number; dispersion: number; degrees: number } {
  const logs = centerValues(sizes.map(Math.log));
  const groupCount = groups?.levels.length ?? 1;
  const codes = groups?.codes ?? new Int32Array(sizes.length);
  const sumGroups = (getTerm: (row: number) => number): Float64Array => {
    const totals = new Float64Array(groupCount);
    for (let row = 0; row < codes.length; row++) totals[codes[row]] += getTerm(row);
    return totals;
  };
  const totals = sumGroups((row) => response[row]);
  let [exponent, information, pearson, robustVariance] = [0.5, 0, 0, 0];
  for (let step = 0, change = 1; step < NEWTON_STEP_COUNT && Math.abs(change) > 1e-3; step++) {
    const powers = logs.map((log) => Math.exp(exponent * log));
    const [powerSums, logSums] = [sumGroups((row) => powers[row]), sumGroups((row) => powers[row] * logs[row])];
    let score = (information = pearson = robustVariance = 0);
    for (let row = 0; row < codes.length; row++) {
      const fitted = (powers[row] * totals[codes[row]]) / powerSums[codes[row]];
      const deviation = logs[row] - logSums[codes[row]] / powerSums[codes[row]];
      const residual = response[row] - fitted;
      score += residual * deviation;
      information += fitted * deviation ** 2;
      robustVariance += (residual * deviation) ** 2;
      pearson += residual ** 2 / fitted || 0;
    }
    change = score / information;
    exponent += Math.max(-1, Math.min(change, 1));
  }
  const degrees = codes.length - groupCount - 1;
  const dispersion = pearson / degrees;
  const error = Math.sqrt(Math.max(dispersion * information, robustVariance)) / information;
  return { exponent, error, dispersion, degrees };
}

interface Denominator {
  other: OtherColumn;
  isBound: boolean;
  isProportional: boolean;
  prefersTrials: boolean;
  score: number;
}

function testCandidate(allRows: DesignTable, other: OtherColumn): Denominator | undefined {
  if (other.column.type !== "numeric" || other.column.values.some((value) => value <= 0)) return undefined;
  const filled = selectFilledRows(allRows, other);
  if (filled?.column.type !== "numeric") return undefined;
  const [{ response }, sizes] = [filled.table, filled.column.values];
  // A copy of the response bounds it too.
  if (response.every((count, row) => count === sizes[row])) return undefined;
  const isBound = areCounts(sizes) && response.every((count, row) => count <= sizes[row]);
  const namesTrials = isBound && TRIALS_NAME_PATTERN.test(other.words);
  const isNamed = namesTrials || EXPOSURE_NAME_PATTERN.test(other.words);
  const [min, max] = extent(sizes);
  if (!isNamed && max < MIN_UNNAMED.rangeRatio * min) return undefined;

  const { exponent, error, dispersion, degrees } = fitExponent(filled.table, sizes);
  const share = sum(response) / sum(sizes);
  const alarmRate = isNamed ? ALARM_RATES.named : ALARM_RATES.unnamed / allRows.others.length;
  const [low, high] = PROPORTIONAL_EXPONENTS;
  const isProportional =
    degrees > 0 &&
    error < Infinity &&
    studentT(degrees, 0, 1).cdf(-exponent / error) < alarmRate &&
    exponent + 2 * error > low &&
    exponent - 2 * error < high &&
    (isNamed || (exponent > 0.5 && dispersion > MIN_UNNAMED.dispersion * (isBound ? 1 - share : 1)));
  // Sizes that differ only between groups have no slope within them.
  const isNamedSize = isNamed && max > min && !(exponent + 2 * error < low);
  if (!isProportional && !namesTrials && !isNamedSize) return undefined;
  const prefersTrials = namesTrials || (!isNamed && share > RARE_SHARE);
  return {
    other,
    isBound,
    isProportional,
    prefersTrials,
    score: 100 * Number(isNamed) + Math.atan(exponent / error || 0),
  };
}

/** A column of trials or exposures beside a response of counts. */
export function detectDenominator(table: DesignTable): DesignIssue | undefined {
  const { formula, family, trials, exposure, leftCensored, rightCensored } = table.model;
  const [response] = formula.variables;
  const isPlainCount =
    ["normal", "student", "lognormal", "poisson", "negbinomial"].includes(family) &&
    (trials ?? exposure ?? leftCensored ?? rightCensored) === undefined &&
    getVariableColumn(response) !== undefined &&
    areCounts(table.response);
  const found = isPlainCount ? table.others.flatMap((other) => testCandidate(table, other) ?? []) : [];
  if (found.length === 0) return undefined;
  const { other, isBound, isProportional, prefersTrials } = maxBy(found, ({ score }) => score);
  const asRate: Alternative = {
    label: `Analyse ${response.label} per ${other.title}`,
    condition: `with ${other.title} as the exposure`,
    change: { exposure: other.name, model: family === "negbinomial" ? family : "poisson" },
  };
  const asProportion: Alternative = {
    label: `Analyse ${response.label} out of ${other.title}`,
    condition: `with ${other.title} as the trials`,
    change: { trials: other.name, model: "binomial" },
  };
  const relation = isProportional
    ? `that are about proportional to ${other.title}`
    : isBound
      ? `that never exceed ${other.title}`
      : `from rows of unequal ${other.title}`;
  return {
    code: "denominator-column",
    column: other.name,
    evidence: `${response.label} holds counts ${relation}, which looks like their denominator, but the model treats every row as the same size.`,
    alternatives: [isBound && prefersTrials ? asProportion : asRate],
    changesUnits: true,
  };
}
