import { range, sum } from "../../math/arrays";
import { mean, variance } from "../../math/moments";
import { computeSortedMad, computeSortedMedian } from "../../math/order-statistics";
import { gammaln } from "../../math/special";

// Each score is a log-likelihood near its maximum, less half the log of the count of values for each parameter (BIC).
// Whole numbers lie one unit apart, so a density there is comparable with a probability.

/** Values in cells that each have their own location. */
export interface Cells {
  values: Float64Array[];
  /** Whether the continuous families have one spread for all cells. */
  sharesSpread: boolean;
}

const STUDENT_DEGREES = [1.5, 3, 7];
const STUDENT_STEP_COUNT = 8;
const SHAPES = range(25).map((index) => 2 ** (index / 2 - 4));

const countValues = ({ values }: Cells): number => sum(values.map(({ length }) => length));
const sumTerms = ({ values }: Cells, getTerm: (value: number, cell: number) => number): number =>
  sum(values.map((cellValues, cell) => sum(cellValues.map((value) => getTerm(value, cell)))));

function penalize(cells: Cells, logLikelihood: number, parameterCount: number): number {
  return logLikelihood - (parameterCount * Math.log(countValues(cells))) / 2;
}

/** Each cell's mean of `getSquare`, or the mean over all cells. A cell without spread takes the latter too. */
function estimateVariances(cells: Cells, getSquare: (value: number, cell: number) => number): number[] {
  const totals = cells.values.map((values, cell) => sum(values.map((value) => getSquare(value, cell))));
  const pooled = sum(totals) / countValues(cells);
  return totals.map((total, cell) => (cells.sharesSpread || total === 0 ? pooled : total / cells.values[cell].length));
}

const countContinuousParameters = ({ values, sharesSpread }: Cells): number =>
  values.length + (sharesSpread ? 1 : values.length);

export function scoreNormal(cells: Cells): number {
  const means = cells.values.map(mean);
  const variances = estimateVariances(cells, (value, cell) => (value - means[cell]) ** 2);
  const logLikelihood = sumTerms(cells, (_, cell) => -(Math.log(2 * Math.PI * variances[cell]) + 1) / 2);
  return penalize(cells, logLikelihood, countContinuousParameters(cells));
}

export function scoreLognormal(cells: Cells): number {
  const logs = { ...cells, values: cells.values.map((values) => values.map(Math.log)) };
  return scoreNormal(logs) - sumTerms(logs, (log) => log);
}

/** The location is the median, and the scale is found by EM from the mad. */
export function scoreStudent(cells: Cells): number {
  const sorted = cells.values.map((values) => values.toSorted());
  const medians = sorted.map(computeSortedMedian);
  const scores = STUDENT_DEGREES.map((degrees) => {
    let variances = sorted.map((values) => computeSortedMad(values) ** 2);
    const standardizeSquare = (value: number, cell: number): number => (value - medians[cell]) ** 2 / variances[cell];
    for (let step = 0; step < STUDENT_STEP_COUNT; step++) {
      variances = estimateVariances(
        cells,
        (value, cell) => ((degrees + 1) * variances[cell]) / (degrees / standardizeSquare(value, cell) + 1) || 0,
      );
    }
    const constant = gammaln((degrees + 1) / 2) - gammaln(degrees / 2) - Math.log(degrees * Math.PI) / 2;
    return sumTerms(
      cells,
      (value, cell) =>
        constant -
        (Math.log(variances[cell]) + (degrees + 1) * Math.log1p(standardizeSquare(value, cell) / degrees)) / 2,
    );
  });
  return penalize(cells, Math.max(...scores), countContinuousParameters(cells) + 1);
}

export function scorePoisson(cells: Cells): number {
  const means = cells.values.map(mean);
  const logLikelihood = sumTerms(
    cells,
    (count, cell) => (count && count * Math.log(means[cell])) - means[cell] - gammaln(count + 1),
  );
  return penalize(cells, logLikelihood, means.length);
}

function countOccurrences(values: Float64Array): [value: number, count: number][] {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts];
}

export function scoreNegativeBinomial(cells: Cells): number {
  const [means, occurrences] = [cells.values.map(mean), cells.values.map(countOccurrences)];
  const computeLogMass = (count: number, center: number, shape: number): number =>
    gammaln(count + shape) -
    gammaln(shape) -
    gammaln(count + 1) -
    shape * Math.log1p(center / shape) -
    (count && count * Math.log1p(shape / center));
  // Large counts may vary so little that their shape is far above the fixed ones.
  const momentShape =
    sum(means.map((center) => center ** 2)) /
    sum(cells.values.map((values, cell) => variance(values) - means[cell] || 0));
  const scores = [...SHAPES, ...(momentShape > 0 && momentShape < 1e9 ? [momentShape] : [])].map((shape) =>
    sum(
      occurrences.flatMap((cell, index) =>
        cell.map(([count, times]) => times * computeLogMass(count, means[index], shape)),
      ),
    ),
  );
  return penalize(cells, Math.max(...scores), means.length + 1);
}

/** Each cell's own frequencies, less what they gain by chance over one shift for each cell. */
export function scoreOrdinal(cells: Cells, levelCount: number): number {
  const saturated = sum(
    cells.values.flatMap((values) =>
      countOccurrences(values).map(([, times]) => times * Math.log(times / values.length)),
    ),
  );
  const shiftCount = cells.values.length - 1;
  return penalize(cells, saturated - (shiftCount * (levelCount - 2)) / 2, levelCount - 1 + shiftCount);
}
