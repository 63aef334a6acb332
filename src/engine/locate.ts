import { parseFormula } from "../core/formula/formula";
import { listVariableColumns } from "../core/formula/variable";
import { findColumnByPosition, getCellRange, type TextPosition } from "../core/io/csv/positions";
import { getColumnReference, getColumnTitle } from "../core/io/csv/structure/columns";
import { type Column, findLayout, type Layout, type LayoutHints } from "../core/io/csv/structure/layout";
import type { AnalysisRequest } from "../core/spec/request";
import { getLayoutHints } from "./table-files";
import { type InMemoryFiles, useTextSource } from "./sources";
import type { ByteSource } from "../core/io/source";
import { translateError, useOpenTable, useTableText } from "./formats/open-table";
import { previewSheets, type SheetPreview, WORKBOOK_FORMAT } from "./formats/workbook";

// Conversions between positions in an editor and columns of a table.

export interface ColumnChoice {
  /** The column's name in a request. */
  reference: string;
  /** Empty if the table has no name for it. */
  name: string;
  title: string;
  /** The zero-based index among a row's fields. */
  field: number;
  numeric: boolean;
  preview: string[];
  /** The distinct values among its first rows, if there are few. */
  labels?: string[];
}

export interface ColumnListing {
  columns: ColumnChoice[];
  /** The column at each of the given cursors, or undefined for a cursor outside the table. */
  cursorColumns: (ColumnChoice | undefined)[];
  /** The `header` that identifies this table, if the file has several. */
  header?: number;
  /** Whether the table is not the text of the file, so that no position in an editor is a cell of it. */
  isConverted: boolean;
}

/** The start of a selection belongs to the field after a separator, and any other cursor to the field before it. */
export type Cursor = TextPosition & { isSelectionStart: boolean };

const MAX_COLUMNS = 5000;

function findTranslatedLayout(source: ByteSource, hints: LayoutHints): Layout {
  try {
    return findLayout(source, hints);
  } catch (error) {
    throw translateError(error, hints);
  }
}

/** A workbook's sheets that hold a table, each with its column names. Any other file has none. */
export function listSheets(file: string, contents?: InMemoryFiles): Promise<SheetPreview[]> {
  return useOpenTable(file, contents, { asked: [] }, async (table) =>
    table.format === WORKBOOK_FORMAT ? previewSheets(table) : [],
  );
}

export function listColumns(
  request: Partial<AnalysisRequest> & { file: string },
  contents?: InMemoryFiles,
  editorCursors: Cursor[] = [],
): Promise<ColumnListing> {
  return useOpenTable(request.file, contents, getLayoutHints(request), (table) =>
    useTableText(table, [], (source, hints) => {
      const cursors = hints.origin ? [] : editorCursors;
      const layout = findTranslatedLayout(source, { ...hints, cursorLine: cursors.at(0)?.line });
      const createChoice = (column: Column): ColumnChoice => {
        const { name, field, numeric, preview, labels } = column;
        const [reference, title] = [getColumnReference(layout, column), getColumnTitle(column)];
        return { reference, name, title, field, numeric, preview, labels };
      };
      return {
        columns: layout.columns.slice(0, MAX_COLUMNS).map(createChoice),
        cursorColumns: cursors
          .map((cursor) => findColumnByPosition(source, layout, cursor, cursor.isSelectionStart))
          .map((column) => column && createChoice(column)),
        isConverted: hints.origin !== undefined,
        header: layout.hasOtherTables ? layout.headerLine : undefined,
      };
    }),
  );
}

export function locateCell(
  request: AnalysisRequest,
  contents: InMemoryFiles | undefined,
  file: string,
  line: number,
  field: number,
): Promise<[TextPosition, TextPosition] | undefined> {
  // The names of the analyzed columns identify the table in a file of several.
  const columns =
    request.formula === undefined
      ? request.columns
      : parseFormula(request.formula).variables.flatMap(listVariableColumns);
  return useTextSource(
    file,
    contents,
    (source) => getCellRange(source, findLayout(source, getLayoutHints({ ...request, columns })), line, field),
    request.encoding,
  );
}
