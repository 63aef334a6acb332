import type { CodedColumn } from "../../formula/coding";
import { addProduct, divideInPlace } from "../../math/double-double";
import { type CrossProducts, selectCrossProducts } from "./cross-products";

type ColumnParts = Pick<CodedColumn, "parts">;

/** R's `lm` has the same tolerance, 1e-7 of the norm, but for the column before it is centered. */
const COLLINEARITY_TOLERANCE = 1e-14;
/** Below this share of the uncentered sum of squares, a residual is only the rounding of the data to doubles. */
const ROUNDING_TOLERANCE = 1e-28;

export interface Projection {
  coefficients: Float64Array;
  residualSumOfSquares: number;
  /** About the mean. */
  totalSumOfSquares: number;
  /** Whether the residuals are only rounding errors. */
  isExact: boolean;
}

/** The factorization L·D·Lᵀ of the cross products of `columns` and then `targets`, in double-double arithmetic. */
export class LeastSquaresSolver {
  /** The first of `columns` that is a linear combination of those before it, or -1. The factorization ends there. */
  readonly dependentIndex: number = -1;
  readonly means: Float64Array;
  /** L below the diagonal and D on it. */
  private readonly matrix: Float64Array;
  private readonly size: number;
  private readonly rawSquares: Float64Array;
  private readonly centeredSquares: Float64Array;

  constructor(
    products: CrossProducts,
    private readonly columns: ColumnParts[],
    targets: ColumnParts[] = [],
  ) {
    const all = [...columns, ...targets];
    this.size = all.length;
    this.matrix = selectCrossProducts(products, all);
    this.rawSquares = Float64Array.from(all, (_, i) => this.matrix[this.getOffset(i, i)]);
    this.means = new Float64Array(all.length);
    this.centeredSquares = Float64Array.from(all, (column, i) => {
      // [n, ·, Σx, Σx²], as double-doubles.
      const sums = selectCrossProducts(products, [{ parts: [] }, column]);
      const mean = sums.slice(4, 6);
      divideInPlace(mean, 0, sums[0], sums[1]);
      addProduct(sums, 6, -mean[0], -mean[1], sums[4], sums[5]);
      this.means[i] = mean[0];
      return sums[6];
    });
    for (let row = 0; row < all.length; row++) {
      this.eliminateRow(row, Math.min(row, columns.length));
      const pivot = this.matrix[this.getOffset(row, row)];
      const minPivot = Math.max(
        COLLINEARITY_TOLERANCE * this.centeredSquares[row],
        ROUNDING_TOLERANCE * this.rawSquares[row],
      );
      if (row < columns.length && !(pivot > minPivot)) {
        this.dependentIndex = row;
        break;
      }
    }
  }

  /** The square root of the sum of squares of a column or target. */
  getNorm(index: number): number {
    return Math.sqrt(this.rawSquares[index]);
  }

  /** Regresses a target, or the dependent column, on the columns before it. `index` counts on from the columns. */
  project(index: number): Projection {
    const { matrix } = this;
    const count = Math.min(index, this.columns.length);
    const solution = matrix.slice(this.getOffset(index, 0), this.getOffset(index, count));
    for (let i = count - 1; i > 0; i--) {
      for (let j = 0, offset = this.getOffset(i, 0); j < i; j++, offset += 2) {
        addProduct(solution, 2 * j, -matrix[offset], -matrix[offset + 1], solution[2 * i], solution[2 * i + 1]);
      }
    }
    const residualSumOfSquares = matrix[this.getOffset(index, index)];
    return {
      coefficients: solution.filter((_, offset) => offset % 2 === 0),
      residualSumOfSquares,
      totalSumOfSquares: this.centeredSquares[index],
      isExact: !(residualSumOfSquares > ROUNDING_TOLERANCE * this.rawSquares[index]),
    };
  }

  /** The lower Cholesky factor of XᵀX, row-major. Rounded to doubles, it is as accurate as R from a QR decomposition. */
  getCholeskyFactor(): Float64Array {
    const count = this.columns.length;
    const factor = new Float64Array(count * count);
    for (let j = 0; j < count; j++) {
      const root = Math.sqrt(this.matrix[this.getOffset(j, j)]);
      for (let i = j; i < count; i++) factor[i * count + j] = i === j ? root : root * this.matrix[this.getOffset(i, j)];
    }
    return factor;
  }

  private getOffset(row: number, column: number): number {
    return 2 * (row * this.size + column);
  }

  private eliminateRow(row: number, pivotCount: number): void {
    const { matrix } = this;
    const rowOffset = this.getOffset(row, 0);
    for (let j = 1; j < pivotCount; j++) {
      const pivotRowOffset = this.getOffset(j, 0);
      for (let k = 0; k < 2 * j; k += 2) {
        const multiplier = matrix[pivotRowOffset + k];
        if (multiplier === 0) continue;
        addProduct(
          matrix,
          rowOffset + 2 * j,
          -multiplier,
          -matrix[pivotRowOffset + k + 1],
          matrix[rowOffset + k],
          matrix[rowOffset + k + 1],
        );
      }
    }
    for (let j = 0; j < pivotCount; j++) {
      const [offset, pivotOffset] = [rowOffset + 2 * j, this.getOffset(j, j)];
      const [high, low] = [matrix[offset], matrix[offset + 1]];
      divideInPlace(matrix, offset, matrix[pivotOffset], matrix[pivotOffset + 1]);
      addProduct(matrix, rowOffset + 2 * row, -high, -low, matrix[offset], matrix[offset + 1]);
    }
  }
}
