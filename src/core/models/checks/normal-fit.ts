import { studentT } from "../../distributions/student-t";
import { normalCdf } from "../../math/special";
import type { Point, SufficientStatistics } from "../../data/sufficient-statistics";
import type { ModelCheckFailure } from "../groups/group-model";
import { computeShapeStatistics } from "./shape";

// Under the normal model these statistics' distributions depend only on n, so nothing is simulated.

/** Smaller departures do not matter, however sure they are: a million rows always differ a little from a normal. */
const MATTERS = { skewness: 0.5, heavyTails: 1, lightTails: -1, outlierShareOfVariance: 0.01 };

/** D'Agostino's (1970) normal approximation, for n ≥ 8. */
function computeSkewnessZ(skewness: number, n: number): number {
  const y = skewness * Math.sqrt(((n + 1) * (n + 3)) / (6 * (n - 2)));
  const kurtosis = (3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3)) / ((n - 2) * (n + 5) * (n + 7) * (n + 9));
  const wSquared = Math.sqrt(2 * (kurtosis - 1)) - 1;
  return Math.asinh(y * Math.sqrt((wSquared - 1) / 2)) / Math.sqrt(Math.log(wSquared) / 2);
}

/** Anscombe and Glynn's (1983), for n ≥ 20. */
function computeKurtosisZ(kurtosis: number, n: number): number {
  const x =
    (kurtosis - (3 * (n - 1)) / (n + 1)) / Math.sqrt((24 * n * (n - 2) * (n - 3)) / ((n + 1) ** 2 * (n + 3) * (n + 5)));
  const skew =
    ((6 * (n * n - 5 * n + 2)) / ((n + 7) * (n + 9))) * Math.sqrt((6 * (n + 3) * (n + 5)) / (n * (n - 2) * (n - 3)));
  const a = 6 + (8 / skew) * (2 / skew + Math.sqrt(1 + 4 / skew ** 2));
  const denominator = 1 + x * Math.sqrt(2 / (a - 4));
  if (denominator <= 0) return -Infinity;
  const z = (1 - 2 / (9 * a) - Math.cbrt((1 - 2 / a) / denominator)) / Math.sqrt(2 / (9 * a));
  // Far out on the flat side, where many groups take it, the approximation raises ten times too many alarms.
  return z < 0 ? 0.85 * z : z;
}

/** The extremes that Grubbs's test finds too far out, furthest first. Each is judged without those beyond it. */
export function findOutliers(tally: SufficientStatistics, alarmRate: number): Point[] {
  let { n, mean, sumSquaredDeviations: squares } = tally;
  const sides = [[...tally.lowest], [...tally.highest]];
  const found: Point[] = [];
  while (n >= 5 && sides.every((side) => side.length > 0)) {
    const side = mean - sides[0][0].value > sides[1][0].value - mean ? sides[0] : sides[1];
    const point = side.shift() as Point;
    const contribution = ((point.value - mean) ** 2 * n) / (n - 1);
    // Where the rest are all equal, the data are coarse, and one step is no outlier.
    const rest = squares - contribution;
    const isCoarse = side[0]?.value === sides[sides[0] === side ? 1 : 0][0].value;
    const chance = 2 * n * studentT(n - 2, 0, 1).cdf(-Math.sqrt((contribution * (n - 2)) / Math.max(rest, 0)));
    if (isCoarse || !(chance < alarmRate)) break;
    found.push(point);
    [n, mean, squares] = [n - 1, mean - (point.value - mean) / (n - 1), rest];
    // Taking a gross outlier away leaves too few digits to judge the next.
    if (rest < tally.sumSquaredDeviations * 1e-12) break;
  }
  return found;
}

/** `toDataScale` maps a value back to the data's units. */
export function checkNormalFit(
  tally: SufficientStatistics,
  alarmRate: number,
  toDataScale: (value: number) => number = (value) => value,
): ModelCheckFailure | undefined {
  const { n, mean, sumSquaredDeviations: squares } = tally;
  const { skewness, excess } = computeShapeStatistics(tally);
  const each = alarmRate / 3;
  const isRare = (z: number): boolean => 2 * normalCdf(-Math.abs(z)) < each;
  const skewed = n >= 8 && Math.abs(skewness) > MATTERS.skewness && isRare(computeSkewnessZ(skewness, n));
  const oddTails =
    n >= 20 && (excess > MATTERS.heavyTails || excess < MATTERS.lightTails) && isRare(computeKurtosisZ(excess + 3, n));
  const outliers = findOutliers(tally, each);
  const outlying =
    outliers.reduce((total, { value }) => total + (value - mean) ** 2, 0) > MATTERS.outlierShareOfVariance * squares;

  const positive = tally.lowest[0].value > 0;
  const bulkSkewness = skewed ? computeSkewnessWithout(tally, outliers) : 0;
  if (skewed && skewness > 0 && positive && bulkSkewness > MATTERS.skewness) {
    const problem = `are skewed to the right (skewness ${skewness.toFixed(1)}), where normal data are symmetric`;
    return { problem };
  }
  if (outlying) {
    const [{ value, line }] = outliers;
    const which = `${Number(toDataScale(value).toPrecision(12))}${line > 0 ? `, on line ${line}` : ""}`;
    const problem =
      outliers.length > 1
        ? `include ${outliers.length} outliers far beyond what normal data show (the furthest is ${which})`
        : `include an outlier far beyond what normal data show (${which})`;
    return { problem, kind: "outliers" };
  }
  if (oddTails && excess > 0)
    return { problem: `have heavier tails than normal data (excess kurtosis ${excess.toFixed(1)})`, kind: "outliers" };
  const meanOnly =
    "With many rows the mean's interval is still about right, but those of σ and of the next value are not.";
  if (skewed) {
    return {
      problem: `are skewed to the ${skewness > 0 ? "right" : "left"} (skewness ${skewness.toFixed(1)})`,
      consequence: meanOnly,
    };
  }
  if (!oddTails) return undefined;
  return {
    problem: `are flatter than normal data, or fall in two clusters (excess kurtosis ${excess.toFixed(1)})`,
    consequence: `${meanOnly} If they mix groups, compare the groups.`,
  };
}

/** The skewness of the values that remain. */
function computeSkewnessWithout(
  { n, mean, sumSquaredDeviations: squares, cubes }: SufficientStatistics,
  points: Point[],
): number {
  const [first, second, third] = [1, 2, 3].map((power) =>
    points.reduce((total, { value }) => total + (value - mean) ** power, 0),
  );
  const rest = n - points.length;
  const shift = -first / rest;
  const restSquares = (squares - second) / rest;
  return ((cubes - third) / rest - 3 * shift * restSquares + 2 * shift ** 3) / (restSquares - shift ** 2) ** 1.5;
}
