import { range, sum } from "../../math/arrays";
import { type ByteSource, readBytes } from "../source";
import type { ReadDiagnostics } from "./scan-table";
import { BlockReader, findNextLineStart } from "./scanner/blocks";
import { QUOTE } from "./scanner/characters";
import type { Layout } from "./structure/layout";

/** A bounded copy of a table's text, which outlives its file or stream. */
export interface TableExcerpt {
  /** The text before the first row, then whole rows. */
  bytes: Uint8Array;
  /** `file` keeps the file's line numbers. `selection` has all selected lines, and `sample` some of them. */
  coverage: "file" | "selection" | "sample";
}

type ByteRange = [from: number, to: number];

const MAX_EXCERPT_BYTES = 2 ** 21;
const WINDOW_COUNT = 128;
/** Consecutive rows keep the members of a small cluster together. */
const ROWS_PER_WINDOW = 8;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

const countBytes = (ranges: ByteRange[]): number => sum(ranges.map(([from, to]) => to - from));

function locateLines(source: ByteSource, { separator, data }: Layout, lineRanges: [number, number][]): ByteRange[] {
  const lastLine = Math.max(...lineRanges.map(([, last]) => last));
  const ranges: ByteRange[] = [];
  const block = new BlockReader(source, separator, data);
  while (block.next() && block.line <= lastLine) {
    for (let row = 0; row < block.rows; row++) {
      const { from, to, line } = block.getExtent(row, row + 1);
      if (!lineRanges.some(([first, last]) => line >= first && line <= last)) continue;
      const previous = ranges.at(-1);
      if (previous?.[1] === from) previous[1] = to;
      else ranges.push([from, to]);
    }
  }
  return ranges;
}

/** Whether a run of lines neither starts nor ends within a quoted field. */
function hasBalancedQuotes(bytes: Uint8Array): boolean {
  const first = bytes.indexOf(QUOTE);
  if (first < 0) return true;
  const isDelimiter = (offset: number): boolean => /[,;|\s]/.test(String.fromCharCode(bytes[offset]));
  const closesField = first > 0 && !isDelimiter(first - 1);
  return !closesField && bytes.reduce((count, byte) => count + Number(byte === QUOTE), 0) % 2 === 0;
}

/** One window from each of equal strata, at offsets that no period in the data can match. */
function readWindows(source: ByteSource, ranges: ByteRange[], windowBytes: number): Uint8Array[] {
  const stratumBytes = countBytes(ranges) / WINDOW_COUNT;
  return ranges.flatMap(([from, to]) =>
    range(Math.round((to - from) / stratumBytes)).flatMap((stratum) => {
      const offset = from + stratum * stratumBytes + ((stratum * GOLDEN_RATIO) % 1) * (stratumBytes - windowBytes);
      const [start, end] = [offset, offset + windowBytes].map((byte) =>
        findNextLineStart(source, Math.max(1, Math.floor(byte)), to),
      );
      const bytes = readBytes(source, start, end - start);
      return hasBalancedQuotes(bytes) ? [bytes] : [];
    }),
  );
}

/** Copies a small file whole. Of a larger one it reads only windows that are spread evenly over the selected rows. */
export function captureExcerpt(source: ByteSource, { layout, dataRows }: ReadDiagnostics): TableExcerpt {
  if (source.size <= MAX_EXCERPT_BYTES) return { bytes: readBytes(source, 0, source.size), coverage: "file" };
  const { from, to } = layout.data;
  const ranges: ByteRange[] = layout.hints.rows ? locateLines(source, layout, layout.hints.rows) : [[from, to]];
  const isSample = countBytes(ranges) > MAX_EXCERPT_BYTES;
  const windowBytes = Math.min((ROWS_PER_WINDOW * (to - from)) / dataRows, MAX_EXCERPT_BYTES / WINDOW_COUNT);
  const parts = [
    readBytes(source, 0, from),
    ...(isSample
      ? readWindows(source, ranges, windowBytes)
      : ranges.map(([start, end]) => readBytes(source, start, end - start))),
  ];
  const bytes = new Uint8Array(sum(parts.map(({ length }) => length)));
  parts.reduce((offset, part) => (bytes.set(part, offset), offset + part.length), 0);
  return { bytes, coverage: isSample ? "sample" : "selection" };
}
