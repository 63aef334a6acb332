/** Named columns of equal length. Plain data, so that it can be sent to threads and to the exported page. */

export interface NumericColumn {
  type: "numeric";
  values: Float64Array;
  /** For each row: -1 for a cell `<v`, 1 for `>v`, otherwise 0. Absent if no row is censored. */
  censoring?: Int8Array;
}

export interface FactorColumn {
  type: "factor";
  /** Indices into `levels`. */
  codes: Int32Array;
  /** In order of first appearance. */
  levels: string[];
}

export type Column = NumericColumn | FactorColumn;

/** Holds complete rows only: the reader skips a row that has a missing value in any of the columns. */
export interface DataFrame {
  rowCount: number;
  columns: Map<string, Column>;
  /** The 1-based line of each row in its source. */
  sourceLines: Float64Array;
}
