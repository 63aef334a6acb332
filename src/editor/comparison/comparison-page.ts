import * as vscode from "vscode";
import type { ComparisonHostFunctions, ComparisonPageFunctions } from "../../protocol/comparison";
import { createRpc } from "../../protocol/rpc";
import { logError, showFailure } from "../error-reporting";
import { type InputOwner, savePicture } from "../export";
import { loadWebview } from "../page";
import { revealFileLocation } from "../reveal";
import { exportComparison, saveComparison } from "./export-comparison";
import type { OpenComparison } from "./open-comparison";

/** A saved comparison whose document cannot be read has no runs, and reads it again. */
export async function rerunComparison(comparison: OpenComparison): Promise<void> {
  if (comparison.request.runs.length === 0) await comparison.savedDocument?.reopen();
  else await comparison.load(comparison.request, true);
}

/** Displays `comparison` in `webview`. `id` is what the page stores, to be found again after a reload. */
export function connectComparisonPage(
  comparison: OpenComparison,
  webview: vscode.Webview,
  extensionUri: vscode.Uri,
  id: string,
): vscode.Disposable {
  const subscriptions: vscode.Disposable[] = [];
  let isDisposed = false;
  /** What the loaded document has received. Undefined until it connects. */
  let delivered: { result?: unknown } | undefined;

  function sendUpdate(): void {
    if (!delivered) return;
    const { result, state } = comparison;
    if (result !== delivered.result) void page.setView.asEvent(result?.packedView);
    delivered = { result };
    void page.update.asEvent(state);
  }

  function getInputOwner(file?: string): InputOwner {
    const runs = comparison.resolvedRuns;
    return { worker: comparison.worker, state: runs.find(({ request }) => request.file === file) ?? runs[0] };
  }

  const runAction = (action: Promise<unknown>): void => void action.catch(showFailure);
  const hostFunctions: ComparisonHostFunctions = {
    connect() {
      delivered = {};
      sendUpdate();
    },
    changeSettings: (change) => runAction(comparison.load({ ...comparison.request, ...change }, false)),
    removeRun(index) {
      const { request, state } = comparison;
      // While a load is pending, `index` may refer to the runs before it.
      if (request.runs.length > 2 && !state.isRunning)
        runAction(comparison.load({ ...request, runs: request.runs.toSpliced(index, 1) }, true));
    },
    runAgain: () => runAction(rerunComparison(comparison)),
    cancel: () => comparison.worker.cancel(),
    exportAnalysis: () => runAction(exportComparison(comparison)),
    saveAnalysis: () => runAction(saveComparison(comparison)),
    savePicture: (name, picture) => runAction(savePicture(getInputOwner(), name, picture)),
    revealLocation: (location) => runAction(revealFileLocation(getInputOwner(location.file), location)),
    logError,
  };
  const page = createRpc<ComparisonPageFunctions>(hostFunctions, {
    post: (message) => void (isDisposed || webview.postMessage(message)),
    on: (listener) => void webview.onDidReceiveMessage(listener, undefined, subscriptions),
  });
  comparison.worker.onProgress = (progress) => delivered && void page.setProgress.asEvent(progress);
  subscriptions.push(comparison.onDidChange(sendUpdate), new vscode.Disposable(() => (isDisposed = true)));
  loadWebview(webview, extensionUri, "comparison", id);
  return vscode.Disposable.from(...subscriptions);
}
