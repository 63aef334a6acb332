/** The nonzero entries of a lower-triangular factor, by column. Each column starts with its diagonal. */
export interface SparsePattern {
  columnStarts: Int32Array;
  rowIndices: Int32Array;
}

/**
 * The pattern of the Cholesky factor of a matrix that has the rows `subdiagonalRows[j]` below the diagonal of column j,
 * or `undefined` if the sum of its squared column lengths exceeds `maxCost`. Modifies `subdiagonalRows`.
 */
export function analyzePattern(subdiagonalRows: Set<number>[], maxCost: number): SparsePattern | undefined {
  const columnStarts = new Int32Array(subdiagonalRows.length + 1);
  const rowIndices: number[] = [];
  let cost = 0;
  for (const [column, rowSet] of subdiagonalRows.entries()) {
    cost += (rowSet.size + 1) ** 2;
    if (cost > maxCost) return undefined;
    const rows = Int32Array.from(rowSet).sort();
    rowIndices.push(column);
    for (const row of rows) {
      rowIndices.push(row);
      if (row !== rows[0]) subdiagonalRows[rows[0]].add(row);
    }
    columnStarts[column + 1] = rowIndices.length;
  }
  return { columnStarts, rowIndices: Int32Array.from(rowIndices) };
}

/** A left-looking sparse Cholesky factorization, with its reverse-mode derivative. Arrays of entries follow the pattern. */
export class SparseCholesky {
  readonly size: number;
  readonly columnStarts: Int32Array;
  readonly rowIndices: Int32Array;
  /** The matrix's lower triangle before `factorize`, and L after it. */
  readonly entries: Float64Array;
  /** For row j, from `rowStarts[j]`: each entry left of the diagonal, and the end of that entry's column. */
  private readonly rowStarts: Int32Array;
  private readonly rowEntries: Int32Array;
  private readonly rowEntryEnds: Int32Array;
  private readonly denseColumn: Float64Array;

  constructor({ columnStarts, rowIndices }: SparsePattern) {
    const size = (this.size = columnStarts.length - 1);
    this.columnStarts = columnStarts;
    this.rowIndices = rowIndices;
    this.entries = new Float64Array(rowIndices.length);
    this.denseColumn = new Float64Array(size);
    this.rowStarts = new Int32Array(size + 1);
    for (const row of rowIndices) this.rowStarts[row + 1]++;
    for (let row = 0; row < size; row++) this.rowStarts[row + 1] += this.rowStarts[row] - 1;
    this.rowEntries = new Int32Array(rowIndices.length - size);
    this.rowEntryEnds = new Int32Array(rowIndices.length - size);
    const nextSlots = this.rowStarts.slice();
    for (let column = 0; column < size; column++) {
      for (let entry = columnStarts[column] + 1; entry < columnStarts[column + 1]; entry++) {
        const slot = nextSlots[rowIndices[entry]]++;
        this.rowEntries[slot] = entry;
        this.rowEntryEnds[slot] = columnStarts[column + 1];
      }
    }
  }

  /** The index of the entry in `row` and `column`, which must be in the pattern. */
  findEntry(row: number, column: number): number {
    let low = this.columnStarts[column];
    let high = this.columnStarts[column + 1] - 1;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.rowIndices[middle] < row) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Returns log det L, which is not finite unless the matrix is positive definite. */
  factorize(): number {
    const { size, columnStarts, rowIndices, entries, rowStarts, rowEntries, rowEntryEnds, denseColumn } = this;
    let logDeterminant = 0;
    let product = 1;
    for (let column = 0; column < size; column++) {
      const start = columnStarts[column];
      const end = columnStarts[column + 1];
      for (let entry = start; entry < end; entry++) denseColumn[rowIndices[entry]] = entries[entry];
      for (let slot = rowStarts[column]; slot < rowStarts[column + 1]; slot++) {
        const multiplier = entries[rowEntries[slot]];
        const sourceEnd = rowEntryEnds[slot];
        for (let entry = rowEntries[slot]; entry < sourceEnd; entry++)
          denseColumn[rowIndices[entry]] -= multiplier * entries[entry];
      }
      const pivot = Math.sqrt(denseColumn[column]);
      const inversePivot = 1 / pivot;
      entries[start] = pivot;
      for (let entry = start + 1; entry < end; entry++) entries[entry] = denseColumn[rowIndices[entry]] * inversePivot;
      product *= pivot;
      if (product > 1e-100 && product < 1e100) continue;
      logDeterminant += Math.log(product);
      product = 1;
    }
    return logDeterminant + Math.log(product);
  }

  /** Converts derivatives in the entries of L to derivatives in the entries of the matrix's lower triangle, in place. */
  backpropagate(gradient: Float64Array): void {
    const { size, columnStarts, rowIndices, entries, rowStarts, rowEntries, rowEntryEnds, denseColumn } = this;
    for (let column = size - 1; column >= 0; column--) {
      const start = columnStarts[column];
      const inversePivot = 1 / entries[start];
      let pivotGradient = gradient[start];
      for (let entry = start + 1; entry < columnStarts[column + 1]; entry++) {
        denseColumn[rowIndices[entry]] = gradient[entry] *= inversePivot;
        pivotGradient -= gradient[entry] * entries[entry];
      }
      denseColumn[column] = gradient[start] = (pivotGradient * inversePivot) / 2;
      for (let slot = rowStarts[column]; slot < rowStarts[column + 1]; slot++) {
        const multiplier = entries[rowEntries[slot]];
        const sourceEnd = rowEntryEnds[slot];
        let multiplierGradient = 0;
        for (let entry = rowEntries[slot]; entry < sourceEnd; entry++) {
          const slope = denseColumn[rowIndices[entry]];
          gradient[entry] -= slope * multiplier;
          multiplierGradient += slope * entries[entry];
        }
        gradient[rowEntries[slot]] -= multiplierGradient;
      }
    }
  }

  /** Overwrites `vector` with L⁻¹ `vector`. */
  solve(vector: Float64Array): void {
    const { size, columnStarts, rowIndices, entries } = this;
    for (let column = 0; column < size; column++) {
      const value = (vector[column] /= entries[columnStarts[column]]);
      for (let entry = columnStarts[column] + 1; entry < columnStarts[column + 1]; entry++)
        vector[rowIndices[entry]] -= entries[entry] * value;
    }
  }

  /** Overwrites `vector` with L⁻ᵀ `vector`. */
  solveTransposed(vector: Float64Array): void {
    const { size, columnStarts, rowIndices, entries } = this;
    for (let column = size - 1; column >= 0; column--) {
      let value = vector[column];
      for (let entry = columnStarts[column] + 1; entry < columnStarts[column + 1]; entry++)
        value -= entries[entry] * vector[rowIndices[entry]];
      vector[column] = value / entries[columnStarts[column]];
    }
  }

  /** Lᵀ `vector`. */
  multiplyTransposed(vector: Float64Array): Float64Array {
    const { columnStarts, rowIndices, entries } = this;
    return vector.map((_, column) => {
      let value = 0;
      for (let entry = columnStarts[column]; entry < columnStarts[column + 1]; entry++)
        value += entries[entry] * vector[rowIndices[entry]];
      return value;
    });
  }
}
