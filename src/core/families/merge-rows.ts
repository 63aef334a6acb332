import type { Observations, Patterns } from "./family";

export interface RowGroups {
  /** Each row's group. Groups are numbered in the lexicographic order of their keys. */
  groupIndices: Int32Array;
  /** One row of each group. */
  firstRows: Int32Array;
}

/** Groups the rows that are equal in every one of `keys`. */
export function groupEqualRows(rowCount: number, keys: (ArrayLike<number> | undefined)[]): RowGroups {
  const columns = keys
    .filter((key) => key !== undefined)
    .map((key) => (key instanceof Float64Array ? key : new Float64Array(key)));
  const compareRows = (first: number, second: number): number => {
    for (const column of columns) if (column[first] !== column[second]) return column[first] < column[second] ? -1 : 1;
    return 0;
  };
  const order = Array.from({ length: rowCount }, (_, row) => row).sort(compareRows);
  const groupIndices = new Int32Array(rowCount);
  const firstRows: number[] = [];
  order.forEach((row, rank) => {
    if (rank === 0 || compareRows(order[rank - 1], row) !== 0) firstRows.push(row);
    groupIndices[row] = firstRows.length - 1;
  });
  return { groupIndices, firstRows: Int32Array.from(firstRows) };
}

/** For each group, the sum of `getValue` over its rows, times their weights. */
export function sumByGroup(
  { rowCount, weights }: Observations,
  groupIndices: Int32Array,
  groupCount: number,
  getValue: (row: number) => number = () => 1,
): Float64Array {
  const sums = new Float64Array(groupCount);
  for (let row = 0; row < rowCount; row++) sums[groupIndices[row]] += (weights?.[row] ?? 1) * getValue(row);
  return sums;
}

/** Rows with the same pattern and keys, which contribute one term to a likelihood. */
export interface MergedRows {
  termPatterns: Int32Array;
  /** The value of a key column in each term. */
  select(column: ArrayLike<number> | undefined, defaultValue?: number): Float64Array;
  /** The weighted sum of `getValue` in each term; by default the total weight. */
  sum(getValue?: (row: number) => number): Float64Array;
  /** Each row's term. */
  termIndices: Int32Array;
}

export function mergeRows(
  observations: Observations,
  { patternIndices }: Patterns,
  keys: (ArrayLike<number> | undefined)[],
): MergedRows {
  const { groupIndices, firstRows } = groupEqualRows(observations.rowCount, [patternIndices, ...keys]);
  return {
    termPatterns: firstRows.map((row) => patternIndices[row]),
    termIndices: groupIndices,
    select: (column, defaultValue = 0) => new Float64Array(firstRows).map((row) => column?.[row] ?? defaultValue),
    sum: (getValue) => sumByGroup(observations, groupIndices, firstRows.length, getValue),
  };
}
