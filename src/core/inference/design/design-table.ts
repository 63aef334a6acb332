import type { Column, DataFrame, FactorColumn } from "../../data/data-frame";
import { combineFactors, selectRows, selectValues, toFactor } from "../../data/frame-operations";
import type { FamilyId } from "../../families/family";
import { evaluateVariable } from "../../formula/evaluate-variables";
import { RESPONSE_INDEX } from "../../formula/formula";
import type { TableExcerpt } from "../../io/csv/excerpt";
import { MISSING_CODE, readExcerptColumns } from "../../io/csv/read-excerpt";
import type { ReadDiagnostics } from "../../io/csv/scan-table";
import { findColumn, getColumnReference, getColumnTitle } from "../../io/csv/structure/columns";
import { range } from "../../math/arrays";
import { listModelColumns } from "../../models/regression/model-columns";
import type { RegressionModelSpec } from "../../spec/regression-spec";

/** Any model of a table, written as a formula model. */
export interface CheckedModel extends RegressionModelSpec {
  family: FamilyId;
  /** Whether the request has the formula itself. */
  hasFormula: boolean;
  /** The variables that the answer is about. */
  focusVariables: number[];
  /** An ordinal response's labels, from lowest to highest. */
  categories?: string[];
  where?: string;
}

/** A column that the model does not use. It may have missing cells. */
export interface OtherColumn {
  /** As a request refers to it. */
  name: string;
  title: string;
  /** The words of the title in lower case, with single spaces between them. */
  words: string;
  column: Column;
}

/** The rows that a model uses, or a sample of them, with the table's other columns. */
export interface DesignTable {
  model: CheckedModel;
  /** The model's columns. */
  frame: DataFrame;
  /** As recorded. Two labels are 0 and 1, and ordered labels their ranks from 0. */
  response: Float64Array;
  /** The combinations of the compared factors. Absent if no factor is compared. */
  groups?: FactorColumn;
  others: OtherColumn[];
}

const MAX_OTHER_COLUMNS = 200;

export function splitWords(title: string): string {
  const spaced = title.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return (spaced.match(/\p{L}+/gu) ?? []).join(" ");
}

const isFilled = (column: Column, row: number): boolean =>
  column.type === "numeric" ? Number.isFinite(column.values[row]) : column.codes[row] !== MISSING_CODE;

/** Missing cells stay missing. */
function selectCells(column: Column, rows: number[]): Column {
  return column.type === "numeric"
    ? { type: "numeric", values: selectValues(column.values, rows) }
    : { ...column, codes: selectValues(column.codes, rows) };
}

function readResponse({ formula, family, categories }: CheckedModel, frame: DataFrame): Float64Array {
  const column = evaluateVariable({ ...formula.variables[RESPONSE_INDEX], isFactor: false }, frame);
  if (column.type === "numeric" && family !== "bernoulli") return column.values;
  const { codes, levels } = toFactor(column);
  const order = categories ?? levels.toSorted();
  const ranks = Float64Array.from(levels, (level) => order.indexOf(level));
  return selectValues(ranks, codes);
}

function createDesignTable(model: CheckedModel, frame: DataFrame, others: OtherColumn[]): DesignTable {
  const focus = model.focusVariables.map((index) => evaluateVariable(model.formula.variables[index], frame));
  const factors = focus.filter((column) => column.type === "factor");
  const groups = factors.length > 0 && factors.length === focus.length ? combineFactors(factors) : undefined;
  return { model, frame, response: readResponse(model, frame), groups, others };
}

export function selectTableRows({ model, frame, others }: DesignTable, rows: number[]): DesignTable {
  const selected = others.map((other) => ({ ...other, column: selectCells(other.column, rows) }));
  return createDesignTable(model, selectRows(frame, rows), selected);
}

/** The rows that have a value in `other`, and those values. `undefined` if that is under half of the rows. */
export function selectFilledRows(
  table: DesignTable,
  { column }: OtherColumn,
): { table: DesignTable; column: Column } | undefined {
  const { rowCount, sourceLines } = table.frame;
  const rows: number[] = [];
  for (let row = 0; row < rowCount; row++) if (isFilled(column, row)) rows.push(row);
  if (2 * rows.length < rowCount) return undefined;
  const isComplete = rows.length === rowCount;
  // Selecting drops the levels that none of the rows has.
  const { columns } = selectRows({ rowCount, sourceLines, columns: new Map([["", column]]) }, rows);
  return {
    table: isComplete ? table : selectTableRows({ ...table, others: [] }, rows),
    column: columns.get("") as Column,
  };
}

/** Returns `undefined`, without reading anything, if the model uses every column. */
export function readDesignTable(
  model: CheckedModel,
  account: ReadDiagnostics,
  excerpt: TableExcerpt,
): DesignTable | undefined {
  const { layout } = account;
  const modelColumns = listModelColumns(model).map(({ name, type }) => ({
    name,
    type: type === "factor" ? type : ("auto" as const),
    source: findColumn(layout, name, ""),
  }));
  // R and pandas write their row numbers in a first column that has no name.
  const otherSources = layout.columns
    .filter((source) => !modelColumns.some((used) => used.source === source))
    .filter(({ name, position }) => name !== "" || position > 1 || layout.headerLine === 0)
    .slice(0, MAX_OTHER_COLUMNS);
  if (otherSources.length === 0) return undefined;

  const optional = otherSources.map((source) => ({
    name: getColumnReference(layout, source),
    type: source.numeric ? ("numeric" as const) : ("factor" as const),
  }));
  const columns = readExcerptColumns({ excerpt, account, where: model.where }, modelColumns, optional);
  const required = columns.slice(0, modelColumns.length) as Column[];
  const others = otherSources.flatMap((source, index) => {
    const [column, title] = [columns[required.length + index], getColumnTitle(source)];
    return column ? [{ name: optional[index].name, title, words: splitWords(title), column }] : [];
  });
  const rowCount = (required[0].type === "numeric" ? required[0].values : required[0].codes).length;
  const rows = range(rowCount).filter((row) => required.every((column) => isFilled(column, row)));
  if (rows.length === 0) return undefined;
  const allRows = {
    rowCount,
    columns: new Map(modelColumns.map(({ name }, index) => [name, required[index]])),
    sourceLines: new Float64Array(rowCount),
  };
  const selected = others.map((other) => ({ ...other, column: selectCells(other.column, rows) }));
  return createDesignTable(model, selectRows(allRows, rows), selected);
}

export function areCounts(values: Float64Array): boolean {
  return values.every((value) => Number.isInteger(value) && value >= 0);
}

/** The distinct values of `other` as labels, if it has exactly two. Numbers are in ascending order. */
export function listTwoValues({ column }: OtherColumn): [string, string] | undefined {
  const distinct = new Set<number>();
  for (const value of column.type === "numeric" ? column.values : column.codes) {
    if (column.type === "numeric" ? Number.isNaN(value) : value === MISSING_CODE) continue;
    if (distinct.add(value).size > 2) return undefined;
  }
  if (distinct.size < 2) return undefined;
  const labels =
    column.type === "numeric"
      ? [...distinct].sort((a, b) => a - b).map(String)
      : [...distinct].map((code) => column.levels[code]).sort();
  return labels as [string, string];
}
