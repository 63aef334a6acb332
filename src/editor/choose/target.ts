import * as vscode from "vscode";
import type { RequestInput } from "../../core/spec/request";
import type { ColumnChoice, ColumnListing } from "../../engine/locate";
import type { InMemoryFiles } from "../../engine/sources";
import type { WorkerClient } from "../../engine/worker-client";
import { collectInMemoryFiles, convertUriToPath, findOpenDocument, getEditorEncoding } from "../documents";
import { escapeIconSyntax } from "../error-reporting";
import { getBaseName } from "../../core/text/text";

/** How a command was called. */
export interface Invocation {
  /** The file whose menu was used. */
  uri?: vscode.Uri;
  /** The file to use without a menu. */
  activeUri?: vscode.Uri;
  /** The Explorer also passes every file that is selected in it. */
  explorerSelection?: vscode.Uri[];
  worker: WorkerClient;
  /** The user's answers to questions about how to read the file. */
  answers: Partial<RequestInput>;
}

/** The file that a command is about. */
export interface Target {
  file: string;
  contents: InMemoryFiles;
  /** Present if the user has pointed at a position, by a right-click or by moving the cursor. */
  editor?: vscode.TextEditor;
  /** `cursorColumns` holds the columns at `start` and at `end`. */
  listColumns(start?: vscode.Position, end?: vscode.Position): Promise<ColumnListing>;
}

export async function resolveFileUri({ uri, activeUri }: Invocation): Promise<vscode.Uri | undefined> {
  return uri ?? activeUri ?? (await vscode.window.showOpenDialog({ title: "Choose a file" }))?.[0];
}

/** Records a workbook's sheet in `answers`, and asks if several hold a table. Returns false if the user cancels. */
async function chooseSheet({ worker, answers }: Invocation, file: string, contents: InMemoryFiles): Promise<boolean> {
  const sheets =
    answers.sheet === undefined && !findOpenDocument(file) ? await worker.call("listSheets", file, contents) : [];
  if (sheets.length === 0) return true;
  const items = sheets.map(({ name, columnTitles }) => ({
    label: escapeIconSyntax(name),
    description: escapeIconSyntax(columnTitles.slice(0, 12).join("  ·  ")),
    name,
  }));
  const chosen =
    items.length === 1
      ? items[0]
      : await vscode.window.showQuickPick(items, { title: `Which sheet of ${getBaseName(file)}?` });
  answers.sheet = chosen?.name;
  return chosen !== undefined;
}

export async function resolveTarget(invocation: Invocation): Promise<Target | undefined> {
  const { uri: menuUri, explorerSelection, worker, answers } = invocation;
  const uri = await resolveFileUri(invocation);
  if (!uri) return undefined;
  const file = convertUriToPath(uri);
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const editor = [activeTextEditor, ...visibleTextEditors].find(
    (candidate) => candidate && convertUriToPath(candidate.document.uri) === file,
  );
  const isPointed = !explorerSelection && (menuUri || !editor?.selection.end.isEqual(new vscode.Position(0, 0)));
  const contents = await collectInMemoryFiles([file]);
  if (!(await chooseSheet(invocation, file, contents))) return undefined;
  const request = { ...getEditorEncoding(file), ...answers, file };
  return {
    file,
    contents,
    editor: isPointed ? editor : undefined,
    listColumns: (start, end) => {
      const cursors = [start, end]
        .filter((position) => position !== undefined)
        .map(({ line, character }, index) => ({
          line: line + 1,
          character,
          isSelectionStart: index === 0 && editor !== undefined && !sortSelections(editor.selections)[0].isEmpty,
        }));
      return worker.call("listColumns", request, contents, cursors);
    },
  };
}

export function sortSelections(selections: readonly vscode.Selection[]): vscode.Selection[] {
  return selections.toSorted((a, b) => a.start.compareTo(b.start));
}

/** The selected lines, from 1, or undefined if the selection lies within one line. */
export function getSelectedLines({ selections }: vscode.TextEditor): [number, number][] | undefined {
  const ranges: [number, number][] = [];
  for (const { start, end } of sortSelections(selections)) {
    // A selection that ends at a line's start takes nothing of that line.
    const last = end.line > start.line && end.character === 0 ? end.line : end.line + 1;
    const previous = ranges.at(-1);
    if (previous && start.line <= previous[1]) previous[1] = Math.max(previous[1], last);
    else ranges.push([start.line + 1, last]);
  }
  return ranges.length > 1 || ranges[0][1] > ranges[0][0] ? ranges : undefined;
}

export function createColumnItem<T>(
  column: ColumnChoice,
  value: T,
  label: string = column.title,
): vscode.QuickPickItem & { value: T } {
  return { label: escapeIconSyntax(label), description: escapeIconSyntax(`${column.preview.join("  ·  ")}  …`), value };
}

/** Lists the columns of numbers first, each with its first values, and then `extraItem` and the other columns. */
export async function pickColumn<Extra = never>(
  columns: ColumnChoice[],
  title: string,
  extraItem?: vscode.QuickPickItem & { value: Extra },
): Promise<ColumnChoice | Extra | undefined> {
  if (columns.length === 1 && !extraItem) return columns[0];
  const [numericItems, otherItems] = [true, false].map((isNumeric) =>
    columns.filter(({ numeric }) => numeric === isNumeric).map((column) => createColumnItem(column, column)),
  );
  const separator = { label: "Not numbers", kind: vscode.QuickPickItemKind.Separator, value: undefined };
  const items = [...numericItems, ...(extraItem ? [extraItem] : []), separator, ...otherItems];
  return (await vscode.window.showQuickPick(items, { title, placeHolder: "Type to filter the columns" }))?.value;
}
