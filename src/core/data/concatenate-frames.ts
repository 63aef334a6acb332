import { allocateSharedDoubles, sum } from "../math/arrays";
import type { Column, DataFrame, FactorColumn, NumericColumn } from "./data-frame";

/** A copy that shares no array with `frame`. */
export function copyFrame({ rowCount, columns, sourceLines }: DataFrame): DataFrame {
  const copyColumn = (column: Column): Column =>
    column.type === "numeric"
      ? { ...column, values: column.values.slice() }
      : { ...column, codes: column.codes.slice() };
  return {
    rowCount,
    columns: new Map([...columns].map(([name, column]) => [name, copyColumn(column)])),
    sourceLines: sourceLines.slice(),
  };
}

/** Joins frames that have the same columns. Each one's lines are shifted by its `lineOffset`. */
export function concatenateFrames(parts: { value: DataFrame; lineOffset: number }[]): DataFrame {
  const rowCount = sum(parts.map(({ value }) => value.rowCount));
  const sourceLines = allocateSharedDoubles(rowCount);
  let offset = 0;
  for (const { value, lineOffset } of parts)
    for (const line of value.sourceLines) sourceLines[offset++] = line + lineOffset;
  const columns = new Map<string, Column>();
  for (const [name, { type }] of parts[0].value.columns) {
    const pieces = parts.map(({ value }) => value.columns.get(name));
    columns.set(
      name,
      type === "numeric"
        ? concatenateNumeric(pieces as NumericColumn[], rowCount)
        : concatenateFactors(pieces as FactorColumn[], rowCount),
    );
  }
  return { rowCount, columns, sourceLines };
}

function concatenateNumeric(pieces: NumericColumn[], rowCount: number): NumericColumn {
  const column: NumericColumn = { type: "numeric", values: allocateSharedDoubles(rowCount) };
  let offset = 0;
  for (const { values, censoring } of pieces) {
    column.values.set(values, offset);
    if (censoring) (column.censoring ??= new Int8Array(rowCount)).set(censoring, offset);
    offset += values.length;
  }
  return column;
}

function concatenateFactors(pieces: FactorColumn[], rowCount: number): FactorColumn {
  const levels = [...new Set(pieces.flatMap((piece) => piece.levels))];
  const codeByLevel = new Map(levels.map((level, code) => [level, code]));
  const codes = new Int32Array(rowCount);
  let offset = 0;
  for (const piece of pieces) {
    const mapping = piece.levels.map((level) => codeByLevel.get(level) as number);
    for (const code of piece.codes) codes[offset++] = mapping[code];
  }
  return { type: "factor", codes, levels };
}
