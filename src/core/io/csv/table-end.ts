import { type ByteSource, LineError, readBytes } from "../source";
import { findNextLineStart } from "./scanner/blocks";
import { CR, LF } from "./scanner/characters";
import { readRows } from "./scanner/row";
import { completeLayout, type Layout } from "./structure/layout";

const TAIL_BYTES = 64 * 1024;

/** For a reader of a file that may grow: the byte at which notes or another table begin below the table, if they do. */
export function findNotesOffset(source: ByteSource, layout: Layout): number | undefined {
  if (!layout.roles && endsInRecords(source, layout)) return undefined;
  const { data, roles } = completeLayout(source, layout);
  const last = roles?.excludedLines.findLast(({ role }) => role === "note" || role === "other-table");
  const isHalfWritten = source.size - data.to < 4 && ![LF, CR].includes(readBytes(source, source.size - 1, 1)[0]);
  return last && last.from > data.line && data.to < source.size && !isHalfWritten ? data.to : undefined;
}

function endsInRecords(source: ByteSource, { separator, width, data }: Layout): boolean {
  const from = findNextLineStart(source, Math.max(data.from + 1, source.size - TAIL_BYTES), source.size);
  try {
    // A last row without a line end may be half written.
    const rows = [...readRows(source, separator, { from, to: source.size, line: 1 })];
    return rows.every((row) => row.end > source.size || (row.fits(width) && row.hasNumber()));
  } catch (error) {
    if (error instanceof LineError) return false;
    throw error;
  }
}
