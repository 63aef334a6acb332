import * as vscode from "vscode";
import { registerAgentTools } from "./editor/agents/tools";
import { Analyses } from "./editor/analyses";
import { createChainViewProvider } from "./editor/chain-view";
import { registerCommands } from "./editor/commands";
import { registerComparisonCommands } from "./editor/comparison/comparison-commands";
import { COMPARISON_PANEL_TYPE, Comparisons } from "./editor/comparison/comparisons";
import { KeptFits } from "./editor/comparison/kept-fits";
import { PANEL_TYPE, Panels } from "./editor/panels";
import { reportProblems } from "./editor/problems";
import { SavedEditor } from "./editor/saved-editor";
import { AnalysesTree } from "./editor/tree";
import { warmUpForTables } from "./editor/warm-up";

export function activate(context: vscode.ExtensionContext): void {
  const { extensionUri, subscriptions, workspaceState, storageUri, globalStorageUri } = context;
  const analyses = new Analyses(workspaceState);
  const panels = new Panels(extensionUri, analyses);
  const keptDirectory = vscode.Uri.joinPath(storageUri ?? globalStorageUri, "kept-fits").fsPath;
  const keptFits = new KeptFits(analyses, workspaceState, keptDirectory);
  const comparisons = new Comparisons(extensionUri, workspaceState, keptFits);
  subscriptions.push(
    comparisons,
    keptFits,
    analyses,
    panels,
    warmUpForTables(analyses),
    new AnalysesTree(analyses),
    reportProblems(analyses),
    ...registerAgentTools(),
    ...registerCommands(extensionUri, analyses, panels, comparisons),
    ...registerComparisonCommands(analyses, comparisons, keptFits),
    vscode.window.registerWebviewPanelSerializer(COMPARISON_PANEL_TYPE, comparisons),
    vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, panels),
    vscode.window.registerWebviewViewProvider("posteriorLens.chain", createChainViewProvider(extensionUri, analyses)),
    vscode.window.registerCustomEditorProvider("posteriorLens.saved", new SavedEditor(analyses, panels, comparisons)),
  );
}
