import type { Stats } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../core/errors";
import type { Finding } from "../core/finding";
import { isPooledMonitorName } from "../core/io/draws/formats/coda";
import type { Companions } from "../core/io/draws/draws-table";
import { LIMITS } from "../core/limits";
import { formatList } from "../core/text/text";
import {
  findCodaIndexFile,
  findParamNamesFile,
  isParamNamesFile,
  listDescribedChainFiles,
  readCodaIndex,
  readText,
} from "./chain-files";
import { createFileSource, type InMemoryFiles, type OpenFile, openText, useTextSource } from "./sources";
import { expandWildcards } from "./wildcards";

export interface ChainFile {
  path: string;
  file: OpenFile;
  /** Absent unless it is an ordinary file on disk. */
  stats?: Stats;
  companions: Companions;
}

interface ChainFileSet {
  chainFiles: ChainFile[];
  /** Every file that is read, companions included. */
  paths: string[];
  findings: Finding[];
}

/**
 * Opens the chain files that `patterns` name, directly or through a CODA index or `.paramnames` file, and reads their
 * companions. Each open file is appended to `openFiles`, which the caller closes.
 */
export async function openChainFiles(
  patterns: readonly string[],
  contents: InMemoryFiles | undefined,
  openFiles: OpenFile[],
  encoding?: string,
): Promise<ChainFileSet> {
  const chainFiles: ChainFile[] = [];
  const descriptors = new Map<string, Companions>();
  const paths = new Set<string>();
  const adjacentPaths = new Set<string>();

  async function readAdjacent(path: string | undefined, read: typeof readCodaIndex): Promise<string | undefined> {
    if (path === undefined) return undefined;
    paths.add(path);
    adjacentPaths.add(resolve(path));
    return useTextSource(path, contents, read);
  }

  async function open(requestedPaths: string[]): Promise<void> {
    if (requestedPaths.length === 0 || chainFiles.length + requestedPaths.length > LIMITS.chains) {
      throw new InputError(`Give from 1 to ${LIMITS.chains} files of draws.`);
    }
    for (const path of requestedPaths) {
      const { stats, ...file } = await openText(path, contents, encoding);
      openFiles.push(file);
      paths.add(path);
      const source = createFileSource(file);
      const paramNames = isParamNamesFile(path) ? readText(source) : undefined;
      const index = paramNames === undefined ? readCodaIndex(source) : undefined;
      if (paramNames !== undefined || index !== undefined) {
        descriptors.set(path, { index, paramNames });
        continue;
      }
      const companions = {
        index: await readAdjacent(findCodaIndexFile(path), readCodaIndex),
        paramNames: await readAdjacent(findParamNamesFile(path), readText),
      };
      chainFiles.push({ path, file, stats, companions });
    }
  }

  await open(expandWildcards(patterns, contents));
  // A descriptor that no given chain file has beside it applies to those that have none, or else brings its own.
  const orphans = chainFiles.filter(
    ({ file, companions }) =>
      (companions.index ?? companions.paramNames) === undefined && !isPooledMonitorName(file.name),
  );
  for (const [path, companions] of [...descriptors]) {
    if (orphans.length > 0) for (const orphan of orphans.splice(0)) orphan.companions = companions;
    else if (!adjacentPaths.has(resolve(path))) await open(listDescribedChainFiles(path));
  }

  const isCoda = chainFiles.some(({ file, companions }) => companions.index && !isPooledMonitorName(file.name));
  const pooled = chainFiles.filter(({ file }) => isCoda && isPooledMonitorName(file.name));
  const message = `Left out, as JAGS pools their monitors over chains or iterations: ${formatList(pooled.map(({ file }) => file.name))}.`;
  return {
    chainFiles: chainFiles.filter((chainFile) => !pooled.includes(chainFile)),
    paths: [...paths],
    findings: pooled.length > 0 ? [{ code: "pooled-monitors", severity: "info", message }] : [],
  };
}
