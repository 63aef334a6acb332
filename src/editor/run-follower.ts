import { stat } from "node:fs/promises";
import { getBaseName } from "../core/text/text";
import type { WorkerClient } from "../engine/worker-client";
import type { OutdatedStatus } from "../protocol/view";
import { SETTLING_MS } from "../protocol/worker";
import { isOnDisk } from "./documents";

/** New files of draws are looked for until this long after the last write, since chains may run one after another. */
const JOIN_WINDOW_MS = 60_000;

interface FileState {
  size: number;
  modifiedTime: number;
}

export interface FollowEvent {
  /** Whether the files should be read again. */
  needsReading: boolean;
  /** Why the displayed draws are no longer the files' draws. */
  outdated?: OutdatedStatus;
}

async function getFileState(path: string): Promise<FileState | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats && { size: stats.size, modifiedTime: stats.mtimeMs };
}

/** Polls the files of a sampler that may still be running, and tells growth from a restart and from deletion. */
export class RunFollower {
  private readonly states = new Map<string, FileState | undefined>();
  /** Files that were truncated, or deleted and created again, since the draws were read. */
  private readonly restartedPaths = new Set<string>();
  /** When a poll last saw a write. */
  private lastWriteTime = -Infinity;
  /** The latest modification time that a file had when watching began. */
  private lastModifiedTime = -Infinity;
  /** Whether the last line of a file may have been skipped as incomplete. */
  private isUnsettled = false;
  /** False if the user left out some of the run's files. */
  private includesEveryChain?: boolean;

  /** Whether a write was seen within `SETTLING_MS`. */
  get isGrowing(): boolean {
    return Date.now() - this.lastWriteTime <= SETTLING_MS;
  }

  /** Watches exactly `paths`. A file that is already watched keeps its state. */
  async watchFiles(paths: string[]): Promise<void> {
    for (const path of this.states.keys()) if (!paths.includes(path)) this.states.delete(path);
    for (const path of paths.filter((candidate) => isOnDisk(candidate) && !this.states.has(candidate))) {
      const state = await getFileState(path);
      this.states.set(path, state);
      this.isUnsettled ||= state !== undefined && Date.now() - state.modifiedTime <= SETTLING_MS;
      this.lastModifiedTime = Math.max(this.lastModifiedTime, state?.modifiedTime ?? -Infinity);
    }
  }

  /** Returns `chainPaths` with the files of chains that have started since the first call, if there are any. */
  async findChainFiles(chainPaths: string[], worker: WorkerClient): Promise<string[] | undefined> {
    const isActive = Date.now() - Math.max(this.lastWriteTime, this.lastModifiedTime) < JOIN_WINDOW_MS;
    if (this.includesEveryChain === false || (this.includesEveryChain && !isActive)) return undefined;
    const siblingPaths = await worker.call("listSiblingFiles", chainPaths[0], new Map()).catch(() => []);
    const newPaths = siblingPaths.filter((path) => !chainPaths.includes(path));
    this.includesEveryChain ??= newPaths.length === 0;
    return this.includesEveryChain && newPaths.length > 0 ? [...chainPaths, ...newPaths] : undefined;
  }

  /** Call after the files have been read successfully. */
  acceptRestart(): void {
    this.restartedPaths.clear();
  }

  async poll(): Promise<FollowEvent> {
    const writtenPaths: string[] = [];
    const deletedPaths: string[] = [];
    for (const [path, previous] of this.states) {
      const current = await getFileState(path);
      this.states.set(path, current);
      if (!current) deletedPaths.push(path);
      else if (current.size !== previous?.size || current.modifiedTime !== previous.modifiedTime) {
        writtenPaths.push(path);
        if (!previous || current.size < previous.size) this.restartedPaths.add(path);
      }
    }
    if (writtenPaths.length > 0) [this.lastWriteTime, this.isUnsettled] = [Date.now(), true];
    if (deletedPaths.length > 0) {
      const outdated = { reason: "deleted", fileNames: deletedPaths.map(getBaseName) } as const;
      return { needsReading: false, outdated };
    }
    const hasSettled = this.isUnsettled && !this.isGrowing && Date.now() - this.lastModifiedTime > SETTLING_MS;
    if (hasSettled) this.isUnsettled = false;
    const needsReading = writtenPaths.length > 0 || hasSettled;
    const fileNames = [...this.restartedPaths].map(getBaseName);
    return { needsReading, outdated: fileNames.length > 0 ? { reason: "restarted", fileNames } : undefined };
  }
}
