import type { Column, FactorColumn, NumericColumn } from "../../data/data-frame";
import { combineFactors, selectValues } from "../../data/frame-operations";
import type { CodedColumn } from "../../formula/coding";
import type { Term } from "../../formula/formula";
import { computeDotProduct, concatenate, sum } from "../../math/arrays";
import { addProduct } from "../../math/double-double";
import { runInBatches } from "../../run-in-batches";

/**
 * Sums over rows of the products of design columns, with a column for every level, so that they merge before all levels
 * are known. They are sparse, and have 32 digits: forming cross products squares the condition number. Plain data.
 */
export interface CrossProducts {
  /** By `getColumnKey`. */
  columnIndices: Map<string, number>;
  /** By `getPairKey`: the offset in `sums` of a double-double. */
  pairOffsets: Map<number, number>;
  sums: Float64Array;
}

/** Rows of one cell that are summed in ordinary doubles, about the first of them. */
const BLOCK_ROWS = 1024;
const INITIAL_SUMS_LENGTH = 128;
/** A block in which a column has less than this share of its variation to itself would lose too many digits. */
const MIN_PIVOT_RATIO = 1e-5;

export function getColumnKey(parts: CodedColumn["parts"]): string {
  return JSON.stringify(parts.map(({ variable, level }) => [variable, level]));
}

/** The position in a packed triangle. */
function getPairKey(i: number, j: number): number {
  return i > j ? (i * (i + 1)) / 2 + j : (j * (j + 1)) / 2 + i;
}

function addColumn({ columnIndices }: CrossProducts, key: string): number {
  if (!columnIndices.has(key)) columnIndices.set(key, columnIndices.size);
  return columnIndices.get(key) as number;
}

/** It may replace `products.sums` by a longer array. */
function addPair(products: CrossProducts, i: number, j: number): number {
  const key = getPairKey(i, j);
  return products.pairOffsets.get(key) ?? appendPair(products, key);
}

function appendPair(products: CrossProducts, key: number): number {
  const { pairOffsets, sums } = products;
  const offset = 2 * pairOffsets.size;
  pairOffsets.set(key, offset);
  if (offset === sums.length) products.sums = concatenate([sums, new Float64Array(sums.length)]);
  return offset;
}

/** The dense matrix of double-doubles for `columns`, row-major. Only its lower triangle is filled. */
export function selectCrossProducts(products: CrossProducts, columns: Pick<CodedColumn, "parts">[]): Float64Array {
  const indices = columns.map(({ parts }) => products.columnIndices.get(getColumnKey(parts)) ?? NaN);
  const matrix = new Float64Array(2 * indices.length ** 2);
  indices.forEach((rowIndex, i) => {
    for (let j = 0; j <= i; j++) {
      const offset = products.pairOffsets.get(getPairKey(rowIndex, indices[j]));
      if (offset !== undefined) matrix.set(products.sums.subarray(offset, offset + 2), 2 * (i * indices.length + j));
    }
  });
  return matrix;
}

export function mergeCrossProducts(target: CrossProducts, { columnIndices, pairOffsets, sums }: CrossProducts): void {
  const indices = [...columnIndices.keys()].map((key) => addColumn(target, key));
  pairOffsets.forEach((offset, key) => {
    const i = Math.floor((Math.sqrt(8 * key + 1) - 1) / 2);
    const targetOffset = addPair(target, indices[i], indices[key - getPairKey(i, 0)]);
    addProduct(target.sums, targetOffset, sums[offset], sums[offset + 1], 1, 0);
  });
}

/** Appends rows to their cells' lists, each of which has `capacity` entries. */
interface CellLists {
  codes: Int32Array;
  rows: Int32Array;
  /** For each cell, the index in `rows` after its last row. */
  ends: Int32Array;
  capacity: number;
}

/** Stops at the row that fills a list. */
function appendRows({ codes, rows, ends, capacity }: CellLists, row: number, end: number): number {
  for (; row < end; row++) {
    const code = codes[row];
    const position = ends[code]++;
    rows[position] = row;
    if (position + 1 === (code + 1) * capacity) break;
  }
  return row;
}

