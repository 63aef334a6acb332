import { range } from "./arrays";

/** Compressed sparse rows. */
export interface SparseMatrix {
  rowStarts: Int32Array;
  columns: Int32Array;
  values: Float64Array;
}

const SLICE_HEIGHT = 4;
/** A panel's columns have 16-bit indices. The last index reads a zero, and pads the shorter rows of a slice. */
const PADDING_COLUMN = 0xffff;
/** A constant array that every 16-bit index fits, so the compiler checks nothing: see "Hot loops" in the architecture. */
const operand = new Float64Array(PADDING_COLUMN + 1);

/**
 * Consecutive columns of a matrix, in the sliced ELLPACK layout: rows of similar length are interleaved, four to a slice.
 * In the cross product of two factors most entries are small counts, which are stored as a repeated column without a value.
 */
interface Panel {
  firstColumn: number;
  /** The row that each stored row stands for. */
  rowIndices: Int32Array;
  /** For each slice, where its entries with a value end in `columnPairs`, then where its counted entries end. */
  ends: Int32Array;
  /** The columns of two adjacent stored rows, in the low and the high half of a word. */
  columnPairs: Int32Array;
  values: Float64Array;
}

/** A sparse matrix laid out for repeated products. */
export interface CountMatrix {
  rowCount: number;
  panels: Panel[];
}

interface PanelRow {
  index: number;
  values: number[];
  valueColumns: number[];
  countedColumns: number[];
}

function readPanelRow(matrix: SparseMatrix, row: number, firstColumn: number): Omit<PanelRow, "index"> {
  const [values, valueColumns, countedColumns]: number[][] = [[], [], []];
  for (let entry = matrix.rowStarts[row]; entry < matrix.rowStarts[row + 1]; entry++) {
    const column = matrix.columns[entry] - firstColumn;
    const value = matrix.values[entry];
    if (column < 0 || column >= PADDING_COLUMN) continue;
    if (value === 1) countedColumns.push(column);
    else if (value === 2) countedColumns.push(column, column);
    else {
      values.push(value);
      valueColumns.push(column);
    }
  }
  // The product takes two at a time.
  if (countedColumns.length % 2 === 1) countedColumns.push(PADDING_COLUMN);
  return { values, valueColumns, countedColumns };
}

/** Appends the first element of each list to `output`, then the second, and so on, with `padding` where a list has none. */
function interleaveLists(lists: number[][], padding: number, output: number[]): void {
  const length = Math.max(...lists.map((list) => list.length));
  for (let i = 0; i < length; i++) for (let k = 0; k < SLICE_HEIGHT; k++) output.push(lists[k]?.[i] ?? padding);
}

function createPanel(matrices: SparseMatrix[], firstColumn: number): Panel {
  const rows = matrices
    .flatMap((matrix) => range(matrix.rowStarts.length - 1).map((row) => readPanelRow(matrix, row, firstColumn)))
    .map((row, index): PanelRow => ({ ...row, index }))
    .sort((a, b) => a.values.length - b.values.length || a.countedColumns.length - b.countedColumns.length);
  const [rowIndices, ends, columns, values]: number[][] = [[], [], [], []];
  for (let start = 0; start < rows.length; start += SLICE_HEIGHT) {
    const slice = rows.slice(start, start + SLICE_HEIGHT);
    const append = (getList: (row: PanelRow) => number[], padding: number, output: number[]): void =>
      interleaveLists(slice.map(getList), padding, output);
    // A row that pads the last slice adds zero to row 0.
    append((row) => [row.index], 0, rowIndices);
    append((row) => row.values, 0, values);
    append((row) => row.valueColumns, PADDING_COLUMN, columns);
    ends.push(columns.length / 2);
    append((row) => row.countedColumns, PADDING_COLUMN, columns);
    ends.push(columns.length / 2);
  }
  return {
    firstColumn,
    rowIndices: new Int32Array(rowIndices),
    ends: new Int32Array(ends),
    columnPairs: new Int32Array(columns.length / 2).map((_, i) => columns[2 * i] | (columns[2 * i + 1] << 16)),
    values: new Float64Array(values),
  };
}

/** Stacks `matrices`, which each have `columnCount` columns, into one. */
export function stackCountMatrix(matrices: SparseMatrix[], columnCount: number): CountMatrix {
  return {
    rowCount: matrices.reduce((count, { rowStarts }) => count + rowStarts.length - 1, 0),
    panels: range(Math.ceil(columnCount / PADDING_COLUMN)).map((index) =>
      createPanel(matrices, index * PADDING_COLUMN),
    ),
  };
}

/** Adds the product of the panel and `operand` to `target`. */
function addPanelProduct({ rowIndices, ends, columnPairs, values }: Panel, target: Float64Array): void {
  for (let row = 0, pair = 0, value = 0; row < rowIndices.length; row += SLICE_HEIGHT) {
    // prettier-ignore
    let s0 = 0, s1 = 0, s2 = 0, s3 = 0;
    for (const end = ends[row >> 1]; pair < end; pair = (pair + 2) | 0, value = (value + 4) | 0) {
      const first = columnPairs[pair];
      const second = columnPairs[(pair + 1) | 0];
      s0 += values[value] * operand[first & 0xffff];
      s1 += values[(value + 1) | 0] * operand[first >>> 16];
      s2 += values[(value + 2) | 0] * operand[second & 0xffff];
      s3 += values[(value + 3) | 0] * operand[second >>> 16];
    }
    for (const end = ends[(row >> 1) + 1]; pair < end; pair = (pair + 4) | 0) {
      const first = columnPairs[pair];
      const second = columnPairs[(pair + 1) | 0];
      const third = columnPairs[(pair + 2) | 0];
      const fourth = columnPairs[(pair + 3) | 0];
      s0 += operand[first & 0xffff] + operand[third & 0xffff];
      s1 += operand[first >>> 16] + operand[third >>> 16];
      s2 += operand[second & 0xffff] + operand[fourth & 0xffff];
      s3 += operand[second >>> 16] + operand[fourth >>> 16];
    }
    target[rowIndices[row]] += s0;
    target[rowIndices[row + 1]] += s1;
    target[rowIndices[row + 2]] += s2;
    target[rowIndices[row + 3]] += s3;
  }
}

/** Writes the product of `matrix` and `vector` to the leading values of `target`. */
export function multiplyCountMatrix(matrix: CountMatrix, vector: Float64Array, target: Float64Array): void {
  target.fill(0, 0, matrix.rowCount);
  for (const panel of matrix.panels) {
    operand.set(vector.subarray(panel.firstColumn, panel.firstColumn + PADDING_COLUMN));
    addPanelProduct(panel, target);
  }
}
