import { InputError } from "../../../errors";
import { sum } from "../../../math/arrays";
import type { AnalysisRequest, DecimalMark, Separator } from "../../../spec/request";
import { formatCount } from "../../../text/text";
import { requireText } from "../../detect-format";
import { checkNameEncoding } from "../../encoding";
import { type ByteSource, LineError } from "../../source";
import type { CellRules } from "../cells/cell-rules";
import type { ExcludedRange } from "../line-roles";
import type { Span } from "../scanner/blocks";
import type { Row } from "../scanner/row";
import { createHeaderQuestion, createNoTableError, createTableQuestion, findCandidateTables } from "./choose-table";
import { type HeaderHints, LineClassifier } from "./classify-lines";
import { type Column, describeColumns } from "./columns";
import { countRequestedNames } from "./header";
import { classifyRows, type ReadingOutcome, type RegularExtent } from "./read-structure";
import { chooseSeparator, findTextSpan } from "./separator";
import type { Table } from "./table";
import type { TableOrigin } from "../../formats/origin";

export type { Column };

export interface LayoutHints
  extends HeaderHints, CellRules, Pick<AnalysisRequest, "separator" | "decimal" | "encoding" | "sheet" | "before"> {
  /** Present if the text was converted from another format. */
  origin?: TableOrigin;
  /** Picks the table that covers this line. */
  cursorLine?: number;
  /** Whether the caller reports malformed rows itself. */
  toleratesMalformedRows?: boolean;
}

/** Where a table lies in a file, and how it is written. Plain data, so that every thread can have it. */
export interface Layout {
  separator: Separator;
  decimal?: DecimalMark;
  hints: LayoutHints;
  width: number;
  minWidth: number;
  /** 0 if there is no header. */
  headerLine: number;
  columns: Column[];
  /** Whether each row must start with a quoted row name. */
  rowNames: boolean;
  spareFields: number;
  isDoubleSpaced: boolean;
  /** Whether the file has other tables, so that `headerLine` is needed to identify this one. */
  hasOtherTables: boolean;
  /** From the first data row to the last, or to the end of the file if `roles` is absent. */
  data: Span;
  /** Absent until every line has been classified. */
  roles?: LineRoles;
}

export interface LineRoles {
  /** The data rows, summaries included. */
  rowCount: number;
  /** The first of them that starts with a hash, unless all do. */
  hashRowLine?: number;
  excludedLines: ExcludedRange[];
  excludedLineCount: number;
  /** The byte ranges within `data` that are not data although they have the table's width. */
  excludedBytes: [from: number, to: number][];
  /** The rows with numbers in notes and tables after the first data row. */
  ignoredRecordCount: number;
  /** The data rows after the last blank line, or 0 if there is no such line. */
  lastBlockRowCount: number;
}

/** Where the classifier of a layout stopped, so that `completeLayout` need not start again. */
const unfinishedReadings = new WeakMap<Layout, { classifier: LineClassifier; span: Span }>();

/** Finds the table, and reads only as far as it takes to know its columns. `completeLayout` classifies the rest. */
export function findLayout(source: ByteSource, hints: LayoutHints): Layout {
  requireText(source);
  const { span, declared } = findTextSpan(source);
  const classifier = new LineClassifier(hints.separator ?? declared ?? chooseSeparator(source, span, hints), hints);
  const nameCount = hints.asked.filter((name) => !/^\d+$/.test(name)).length;
  const isEstablished = (table: Table | undefined): boolean => {
    if (!table?.isSampleFull) return false;
    if (hints.header !== undefined) return (table.header?.line ?? 0) === hints.header;
    // Rows with labels and no header may yet turn out to be settings.
    return (
      countRequestedNames(table.header, hints.asked) >= nameCount &&
      Boolean(table.header ?? table.numberFields[0] === 0)
    );
  };
  const isDone = ({ line }: Row): boolean =>
    line >= (hints.cursorLine ?? 0) && isEstablished(classifier.continuingTable);
  const { lastRow, ...outcome } = classifyRows(source, span, classifier, isDone);
  const layout = createLayout(source, classifier, hints, outcome);
  if (lastRow)
    unfinishedReadings.set(layout, { classifier, span: { from: lastRow.end, to: span.to, line: lastRow.nextLine } });
  return layout;
}

/** The same layout with every line's role. The `regular` extents need not be read. */
export function completeLayout(source: ByteSource, layout: Layout, regular: RegularExtent[] = []): Layout {
  const { roles, separator, hints, columns } = layout;
  if (roles) return layout;
  const { classifier, span } = unfinishedReadings.get(layout) ?? {
    classifier: new LineClassifier(separator, hints),
    span: findTextSpan(source).span,
  };
  unfinishedReadings.delete(layout);
  const outcome = classifyRows(source, { ...span, to: source.size }, classifier, () => false, regular);
  return createLayout(source, classifier, hints, outcome, columns);
}

/** What a page needs of a layout: it holds no name or cell of any column. */
export function stripLayoutCells(layout: Layout): Layout {
  return { ...layout, columns: [], hints: { asked: [], origin: layout.hints.origin } };
}