/** Writes the deviations from the first of `rows`, and returns their sum. */
function gatherDeviations(values: Float64Array, rows: Int32Array, target: Float64Array): number {
  const origin = values[rows[0]];
  let total = 0;
  let i = 0;
  // The first row is taken singly, so that this loop has run by the time it is compiled.
  for (; i <= (rows.length - 1) % 4; i++) total += target[i] = values[rows[i]] - origin;
  for (; i < rows.length; i += 4) {
    const pair = (target[i] = values[rows[i]] - origin) + (target[i + 1] = values[rows[i + 1]] - origin);
    total += pair + (target[i + 2] = values[rows[i + 2]] - origin) + (target[i + 3] = values[rows[i + 3]] - origin);
  }
  return total;
}

/**
 * Within a cell, a combination of all factors' levels, each term has one nonzero column, and that is a product of numeric
 * variables: a monomial. A row therefore costs the same however many levels there are.
 */
class CellAccumulator {
  /** The values of each distinct monomial but the constant. */
  private readonly monomials: Float64Array[] = [];
  private readonly terms: { monomial: number; getColumnIndex(row: number): number }[];
  private readonly deviations: Float64Array[];
  private readonly origins: Float64Array;
  /** The cross products of `deviations` and then the constant, and a copy to eliminate in. */
  private readonly moments: Float64Array;
  private readonly eliminated: Float64Array;
  private readonly weighted = new Float64Array(BLOCK_ROWS);
  private readonly columnSum = new Float64Array(2);

  constructor(
    private readonly products: CrossProducts,
    terms: Term[],
    private readonly variables: Column[],
    private readonly weights?: Float64Array,
  ) {
    const numericParts = terms.map((term) => term.filter((index) => variables[index].type === "numeric").join());
    const keys = [...new Set(numericParts.filter(Boolean)), ""];
    for (const key of keys.slice(0, -1)) {
      const factors = key.split(",").map((index) => (variables[Number(index)] as NumericColumn).values);
      this.monomials.push(factors.reduce((product, values) => product.map((value, row) => value * values[row])));
    }
    this.terms = terms.map((term, index) => ({
      monomial: keys.indexOf(numericParts[index]),
      getColumnIndex: this.createColumnLookup(term),
    }));
    this.deviations = this.monomials.map(() => new Float64Array(BLOCK_ROWS));
    this.origins = new Float64Array(keys.length).fill(1);
    this.moments = new Float64Array(keys.length ** 2);
    this.eliminated = this.moments.slice();
  }

  /** `rows` are at most `BLOCK_ROWS` rows of one cell. */
  addBlock(rows: Int32Array): void {
    const columnIndices = this.terms.map(({ getColumnIndex }) => getColumnIndex(rows[0]));
    if (rows.length > this.origins.length) {
      this.computeMoments(rows);
      if (this.isWellConditioned()) return this.addMoments(rows[0], columnIndices);
    }
    this.moments.fill(0);
    for (const row of rows) {
      this.moments[this.moments.length - 1] = this.weights?.[row] ?? 1;
      this.addMoments(row, columnIndices);
    }
  }

  private createColumnLookup(term: Term): (row: number) => number {
    const factors = term.map((index) => this.variables[index]).filter((column) => column.type === "factor");
    const codes = factors.length > 0 ? combineFactors(factors).codes : undefined;
    const indexByCode: number[] = [];
    const getParts = (row: number): CodedColumn["parts"] =>
      term.map((variable) => {
        const column = this.variables[variable];
        return { variable, level: column.type === "factor" ? column.levels[column.codes[row]] : undefined };
      });
    return (row) => (indexByCode[codes?.[row] ?? 0] ??= addColumn(this.products, getColumnKey(getParts(row))));
  }

