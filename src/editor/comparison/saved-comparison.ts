import * as vscode from "vscode";
import { InputError, toFailure } from "../../core/errors";
import { convertUriToPath, encodeDocument, replaceDocumentText } from "../documents";
import type { OpenComparison } from "./open-comparison";

/** Keeps a comparison and its `*.posterior.json` document equal, so that Save, Undo and Revert are the editor's own. */
export function bindSavedComparison(comparison: OpenComparison, document: vscode.TextDocument): vscode.Disposable {
  const path = convertUriToPath(document.uri);
  /** The document's text and the comparison's result when they last agreed. */
  const synchronized: { text?: string; result?: unknown } = {};
  let lastTask = Promise.resolve();
  const enqueueTask = (task: () => Promise<void>): Promise<void> => (lastTask = lastTask.then(task));

  async function readDocument(): Promise<void> {
    if (document.getText() === synchronized.text) return;
    synchronized.text = document.getText();
    try {
      const contents = new Map([[path, encodeDocument(document)]]);
      const opened = await comparison.worker.call("openSavedComparison", path, contents);
      if (!opened) throw new InputError("This file no longer holds a comparison. Close it, and open it again.");
      comparison.request = opened.request;
      if (opened.changed.length > 0)
        return comparison.clearResult({ outdated: { reason: "changed", fileNames: opened.changed } });
      await comparison.load(opened.request, true);
      synchronized.result = comparison.result;
    } catch (error) {
      comparison.request = { runs: [] };
      comparison.clearResult({ failure: toFailure(error) });
    }
  }

  async function writeDocument(): Promise<void> {
    const { result, state } = comparison;
    if (!result || state.isRunning || result === synchronized.result) return;
    synchronized.result = result;
    // Inputs with unsaved edits have no hash yet.
    const text = await comparison.worker.call("serializeComparison", path).catch(() => undefined);
    if (text === undefined) return comparison.updateState({ isUnsaved: true });
    await replaceDocumentText(document, text, (newText) => (synchronized.text = newText));
  }

  comparison.savedDocument = {
    async save() {
      await comparison.waitForIdle();
      await lastTask;
      const text = await comparison.worker.call("serializeComparison", path);
      await replaceDocumentText(document, text, (newText) => (synchronized.text = newText));
      if (!(await document.save())) throw new InputError(`${path} could not be saved.`);
      comparison.updateState({ isUnsaved: false });
    },
    reopen() {
      synchronized.text = undefined;
      return enqueueTask(readDocument);
    },
  };
  void enqueueTask(readDocument);
  return vscode.Disposable.from(
    comparison.onDidChange(() => enqueueTask(writeDocument)),
    vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document !== document) return;
      comparison.updateState({ isUnsaved: document.isDirty });
      void enqueueTask(readDocument);
    }),
  );
}
