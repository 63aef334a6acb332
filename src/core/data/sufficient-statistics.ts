import { runInBatches, type BatchLoop } from "../run-in-batches";

/** A value and the line that it stands on. */
export interface Point {
  value: number;
  line: number;
}

/** All that the models and their checks need of a run of values. Tallies of adjacent runs merge exactly. */
export interface SufficientStatistics {
  n: number;
  mean: number;
  /** Sums of powers of the deviations from the mean. */
  sumSquaredDeviations: number;
  cubes: number;
  fourths: number;
  first: number;
  last: number;
  /** The sum of squared steps from each value to the next, which gives the lag-1 correlation. */
  stepSquares: number;
  rises: boolean;
  falls: boolean;
  /** Whether every value is 0 or 1. */
  binary: boolean;
  /** The most extreme first. */
  lowest: Point[];
  highest: Point[];
}

export const MAX_EXTREMES = 10;

/** `values` is not empty. */
export function computeSufficientStatistics(values: Float64Array, lines: ArrayLike<number>): SufficientStatistics {
  const n = values.length;
  const [first, last] = [values[0], values[n - 1]];
  const [offsetSum, stepSquares, rise, fall] = computeSums(addSteps, values, first);
  const mean = first + offsetSum / n;
  const [residue, roughSquares, cubes, fourths] = computeSums(addPowers, values, mean);
  // The residue corrects for the rounding of the mean.
  const squares = roughSquares - (residue / n) * residue;
  const { lowest, highest } = findExtremes(values, lines);
  const binary = lowest[0].value >= 0 && highest[0].value <= 1 && values.every((value) => value === 0 || value === 1);
  const order = { first, last, stepSquares, rises: rise > 0, falls: fall > 0 };
  return { n, mean, sumSquaredDeviations: squares, cubes, fourths, ...order, binary, lowest, highest };
}

/** What the loops below work on. */
class Pass {
  readonly sums = new Float64Array(4);
  /** The indices of the most extreme values so far: the lowest, and from `MAX_EXTREMES` on the highest. */
  readonly kept = new Int32Array(2 * MAX_EXTREMES);

  constructor(
    readonly values: Float64Array,
    readonly origin: number = NaN,
  ) {}
}

function computeSums(add: BatchLoop<Pass>, values: Float64Array, origin: number): Float64Array {
  const pass = new Pass(values, origin);
  runInBatches(add, pass, 0, values.length);
  return pass.sums;
}

/** Adds the offsets from the origin, the squared steps, and twice the rises and the falls. */
function addSteps({ sums, values, origin }: Pass, from: number, to: number): void {
  // prettier-ignore
  let offsetSum = 0, stepSquares = 0, rise = 0, fall = 0;
  for (let i = Math.max(from, 1); i < to; i++) {
    const step = values[i] - values[i - 1];
    offsetSum += values[i] - origin;
    stepSquares += step * step;
    rise += Math.abs(step) + step;
    fall += Math.abs(step) - step;
  }
  addTo(sums, offsetSum, stepSquares, rise, fall);
}

/** Adds the first four powers of the deviations. */
function addPowers({ sums, values, origin }: Pass, from: number, to: number): void {
  // prettier-ignore
  let residue = 0, squares = 0, cubes = 0, fourths = 0;
  for (let i = from; i < to; i++) {
    const deviation = values[i] - origin;
    const square = deviation * deviation;
    residue += deviation;
    squares += square;
    cubes += square * deviation;
    fourths += square * square;
  }
  addTo(sums, residue, squares, cubes, fourths);
}

function addTo(sums: Float64Array, a: number, b: number, c: number, d: number): void {
  sums[0] += a;
  sums[1] += b;
  sums[2] += c;
  sums[3] += d;
}

/** Stops at a value that is more extreme than the last of those kept. */
function findExtremeCandidate({ values, kept }: Pass, i: number, to: number): number {
  const low = values[kept[MAX_EXTREMES - 1]];
  const high = values[kept[2 * MAX_EXTREMES - 1]];
  while (i < to && values[i] >= low && values[i] <= high) i++;
  return i;
}

/** Puts `i` in its rank in the list that begins at `first`, if it has one there. */
function insertExtreme({ values, kept }: Pass, i: number, first: number, sign: number): void {
  let rank = first + Math.min(i, MAX_EXTREMES);
  for (; rank > first && sign * values[kept[rank - 1]] < sign * values[i]; rank--)
    if (rank < first + MAX_EXTREMES) kept[rank] = kept[rank - 1];
  if (rank < first + MAX_EXTREMES) kept[rank] = i;
}

function insertExtremes(pass: Pass): void {
  const { length } = pass.values;
  for (
    let i = 0;
    i < length;
    i = i + 1 < MAX_EXTREMES ? i + 1 : runInBatches(findExtremeCandidate, pass, i + 1, length)
  ) {
    insertExtreme(pass, i, 0, -1);
    insertExtreme(pass, i, MAX_EXTREMES, 1);
  }
}

function findExtremes(
  values: Float64Array,
  lines: ArrayLike<number>,
): Pick<SufficientStatistics, "lowest" | "highest"> {
  const pass = new Pass(values);
  insertExtremes(pass);
  const size = Math.min(values.length, MAX_EXTREMES);
  const getPoints = (first: number): Point[] =>
    Array.from(pass.kept.subarray(first, first + size), (i) => ({ value: values[i], line: lines[i] }));
  return { lowest: getPoints(0), highest: getPoints(MAX_EXTREMES) };
}

/** The tally of `a` followed by `b` (Pébay 2008). */
export function mergeSufficientStatistics(a: SufficientStatistics, b: SufficientStatistics): SufficientStatistics {
  const n = a.n + b.n;
  const [p, q] = [a.n / n, b.n / n];
  const gap = b.mean - a.mean;
  const step = b.first - a.last;
  const selectExtremes = (points: Point[], sign: number): Point[] =>
    points.sort((x, y) => sign * (y.value - x.value)).slice(0, MAX_EXTREMES);
  return {
    n,
    mean: a.mean + gap * q,
    sumSquaredDeviations: a.sumSquaredDeviations + b.sumSquaredDeviations + gap ** 2 * n * p * q,
    cubes:
      a.cubes +
      b.cubes +
      gap ** 3 * n * p * q * (p - q) +
      3 * gap * (p * b.sumSquaredDeviations - q * a.sumSquaredDeviations),
    fourths:
      a.fourths +
      b.fourths +
      gap ** 4 * n * p * q * (p * p - p * q + q * q) +
      6 * gap ** 2 * (p * p * b.sumSquaredDeviations + q * q * a.sumSquaredDeviations) +
      4 * gap * (p * b.cubes - q * a.cubes),
    first: a.first,
    last: b.last,
    stepSquares: a.stepSquares + b.stepSquares + step * step,
    rises: a.rises || b.rises || step > 0,
    falls: a.falls || b.falls || step < 0,
    binary: a.binary && b.binary,
    lowest: selectExtremes([...a.lowest, ...b.lowest], -1),
    highest: selectExtremes([...a.highest, ...b.highest], 1),
  };
}

export function computeLagOneCorrelation({
  mean,
  sumSquaredDeviations: squares,
  first,
  last,
  stepSquares,
}: SufficientStatistics): number {
  return 1 - (stepSquares + (first - mean) ** 2 + (last - mean) ** 2) / (2 * squares);
}
