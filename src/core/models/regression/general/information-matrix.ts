import { computeDotProduct } from "../../../math/arrays";
import type { LinearPredictor } from "./linear-predictor";
import { analyzePattern, SparseCholesky } from "./sparse-cholesky";

/** One column of the design on the patterns. Pattern i multiplies coefficient `offset + (firstIndices?.[i] ?? 0)`. */
interface DesignColumn {
  values: Float64Array;
  firstIndices?: Int32Array;
  offset: number;
}

type ColumnPair = [earlier: DesignColumn, later: DesignColumn];

/** A factorization may cost this many passes over the patterns, plus `BASE_COST` operations. */
const MAX_PASS_COUNT = 2;
const BASE_COST = 60_000;

/** Every pair of columns in the same group, a column with itself included. */
function listColumnPairs(groups: DesignColumn[][]): ColumnPair[] {
  return groups.flatMap((group) =>
    group.flatMap((earlier, index) => group.slice(index).map((later): ColumnPair => [earlier, later])),
  );
}

/** Partitions of the design's columns, from the coarsest to the finest. */
function listPartitions({ terms, basis, fixedColumns, slopeOffset }: LinearPredictor): DesignColumn[][][] {
  const termGroups = terms
    .toSorted((a, b) => a.offset - b.offset)
    .map(({ columns, firstIndices }) => columns.map((values, offset) => ({ values, firstIndices, offset })));
  const [largest = [], ...others] = termGroups;
  const slopes = fixedColumns.map((values, k) => ({ values, offset: slopeOffset + k }));
  const intercept = slopes.splice(basis.columns.length);
  return [
    [[...termGroups.flat(), ...slopes, ...intercept]],
    [[...largest, ...slopes, ...intercept], ...others],
    [[...largest, ...intercept], ...others, ...slopes.map((slope) => [slope])],
  ];
}

const getCoefficientIndex = ({ firstIndices, offset }: DesignColumn, pattern: number): number =>
  offset + (firstIndices ? firstIndices[pattern] : 0);

/**
 * AᵀWA for the design A of all coefficients, on the sparse pattern of its Cholesky factor. Where that factor would cost
 * too much, as with large crossed terms, the blocks between some groups of columns are left out.
 */
export class InformationMatrix {
  readonly cholesky: SparseCholesky;
  readonly entries: Float64Array;
  private readonly pairs: ColumnPair[];

  /** `isFactorizedOnce` lifts the limit on the cost. */
  constructor(predictor: LinearPredictor, isFactorizedOnce: boolean) {
    const partitions = listPartitions(predictor);
    const maxCost = isFactorizedOnce ? Infinity : BASE_COST + MAX_PASS_COUNT * predictor.estimatePassCost();
    for (let index = 0; ; index++) {
      const pairs = listColumnPairs(partitions[index]);
      const subdiagonalRows = Array.from({ length: predictor.coefficientCount }, () => new Set<number>());
      for (const [earlier, later] of pairs) {
        const patternCount = earlier === later ? 0 : earlier.firstIndices ? predictor.patternCount : 1;
        for (let i = 0; i < patternCount; i++)
          subdiagonalRows[getCoefficientIndex(earlier, i)].add(getCoefficientIndex(later, i));
      }
      const pattern = analyzePattern(subdiagonalRows, index === partitions.length - 1 ? Infinity : maxCost);
      if (!pattern) continue;
      this.pairs = pairs;
      this.cholesky = new SparseCholesky(pattern);
      this.entries = new Float64Array(pattern.rowIndices.length);
      return;
    }
  }

  /** Recomputes `entries`, with one weight for each pattern. */
  update(weights: Float64Array): void {
    const { entries, cholesky } = this;
    const weighted = new Float64Array(weights.length);
    entries.fill(0);
    for (const [earlier, later] of this.pairs) {
      if (earlier === later) for (let i = 0; i < weights.length; i++) weighted[i] = weights[i] * earlier.values[i];
      if (!earlier.firstIndices)
        entries[cholesky.findEntry(later.offset, earlier.offset)] = computeDotProduct(weighted, later.values);
      else {
        for (let i = 0; i < weights.length; i++) {
          entries[cholesky.findEntry(getCoefficientIndex(later, i), getCoefficientIndex(earlier, i))] +=
            weighted[i] * later.values[i];
        }
      }
    }
  }

  /** Adds the product with `vector` to `result`. */
  addProduct(vector: Float64Array, result: Float64Array): void {
    const { size, columnStarts, rowIndices } = this.cholesky;
    for (let column = 0; column < size; column++) {
      for (let entry = columnStarts[column]; entry < columnStarts[column + 1]; entry++) {
        const row = rowIndices[entry];
        result[row] += this.entries[entry] * vector[column];
        if (row !== column) result[column] += this.entries[entry] * vector[row];
      }
    }
  }
}
