import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../core/errors";
import { compareFileNames } from "../core/io/draws/assemble";
import type { InMemoryFiles } from "./sources";

const WILDCARD = /[*?]/;

/** The entries of a directory in natural order, or none if it cannot be listed. */
export function listDirectory(directory: string): string[] {
  try {
    return readdirSync(directory).sort(compareFileNames);
  } catch {
    return [];
  }
}

/** Only `*` and `?` are special: brackets and braces are common in file names. As in a shell, neither matches a leading dot. */
function compileSegment(segment: string): RegExp {
  const source = segment.replace(/\*+|[^\w]/gu, (text) =>
    text.startsWith("*") ? ".*" : text === "?" ? "." : `\\u{${text.codePointAt(0)?.toString(16)}}`,
  );
  return new RegExp(
    `^${WILDCARD.test(segment[0]) ? "(?!\\.)" : ""}${source}$`,
    process.platform === "win32" ? "iu" : "u",
  );
}

function listMatches(pattern: string): string[] {
  if (!WILDCARD.test(pattern) || dirname(pattern) === pattern) return [pattern];
  const segment = basename(pattern);
  const matcher = compileSegment(segment);
  return listMatches(dirname(pattern)).flatMap((directory) => {
    const names = WILDCARD.test(segment) ? listDirectory(directory).filter((name) => matcher.test(name)) : [segment];
    return names.map((name) => join(directory, name));
  });
}

/** Replaces each path that has `*` or `?` and names no file by the files that it matches. Windows' shells do not. */
export function expandWildcards(paths: readonly string[], contents?: InMemoryFiles): string[] {
  return paths.flatMap((path) => {
    if (!WILDCARD.test(path) || contents?.has(path) || existsSync(path)) return path;
    const files = listMatches(path).filter((match) => existsSync(match) && statSync(match).isFile());
    if (files.length === 0) throw new InputError(`No file matches ${path}. Check the path.`);
    return files;
  });
}
