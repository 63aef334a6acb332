import { InputError } from "../../../errors";
import { formatList, quoteText } from "../../../text/text";
import { range } from "../../../math/arrays";
import { type Evidence, getCellClue } from "../cells/notation";
import type { Row } from "../scanner/row";
import { getHeaderNames, normalizeHeaderName } from "./header";
import type { Table } from "./table";

export interface Column {
  /** Empty if the table gives none. */
  name: string;
  /** As the user counts it, from 1. */
  position: number;
  /** Its index among a row's fields, from 0. */
  field: number;
  numeric: boolean;
  /** Its filled cells in the rows of units under the header. */
  units: string[];
  /** Its first values. */
  preview: string[];
  /** The distinct values among its first rows, if there are few. */
  labels?: string[];
  /** What its first rows show of its notation. */
  evidence: Evidence;
}

const MAX_LABEL_COUNT = 12;

interface ColumnList {
  columns: Column[];
  headerLine: number;
}

export function describeColumns({ header, units, sample, width, hasRowNames, separator }: Table): Column[] {
  const names = header ? getHeaderNames(header, width, hasRowNames) : [];
  const isUnused = (field: number): boolean => !names[field] && sample.every((row) => row.text(field) === "");
  // A Markdown table has a bar at each end of its rows.
  const first = hasRowNames || (separator === "pipe" && width > 1 && isUnused(0)) ? 1 : 0;
  let last = width - 1;
  while (last > first && isUnused(last)) last--;
  return range(last - first + 1).map((index) => {
    const field = first + index;
    const numberCount = sample.filter((row) => row.isNumber(field)).length;
    const numeric = numberCount > 0 && numberCount >= sample.filter((row) => row.cell(field).kind === "text").length;
    const preview = sample.slice(0, 5).map((row) => row.text(field).slice(0, 40));
    const evidence = numeric ? collectEvidence(sample, field) : {};
    return {
      name: names[field] ?? "",
      position: index + 1,
      field,
      numeric,
      units: units.map((row) => row.text(field)).filter(Boolean),
      preview,
      labels: listLabels(sample, field),
      evidence,
    };
  });
}

function listLabels(rows: Row[], field: number): string[] | undefined {
  const labels = new Set<string>();
  for (const row of rows) {
    if (row.cell(field).kind !== "missing" && labels.add(row.text(field)).size > MAX_LABEL_COUNT) return undefined;
  }
  return [...labels];
}

/** A column of lists ("1,2" and "1,2,3") or versions shows nothing, lest it decide the mark of its neighbours. */
function collectEvidence(rows: Row[], field: number): Evidence {
  const evidence: Evidence = {};
  for (const row of rows) {
    const cell = row.cell(field);
    if (cell.kind === "text" && /^\d+([.,]\d+){2,}$/.test(row.text(field))) return {};
    const clue = getCellClue(cell);
    if (clue) evidence[clue] ??= { line: row.line, text: row.text(field) };
  }
  return evidence;
}

export function getColumnTitle({ name, position }: Column): string {
  return name || `column ${position}`;
}

function findColumnsByName({ columns }: ColumnList, requested: string): Column[] {
  const exact = columns.filter(({ name }) => name === requested.trim().normalize());
  return exact.length > 0
    ? exact
    : columns.filter((column) => normalizeHeaderName(getColumnTitle(column)) === normalizeHeaderName(requested));
}

/** The column with this name, else at this position from 1. */
export function findColumn(layout: ColumnList, requested: string, fileName: string): Column {
  const named = findColumnsByName(layout, requested);
  if (named.length > 1) {
    const positions = formatList(named.map(({ position }) => String(position)));
    throw new InputError(
      `${fileName} has the name ${quoteText(requested)} on columns ${positions}. Give the position instead.`,
    );
  }
  const found = named[0] ?? (/^\d+$/.test(requested.trim()) ? layout.columns[Number(requested) - 1] : undefined);
  if (found) return found;
  const available = layout.headerLine
    ? `Its columns are ${formatList(
        layout.columns.map((column) => quoteText(getColumnTitle(column))),
        30,
      )}.`
    : `It has no header, so give a position from 1 to ${layout.columns.length}.`;
  const isUnsplit = layout.columns.length === 1 && /\S[,;:|]\S/.test(layout.columns[0].name);
  const hint = isUnsplit
    ? " Each line was read as one field: check the separator, and that whole lines are not in quotes."
    : "";
  throw new InputError(`${fileName} has no column ${quoteText(requested)}. ${available}${hint}`);
}

/** What to write in a request so that `findColumn` gives this column. */
export function getColumnReference(layout: ColumnList, column: Column): string {
  if (column.name && findColumnsByName(layout, column.name).length === 1) return column.name;
  return findColumnsByName(layout, String(column.position)).length > 0
    ? getColumnTitle(column)
    : String(column.position);
}

export function getOnlyNumericColumn({ columns, headerLine }: ColumnList, fileName: string): Column {
  // R and pandas write their row numbers in a first column that has no name.
  const numeric = columns.filter((column) => column.numeric && !(headerLine && column.position === 1 && !column.name));
  if (numeric.length === 1) return numeric[0];
  if (columns.length === 1) return columns[0];
  if (numeric.length === 0) throw new InputError(`${fileName} has no column of numbers. Check its separator.`);
  const names = formatList(
    numeric.map((column) => quoteText(getColumnTitle(column))),
    30,
  );
  throw new InputError(`${fileName} has ${numeric.length} columns of numbers: ${names}. Say which column to analyse.`);
}
