import * as vscode from "vscode";
import { EMPTY_STYLE, escapeHtml } from "../core/format/escape";
import { CancelledError } from "../engine/cancellation";
import { createRpc, type Remote } from "../protocol/rpc";
import { decodePatch, type HostFunctions, type PageFunctions } from "../protocol/view";
import type { Analyses } from "./analyses";
import { logError, showFailure } from "./error-reporting";
import { exportAnalysis, saveAnalysis, savePicture } from "./export";
import type { OpenAnalysis, PageKind } from "./open-analysis";
import { revealFileLocation } from "./reveal";

function renderHtml(webview: vscode.Webview, assetDirectory: vscode.Uri, kind: string, analysisId: string): string {
  const getAssetUrl = (name: string): string =>
    escapeHtml(webview.asWebviewUri(vscode.Uri.joinPath(assetDirectory, name)).toString());
  const nonce = crypto.randomUUID();
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource} ${EMPTY_STYLE}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Posterior Lens</title>
<link rel="stylesheet" href="${getAssetUrl("webview.css")}">
<link rel="modulepreload" nonce="${nonce}" href="${getAssetUrl("page/chunk.js")}">
</head>
<body data-page="${kind}" data-id="${escapeHtml(analysisId)}">
<script type="module" nonce="${nonce}" src="${getAssetUrl("page/main.js")}"></script>
</body>
</html>`;
}

/** Loads the page of the given `kind`, which stores `id` to be found again after a reload. */
export function loadWebview(webview: vscode.Webview, extensionUri: vscode.Uri, kind: string, id: string): void {
  const assetDirectory = vscode.Uri.joinPath(extensionUri, "dist");
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assetDirectory] };
  webview.html = renderHtml(webview, assetDirectory, kind, id);
}

function ignoreCancellation(error: unknown): undefined {
  if (!(error instanceof CancelledError)) throw error;
}

/** A webview, and its connection to the analysis that it displays. */
export class Page implements vscode.Disposable {
  private readonly remote: Remote<PageFunctions>;
  private readonly subscriptions: vscode.Disposable[] = [];
  private analysis?: OpenAnalysis;
  private analysisListener?: vscode.Disposable;
  /** What the loaded document has received. Undefined until it connects. */
  private delivered?: { analysisId?: string };
  private isDisposed = false;

  constructor(
    webview: vscode.Webview,
    extensionUri: vscode.Uri,
    private readonly analyses: Analyses,
    private readonly kind: PageKind,
    analysisId: string = "",
  ) {
    this.remote = createRpc<PageFunctions>(this.createHostFunctions(), {
      post: (message) => void (this.isDisposed || webview.postMessage(message)),
      on: (listener) => void webview.onDidReceiveMessage(listener, undefined, this.subscriptions),
    });
    loadWebview(webview, extensionUri, kind, analysisId);
  }

  show(analysis?: OpenAnalysis): void {
    if (analysis === this.analysis) return;
    this.analysis = analysis;
    this.analysisListener?.dispose();
    this.analysisListener =
      analysis &&
      vscode.Disposable.from(
        analysis.onDidChange(() => this.sendUpdate()),
        analysis.onDidProgress(() => this.sendProgress()),
      );
    analysis?.ensureStarted();
    this.sendProgress();
    this.sendUpdate();
  }

  dispose(): void {
    this.isDisposed = true;
    this.analysisListener?.dispose();
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private sendUpdate(): void {
    const { analysis, delivered } = this;
    if (!delivered) return;
    const state = analysis?.state;
    this.delivered = { analysisId: state?.analysisId };
    void this.remote.update.asEvent({
      state,
      memory: state?.analysisId === delivered.analysisId ? undefined : (analysis?.memory[this.kind] ?? {}),
    });
  }

  private sendProgress(): void {
    if (this.delivered) void this.remote.setProgress.asEvent(this.analysis?.progress);
  }

  /** Calls `action` if an analysis is displayed, and shows its error as a notification. */
  private runAction(action: (analysis: OpenAnalysis) => unknown): void {
    const { analysis } = this;
    if (analysis) (async () => action(analysis))().catch(showFailure);
  }

  private executeCommand(name: string, ...args: unknown[]): void {
    this.runAction(({ state }) => vscode.commands.executeCommand(`posteriorLens.${name}`, state.analysisId, ...args));
  }

  private createHostFunctions(): HostFunctions {
    return {
      connect: () => {
        this.delivered = {};
        this.sendProgress();
        this.sendUpdate();
      },
      query: async (runId, request, name, params) =>
        this.analysis?.worker.call("query", runId, request, name, params).catch(ignoreCancellation),
      packRun: async (runId, request) =>
        this.analysis?.worker.call("packRun", runId, request).catch(ignoreCancellation),
      changeRequest: async (patch) => this.analysis?.changeRequest(decodePatch(patch)),
      retryRequest: async (patch) => this.analysis?.retryRequest(decodePatch(patch)),
      select: (selection, showChainView) => {
        this.analysis?.updateState({ selection });
        if (showChainView) void vscode.commands.executeCommand("posteriorLens.chain.focus");
      },
      storeMemory: (analysisId, memory) => {
        const analysis = this.analyses.all.find(({ state }) => state.analysisId === analysisId);
        if (analysis) analysis.memory[this.kind] = memory;
        this.analyses.persist();
      },
      revealLocation: (location) => this.runAction((analysis) => revealFileLocation(analysis, location)),
      exportAnalysis: () => this.runAction(exportAnalysis),
      saveAnalysis: () => this.runAction(saveAnalysis),
      savePicture: (name, picture) => this.runAction((analysis) => savePicture(analysis, name, picture)),
      listColumns: async () => this.analysis?.listColumns(),
      runAgain: () => this.runAction((analysis) => analysis.runAgain()),
      cancel: () => this.analysis?.cancel(),
      dismiss: () => this.analysis?.dismiss(),
      openExample: () => void vscode.commands.executeCommand("posteriorLens.openExample"),
      keepFit: () => this.executeCommand("keepFit"),
      compareWithKeptFits: () => this.executeCommand("compareWithKeptFits"),
      compareChainSets: (chainSets) => this.executeCommand("compareChainSets", chainSets),
      logError,
    };
  }
}
