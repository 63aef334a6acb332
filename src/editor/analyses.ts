import * as vscode from "vscode";
import type { AnalysisRequest } from "../core/spec/request";
import { listRequestPaths } from "../core/spec/saved";
import { getBaseName } from "../core/text/text";
import { WorkerClient } from "../engine/worker-client";
import type { ViewMemory, ViewSelection } from "../protocol/view";
import { convertUriToPath } from "./documents";
import { OpenAnalysis, type PersistedAnalysis } from "./open-analysis";
import { createUniqueTitles } from "./titles";

const STORAGE_KEY = "analyses";

/** The open analyses, and which of them the side panel shows. */
export class Analyses implements vscode.Disposable {
  all: OpenAnalysis[] = [];
  active?: OpenAnalysis;
  /** Analyses whose tab has not been displayed since a reload. Such a tab is known only by its label, `state.title`. */
  readonly unrestored = new Set<OpenAnalysis>();
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  /** Fires when the list, the active analysis or the state of any analysis changes. */
  readonly onDidChange = this.changeEmitter.event;
  private readonly saveListener: vscode.Disposable;
  private spareWorker?: WorkerClient;
  private warmUpTimer?: NodeJS.Timeout;
  private persistedJson = "";
  private isDisposed = false;

  constructor(private readonly storage: vscode.Memento) {
    for (const persisted of storage.get<PersistedAnalysis[]>(STORAGE_KEY, []))
      this.unrestored.add(this.register(new OpenAnalysis(persisted, new WorkerClient())));
    this.active = this.all.at(-1);
    this.saveListener = vscode.workspace.onDidSaveTextDocument((document) => {
      for (const { loader } of this.all) void loader.snapshot?.recordSave(convertUriToPath(document.uri), document);
    });
  }

  /** The worker of the next analysis, which also lists the columns to choose from. */
  getSpareWorker(): WorkerClient {
    return (this.spareWorker ??= new WorkerClient());
  }

  /** Starts the spare worker after `delayMs`, unless it has been started by then. */
  scheduleWarmUp(delayMs: number): void {
    clearTimeout(this.warmUpTimer);
    this.warmUpTimer = setTimeout(() => {
      if (this.spareWorker) return;
      this.getSpareWorker()
        .call("warmUp")
        .catch(() => {});
    }, delayMs);
  }

  add(request: AnalysisRequest, selection: ViewSelection = { chain: 0 }, memory?: ViewMemory): OpenAnalysis {
    const title = getBaseName(listRequestPaths(request).at(0) ?? "Posterior");
    const persisted = { id: crypto.randomUUID(), title, request, selection, memory: { posterior: memory } };
    const analysis = new OpenAnalysis(persisted, this.getSpareWorker());
    this.spareWorker = undefined;
    clearTimeout(this.warmUpTimer);
    return this.register(analysis);
  }

  activate(analysis: OpenAnalysis): void {
    if (this.active === analysis || !this.all.includes(analysis)) return;
    this.active = analysis;
    this.publishChange();
  }

  close(analysis: OpenAnalysis): void {
    if (!this.all.includes(analysis)) return;
    this.all = this.all.filter((other) => other !== analysis);
    this.unrestored.delete(analysis);
    if (this.active === analysis) this.active = this.all.at(-1);
    analysis.close();
    this.publishChange();
  }

  /** Stores the list for the next start. The editor reopens saved analyses by itself. */
  persist(): void {
    const persisted = this.all.filter(({ savedDocument }) => !savedDocument).map((analysis) => analysis.toPersisted());
    const json = JSON.stringify(persisted);
    if (json === this.persistedJson) return;
    this.persistedJson = json;
    void this.storage.update(STORAGE_KEY, persisted);
  }

  /** Terminates the workers, and keeps the stored list. */
  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.warmUpTimer);
    this.changeEmitter.dispose();
    this.saveListener.dispose();
    this.spareWorker?.close();
    for (const analysis of this.all) analysis.close();
  }

  private register(analysis: OpenAnalysis): OpenAnalysis {
    this.all.push(analysis);
    analysis.onDidChange(() => this.publishChange());
    return analysis;
  }

  private publishChange(): void {
    if (this.isDisposed) return;
    const renamable = this.all.filter((analysis) => !this.unrestored.has(analysis));
    const titles = createUniqueTitles(
      renamable.map(({ baseTitle, state }) => ({ title: baseTitle, path: listRequestPaths(state.request).at(0) })),
      [...this.unrestored].map(({ state }) => state.title),
    );
    renamable.forEach((analysis, index) => analysis.updateState({ title: titles[index] }));
    this.persist();
    this.changeEmitter.fire();
  }
}
