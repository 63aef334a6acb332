import type { Design } from "../../../formula/design";
import { addScaled, computeDotProduct, extent, scaleVector, sum } from "../../../math/arrays";
import type { SparseMatrix } from "../../../math/sparse-matrix";
import { type StandardizedTerm, standardizeRandomTerm } from "../standardize-random-term";

export interface MixedTerm extends StandardizedTerm {
  /** The index of its first effect among the effects of all terms. */
  effectOffset: number;
  effectCount: number;
}

/**
 * The sufficient statistics of y = Xb + Zu + e. Here X is an orthogonal basis of the fixed-effect columns, Z holds the
 * standardized random terms, and y is the least-squares residual of the response, in units of the prior scale.
 */
export interface CrossProducts {
  /** The sum of the weights. */
  observationCount: number;
  fixedCount: number;
  effectCount: number;
  terms: MixedTerm[];
  /** `termPairs[k][l]` is ZₖᵀZₗ. It stores every entry of each pair of levels that share a row. */
  termPairs: SparseMatrix[][];
  /** Zᵀ[X y], column-major. */
  border: Float64Array;
  /** The lower triangle of [X y]ᵀ[X y], row-major. */
  corner: Float64Array;
  /** Lower triangular, row-major: row k holds the coordinates of fixed-effect column k in the basis. */
  basisFactor: Float64Array;
  /** The least-squares coefficients of the basis, in the response's units. */
  leastSquaresCoefficients: Float64Array;
}

/** Divides by a power of two near the largest magnitude, which is exact and prevents overflow. Returns the divisor. */
function normalizeMagnitude(column: Float64Array): number {
  const [min, max] = extent(column);
  const divisor = 2 ** Math.round(Math.log2(Math.max(-min, max) || 1));
  scaleVector(column, 1 / divisor);
  return divisor;
}

function multiplyElements(target: Float64Array, left: Float64Array, right: Float64Array): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] = left[i] * right[i];
  return target;
}

/**
 * Modified Gram–Schmidt, in place: each column but the last gets a weighted mean square of 1, and the last becomes its
 * least-squares residual. Returns the coordinates of each original column.
 */
function orthogonalizeColumns(columns: Float64Array[], weights: Float64Array): Float64Array[] {
  const observationCount = sum(weights);
  const basisSize = columns.length - 1;
  const divisors = columns.map(normalizeMagnitude);
  const coordinates = columns.map(() => new Float64Array(basisSize));
  const weighted = new Float64Array(weights.length);
  for (let k = 0; k < basisSize; k++) {
    multiplyElements(weighted, weights, columns[k]);
    const norm = Math.sqrt(computeDotProduct(weighted, columns[k]) / observationCount);
    scaleVector(columns[k], 1 / norm);
    coordinates[k][k] = norm * divisors[k];
    for (let l = k + 1; l <= basisSize; l++) {
      const projection = computeDotProduct(weighted, columns[l]) / (norm * observationCount);
      addScaled(columns[l], columns[k], -projection);
      coordinates[l][k] = projection * divisors[l];
    }
  }
  scaleVector(columns[basisSize], divisors[basisSize]);
  return coordinates;
}

function accumulateBorder(term: MixedTerm, weighted: Float64Array, target: Float64Array): void {
  const { codes, values, columnCount, effectOffset } = term;
  for (let k = 0; k < columnCount; k++) {
    for (let row = 0; row < codes.length; row++) {
      target[effectOffset + codes[row] * columnCount + k] += values[k * codes.length + row] * weighted[row];
    }
  }
}

/** The rows of each level, as linked lists that end in −1. */
function linkRowsByLevel({ codes, levelCount }: MixedTerm): { firstRows: Int32Array; nextRows: Int32Array } {
  const firstRows = new Int32Array(levelCount).fill(-1);
  const nextRows = new Int32Array(codes.length);
  for (let row = codes.length - 1; row >= 0; row--) {
    nextRows[row] = firstRows[codes[row]];
    firstRows[codes[row]] = row;
  }
  return { firstRows, nextRows };
}

function multiplyTerms(left: MixedTerm, right: MixedTerm, weights: Float64Array): SparseMatrix {
  const rowCount = weights.length;
  const { firstRows, nextRows } = linkRowsByLevel(left);
  const capacity = Math.min(rowCount * left.columnCount * right.columnCount, left.effectCount * right.effectCount);
  const rowStarts = new Int32Array(left.effectCount + 1);
  const columns = new Int32Array(capacity);
  const values = new Float64Array(capacity);
  const lastEntries = new Int32Array(right.effectCount).fill(-1);
  let entryCount = 0;
  for (let effect = 0; effect < left.effectCount; effect++) {
    const leftOffset = (effect % left.columnCount) * rowCount;
    for (let row = firstRows[Math.floor(effect / left.columnCount)]; row >= 0; row = nextRows[row]) {
      const weighted = weights[row] * left.values[leftOffset + row];
      for (let k = 0; k < right.columnCount; k++) {
        const column = right.codes[row] * right.columnCount + k;
        if (lastEntries[column] < rowStarts[effect]) columns[(lastEntries[column] = entryCount++)] = column;
        values[lastEntries[column]] += weighted * right.values[k * rowCount + row];
      }
    }
    rowStarts[effect + 1] = entryCount;
  }
  return { rowStarts, columns: columns.slice(0, entryCount), values: values.slice(0, entryCount) };
}

export function computeCrossProducts(design: Design, priorScale: number): CrossProducts {
  const { rowCount, fixed, response } = design;
  const weights = design.weights ?? new Float64Array(rowCount).fill(1);
  let effectCount = 0;
  const terms = design.randomTerms.map((randomTerm): MixedTerm => {
    const term = standardizeRandomTerm(randomTerm, design.weights);
    const effectOffset = effectCount;
    effectCount += term.levelCount * term.columnCount;
    return { ...term, effectOffset, effectCount: effectCount - effectOffset };
  });

  const fixedCount = fixed.columnNames.length;
  const columns = fixed.columnNames.map((_, k) => fixed.values.slice(k * rowCount, (k + 1) * rowCount));
  columns.push(response.slice());
  const coordinates = orthogonalizeColumns(columns, weights);
  scaleVector(columns[fixedCount], 1 / priorScale);
  const basisFactor = new Float64Array(fixedCount * fixedCount);
  for (let k = 0; k < fixedCount; k++) basisFactor.set(coordinates[k], k * fixedCount);

  const border = new Float64Array(columns.length * effectCount);
  const corner = new Float64Array(columns.length * columns.length);
  const weighted = new Float64Array(rowCount);
  columns.forEach((column, k) => {
    multiplyElements(weighted, weights, column);
    for (const term of terms) accumulateBorder(term, weighted, border.subarray(k * effectCount));
    for (let l = 0; l <= k; l++) corner[k * columns.length + l] = computeDotProduct(weighted, columns[l]);
  });
  const termPairs = terms.map((left) => terms.map((right) => multiplyTerms(left, right, weights)));
  return {
    observationCount: sum(weights),
    fixedCount,
    effectCount,
    terms,
    termPairs,
    border,
    corner,
    basisFactor,
    leastSquaresCoefficients: coordinates[fixedCount],
  };
}
