import * as vscode from "vscode";
import type { Analyses } from "./analyses";
import type { OpenAnalysis } from "./open-analysis";
import { Page } from "./page";

export const PANEL_TYPE = "posteriorLens.posterior";

/** A tab that is moved to another group is closed and opened in separate events, within this time. */
const TAB_MOVE_TIMEOUT_MS = 300;

/** The posterior views. An analysis is open for as long as its tab is. */
export class Panels implements vscode.WebviewPanelSerializer<{ id?: string } | undefined>, vscode.Disposable {
  private readonly panels = new Map<OpenAnalysis, vscode.WebviewPanel>();
  private readonly tabListener: vscode.Disposable;
  private cleanUpTimer?: NodeJS.Timeout;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly analyses: Analyses,
  ) {
    const { tabGroups } = vscode.window;
    this.tabListener = vscode.Disposable.from(
      tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && this.scheduleCleanUp()),
      tabGroups.onDidChangeTabGroups(() => this.scheduleCleanUp()),
    );
    // A tab may have been closed before the extension was activated.
    this.scheduleCleanUp();
  }

  /** Opens the view beside the data, in the same group as the other analyses. */
  show(analysis: OpenAnalysis, preserveFocus: boolean = false): void {
    const existing = this.panels.get(analysis);
    if (existing) {
      this.analyses.activate(analysis);
      return existing.reveal(existing.viewColumn, preserveFocus);
    }
    const neighbor = [...this.panels.values()].find(
      ({ viewColumn }) => viewColumn !== vscode.window.activeTextEditor?.viewColumn,
    );
    const { activeTab, viewColumn: activeColumn } = vscode.window.tabGroups.activeTabGroup;
    const unrestoredTab = this.findUnrestoredTab(analysis);
    const viewColumn =
      unrestoredTab?.group.viewColumn ?? neighbor?.viewColumn ?? (activeTab ? vscode.ViewColumn.Beside : activeColumn);
    const panel = vscode.window.createWebviewPanel(PANEL_TYPE, analysis.state.title, { viewColumn, preserveFocus });
    this.attach(analysis, panel);
    this.analyses.activate(analysis);
    if (unrestoredTab) void vscode.window.tabGroups.close(unrestoredTab, true);
  }

  async close(analysis: OpenAnalysis): Promise<void> {
    // Closing a saved analysis's tab asks about unsaved changes, which disposing of its panel would not.
    const tab = analysis.savedDocument ? this.findSavedTab(analysis) : this.findUnrestoredTab(analysis);
    if (tab && !(await vscode.window.tabGroups.close(tab, true))) return;
    this.panels.get(analysis)?.dispose();
    this.analyses.close(analysis);
  }

  attach(analysis: OpenAnalysis, panel: vscode.WebviewPanel): void {
    const page = new Page(panel.webview, this.extensionUri, this.analyses, "posterior", analysis.state.analysisId);
    this.panels.set(analysis, panel);
    this.analyses.unrestored.delete(analysis);
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, "media", "icon.png");
    const listeners = vscode.Disposable.from(
      page,
      analysis.onDidChange(() => analysis.savedDocument ?? (panel.title = analysis.state.title)),
      panel.onDidChangeViewState(() => panel.active && this.analyses.activate(analysis)),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.panels.delete(analysis);
      this.analyses.close(analysis);
    });
    page.show(analysis);
    if (panel.visible) this.analyses.activate(analysis);
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel, state?: { id?: string }): Promise<void> {
    // A page that was hidden before it had loaded has stored no id.
    const analysis = [...this.analyses.unrestored].find(({ state: { analysisId, title } }) =>
      state?.id ? analysisId === state.id : title === panel.title,
    );
    if (analysis) this.attach(analysis, panel);
    else panel.dispose();
  }

  dispose(): void {
    clearTimeout(this.cleanUpTimer);
    this.tabListener.dispose();
  }

  /** An unrestored tab has no panel, so no event tells that its analysis should close. */
  private scheduleCleanUp(): void {
    clearTimeout(this.cleanUpTimer);
    this.cleanUpTimer = setTimeout(() => {
      for (const analysis of this.analyses.unrestored)
        if (!this.findUnrestoredTab(analysis)) this.analyses.close(analysis);
    }, TAB_MOVE_TIMEOUT_MS);
  }

  private findUnrestoredTab(analysis: OpenAnalysis): vscode.Tab | undefined {
    if (!this.analyses.unrestored.has(analysis)) return undefined;
    return vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .find(
        ({ input, label }) =>
          input instanceof vscode.TabInputWebview &&
          input.viewType.endsWith(PANEL_TYPE) &&
          label === analysis.state.title,
      );
  }

  private findSavedTab(analysis: OpenAnalysis): vscode.Tab | undefined {
    const uri = analysis.savedDocument?.uri.toString();
    return vscode.window.tabGroups.all
      .find(({ viewColumn }) => viewColumn === this.panels.get(analysis)?.viewColumn)
      ?.tabs.find(({ input }) => input instanceof vscode.TabInputCustom && input.uri.toString() === uri);
  }
}
