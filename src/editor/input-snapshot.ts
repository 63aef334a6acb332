import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type * as vscode from "vscode";
import { getBaseName } from "../core/text/text";
import type { OutdatedStatus } from "../protocol/view";
import { findOpenDocument, isOnDisk } from "./documents";

/** A larger file is hashed after its analysis, so that the result is not delayed. */
const MAX_EAGER_HASH_BYTES = 2 ** 22;

/** For each input path, the digests of the analyzed content: of its text in the editor, of its bytes on disk, or both. */
export type InputDigests = Record<string, string[]>;

interface InputVersion {
  /** Changes whenever the content may have. Undefined if the input does not exist. */
  signature?: string;
  size: number;
  isDirectory?: boolean;
  /** Defined if the editor's text replaces the file. */
  document?: vscode.TextDocument;
}

async function getInputVersion(path: string): Promise<InputVersion> {
  const document = findOpenDocument(path);
  if (document && (document.isDirty || !isOnDisk(path))) return { signature: `${document.version}`, size: 0, document };
  const stats = await stat(path).catch(() => undefined);
  return {
    signature: stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`,
    size: stats?.isFile() ? stats.size : 0,
    isDirectory: stats?.isDirectory(),
  };
}

function hashDocument(document: vscode.TextDocument): string {
  return createHash("sha256").update(document.getText()).digest("hex");
}

/** Returns undefined if the file cannot be read, or is modified while it is read. */
async function hashInput(
  path: string,
  { signature, size, document, isDirectory }: InputVersion,
): Promise<string | undefined> {
  if (document) return hashDocument(document);
  // A job that rewrites a directory of parts replaces its entries, which changes its signature.
  if (isDirectory) return signature;
  const hash = createHash("sha256");
  try {
    if (size > 0) for await (const block of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(block);
  } catch {
    return undefined;
  }
  return (await getInputVersion(path)).signature === signature ? hash.digest("hex") : undefined;
}

/**
 * The content of an analysis's inputs when they were read. It is polled, which works alike inside and outside the
 * workspace and on network drives. Touching a file, saving it or undoing an edit is not a change.
 */
export class InputSnapshot {
  private readonly comparisons = new Map<string, { signature?: string; isEqual: boolean }>();
  private readonly unhashedVersions = new Map<string, InputVersion>();

  /** With `ignoresDisk`, only an editor's unsaved text is compared: the files on disk are expected to change. */
  constructor(
    readonly digests: InputDigests,
    private readonly ignoresDisk: boolean = false,
  ) {}

  static async capture(paths: string[], ignoresDisk: boolean): Promise<InputSnapshot> {
    const snapshot = new InputSnapshot({}, ignoresDisk);
    for (const path of paths) {
      const version = await getInputVersion(path);
      snapshot.comparisons.set(path, { signature: version.signature, isEqual: true });
      snapshot.digests[path] = [];
      if (ignoresDisk && !version.document) continue;
      if (version.size > MAX_EAGER_HASH_BYTES) snapshot.unhashedVersions.set(path, version);
      else await snapshot.addDigest(path, version);
    }
    return snapshot;
  }

  /** Returns undefined if every input has the content that was captured. */
  async compare(): Promise<OutdatedStatus | undefined> {
    const [changedPaths, deletedPaths]: string[][] = [[], []];
    for (const path of Object.keys(this.digests)) {
      const version = await getInputVersion(path);
      if (this.ignoresDisk && !version.document && this.digests[path].length === 0) continue;
      if (version.signature === undefined && isOnDisk(path)) deletedPaths.push(path);
      else if (version.signature !== undefined && !(await this.isUnchanged(path, version))) changedPaths.push(path);
    }
    if (deletedPaths.length > 0) return { reason: "deleted", fileNames: deletedPaths.map(getBaseName) };
    return changedPaths.length > 0 ? { reason: "changed", fileNames: changedPaths.map(getBaseName) } : undefined;
  }

  /** Hashes the files that `capture` skipped for their size. */
  async hashLargeFiles(): Promise<void> {
    for (const [path, version] of this.unhashedVersions) {
      this.unhashedVersions.delete(path);
      await this.addDigest(path, version);
    }
  }

  /** Call after the editor has saved `path`: the analyzed text may now be on disk in another encoding. */
  async recordSave(path: string, document: vscode.TextDocument): Promise<void> {
    if (!this.digests[path]?.includes(hashDocument(document))) return;
    await this.addDigest(path, await getInputVersion(path));
    this.comparisons.delete(path);
  }

  private async addDigest(path: string, version: InputVersion): Promise<void> {
    const digest = await hashInput(path, version);
    if (digest && !this.digests[path].includes(digest)) this.digests[path].push(digest);
  }

  private async isUnchanged(path: string, version: InputVersion): Promise<boolean> {
    const cached = this.comparisons.get(path);
    if (cached && cached.signature === version.signature) return cached.isEqual;
    const isEqual = this.digests[path].includes((await hashInput(path, version)) ?? "");
    this.comparisons.set(path, { signature: version.signature, isEqual });
    return isEqual;
  }
}
