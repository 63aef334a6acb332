import type { Column, DataFrame, FactorColumn } from "./data-frame";

export function selectValues<T extends Float64Array | Int32Array | Int8Array>(values: T, rows: ArrayLike<number>): T {
  const selected = new (values.constructor as new (length: number) => T)(rows.length);
  for (let i = 0; i < rows.length; i++) selected[i] = values[rows[i]];
  return selected;
}

/** Numbers the distinct `keys` in order of first appearance, and gives the first row of each. */
function encodeKeys(keys: Float64Array | Int32Array): { codes: Int32Array; firstRows: number[] } {
  const codeByKey = new Map<number, number>();
  const codes = new Int32Array(keys.length);
  const firstRows: number[] = [];
  for (let row = 0; row < keys.length; row++) {
    let code = codeByKey.get(keys[row]);
    if (code === undefined) codeByKey.set(keys[row], (code = firstRows.push(row) - 1));
    codes[row] = code;
  }
  return { codes, firstRows };
}

function selectColumnRows(column: Column, rows: ArrayLike<number>): Column {
  if (column.type === "numeric") {
    const censoring = column.censoring && selectValues(column.censoring, rows);
    return { type: "numeric", values: selectValues(column.values, rows), censoring };
  }
  const keys = selectValues(column.codes, rows);
  const { codes, firstRows } = encodeKeys(keys);
  return { type: "factor", codes, levels: firstRows.map((row) => column.levels[keys[row]]) };
}

/** Levels that no selected row has are dropped. */
export function selectRows({ columns, sourceLines }: DataFrame, rows: ArrayLike<number>): DataFrame {
  return {
    rowCount: rows.length,
    columns: new Map([...columns].map(([name, column]) => [name, selectColumnRows(column, rows)])),
    sourceLines: selectValues(sourceLines, rows),
  };
}

/** The same labels, coded by their index in `levels`, or by -1 if they are not among them. */
export function recodeFactor(factor: FactorColumn, levels: string[]): FactorColumn {
  const codeByLevel = new Map(levels.map((level, code) => [level, code]));
  const newCodes = Int32Array.from(factor.levels, (level) => codeByLevel.get(level) ?? -1);
  const isUnchanged = newCodes.every((code, index) => code === index);
  return { type: "factor", codes: isUnchanged ? factor.codes : selectValues(newCodes, factor.codes), levels };
}

/** Each distinct number becomes a level, in order of first appearance. */
export function toFactor(column: Column): FactorColumn {
  if (column.type === "factor") return column;
  const { codes, firstRows } = encodeKeys(column.values);
  return { type: "factor", codes, levels: firstRows.map((row) => String(column.values[row])) };
}

/** The combinations of levels that occur, labelled "a:b". Two combinations with the same label stay distinct. */
export function combineFactors(factors: FactorColumn[]): FactorColumn {
  return factors.reduce((left, right) => {
    const keys = new Float64Array(left.codes.length);
    for (let row = 0; row < keys.length; row++) keys[row] = left.codes[row] * right.levels.length + right.codes[row];
    const { codes, firstRows } = encodeKeys(keys);
    const levels = firstRows.map((row) => `${left.levels[left.codes[row]]}:${right.levels[right.codes[row]]}`);
    return { type: "factor", codes, levels };
  });
}
