import { LIMITS } from "../../../limits";
import { QUOTE, SPACE } from "./characters";
import { getSourceDecoder } from "../../encoding";
import type { ByteSource } from "../../source";

/** Bytes of a source, and the position in it of the first. */
export interface Excerpt {
  source: ByteSource;
  position: number;
  bytes: Uint8Array;
}

/** A field as text, without its quotes and outer spaces. Text past the limit for a label is cut off. */
export function decodeField(excerpt: Excerpt, from: number, to: number): string {
  const { bytes } = excerpt;
  while (from < to && bytes[from] <= SPACE) from++;
  while (to > from && bytes[to - 1] <= SPACE) to--;
  const isQuoted = to - from >= 2 && bytes[from] === QUOTE && bytes[to - 1] === QUOTE;
  if (isQuoted) [from, to] = [from + 1, to - 1];
  const text = decodeExcerpt(excerpt, from, Math.min(to, from + LIMITS.labelBytes + 1)).trim();
  if (!isQuoted || !text.includes('"')) return text;
  const isStandard = !text.replaceAll('""', "").includes('"');
  return isStandard || !text.includes('\\"') ? text.replaceAll('""', '"') : text.replaceAll('\\"', '"');
}

/** Bytes as they stand. Only text beyond ASCII depends on the encoding. */
export function decodeExcerpt({ source, position, bytes }: Excerpt, from: number, to: number): string {
  let text = "";
  for (let offset = from; offset < to; offset++) {
    if (bytes[offset] > 127)
      return text + getSourceDecoder(source, position + offset).decode(bytes.subarray(offset, to));
    text += String.fromCharCode(bytes[offset]);
  }
  return text;
}
