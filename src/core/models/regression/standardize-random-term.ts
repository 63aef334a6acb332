import { InputError } from "../../errors";
import type { RandomTerm } from "../../formula/design";
import { computeWeightedMoments } from "../../math/weighted-moments";

/** A random term on the scale of its priors: standardized column k is (column k − `centers[k]`) / `scales[k]`. */
export interface StandardizedTerm {
  columnCount: number;
  levelCount: number;
  codes: Int32Array;
  isCorrelated: boolean;
  /** The standardized columns, column-major. */
  values: Float64Array;
  centers: Float64Array;
  scales: Float64Array;
}

/** Divides each column but the intercept by its sd, and centers it if `term` has an intercept and correlations. */
export function standardizeRandomTerm(term: RandomTerm, weights?: Float64Array): StandardizedTerm {
  const { codes, columnNames, hasIntercept, isCorrelated } = term;
  const columnCount = columnNames.length;
  const values = new Float64Array(term.values);
  const centers = new Float64Array(columnCount);
  const scales = new Float64Array(columnCount).fill(1);
  for (let k = hasIntercept ? 1 : 0; k < columnCount; k++) {
    const column = values.subarray(k * codes.length, (k + 1) * codes.length);
    const { mean, sd } = computeWeightedMoments(column, weights);
    if (!(sd > 0)) {
      throw new InputError(
        `${columnNames[k]} is constant, so it cannot have a slope for each ${term.groupName}. Drop it from that random term.`,
      );
    }
    const center = (centers[k] = hasIntercept && isCorrelated ? mean : 0);
    scales[k] = sd;
    for (let row = 0; row < column.length; row++) column[row] = (column[row] - center) / sd;
  }
  return { columnCount, levelCount: term.levels.length, codes, isCorrelated, values, centers, scales };
}

/** The number of sds and correlations of `term`. */
export function countCovarianceParameters({ columnCount, isCorrelated }: StandardizedTerm): number {
  return isCorrelated ? (columnCount * (columnCount + 1)) / 2 : columnCount;
}

/**
 * Writes the effects of the columns as written to `row` from `offset`, and returns the next offset.
 * `effects` are those of the standardized columns, level by level, in units of `unit`.
 */
export function writeRandomEffects(
  { columnCount, levelCount, centers, scales }: StandardizedTerm,
  effects: Float64Array,
  unit: number,
  row: Float64Array,
  offset: number,
): number {
  const effectCount = levelCount * columnCount;
  for (let k = 0; k < columnCount; k++) {
    const multiplier = unit / scales[k];
    const center = centers[k];
    for (let i = k; i < effectCount; i += columnCount) row[offset + i] = multiplier * effects[i];
    if (center === 0) continue;
    for (let i = offset; i < offset + effectCount; i += columnCount) row[i] -= center * row[i + k];
  }
  return offset + effectCount;
}

let scratch = new Float64Array(0);

/**
 * Writes the sds, then any correlations, of the columns as written to `row` from `offset`, and returns the next offset.
 * `factor` is the lower Cholesky factor of the standardized effects' covariance, row-major, in units of `unit`.
 */
export function writeCovarianceParameters(
  { columnCount: size, isCorrelated, centers, scales }: StandardizedTerm,
  factor: Float64Array,
  unit: number,
  row: Float64Array,
  offset: number,
): number {
  if (scratch.length < size * size) scratch = new Float64Array(size * size);
  // Row i becomes a unit vector, whose inner products with the other rows are the correlations.
  const rows = scratch.fill(0);
  for (let i = 0; i < size; i++) {
    for (let k = 0; k <= i; k++) {
      rows[i * size + k] = factor[i * size + k];
      rows[k] -= (centers[i] / scales[i]) * factor[i * size + k];
    }
  }
  for (let i = 0; i < size; i++) {
    let squares = 0;
    for (let k = 0; k < size; k++) squares += rows[i * size + k] * rows[i * size + k];
    const norm = Math.sqrt(squares);
    for (let k = 0; k < size; k++) rows[i * size + k] /= norm;
    row[offset++] = (unit / scales[i]) * norm;
  }
  if (!isCorrelated) return offset;
  for (let i = 0; i < size; i++) {
    for (let j = i + 1; j < size; j++) {
      let correlation = 0;
      for (let k = 0; k < size; k++) correlation += rows[i * size + k] * rows[j * size + k];
      row[offset++] = correlation;
    }
  }
  return offset;
}
