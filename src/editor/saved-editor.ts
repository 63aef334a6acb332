import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { InputError, toFailure } from "../core/errors";
import { isSavedComparison } from "../core/spec/comparison-request";
import { parseRequest } from "../core/spec/parse-request";
import type { AnalysisRequest } from "../core/spec/request";
import { listRequestPaths } from "../core/spec/saved";
import type { Analyses } from "./analyses";
import type { Comparisons } from "./comparison/comparisons";
import { convertUriToPath, encodeDocument, replaceDocumentText } from "./documents";
import { InputSnapshot } from "./input-snapshot";
import type { OpenAnalysis, SavedDocument } from "./open-analysis";
import type { Panels } from "./panels";

/** Opens a `*.posterior.json` as its view. */
export class SavedEditor implements vscode.CustomTextEditorProvider {
  constructor(
    private readonly analyses: Analyses,
    private readonly panels: Panels,
    private readonly comparisons: Comparisons,
  ) {}

  resolveCustomTextEditor(document: vscode.TextDocument, panel: vscode.WebviewPanel): void {
    if (isSavedComparison(document.getText())) return this.comparisons.attachSaved(document, panel);
    // The request is a placeholder until the document has been read.
    const analysis = this.analyses.add(parseRequest({ values: [] }));
    const binding = new DocumentBinding(analysis, document);
    this.panels.attach(analysis, panel);
    panel.onDidDispose(() => binding.dispose());
  }
}

/**
 * Keeps an analysis and its text document equal. Each change in the view is an edit of the document, so the unsaved
 * mark, Save, Undo and Revert are the editor's own.
 */
class DocumentBinding implements SavedDocument, vscode.Disposable {
  readonly uri: vscode.Uri;
  reopen?: () => Promise<void>;
  private readonly path: string;
  private readonly listeners: vscode.Disposable;
  /** The document's text and request when they were last read or written. */
  private synchronized?: { text: string; request?: AnalysisRequest };
  /** Reads and writes of the document run one at a time. */
  private lastTask: Promise<void> = Promise.resolve();

  constructor(
    private readonly analysis: OpenAnalysis,
    private readonly document: vscode.TextDocument,
  ) {
    [this.uri, this.path] = [document.uri, convertUriToPath(document.uri)];
    analysis.savedDocument = this;
    analysis.updateState({ pendingRequest: analysis.state.request });
    this.listeners = vscode.Disposable.from(
      analysis.onDidEdit(({ isRerun }) => this.enqueueTask(() => this.writeDocument(isRerun === true))),
      vscode.workspace.onDidChangeTextDocument((event) => {
        if (event.document !== document) return;
        analysis.updateState({ isUnsaved: document.isDirty });
        void this.enqueueTask(() => this.readDocument());
      }),
    );
    void this.enqueueTask(() => this.readDocument());
  }

  async save(): Promise<void> {
    await this.analysis.waitForIdle();
    await this.enqueueTask(() => this.writeDocument(false));
    if (!(await this.document.save())) throw new InputError(`${this.path} could not be saved.`);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private enqueueTask(task: () => Promise<void>): Promise<void> {
    return (this.lastTask = this.lastTask.then(task));
  }

  private async readDocument(): Promise<void> {
    const { analysis, document, path } = this;
    const text = document.getText();
    if (text === this.synchronized?.text) return;
    this.synchronized = { text };
    try {
      const { request, changed } = await analysis.worker.call(
        "openSaved",
        path,
        new Map([[path, encodeDocument(document)]]),
      );
      [this.reopen, this.synchronized] = [undefined, { text, request }];
      const { runId, request: displayedRequest } = analysis.state;
      const hasSameInputs = isDeepStrictEqual(listRequestPaths(request), listRequestPaths(displayedRequest));
      if (runId && hasSameInputs && changed.length === 0) return void analysis.replaceRequest(request);
      // No content matches an empty list of digests, so line and column numbers are confirmed before they are used.
      const digests = Object.fromEntries(listRequestPaths(request).map((input) => [input, []]));
      analysis.loader.snapshot = changed.length > 0 ? new InputSnapshot(digests) : undefined;
      analysis.updateState({
        request,
        runId: undefined,
        pendingRequest: undefined,
        failure: undefined,
        isUnsaved: document.isDirty,
        outdated: changed.length > 0 ? { reason: "changed", fileNames: changed } : undefined,
      });
      if (changed.length === 0) void analysis.replaceRequest(request);
    } catch (error) {
      this.reopen = () => {
        this.synchronized = undefined;
        return this.enqueueTask(() => this.readDocument());
      };
      analysis.updateState({ runId: undefined, pendingRequest: undefined, failure: toFailure(error) });
    }
  }

  /** After Run again the hashes of the inputs may differ, even if the request does not. */
  private async writeDocument(isRerun: boolean): Promise<void> {
    const { analysis, document } = this;
    const { request, runId } = analysis.state;
    const isSameRequest = JSON.stringify(request) === JSON.stringify(this.synchronized?.request);
    if (!runId || (isSameRequest && !isRerun)) return;
    try {
      const serialized = await analysis.worker.call("serializeAnalysis", request, this.path);
      await replaceDocumentText(document, serialized, (text) => (this.synchronized = { text, request }));
      analysis.updateState({ isUnsaved: document.isDirty });
    } catch (error) {
      analysis.updateState({ isUnsaved: true, notice: `This change cannot be saved yet. ${toFailure(error).message}` });
    }
  }
}
