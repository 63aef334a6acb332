import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import { InputError } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import type { ComparedRun } from "../../core/spec/comparison-request";
import type { AnalysisRequest } from "../../core/spec/request";
import type { Analyses } from "../analyses";
import { type InputDigests, InputSnapshot } from "../input-snapshot";
import type { OpenAnalysis } from "../open-analysis";

const STORAGE_KEY = "keptFits";
/** Windows without a workspace share one directory, so a recent copy may belong to another of them. */
const MIN_UNUSED_AGE_MS = 7 * 24 * 3600 * 1000;

/** The inputs of a fit as they were when it was kept. A sampler overwrites its files, and a table is edited. */
export interface InputCopy {
  directory: string;
  /** The request, for the copies. */
  request: AnalysisRequest;
  digests: InputDigests;
}

export interface EditorRun extends ComparedRun {
  copy?: InputCopy;
}

export interface KeptFit {
  /** Identifies the analysis across a reload. */
  ownerId: string;
  title: string;
  run: EditorRun & { copy: InputCopy };
}

const snapshots = new WeakMap<InputCopy, InputSnapshot>();

export async function hasChangedInputs(copy: InputCopy): Promise<boolean> {
  if (!snapshots.has(copy)) snapshots.set(copy, new InputSnapshot(copy.digests));
  return (await snapshots.get(copy)?.compare()) !== undefined;
}

function getOwnerId({ savedDocument, state }: OpenAnalysis): string {
  return savedDocument?.uri.toString() ?? state.analysisId;
}

/** Equal for requests that give the same posterior. */
function getFitKey({ loo: _loo, level: _level, ...request }: AnalysisRequest): string {
  return JSON.stringify(Object.entries(request).sort(([a], [b]) => a.localeCompare(b)));
}

/** The fits that are kept for comparison. Each lasts as long as the analysis that it was kept from. */
export class KeptFits implements vscode.Disposable {
  all: KeptFit[];
  private readonly listener: vscode.Disposable;
  /** For each open analysis, the result for which its `state.kept` was computed. */
  private readonly resultKeys = new Map<OpenAnalysis, string>();

  constructor(
    private readonly analyses: Analyses,
    private readonly storage: vscode.Memento,
    readonly directory: string,
  ) {
    this.all = storage.get<KeptFit[]>(STORAGE_KEY, []);
    this.listener = analyses.onDidChange(() => this.refresh());
    this.refresh();
  }

  /** `current` is the kept fit that the analysis displays, if any. */
  async listFits(analysis: OpenAnalysis): Promise<{ current?: KeptFit; others: KeptFit[] }> {
    const fits = this.all.filter(({ ownerId }) => ownerId === getOwnerId(analysis));
    for (const fit of fits) {
      if (getFitKey(fit.run.request) === getFitKey(analysis.state.request) && !(await hasChangedInputs(fit.run.copy)))
        return { current: fit, others: fits.filter((other) => other !== fit) };
    }
    return { others: fits };
  }

  /** Keeps the displayed fit, or discards it if it is kept already. */
  async toggleFit(analysis: OpenAnalysis): Promise<void> {
    await analysis.waitForIdle();
    await analysis.checkInputs();
    const { runId, outdated, request, title } = analysis.state;
    if (!runId) throw new InputError("This analysis has no result to keep yet. Run it first.");
    const { current, others } = await this.listFits(analysis);
    if (current) return this.storeFits(this.all.filter((fit) => fit !== current));
    if (outdated)
      throw new InputError("This result is outdated, so its data can no longer be kept with it. Run it again first.");
    if (others.length >= LIMITS.comparedRuns - 1)
      throw new InputError(`${others.length} fits are kept already, which is the limit. Run Discard Kept Fits first.`);
    const directory = join(this.directory, crypto.randomUUID());
    const { copyRequest, inputPaths } = await analysis.worker.call("copyInputs", request, directory);
    const snapshot = await InputSnapshot.capture(inputPaths, false);
    await snapshot.hashLargeFiles();
    const copy = { directory, request: copyRequest, digests: snapshot.digests };
    await this.storeFits([...this.all, { ownerId: getOwnerId(analysis), title, run: { request, copy } }]);
  }

  discardFits(analysis: OpenAnalysis): Promise<void> {
    return this.storeFits(this.all.filter(({ ownerId }) => ownerId !== getOwnerId(analysis)));
  }

  /** Deletes the copies that neither a kept fit nor one of `comparedRuns` refers to. */
  async removeUnusedCopies(comparedRuns: EditorRun[]): Promise<void> {
    const usedDirectories = [...comparedRuns, ...this.all.map(({ run }) => run)].map(({ copy }) => copy?.directory);
    for (const name of await readdir(this.directory).catch(() => [])) {
      const path = join(this.directory, name);
      if (usedDirectories.includes(path) || Date.now() - (await stat(path)).mtimeMs < MIN_UNUSED_AGE_MS) continue;
      await rm(path, { recursive: true, force: true });
    }
  }

  dispose(): void {
    this.listener.dispose();
  }

  private async storeFits(fits: KeptFit[]): Promise<void> {
    if (fits.length === this.all.length) return;
    this.all = fits;
    await Promise.all([
      this.storage.update(STORAGE_KEY, fits),
      ...this.analyses.all.map((analysis) => this.publishStatus(analysis)),
    ]);
  }

  private async publishStatus(analysis: OpenAnalysis): Promise<void> {
    const [fits, resultKey] = [this.all, this.resultKeys.get(analysis)];
    const { current, others } = await this.listFits(analysis);
    // A later change publishes its own status.
    if (fits !== this.all || resultKey !== this.resultKeys.get(analysis)) return;
    const hasFits = current !== undefined || others.length > 0;
    analysis.updateState({
      kept: hasFits ? { isCurrent: current !== undefined, otherCount: others.length } : undefined,
    });
  }

  private refresh(): void {
    for (const analysis of this.resultKeys.keys()) {
      if (this.analyses.all.includes(analysis)) continue;
      this.resultKeys.delete(analysis);
      void this.discardFits(analysis);
    }
    for (const analysis of this.analyses.all) {
      const key = JSON.stringify([analysis.state.runId, analysis.state.request]);
      if (key === this.resultKeys.get(analysis)) continue;
      this.resultKeys.set(analysis, key);
      void this.publishStatus(analysis);
    }
  }
}
