import type * as vscode from "vscode";
import type { Analyses } from "./analyses";
import { Page } from "./page";

/** The side panel's Chain view, which shows the active analysis. */
export function createChainViewProvider(extensionUri: vscode.Uri, analyses: Analyses): vscode.WebviewViewProvider {
  return {
    resolveWebviewView(view) {
      const page = new Page(view.webview, extensionUri, analyses, "chain");
      const listener = analyses.onDidChange(() => page.show(analyses.active));
      page.show(analyses.active);
      view.onDidDispose(() => {
        listener.dispose();
        page.dispose();
      });
    },
  };
}
