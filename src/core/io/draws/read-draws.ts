import { allocateColumns } from "../../draws/draws";
import { InputError, NoDrawsYetError } from "../../errors";
import type { ByteSource } from "../source";
import { markCounters } from "./counters";
import type { DrawsTable } from "./draws-table";
import type { Assembled, DrawsFormat, ParseOptions } from "./format";
import { coda } from "./formats/coda";
import { frame } from "./formats/frame";
import { getDist } from "./formats/getdist";
import { stan } from "./formats/stan";
import { tracer } from "./formats/tracer";
import { type Head, readHeadAfterTitle } from "./head";

/** The first that matches a file reads it, and the last takes any table. */
const FORMATS: DrawsFormat[] = [coda, stan, getDist, tracer, frame];
const MAX_TITLE_LINES = 8;

/** Skips title lines too: read as a plain table, a sampler's file would silently lose its burn-in. */
function detectFormat(source: ByteSource, firstHead: Head): [DrawsFormat, Head] {
  let head: Head | undefined = firstHead;
  for (let lineCount = 0; head && lineCount <= MAX_TITLE_LINES; lineCount++, head = readHeadAfterTitle(source, head)) {
    for (const format of FORMATS) if (format !== frame && format.matches(head)) return [format, head];
  }
  return [frame, firstHead];
}

/** Detects a file's format, and returns its table with no rows read yet. */
export function openTable(file: string, source: ByteSource, firstHead: Head, options: ParseOptions): DrawsTable {
  const [format, head] = detectFormat(source, firstHead);
  if (format === frame && !head.first) {
    const state = source.size === 0 ? "is empty" : "has only comments";
    throw new NoDrawsYetError(`${source.name} ${state}: it has no draws yet. Try again once sampling has begun.`);
  }
  return {
    ...format.describe(source, head, options),
    requestedColumns: options.columns,
    ...allocateColumns(0, 0),
    file,
    fileName: source.name,
    format: format.id,
    textCells: new Map(),
  };
}

/** Stands in for a file that has no header yet, with the columns of another chain's `template`. */
export function createEmptyTable(template: DrawsTable, file: string, fileName: string, head: Head): DrawsTable {
  return {
    ...template,
    ...allocateColumns(0, 0),
    file,
    fileName,
    comments: head.comments.map((text) => ({ row: 0, text })),
    line: head.comments.length + 1,
    textCells: new Map(),
    raggedLine: undefined,
    bareLine: undefined,
  };
}

export function assembleTables(tables: DrawsTable[]): Assembled {
  const other = tables.find(({ format }) => format !== tables[0].format);
  if (other) {
    throw new InputError(
      `${tables[0].fileName} and ${other.fileName} are in different formats, so they are not chains of one run. Inspect them apart.`,
    );
  }
  return markCounters((FORMATS.find(({ id }) => id === tables[0].format) as DrawsFormat).assemble(tables));
}
