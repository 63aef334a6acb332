import * as vscode from "vscode";
import type { Analyses } from "./analyses";
import { mayBeTableDocument } from "./documents";

/** By then the editor has displayed the document. */
const WARM_UP_DELAY_MS = 200;

/** Starts a worker when a table is displayed, so that the first analysis does not wait for one. */
export function warmUpForTables(analyses: Analyses): vscode.Disposable {
  const handleEditor = (editor?: vscode.TextEditor): void => {
    const isRunning = analyses.all.some(({ state }) => state.pendingRequest);
    if (editor && !isRunning && mayBeTableDocument(editor.document)) analyses.scheduleWarmUp(WARM_UP_DELAY_MS);
  };
  handleEditor(vscode.window.activeTextEditor);
  return vscode.window.onDidChangeActiveTextEditor(handleEditor);
}
