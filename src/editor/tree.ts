import * as vscode from "vscode";
import { getArrayName } from "../core/draws/draws";
import type { ChainFigures } from "../core/results/queries/chain";
import type { ListedRow } from "../core/results/queries/listing";
import { formatEss, formatRhat } from "../core/text/numbers";
import { type Health, getMinEss } from "../core/results/health";
import type { QuantityReport } from "../core/results/quantity-report";
import { listRequestPaths } from "../core/spec/saved";
import { getBaseName, formatInteger } from "../core/text/text";
import type { ViewSelection } from "../protocol/view";
import type { Analyses } from "./analyses";
import type { OpenAnalysis } from "./open-analysis";

const MAX_CHILDREN = 200;
const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

const ICONS: Record<Health, [id: string, color: string]> = {
  good: ["pass", "testing.iconPassed"],
  warning: ["warning", "problemsWarningIcon.foreground"],
  error: ["error", "problemsErrorIcon.foreground"],
};

/** An analysis, an array, a quantity or a chain. */
export class AnalysisTreeNode extends vscode.TreeItem {
  fold?: string;
  selection?: Partial<ViewSelection>;

  constructor(
    readonly analysis: OpenAnalysis,
    readonly parent: AnalysisTreeNode | undefined,
    key: string,
    label: string,
    state: vscode.TreeItemCollapsibleState,
  ) {
    super(label, state);
    this.id = `${parent?.id ?? ""}/${key}`;
  }

  setSelection(selection: Partial<ViewSelection>): this {
    this.selection = selection;
    this.command = {
      command: "posteriorLens.select",
      title: "Show",
      arguments: [this.analysis.state.analysisId, selection],
    };
    return this;
  }

  setHealth(health: Health, { draws }: QuantityReport): this {
    const [id, color] = ICONS[health];
    this.iconPath = new vscode.ThemeIcon(id, new vscode.ThemeColor(color));
    this.description = `R-hat ${formatRhat(draws.rhat)} · ESS ${formatEss(getMinEss(draws))}`;
    this.accessibilityInformation = { label: `${this.label}, ${health}, ${this.description}` };
    return this;
  }
}

function createAnalysisNode(analysis: OpenAnalysis, isActive: boolean): AnalysisTreeNode {
  const { state } = analysis;
  const { analysisId: id, title } = state;
  const node = new AnalysisTreeNode(analysis, undefined, id, title, isActive ? Expanded : Collapsed).setSelection({});
  const file = getBaseName(listRequestPaths(state.request).at(0) ?? "");
  const isLoading = !state.runId && (state.pendingRequest ?? state.following) !== undefined;
  const icon = isLoading ? "loading~spin" : state.failure && !state.runId ? "error" : "graph-line";
  return Object.assign(node, {
    description: [title.startsWith(file) ? "" : file, state.outdated ? "outdated" : ""].filter(Boolean).join(" · "),
    iconPath: new vscode.ThemeIcon(icon),
    contextValue: "analysis",
  });
}

function createQuantityNode(parent: AnalysisTreeNode, row: ListedRow): AnalysisTreeNode {
  if ("report" in row) {
    const { name } = row.report;
    return new AnalysisTreeNode(parent.analysis, parent, name, name, Collapsed)
      .setSelection({ quantity: name })
      .setHealth(row.health, row.report);
  }
  const node = Object.assign(
    new AnalysisTreeNode(
      parent.analysis,
      parent,
      `${row.fold}[]`,
      `${row.fold} (${formatInteger(row.size)})`,
      Collapsed,
    ),
    { fold: row.fold },
  );
  return row.worst ? node.setHealth(row.health, row.worst) : node;
}

