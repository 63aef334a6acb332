import { constants, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { AnalysisRequest } from "../core/spec/request";
import { mapRequestPaths } from "../core/spec/saved";
import { getBaseName } from "../core/text/text";
import { findCodaIndexFile, findParamNamesFile, findSiblingChainFiles } from "./chain-files";
import type { Session } from "./session";
import { createFileError } from "./sources";
import { expandWildcards } from "./wildcards";

/** Whether the file holds a whole run, and so is never one of several chains. */
function isWholeRunFile(path: string): boolean {
  return /\.(json|nc4?)$/i.test(path);
}

/** Groups selected files into runs. If they all look like chains of one run, each is a run, since two are needed. */
export async function groupRunFiles(paths: string[]): Promise<string[][]> {
  // A chain finds its CODA index or its names by itself.
  const companions = paths.flatMap((path) =>
    [findCodaIndexFile(path), findParamNamesFile(path)].filter((other) => other !== path),
  );
  const runFiles = paths.filter((path) => !companions.includes(path));
  const runs: string[][] = [];
  for (const path of runFiles) {
    if (runs.some((run) => run.includes(path))) continue;
    const siblings = isWholeRunFile(path) ? [] : await findSiblingChainFiles(path);
    runs.push(runFiles.filter((other) => other === path || siblings.includes(other)));
  }
  return runs.length > 1 ? runs : runFiles.map((path) => [path]);
}

/** Copies the inputs of a request that `session` has analysed into `directory`. Returns the request for the copies. */
export function copyRunInputs(session: Session, request: AnalysisRequest, directory: string): AnalysisRequest {
  const { contents } = session.reader;
  const inputs = session.listInputs(request);
  const inputDirectories = inputs.map((input) => dirname(input));
  // Neighbors stay neighbors. The last directory's name labels the run, where another has the same title.
  const getCopyPath = (input: string): string =>
    join(directory, String(inputDirectories.indexOf(dirname(input))), "kept", getBaseName(input).replace(/:/g, "-"));
  for (const input of inputs) {
    const [copyPath, bytes] = [getCopyPath(input), contents?.get(input)];
    try {
      mkdirSync(dirname(copyPath), { recursive: true });
      if (bytes) writeFileSync(copyPath, bytes);
      else copyFileSync(input, copyPath, constants.COPYFILE_FICLONE);
    } catch (error) {
      throw createFileError("write", copyPath, error);
    }
  }
  const chainFiles = request.chainFiles && expandWildcards(request.chainFiles, contents);
  return mapRequestPaths({ ...request, chainFiles }, getCopyPath);
}
