import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../core/errors";
import { createMemorySource } from "../core/io/source";
import { getBaseName } from "../core/text/text";
import { computeHash, useByteSource } from "./hash-file";
import { type InMemoryFiles, STANDARD_INPUT } from "./sources";
import { listPartFiles } from "./formats/part-files";

/** Copying this much takes about a millisecond. Larger inputs are identified by their stats until they are hashed. */
const MAX_RETAINED_BYTES = 2 ** 21;

interface FileVersion {
  size: number;
  /** Differs after any write to the file, and after its replacement. */
  key: string;
}

interface Snapshot {
  version?: FileVersion;
  bytes?: Uint8Array;
  hash?: string;
}

/** Returns `undefined` unless `path` is an ordinary file or a directory of parts. The reader reports why it cannot be read. */
function getFileVersion(path: string): FileVersion | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    // A directory's size is infinite, so that no copy of it is retained.
    if (stats.isDirectory())
      return {
        size: Infinity,
        key: listPartFiles(path)
          .map((name) => `${name},${getFileVersion(join(path, name))?.key}`)
          .join(),
      };
    if (path === STANDARD_INPUT || !stats.isFile()) return undefined;
    return { size: Number(stats.size), key: [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join() };
  } catch {
    return undefined;
  }
}

/** Records which bytes of each input were analysed, without hashing them until an analysis is saved. */
export class InputSnapshots {
  private readonly snapshots = new Map<string, Snapshot>();

  constructor(private readonly contents?: InMemoryFiles) {}

  /**
   * Runs `read`, and throws if one of `paths` changed meanwhile. `listPaths` gives every file that was read.
   * Files of draws `mayGrow`: a sampler appends to them, and each is read only up to its size when opened.
   */
  async track<T>(
    paths: string[],
    read: () => Promise<T>,
    { listPaths = () => paths, mayGrow = false }: { listPaths?: () => string[]; mayGrow?: boolean } = {},
  ): Promise<T> {
    const versions = new Map(paths.map((path) => [path, getFileVersion(path)]));
    const validateUnchanged = (): void => {
      for (const [path, before] of versions) {
        const after = getFileVersion(path);
        const hasGrown = mayGrow && before && after && after.size > before.size;
        if (before?.key === after?.key || hasGrown || this.contents?.has(path)) continue;
        throw new InputError(`${getBaseName(path)} changed while it was being read. Run again once it is written.`);
      }
    };
    // A parse error in a file that changed is a symptom of the change.
    const result = await read().finally(validateUnchanged);
    let capacity = MAX_RETAINED_BYTES;
    for (const path of listPaths()) {
      const version = versions.get(path) ?? getFileVersion(path);
      const bytes = version && version.size <= capacity ? readFileSync(path) : undefined;
      capacity -= bytes?.length ?? 0;
      this.snapshots.set(path, { version, bytes: getFileVersion(path)?.key === version?.key ? bytes : undefined });
    }
    return result;
  }

  /** The hash of the bytes that were last read from `path`. Throws if they are in no file, or can no longer be read. */
  async getHash(path: string): Promise<string> {
    const name = path === STANDARD_INPUT ? "standard input" : getBaseName(path);
    const snapshot = this.snapshots.get(path);
    const hashBytes = (bytes: Uint8Array): string => computeHash(createMemorySource(name, bytes));
    const hashFile = (): Promise<string> => useByteSource(path, undefined, computeHash);
    const unsavedError = new InputError(
      `A saved analysis points to its data, and what was read from ${name} is in no file on disk. Save the data first.`,
    );
    if (!snapshot || !getFileVersion(path)) throw unsavedError;
    const document = this.contents?.get(path);
    if (document) {
      const hash = hashBytes(document);
      if (hash !== (await hashFile())) throw unsavedError;
      return hash;
    }
    if (snapshot.bytes) return hashBytes(snapshot.bytes);
    if (snapshot.hash) return snapshot.hash;
    const hash = await hashFile();
    if (getFileVersion(path)?.key === snapshot.version?.key) return (snapshot.hash = hash);
    throw new InputError(`${name} has changed since it was analysed. Run the analysis again, and then save it.`);
  }
}
