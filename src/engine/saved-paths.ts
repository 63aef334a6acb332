// Converts between the paths of a request and those stored in a saved analysis.
import { realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { EXAMPLE_PREFIX } from "../core/spec/saved-migrations";
import { getAssetPath } from "./assets";
import { resolveWritePath } from "./temporary-files";
import { getFileIdentity } from "./write-file";

const getExamplesDirectory = (): string => getAssetPath("../media/examples");

function isSameFile(first: string, second: string): boolean {
  const identity = getFileIdentity(first);
  return identity !== undefined && identity === getFileIdentity(second);
}

/** `input` relative to the real directory of `savedFile`, so that it resolves through any link to that file. */
export function encodeSavedPath(input: string, savedFile: string): string {
  if (isSameFile(dirname(input), getExamplesDirectory())) return EXAMPLE_PREFIX + basename(input);
  const directory = dirname(resolveWritePath(savedFile));
  // The path as given survives a move better than the real one, if the data are behind a link of their own.
  const givenPath = relative(dirname(resolve(savedFile)), resolve(input));
  const path = isSameFile(resolve(directory, givenPath), input)
    ? givenPath
    : relative(directory, join(realpathSync.native(dirname(input)), basename(input)));
  return (path.startsWith(EXAMPLE_PREFIX) ? "./" : "") + path.split(sep).join("/");
}

/** The files that `savedPath` may mean, the preferred one first. They differ only if `savedFile` is behind a link. */
export function decodeSavedPath(savedPath: string, savedFile: string): string[] {
  if (savedPath.startsWith(EXAMPLE_PREFIX))
    return [join(getExamplesDirectory(), basename(savedPath.slice(EXAMPLE_PREFIX.length)))];
  const givenPath = resolve(dirname(savedFile), savedPath);
  if (!getFileIdentity(savedFile)) return [givenPath];
  const realPath = resolve(dirname(realpathSync.native(savedFile)), savedPath);
  return isSameFile(givenPath, realPath) ? [givenPath] : [realPath, givenPath];
}
