import { statSync } from "node:fs";
import { InputError } from "../core/errors";
import { readBytes } from "../core/io/source";
import type { AnalysisRequest } from "../core/spec/request";
import {
  listRequestPaths,
  mapRequestPaths,
  parseSavedAnalysis,
  type SavedAnalysis,
  serializeSavedAnalysis,
} from "../core/spec/saved";
import { getBaseName } from "../core/text/text";
import { matchesHash, useByteSource } from "./hash-file";
import { decodeSavedPath, encodeSavedPath } from "./saved-paths";
import type { Session } from "./session";
import { createFileError, type InMemoryFiles, useTextSource } from "./sources";
import { getFileIdentity } from "./write-file";
import { isDirectory } from "./formats/part-files";

const MAX_SAVED_BYTES = 2 ** 28;

/** What a saved file at `path` holds of a request that `session` has analysed. */
export async function describeSavedAnalysis(
  session: Session,
  request: AnalysisRequest,
  path: string,
): Promise<SavedAnalysis> {
  const hashes: [string, string][] = [];
  for (const input of session.listInputs(request)) {
    const hash = await session.reader.snapshots.getHash(input);
    hashes.push([encodeSavedPath(input, path), hash]);
  }
  return {
    request: mapRequestPaths(request, (input) => encodeSavedPath(input, path)),
    hashes: Object.fromEntries(hashes),
  };
}

export async function createSavedAnalysis(session: Session, request: AnalysisRequest, path: string): Promise<string> {
  return serializeSavedAnalysis(await describeSavedAnalysis(session, request, path));
}

export function readSavedText(path: string, contents?: InMemoryFiles): Promise<string> {
  return useTextSource(path, contents, (source) => new TextDecoder().decode(readBytes(source, 0, MAX_SAVED_BYTES)));
}

/** A saved file may come from anybody, and a device or a pipe would be read without end. */
function validateInputPath(input: string, savedPath: string, savedFile: string): void {
  try {
    if (!input.includes("\0") && (statSync(input).isFile() || isDirectory(input))) return;
  } catch (error) {
    throw createFileError("read", input, error);
  }
  throw new InputError(
    `${getBaseName(savedFile)} names ${JSON.stringify(savedPath)}, which is not an ordinary file. Correct the path.`,
  );
}

/** Of the files that `savedPath` may mean, returns the one with the saved hash, or else the first that exists. */
async function locateInput(
  savedPath: string,
  savedFile: string,
  { request, hashes }: SavedAnalysis,
  contents?: InMemoryFiles,
): Promise<{ input: string; isChanged: boolean }> {
  const candidates = decodeSavedPath(savedPath, savedFile);
  const existing = candidates.filter((input) => contents?.has(input) || getFileIdentity(input));
  // A file that only the hashes list, such as a chain of a CODA index, may have been removed.
  if (existing.length === 0 && !listRequestPaths(request).includes(savedPath))
    return { input: candidates[0], isChanged: true };
  for (const input of existing.length > 0 ? existing : candidates) {
    if (!contents?.has(input)) validateInputPath(input, savedPath, savedFile);
    const isUnchanged =
      !Object.hasOwn(hashes, savedPath) ||
      (await useByteSource(input, contents, (source) => matchesHash(source, hashes[savedPath])));
    if (isUnchanged) return { input, isChanged: false };
  }
  return { input: existing[0], isChanged: true };
}

/** A saved analysis's request, and the names of the inputs that have changed since it was saved. */
export async function openSaved(
  path: string,
  contents?: InMemoryFiles,
): Promise<{ request: AnalysisRequest; changed: string[] }> {
  return resolveSavedAnalysis(
    parseSavedAnalysis(await readSavedText(path, contents), getBaseName(path)),
    path,
    contents,
  );
}

/** Locates the inputs of `saved`, which was read from `path`. */
export async function resolveSavedAnalysis(
  saved: SavedAnalysis,
  path: string,
  contents?: InMemoryFiles,
): Promise<{ request: AnalysisRequest; changed: string[] }> {
  const inputs = new Map<string, string>();
  const changed: string[] = [];
  for (const savedPath of new Set([...listRequestPaths(saved.request), ...Object.keys(saved.hashes)])) {
    const { input, isChanged } = await locateInput(savedPath, path, saved, contents);
    inputs.set(savedPath, input);
    if (isChanged) changed.push(getBaseName(input));
  }
  return { request: mapRequestPaths(saved.request, (savedPath) => inputs.get(savedPath) as string), changed };
}