function createLayout(
  source: ByteSource,
  classifier: LineClassifier,
  hints: LayoutHints,
  { endLine, error }: ReadingOutcome,
  sampledColumns?: Column[],
): Layout {
  if (error && !(hints.toleratesMalformedRows && classifier.table?.rowCount)) throw error;
  const table = chooseTable(source, classifier.tables, hints);
  const columns = sampledColumns ?? describeColumns(table);
  checkNameEncoding(
    source,
    columns.map(({ name }) => name),
    hints,
  );
  // Where the last field can be empty, "1,2,5," may be the row "1,2.5," with an unquoted decimal comma.
  const malformed =
    table.malformedRow ??
    (table.endsEmpty ? table.overlongRow : undefined) ??
    ((table.narrowestRow?.width ?? Infinity) <= columns[columns.length - 1].field ? table.narrowestRow : undefined);
  if (malformed && !hints.toleratesMalformedRows)
    throw new LineError(source.name, malformed.line, table.describeMalformedRow(malformed));
  if (table.rowCount === 0)
    throw new InputError(`${source.name} has a header but no rows of numbers. Add the data first.`);
  const { start: from, line } = malformed && malformed.line < table.sample[0].line ? malformed : table.sample[0];
  const to = endLine ? Math.min(source.size, table.sections[table.sections.length - 1].to) : source.size;
  const { width, minWidth, spareFields, isDoubleSpaced } = table;
  return {
    separator: classifier.separator,
    decimal: hints.decimal,
    hints,
    width,
    minWidth,
    headerLine: table.header?.line ?? 0,
    columns,
    rowNames: table.hasRowNames,
    spareFields,
    isDoubleSpaced,
    hasOtherTables: classifier.tables.some((other) => other !== table && isSubstantial(other)),
    data: { from, to, line },
    roles: endLine ? collectRoles(classifier, table, endLine) : undefined,
  };
}

function chooseTable(source: ByteSource, tables: Table[], hints: LayoutHints): Table {
  const { cursorLine = 0 } = hints;
  const underCursor = tables.filter(
    (table) =>
      isSubstantial(table) && table.sections.some(({ line, nextLine }) => line <= cursorLine && cursorLine < nextLine),
  );
  const candidates =
    underCursor.length > 0 && hints.header === undefined ? underCursor : findCandidateTables(tables, hints);
  if (candidates.length > 1) throw createTableQuestion(source.name, candidates);
  const table = candidates.at(0);
  if (!table || table.header?.isBlank()) throw createNoTableError(source.name, hints);
  const { misfitHeader, ambiguousHeader, firstRow } = table;
  if (misfitHeader) {
    throw new LineError(
      source.name,
      misfitHeader.line,
      `the header has ${formatCount(misfitHeader.width, "name")}, but the rows have ${firstRow.width} fields (line ${firstRow.line}). ` +
        "Give every field a name, or quote the values that hold the separator.",
    );
  }
  if (ambiguousHeader) throw createHeaderQuestion(source.name, ambiguousHeader.line, ambiguousHeader.whole());
  return table;
}

/** Settings and prose also make small tables, which are reported as notes. */
function isSubstantial({ header, rowCount, malformedCount, numberFields }: Table): boolean {
  return (
    rowCount > 1 &&
    rowCount > 4 * malformedCount &&
    numberFields.length > 0 &&
    (header !== undefined || numberFields[0] === 0)
  );
}

function collectRoles({ tables, segments }: LineClassifier, table: Table, nextLine: number): LineRoles {
  const others = tables.filter((other) => other !== table);
  const sections = others.flatMap((other) =>
    other.sections.map((section) => ({
      ...section,
      role: isSubstantial(other) ? ("other-table" as const) : ("note" as const),
      resemblesData: true,
      recordCount: 0,
    })),
  );
  let coveredTo = 0;
  const excluded = [...sections, ...segments]
    .sort((a, b) => a.from - b.from)
    .filter(({ to }) => to > coveredTo && (coveredTo = to));
  const { start } = table.sample[0];
  const end = table.sections[table.sections.length - 1].to;
  return {
    excludedLines: excluded.map(({ line, nextLine, role }) => ({ from: line, to: nextLine - 1, role })),
    excludedLineCount: nextLine - 1 - table.lineCount,
    excludedBytes: excluded.flatMap(({ from, to, resemblesData }): [number, number][] =>
      resemblesData && from > start && from < end ? [[from, to]] : [],
    ),
    ignoredRecordCount:
      sum(excluded.map(({ from, recordCount }) => (from > start ? recordCount : 0))) +
      sum(others.map(({ sections, rowCount }) => (sections[0].from > start ? rowCount : 0))),
    rowCount: table.rowCount,
    hashRowLine: table.hashRowCount < table.rowCount ? table.hashRow?.line : undefined,
    lastBlockRowCount: table.lastBlockStart > 0 ? table.rowCount - table.lastBlockStart : 0,
  };
}
