import * as vscode from "vscode";
import type { FileLocation } from "../protocol/view";
import { convertPathToUri } from "./documents";
import type { InputOwner } from "./export";

/** Shows a line of an input, or selects one cell of it, where the file is already open if it is. */
export async function revealFileLocation(analysis: InputOwner, { file, line, field }: FileLocation): Promise<void> {
  const uri = convertPathToUri(file);
  const cell =
    field === undefined
      ? undefined
      : await analysis.worker.call("locateCell", analysis.state.request, file, line, field);
  const [start, end] = (
    cell ?? [
      { line, character: 0 },
      { line, character: 0 },
    ]
  ).map((position) => new vscode.Position(position.line - 1, position.character));
  const displaysFile = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText && input.uri.toString() === uri.toString();
  const viewColumn =
    vscode.window.tabGroups.all.find(({ tabs }) => tabs.some(displaysFile))?.viewColumn ?? vscode.ViewColumn.One;
  // Unlike showTextDocument, this also opens a file that is too large to be shared with extensions.
  await vscode.commands.executeCommand("vscode.open", uri, { selection: new vscode.Range(start, end), viewColumn });
}
