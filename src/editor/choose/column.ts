import type * as vscode from "vscode";
import { InputError } from "../../core/errors";
import type { RequestInput } from "../../core/spec/request";
import { formatCount, getBaseName } from "../../core/text/text";
import type { ColumnChoice } from "../../engine/locate";
import { isTableDocument, mayBeTableDocument } from "../documents";
import { readTableSelection, type TableSelection } from "./table-selection";
import { type Invocation, pickColumn, resolveTarget, sortSelections } from "./target";

function getSelectedText({ document, selections }: vscode.TextEditor): string {
  return sortSelections(selections)
    .map((selection) => document.getText(selection))
    .join("\n")
    .trim();
}

/** Returns the selection's numbers, or undefined if it is not a list of at least two. */
async function parseSelectedList({ worker, answers }: Invocation, text: string): Promise<number[] | undefined> {
  const values = text === "" ? undefined : await worker.call("parseList", text, answers.decimal);
  return values && values.length > 1 ? values : undefined;
}

export async function chooseColumn(invocation: Invocation): Promise<RequestInput | undefined> {
  const target = await resolveTarget(invocation);
  if (!target) return undefined;
  const { file, editor } = target;
  const text = editor ? getSelectedText(editor) : "";
  const isTable = !editor || isTableDocument(editor.document);
  const isSourceCode = editor !== undefined && !mayBeTableDocument(editor.document);
  const parseList = (): Promise<number[] | undefined> => parseSelectedList(invocation, text);

  // Text in brackets is a list in any file, and so is a single line or a single column of source code.
  const isList = /^(c\(|[[{])/.test(text) || (isSourceCode && (!text.includes("\n") || !/\S[ \t,;|]+\S/.test(text)));
  const list = !isTable && isList ? await parseList() : undefined;
  if (list) return { values: list };

  const implied: RequestInput = await invocation.worker.call("applyFormatDefaults", { file }, target.contents);
  if (implied.by ?? implied.summaryTable) return implied;

  let selection: TableSelection;
  try {
    selection = await readTableSelection(target);
  } catch (error) {
    const isNoTable = error instanceof InputError && (isSourceCode || error.choices.length === 0);
    const values = isNoTable ? await parseList() : undefined;
    if (values) return { values };
    throw error;
  }
  const { columns, column, header, rows, isWholeLines, isAcrossColumns } = selection;
  const numericColumns = columns.filter(({ numeric }) => numeric);
  const createRequest = ({ reference }: ColumnChoice): RequestInput => ({
    file,
    columns: [reference],
    header,
    rows,
  });
  // In a table, the numbers of several rows are never pooled across columns unless the user asks for it.
  const mayBeList = isAcrossColumns || (!isTable && (isWholeLines || isSourceCode || !column));
  // An error in the list is reported only if the list is the first reading.
  const isListFirst = isAcrossColumns && !isWholeLines;
  const values = mayBeList ? await (isListFirst ? parseList() : parseList().catch(() => undefined)) : undefined;
  if (values && (isListFirst || numericColumns.length === 0)) return { values };

  // A right-click selects even a column of labels. From the palette, a cursor among labels brings the picker.
  const isOnlyReading = !values || values.length <= text.split("\n").length;
  if (column && isOnlyReading && (column.numeric || invocation.uri)) return createRequest(column);
  if (isWholeLines && isOnlyReading && numericColumns.length === 1) return createRequest(numericColumns[0]);
  const listItem = values && { label: `All ${formatCount(values.length, "selected number")}, pooled`, value: values };
  const chosen = await pickColumn(columns, `Analyze a column of ${getBaseName(file)}`, listItem);
  return Array.isArray(chosen) ? { values: chosen } : chosen && createRequest(chosen);
}
