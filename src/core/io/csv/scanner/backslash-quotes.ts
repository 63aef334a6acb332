import type { Separator } from "../../../spec/request";
import { BUFFERS } from "./buffers";
import { CR, isAligned, LF, SEPARATOR_BYTES } from "./characters";

/** Enough of a line to tell how its quotes are escaped. */
const MAX_LINE_BYTES = 4096;

/**
 * Whether the field that opens at `openQuote` writes a quote as `\"`, as R's `write.table` does: the rest of its line
 * is well formed under that reading, and not under the standard one. Undefined if it is under neither.
 */
export function usesBackslashQuotes(openQuote: number, length: number, separator: Separator): boolean | undefined {
  const bytes = BUFFERS.bytes.subarray(openQuote, Math.min(length, openQuote + MAX_LINE_BYTES));
  const end = bytes.findIndex((byte) => byte === LF || byte === CR);
  const line = String.fromCharCode(...bytes.subarray(0, end < 0 ? undefined : end));
  const delimiter =
    separator === "none" ? "$" : isAligned(separator) ? "\\s" : `[${String.fromCharCode(SEPARATOR_BYTES[separator])}]`;
  const isWellFormed = (content: string): boolean =>
    !line.replace(new RegExp(`(?<=^|${delimiter}) ?"(?:${content})*"(?= *(?:${delimiter}|$))`, "g"), "").includes('"');
  if (isWellFormed('[^"]|""')) return false;
  return isWellFormed('\\\\"|[^"]') || undefined;
}