function createChainNode(parent: AnalysisTreeNode, { chain, included, mean, ess }: ChainFigures): AnalysisTreeNode {
  const node = new AnalysisTreeNode(parent.analysis, parent, String(chain), `Chain ${chain + 1}`, None).setSelection({
    ...parent.selection,
    chain,
  });
  return Object.assign(node, {
    description: `${included ? "" : "left out · "}mean ${mean} · ESS ${ess}`,
    iconPath: new vscode.ThemeIcon(included ? "pulse" : "circle-slash"),
  });
}

/** The side panel's Analyses tree. */
export class AnalysesTree implements vscode.TreeDataProvider<AnalysisTreeNode>, vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changeEmitter.event;
  private readonly view = vscode.window.createTreeView("posteriorLens.analyses", {
    treeDataProvider: this,
    canSelectMany: true,
  });
  private readonly displayedKeys = { content: "", selection: "" };

  constructor(private readonly analyses: Analyses) {
    analyses.onDidChange(() => this.refresh());
    this.view.onDidChangeVisibility(() => this.refresh());
  }

  getTreeItem(node: AnalysisTreeNode): vscode.TreeItem {
    return node;
  }

  getParent(node: AnalysisTreeNode): AnalysisTreeNode | undefined {
    return node.parent;
  }

  /** A failure is shown by the posterior view, so here it only leaves a node empty. */
  getChildren(node?: AnalysisTreeNode): Promise<AnalysisTreeNode[]> | AnalysisTreeNode[] {
    if (node) return this.loadChildren(node).catch(() => []);
    return this.analyses.all.map((analysis) => createAnalysisNode(analysis, analysis === this.analyses.active));
  }

  dispose(): void {
    this.view.dispose();
  }

  private async loadChildren(node: AnalysisTreeNode): Promise<AnalysisTreeNode[]> {
    const { analysis, fold, selection } = node;
    analysis.ensureStarted();
    if (selection?.quantity !== undefined) {
      return (await analysis.query("chainFigures", { name: selection.quantity })).map((figures) =>
        createChainNode(node, figures),
      );
    }
    const { rows, total } = await analysis.query("listing", { within: fold, from: 0, count: MAX_CHILDREN });
    const overflowNode = new AnalysisTreeNode(
      analysis,
      node,
      "…",
      `${formatInteger(total - rows.length)} more: search for them in the view`,
      None,
    ).setSelection({});
    return [...rows.map((row) => createQuantityNode(node, row)), ...(total > rows.length ? [overflowNode] : [])];
  }

  private refresh(): void {
    const { all, active } = this.analyses;
    const content = JSON.stringify(
      all.map(({ state: { analysisId, title, runId, request, pendingRequest, outdated } }) => [
        analysisId,
        title,
        runId,
        request,
        !runId && !pendingRequest,
        !outdated,
      ]),
    );
    const selection = JSON.stringify([active?.state.analysisId, active?.state.selection.quantity]);
    if (content !== this.displayedKeys.content) this.changeEmitter.fire();
    this.displayedKeys.content = content;
    if (selection === this.displayedKeys.selection || !this.view.visible) return;
    this.displayedKeys.selection = selection;
    if (active) this.revealSelection(active).catch(() => {});
  }

  private async revealSelection(analysis: OpenAnalysis): Promise<void> {
    const { quantity } = analysis.state.selection;
    const requestedKey = this.displayedKeys.selection;
    const [current] = this.view.selection;
    if (current?.analysis === analysis && current.selection?.quantity === quantity) return;
    const root = createAnalysisNode(analysis, true);
    const children = quantity === undefined ? [] : await this.loadChildren(root);
    const array = children.find(({ fold }) => fold !== undefined && fold === getArrayName(quantity ?? ""));
    const found = (array ? await this.loadChildren(array) : children).find(
      (node) => node.selection?.quantity === quantity,
    );
    // The listing can take a while, and revealing would bring back a panel that was hidden meanwhile.
    if (requestedKey !== this.displayedKeys.selection || !this.view.visible) return;
    // An analysis is listed, folded, before it becomes the active one.
    await this.view.reveal(found ?? root, { select: true, focus: false, expand: !found });
  }
}
