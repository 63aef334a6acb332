import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { InputError } from "../core/errors";
import { decodeRawText } from "../core/io/csv/scanner/row";
import { HDF5_SIGNATURE } from "../core/io/detect-format";
import { isCodaIndex, listCodaChainNames, listCodaIndexNames } from "../core/io/draws/formats/coda";
import { getDist, listParamNamesCandidates } from "../core/io/draws/formats/getdist";
import { isAwaitingHeader, readHead } from "../core/io/draws/head";
import { type ByteSource, getTextStartOffset, readBytes, startsWith } from "../core/io/source";
import { LIMITS } from "../core/limits";
import { type InMemoryFiles, useTextSource } from "./sources";
import { listDirectory } from "./wildcards";

// Which files make up a run.

export function readText(source: ByteSource): string {
  const bytes = readBytes(source, getTextStartOffset(source), source.size);
  return decodeRawText(bytes, 0, bytes.length);
}

/** The text of a CODA index, or undefined if the file is something else. */
export function readCodaIndex(source: ByteSource): string | undefined {
  return startsWith(source, HDF5_SIGNATURE) || !isCodaIndex(readHead(source)) ? undefined : readText(source);
}

function findAdjacentFile(path: string, names: string[]): string | undefined {
  return names.map((name) => join(dirname(path), name)).find((candidate) => existsSync(candidate));
}

export function findCodaIndexFile(chainPath: string): string | undefined {
  return findAdjacentFile(chainPath, listCodaIndexNames(basename(chainPath)));
}

export function findParamNamesFile(chainPath: string): string | undefined {
  const name = basename(chainPath);
  // MontePython names each chain by its date and length, and all chains in a directory have the same parameters.
  const shared = /__\d+\.txt$/.test(name) ? listDirectory(dirname(chainPath)) : [];
  const candidates = [...listParamNamesCandidates(name), ...shared.filter((entry) => entry.endsWith("_.paramnames"))];
  return findAdjacentFile(chainPath, candidates);
}

export function isParamNamesFile(path: string): boolean {
  return extname(path) === ".paramnames";
}

/** The chain files that a CODA index or a `.paramnames` file describes. */
export function listDescribedChainFiles(path: string): string[] {
  const [name, entries] = [basename(path), listDirectory(dirname(path))];
  const names = isParamNamesFile(path)
    ? entries.filter((entry) => listParamNamesCandidates(entry).includes(name))
    : listCodaChainNames(name, entries);
  if (names.length > 0) return names.map((entry) => join(dirname(path), entry));
  const kind = isParamNamesFile(path) ? "holds the names of parameters" : "is a CODA index";
  throw new InputError(`${name} ${kind}, but its chain files are not beside it. Give them with it.`);
}

/** A file name without its chain number: the last number, or the one before the tag that CmdStanR gives each run. */
function getRunName(name: string): string {
  const stem = basename(name, extname(name));
  const chainNumber = /\d{12}-\d+-[\da-f ]{6,8}$/.test(stem) ? /\d+(?=-[^-]+$)/ : /\d+(?=\D*$)/;
  return stem.replace(chainNumber, "#") + extname(name);
}

const AWAITING_HEADER = Symbol("awaiting header");

/** A text that is equal for files with the same columns. Undefined if the file cannot be read. */
async function readColumnSignature(path: string, contents?: InMemoryFiles): Promise<string | symbol | undefined> {
  try {
    const companion = findCodaIndexFile(path) ?? findParamNamesFile(path);
    if (companion) return await useTextSource(companion, contents, readText);
    return await useTextSource(path, contents, (source) => {
      const head = readHead(source);
      if (isAwaitingHeader(source, head)) return AWAITING_HEADER;
      // Some programs write their header as a comment, so that the first row already holds a draw.
      const isDraw = getDist.matches(head) || /^\s*-?[\d.]+(e[-+]?\d+)?\t/i.test(head.first?.whole() ?? "");
      return (isDraw && head.comments[0]) || head.first?.whole();
    });
  } catch {
    return undefined;
  }
}

/**
 * The files that look like chains of the same run as `path`, itself included: they have a like name, and the same
 * columns or no header yet.
 */
export async function findSiblingChainFiles(path: string, contents?: InMemoryFiles): Promise<string[]> {
  if (!existsSync(path)) return [path];
  const indexPath = findCodaIndexFile(path);
  if (indexPath?.match(/index0\.\w+$/)) return [path];
  const candidates = listDirectory(dirname(path))
    .filter((name) => getRunName(name) === getRunName(basename(path)))
    .map((name) => join(dirname(path), name));
  if (candidates.length > LIMITS.chains) return [path];
  const signatures: Awaited<ReturnType<typeof readColumnSignature>>[] = [];
  for (const candidate of candidates) signatures.push(await readColumnSignature(candidate, contents));
  const pathIndex = candidates.findIndex((file) => existsSync(file) && realpathSync(file) === realpathSync(path));
  const pathSignature = signatures[pathIndex];
  if (pathSignature === undefined) return [path];
  const expected =
    pathSignature === AWAITING_HEADER ? signatures.find((text) => typeof text === "string") : pathSignature;
  const isSibling = (signature: unknown): boolean =>
    signature === AWAITING_HEADER || (signature !== undefined && signature === expected);
  return candidates.filter((_, index) => isSibling(signatures[index]));
}
