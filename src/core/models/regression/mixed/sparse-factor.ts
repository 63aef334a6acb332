import type { BlockStructure } from "./block-structure";
import { TILE_WIDTH } from "./border-tiles";

/** Pivots are multiplied up to this magnitude before a logarithm is taken. */
const MAX_PIVOT_PRODUCT = 1e100;

const needsLogarithm = (product: number): boolean => !(product < MAX_PIVOT_PRODUCT && product > 1 / MAX_PIVOT_PRODUCT);

function addAtIndices(values: Float64Array, indices: Int32Array, amount: number): void {
  for (let i = 0; i < indices.length; i++) values[indices[i]] += amount;
}

/**
 * L D Lᵀ = ZᵀZ + σ²Σ⁻¹ for one block, where L has a unit diagonal. The levels of a single term are independent, and
 * with one or two columns, as most models have, they are factored without the index tables.
 */
export class SparseFactor {
  /** The diagonal of D⁻¹. */
  readonly inversePivots: Float64Array;
  /** The entries of L below the diagonal. */
  readonly multipliers: Float64Array;
  private readonly values: Float64Array;
  private readonly hasIndependentPairs: boolean;

  constructor(private readonly structure: BlockStructure) {
    const { effectIndices, entryRows, matrix, termIndices } = structure;
    this.inversePivots = new Float64Array(effectIndices.length);
    this.multipliers = new Float64Array(entryRows.length);
    this.values = new Float64Array(matrix.length);
    this.hasIndependentPairs = termIndices.length === 1 && effectIndices.length === 2 * entryRows.length;
  }

  /** `precisions` holds Σ⁻¹ for each term. Returns the log determinant, which is not finite if a pivot is not positive. */
  factor(precisions: Float64Array[], residualVariance: number): number {
    if (this.hasIndependentPairs) return this.factorPairs(precisions[0], residualVariance);
    if (precisions.length === 1 && precisions[0].length === 1)
      return this.factorDiagonal(residualVariance * precisions[0][0]);
    const { matrix, precisionTargets } = this.structure;
    this.values.set(matrix);
    for (let term = 0; term < precisions.length; term++) {
      const precision = precisions[term];
      for (let k = 0; k < precision.length; k++) {
        if (precision[k] !== 0) addAtIndices(this.values, precisionTargets[term][k], residualVariance * precision[k]);
      }
    }
    return this.eliminateColumns();
  }

  private factorDiagonal(penalty: number): number {
    const { inversePivots } = this;
    const { matrix, pools, pooledCount } = this.structure;
    let logDeterminant = 0;
    for (const { firstColumn, endColumn } of pools) {
      const pivot = matrix[firstColumn] + penalty;
      inversePivots.fill(1 / pivot, firstColumn, endColumn);
      logDeterminant += (endColumn - firstColumn) * Math.log(pivot);
    }
    let product = 1;
    for (let column = pooledCount; column < matrix.length; column++) {
      const pivot = matrix[column] + penalty;
      inversePivots[column] = 1 / pivot;
      if (!needsLogarithm((product *= pivot))) continue;
      logDeterminant += Math.log(product);
      product = 1;
    }
    return logDeterminant + Math.log(product);
  }

  private factorPairs(precision: Float64Array, residualVariance: number): number {
    const { inversePivots, multipliers } = this;
    const { matrix } = this.structure;
    const firstPenalty = residualVariance * precision[0];
    const crossPenalty = residualVariance * precision[2];
    const secondPenalty = residualVariance * precision[3];
    let logDeterminant = 0;
    let product = 1;
    for (let level = 0; level < multipliers.length; level++) {
      const firstPivot = matrix[2 * level] + firstPenalty;
      const cross = matrix[inversePivots.length + level] + crossPenalty;
      const multiplier = (multipliers[level] = cross * (inversePivots[2 * level] = 1 / firstPivot));
      const secondPivot = matrix[2 * level + 1] + secondPenalty - multiplier * cross;
      inversePivots[2 * level + 1] = 1 / secondPivot;
      if (!needsLogarithm((product *= firstPivot * secondPivot))) continue;
      logDeterminant += Math.log(product);
      product = 1;
    }
    return logDeterminant + Math.log(product);
  }

  private eliminateColumns(): number {
    const { values, inversePivots, multipliers } = this;
    const { columnStarts, updateTargets } = this.structure;
    const size = inversePivots.length;
    let logDeterminant = 0;
    let product = 1;
    let update = 0;
    let entry = 0;
    for (let column = 0; column < size; column++) {
      const pivot = values[column];
      const inverse = (inversePivots[column] = 1 / pivot);
      for (const end = columnStarts[column + 1]; entry < end; entry++) {
        const multiplier = (multipliers[entry] = inverse * values[size + entry]);
        for (let other = entry; other < end; other++)
          values[updateTargets[update++]] -= multiplier * values[size + other];
      }
      if (!needsLogarithm((product *= pivot))) continue;
      logDeterminant += Math.log(product);
      product = 1;
    }
    return logDeterminant + Math.log(product);
  }

  /** Overwrites `tile` with L⁻¹ `tile`. */
  solveTile(tile: Float64Array): void {
    const { multipliers } = this;
    const { entryRows, entryColumns } = this.structure;
    for (let entry = 0; entry < multipliers.length; entry++) {
      const multiplier = multipliers[entry];
      const source = TILE_WIDTH * entryColumns[entry];
      const target = TILE_WIDTH * entryRows[entry];
      tile[target] -= multiplier * tile[source];
      tile[target + 1] -= multiplier * tile[source + 1];
      tile[target + 2] -= multiplier * tile[source + 2];
      tile[target + 3] -= multiplier * tile[source + 3];
    }
  }

  /** Writes L⁻ᵀ (D⁻¹ `vector` + `sigma` D^−½ `noise`) to the block's entries of `effects`. Overwrites `vector`. */
  solveEffects(vector: Float64Array, sigma: number, noise: Float64Array, effects: Float64Array): void {
    const { inversePivots, multipliers } = this;
    const { columnStarts, entryRows, effectIndices } = this.structure;
    let entry = multipliers.length - 1;
    for (let column = inversePivots.length - 1; column >= 0; column--) {
      const inverse = inversePivots[column];
      let effect = inverse * vector[column] + sigma * Math.sqrt(inverse) * noise[column];
      for (const start = columnStarts[column]; entry >= start; entry--)
        effect -= multipliers[entry] * vector[entryRows[entry]];
      effects[effectIndices[column]] = vector[column] = effect;
    }
  }
}
