import type { DesignBlock } from "../../../formula/design";
import { addScaled, computeDotProduct, sum } from "../../../math/arrays";

/**
 * The fixed effects in the coordinates of their prior: slopes on centered columns Q with QᵀWQ = n I, so that
 * ‖X̃b‖² / n is the slopes' sum of squares, and the intercept at centered predictors.
 */
export interface FixedBasis {
  /** Q, with one value for each pattern. Without an intercept, each column keeps its mean. */
  columns: Float64Array[];
  /** Whether the model contains the constant, as a column or as a sum of columns. */
  hasIntercept: boolean;
  /** For each column of Q, its coefficients on the columns as written, followed by its coefficient on the constant. */
  combinations: Float64Array[];
  /** The coefficients on the columns as written that give the constant. Zero if there are none. */
  constantCombination: Float64Array;
}

/** A column is a linear combination of the earlier ones and the constant if this little of its norm remains. */
const RANK_TOLERANCE = 1e-10;

/**
 * Orthogonalizes by modified Gram–Schmidt. `patternRows` has one row of each pattern, and `patternWeights` its total
 * weight. With `hasCutpoints`, the model contains the constant although no column does.
 */
export function computeFixedBasis(
  { columnNames, values }: DesignBlock,
  patternRows: Int32Array,
  patternWeights: Float64Array,
  hasCutpoints: boolean,
): FixedBasis {
  const columnCount = columnNames.length;
  const rowCount = values.length / columnCount;
  const totalWeight = sum(patternWeights);
  const shares = patternWeights.map((weight) => weight / totalWeight);
  const applyShares = (column: Float64Array): Float64Array => column.map((value, i) => value * shares[i]);
  const constant = new Float64Array(shares.length).fill(1);
  const columns: Float64Array[] = [];
  const weightedColumns: Float64Array[] = [];
  const combinations: Float64Array[] = [];
  let constantCombination: Float64Array | undefined;

  for (let index = 0; index < columnCount; index++) {
    const column = new Float64Array(patternRows).map((row) => values[index * rowCount + row]);
    const combination = new Float64Array(columnCount + 1).fill(1, index, index + 1);
    // Subtracting the first value makes a constant column exactly zero.
    for (const getOffset of [() => column[0], () => computeDotProduct(column, shares)]) {
      const offset = getOffset();
      addScaled(column, constant, -offset);
      combination[columnCount] -= offset;
    }
    const centeredNorm = Math.sqrt(computeDotProduct(column, applyShares(column)));
    columns.forEach((previous, k) => {
      const projection = computeDotProduct(column, weightedColumns[k]);
      addScaled(column, previous, -projection);
      addScaled(combination, combinations[k], -projection);
    });
    const norm = Math.sqrt(computeDotProduct(column, applyShares(column)));
    if (norm <= RANK_TOLERANCE * centeredNorm) {
      constantCombination = combination.slice(0, columnCount).map((value) => -value / combination[columnCount]);
      continue;
    }
    columns.push(column.map((value) => value / norm));
    weightedColumns.push(applyShares(columns[columns.length - 1]));
    combinations.push(combination.map((value) => value / norm));
  }

  const hasIntercept = hasCutpoints || constantCombination !== undefined;
  if (!hasIntercept) columns.forEach((column, k) => addScaled(column, constant, -combinations[k][columnCount]));
  return {
    columns,
    hasIntercept,
    combinations,
    constantCombination: constantCombination ?? new Float64Array(columnCount),
  };
}

/**
 * Writes the coefficients of the columns as written to `row`, in units of `unit`. Returns the constant term of the
 * linear predictor in those columns, which is `intercept` at centered predictors.
 */
export function writeFixedCoefficients(
  { combinations, constantCombination }: FixedBasis,
  slopes: Float64Array,
  intercept: number,
  unit: number,
  row: Float64Array,
): number {
  const columnCount = constantCombination.length;
  let constant = intercept;
  for (let k = 0; k < combinations.length; k++) constant += unit * slopes[k] * combinations[k][columnCount];
  for (let index = 0; index < columnCount; index++) {
    let value = 0;
    for (let k = 0; k < combinations.length; k++) value += slopes[k] * combinations[k][index];
    row[index] = unit * value + constant * constantCombination[index];
  }
  return constant;
}
