import * as vscode from "vscode";
import { connectComparisonPage } from "./comparison-page";
import type { KeptFits } from "./kept-fits";
import { type EditorComparisonRequest, OpenComparison } from "./open-comparison";
import { bindSavedComparison } from "./saved-comparison";

export const COMPARISON_PANEL_TYPE = "posteriorLens.comparison";
const STORAGE_KEY = "comparisons";

/** What is stored of a comparison across a reload. */
interface PersistedComparison {
  id: string;
  title: string;
  request: EditorComparisonRequest;
}

/** The views of comparisons. A comparison is open for as long as its tab is. */
export class Comparisons implements vscode.WebviewPanelSerializer<{ id?: string } | undefined>, vscode.Disposable {
  private readonly panels = new Map<OpenComparison, vscode.WebviewPanel>();
  private persisted: PersistedComparison[];
  private isDisposed = false;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly storage: vscode.Memento,
    keptFits: KeptFits,
  ) {
    this.persisted = storage.get<PersistedComparison[]>(STORAGE_KEY, []);
    // A tab that is closed before it has been displayed raises no event.
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const hasTab = tabs.some(
      ({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(COMPARISON_PANEL_TYPE),
    );
    if (tabs.length > 0 && !hasTab) this.store([]);
    keptFits.removeUnusedCopies(this.persisted.flatMap(({ request }) => request.runs)).catch(() => {});
  }

  /** The comparison whose view has the focus. */
  get active(): OpenComparison | undefined {
    return [...this.panels].find(([, panel]) => panel.active)?.[0];
  }

  /** Opens a view of `request`, which displays any failure. */
  open(request: EditorComparisonRequest): OpenComparison {
    const { all, activeTabGroup } = vscode.window.tabGroups;
    const viewGroup = [activeTabGroup, ...all].find(
      ({ activeTab }) => activeTab?.input instanceof vscode.TabInputWebview,
    );
    const viewColumn =
      viewGroup?.viewColumn ?? (activeTabGroup.activeTab ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active);
    const panel = vscode.window.createWebviewPanel(COMPARISON_PANEL_TYPE, "Comparison", viewColumn);
    return this.attachPersisted({ id: crypto.randomUUID(), title: panel.title, request }, panel);
  }

  close(comparison: OpenComparison): void {
    this.panels.get(comparison)?.dispose();
  }

  attachSaved(document: vscode.TextDocument, panel: vscode.WebviewPanel): void {
    const comparison = this.attach(new OpenComparison({ runs: [] }), panel, "");
    const binding = bindSavedComparison(comparison, document);
    panel.onDidDispose(() => binding.dispose());
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel, state?: { id?: string }): Promise<void> {
    // A page that was hidden before it had loaded has stored no id.
    const persisted = this.persisted.find(({ id, title }) => (state?.id ? id === state.id : title === panel.title));
    if (persisted) this.attachPersisted(persisted, panel);
    else panel.dispose();
  }

  /** Terminates the workers, and keeps the stored list. */
  dispose(): void {
    this.isDisposed = true;
    for (const comparison of this.panels.keys()) comparison.dispose();
  }

  private attach(comparison: OpenComparison, panel: vscode.WebviewPanel, id: string): OpenComparison {
    const page = connectComparisonPage(comparison, panel.webview, this.extensionUri, id);
    this.panels.set(comparison, panel);
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, "media", "icon.png");
    panel.onDidDispose(() => {
      this.panels.delete(comparison);
      page.dispose();
      comparison.dispose();
    });
    return comparison;
  }

  private attachPersisted({ id, title, request }: PersistedComparison, panel: vscode.WebviewPanel): OpenComparison {
    const comparison = this.attach(new OpenComparison(request), panel, id);
    const listOthers = (): PersistedComparison[] => this.persisted.filter((other) => other.id !== id);
    comparison.onDidChange(() => {
      panel.title = comparison.state.title;
      this.store([...listOthers(), { id, title: panel.title, request: comparison.request }]);
    });
    panel.onDidDispose(() => this.store(listOthers()));
    comparison.updateState({ title });
    void comparison.load(request, true);
    return comparison;
  }

  private store(persisted: PersistedComparison[]): void {
    if (this.isDisposed) return;
    this.persisted = persisted;
    void this.storage.update(STORAGE_KEY, persisted);
  }
}