  private computeMoments(rows: Int32Array): void {
    const { monomials, deviations, moments, weights, weighted } = this;
    const size = this.origins.length;
    const constant = size - 1;
    const rowWeights = weights && selectValues(weights, rows);
    moments[size * size - 1] = rowWeights ? sum(rowWeights) : rows.length;
    for (let i = 0; i < constant; i++) {
      const total = gatherDeviations(monomials[i], rows, deviations[i]);
      moments[constant * size + i] = rowWeights ? computeDotProduct(rowWeights, deviations[i]) : total;
      rowWeights?.forEach((weight, k) => (weighted[k] = weight * deviations[i][k]));
      for (let j = 0; j <= i; j++) {
        const moment = computeDotProduct(rowWeights ? weighted : deviations[i], deviations[j], rows.length);
        moments[i * size + j] = moments[j * size + i] = moment;
      }
    }
  }

  /** Gaussian elimination, starting with the constant. */
  private isWellConditioned(): boolean {
    const { moments, eliminated } = this;
    const size = this.origins.length;
    eliminated.set(moments);
    for (let k = size - 1; k >= 0; k--) {
      const pivot = eliminated[k * size + k];
      if (moments[k * size + k] === 0) continue;
      if (!(pivot > MIN_PIVOT_RATIO * moments[k * size + k])) return false;
      for (let i = 0; i < k; i++) {
        const multiplier = eliminated[k * size + i] / pivot;
        for (let j = 0; j <= i; j++) eliminated[i * size + j] -= multiplier * eliminated[k * size + j];
      }
    }
    return true;
  }

  /** With x = a + d and y = b + e: Σxy = b·Σx + a·Σe + Σde. */
  private addMoments(originRow: number, columnIndices: number[]): void {
    const { terms, origins, moments, columnSum, products } = this;
    const size = origins.length;
    const constant = size - 1;
    for (let i = 0; i < constant; i++) origins[i] = this.monomials[i][originRow];
    for (let s = 0; s < terms.length; s++) {
      const x = terms[s].monomial;
      columnSum[0] = x === constant ? 0 : moments[constant * size + x];
      columnSum[1] = 0;
      addProduct(columnSum, 0, moments[size * size - 1], 0, origins[x], 0);
      for (let t = 0; t <= s; t++) {
        const y = terms[t].monomial;
        const offset = addPair(products, columnIndices[s], columnIndices[t]);
        addProduct(products.sums, offset, columnSum[0], columnSum[1], origins[y], 0);
        if (y === constant || moments[y * size + y] === 0) continue;
        addProduct(products.sums, offset, origins[x], 0, moments[constant * size + y], 0);
        if (x !== constant) addProduct(products.sums, offset, moments[x * size + y], 0, 1, 0);
      }
    }
  }
}

/** The cross products of the columns of `terms`, whose entries index `variables`. The empty term is the intercept. */
export function computeCrossProducts(
  terms: Term[],
  variables: Column[],
  rowCount: number,
  weights?: Float64Array,
): CrossProducts {
  const products: CrossProducts = {
    columnIndices: new Map(),
    pairOffsets: new Map(),
    sums: new Float64Array(INITIAL_SUMS_LENGTH),
  };
  const factors = [...new Set(terms.flat())]
    .map((index) => variables[index])
    .filter((column) => column.type === "factor");
  const cells: FactorColumn =
    factors.length > 0 ? combineFactors(factors) : { type: "factor", codes: new Int32Array(rowCount), levels: [""] };
  const cellCount = cells.levels.length;
  const capacity = Math.min(BLOCK_ROWS, Math.ceil((4 * rowCount) / cellCount));
  const { codes } = cells;
  const [rows, ends] = [
    new Int32Array(cellCount * capacity),
    new Int32Array(cellCount).map((_, cell) => cell * capacity),
  ];
  const accumulator = new CellAccumulator(products, terms, variables, weights);
  const flushCell = (cell: number): void => {
    if (ends[cell] > cell * capacity) accumulator.addBlock(rows.subarray(cell * capacity, ends[cell]));
    ends[cell] = cell * capacity;
  };
  // A cell is summed as soon as its list is full, while its rows are still in the cache.
  const lists = { codes, rows, ends, capacity };
  for (let row = 0; (row = runInBatches(appendRows, lists, row, rowCount)) < rowCount; row++) flushCell(codes[row]);
  for (let cell = 0; cell < cellCount; cell++) flushCell(cell);
  return products;
}
