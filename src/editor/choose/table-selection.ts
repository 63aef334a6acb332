import type { ColumnChoice } from "../../engine/locate";
import { getSelectedLines, sortSelections, type Target } from "./target";

/** The editor's selection, as a part of a table. */
export interface TableSelection {
  columns: ColumnChoice[];
  /** The header line of the table under the cursor, if the file has several tables. */
  header?: number;
  /** The column in which the selection starts. Undefined outside the table, and if whole lines are selected. */
  column?: ColumnChoice;
  /** Undefined for a selection within one line, or of the whole document. */
  rows?: [number, number][];
  /** Whether the selection runs from the start of a line past the first column, and so points at no column. */
  isWholeLines: boolean;
  /** Whether the selection covers several columns of one line. */
  isAcrossColumns: boolean;
}

export async function readTableSelection({ editor, listColumns }: Target): Promise<TableSelection> {
  if (!editor) return { columns: (await listColumns()).columns, isWholeLines: false, isAcrossColumns: false };
  const { document } = editor;
  const [{ start, end, isEmpty }] = sortSelections(editor.selections);
  const { columns, cursorColumns, header, isConverted } = await listColumns(start, end);
  if (isConverted) return { columns, isWholeLines: false, isAcrossColumns: false };
  const [startColumn, endColumn] = cursorColumns;
  const leavesColumn = !isEmpty && (end.character === 0 || !endColumn || endColumn.field !== startColumn?.field);
  const isWholeLines = leavesColumn && document.lineAt(start).text.slice(0, start.character).trim() === "";
  const rows = getSelectedLines(editor);
  const isEveryLine = rows?.[0][0] === 1 && rows[0][1] >= document.lineCount - (end.character === 0 ? 1 : 0);
  return {
    columns,
    header,
    column: isWholeLines ? undefined : startColumn,
    rows: isEveryLine ? undefined : rows,
    isWholeLines,
    isAcrossColumns: leavesColumn && !rows,
  };
}
