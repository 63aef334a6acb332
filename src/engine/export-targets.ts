import { closeSync, openSync, readSync, statSync } from "node:fs";
import { basename } from "node:path";
import { InputError } from "../core/errors";
import { type ExportFormat, EXPORTS } from "../core/format/formats";
import { createFileError } from "./sources";
import { resolveWritePath } from "./temporary-files";
import { getFileIdentity, validateWritePath } from "./write-file";

export interface ExportTarget {
  format: ExportFormat;
  path: string;
  /** Matches an earlier export. Defaults to the format's. */
  signature?: RegExp;
}

export interface ExportOptions {
  /** Also replace a file that is not an earlier export of the same format. */
  force?: boolean;
}

/** Holds the header of the widest supported run. */
const MAX_HEAD_BYTES = 2 ** 24;

function readHeadText(path: string): string {
  try {
    const buffer = Buffer.allocUnsafe(Math.min(statSync(path).size, MAX_HEAD_BYTES));
    const descriptor = openSync(path, "r");
    try {
      return new TextDecoder().decode(buffer.subarray(0, readSync(descriptor, buffer))).replaceAll("\r\n", "\n");
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw createFileError("read", path, error);
  }
}

/** The first line that has a letter and is not a comment. */
const findHeaderLine = (text: string): string | undefined => /^(?!#).*\p{L}.*/mu.exec(text)?.[0];

const getNamePattern = (path: string): string => basename(path).replace(/\d+/g, "0");

function validateReplacement(
  { format, path, signature = EXPORTS[format].signature }: ExportTarget,
  inputs: string[],
  { force }: ExportOptions,
): void {
  const text = readHeadText(path);
  const isEarlierExport = signature.test(text);
  // JSON files that share their first field have nothing else in common.
  const header = text.startsWith("{") ? undefined : findHeaderLine(text);
  let hasInputHeader = false;
  for (const input of inputs.filter((input) => getFileIdentity(input) && statSync(input).isFile())) {
    const hasSameHeader = header !== undefined && header === findHeaderLine(readHeadText(input));
    const hasSimilarName = getNamePattern(input) === getNamePattern(path);
    if (isEarlierExport ? hasSameHeader && hasSimilarName : hasSameHeader || hasSimilarName) {
      throw new InputError(
        `${path} looks like the input ${input}, so an export never replaces it, even with --force. Check that the export's file name was not left out, or choose another name.`,
      );
    }
    hasInputHeader ||= hasSameHeader;
  }
  if (force || (isEarlierExport && !hasInputHeader)) return;
  const reason = hasInputHeader
    ? "has the same columns as an input"
    : `is not an earlier export of this kind (${EXPORTS[format].label})`;
  throw new InputError(`${path} exists and ${reason}. Choose another name, or add --force to replace it.`);
}

/** Throws unless every target can be written without losing data. It needs no analysis, so call it before any work. */
export function validateExportTargets(targets: ExportTarget[], inputs: string[], options: ExportOptions = {}): void {
  for (const target of targets) {
    if (validateWritePath(target.path, inputs)?.size) validateReplacement(target, inputs, options);
  }
  if (new Set(targets.map(({ path }) => resolveWritePath(path))).size < targets.length)
    throw new InputError("Two exports would be written to the same file. Give each its own name.");
}
