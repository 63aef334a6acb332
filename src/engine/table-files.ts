import { InputError } from "../core/errors";
import { formatCount } from "../core/text/text";
import type { ChunkRunner } from "../core/io/csv/chunks";
import { captureExcerpt, type TableExcerpt } from "../core/io/csv/excerpt";
import type { FrameSelection, TableSelection } from "../core/io/csv/plan";
import { type FrameTable, readFrame, type ReducedTable, reduceFrames } from "../core/io/csv/read-frame";
import { type GroupedTable, type ReadDiagnostics, readTable } from "../core/io/csv/read-table";
import { findLayout, type Layout, type LayoutHints } from "../core/io/csv/structure/layout";
import type { ByteSource } from "../core/io/source";
import type { AnalysisRequest } from "../core/spec/request";
import type { ReducerCall, ReducerName, ReducerParameters, ReducerResult } from "./frame-reducers";
import type { InputSnapshots } from "./input-snapshots";
import type { ThreadPool } from "./pool";
import type { InMemoryFiles } from "./sources";
import { BYTES_PER_MS } from "./threads";
import { expandWildcards } from "./wildcards";
import { type OpenTable, translateError, useOpenTable, useTableText } from "./formats/open-table";
import { canScanTyped, joinExcerptRows, listPlannedFields, openTypedTable, PARQUET_FORMAT } from "./formats/parquet";

export interface Reader {
  pool: ThreadPool;
  contents?: InMemoryFiles;
  snapshots: InputSnapshots;
  /** For the design check: the text of each table that was read and has further columns, by its account's layout. */
  excerpts: WeakMap<Layout, TableExcerpt>;
}

export function getLayoutHints(request: Partial<AnalysisRequest>): LayoutHints {
  const { columns = [], by = [], minus, separator, decimal, header, encoding, rows } = request;
  const { missing, success, labelCase, percent, sheet, before } = request;
  const asked = [...columns, ...by, ...(minus === undefined ? [] : [minus])];
  return { asked, separator, decimal, header, encoding, rows, missing, success, labelCase, percent, sheet, before };
}

type TableResult = Layout | { account: ReadDiagnostics };
type TableRead<Result> = (source: ByteSource, layout: Layout, run: ChunkRunner) => Promise<Result>;
type ReducerGetter = (fileBytes: number) => ReducerCall | undefined;

/** Ends a scan of typed columns that only the text scanner can read. */
class TextRequiredError extends Error {}

function keepExcerpt(
  { excerpts }: Reader,
  result: TableResult,
  capture: (account: ReadDiagnostics) => TableExcerpt,
): void {
  if (!("account" in result)) return;
  const { layout } = result.account;
  if (layout.columns.length <= Math.max(1, new Set(layout.hints.asked).size)) return;
  try {
    excerpts.set(layout, capture(result.account));
  } catch (error) {
    // A column that the analysis does not use must not fail it.
    if (!(error instanceof InputError)) throw error;
  }
}

function scanText<Result extends TableResult>(
  reader: Reader,
  table: OpenTable,
  fields: number[] | undefined,
  getReducer: ReducerGetter,
  read: TableRead<Result>,
): Promise<Result> {
  const { pool } = reader;
  return useTableText(table, fields, async (source, hints, file) => {
    const work = { milliseconds: source.size / BYTES_PER_MS, activity: `Reading ${source.name}` };
    pool.prepare(work.milliseconds);
    let layout: Layout | undefined;
    try {
      layout = findLayout(source, hints);
      const result = await read(source, layout, (job, taskCount) =>
        pool.run("chunk", { file, job, reducer: getReducer(source.size) }, { ...work, taskCount }),
      );
      keepExcerpt(reader, result, (account) => captureExcerpt(source, account));
      return result;
    } catch (error) {
      throw translateError(error, hints, layout);
    }
  });
}

/** A large Parquet table is scanned as typed columns, unless its cells need the rules for text. */
async function scanOpenTable<Result extends TableResult>(
  reader: Reader,
  table: OpenTable,
  getReducer: ReducerGetter,
  read: TableRead<Result>,
): Promise<Result> {
  const typed = table.format === PARQUET_FORMAT && !table.before ? openTypedTable(table) : undefined;
  if (!typed) return scanText(reader, table, undefined, getReducer, read);
  const { source, layout } = typed;
  const work = { milliseconds: source.size / BYTES_PER_MS, activity: `Reading ${source.name}` };
  let fields: number[] = [];
  let excerpt: TableExcerpt | undefined;
  reader.pool.prepare(work.milliseconds);
  const scanRowGroups: ChunkRunner = async ({ plan }, taskCount) => {
    fields = listPlannedFields(plan);
    if (!canScanTyped(typed.table, plan)) throw new TextRequiredError();
    const job = { table: typed.table, plan, reducer: getReducer(layout.data.to) };
    const scans = await reader.pool.run("rowGroup", job, { ...work, taskCount });
    if (!scans.every((scan) => scan !== undefined)) throw new TextRequiredError();
    excerpt = joinExcerptRows(typed.table, scans);
    return scans.map(({ chunk }) => chunk);
  };
  const result = await read(source, layout, scanRowGroups).catch((error: unknown) => {
    if (error instanceof TextRequiredError) return scanText(reader, table, fields, getReducer, read);
    throw translateError(error, layout.hints, layout);
  });
  if (excerpt) keepExcerpt(reader, result, () => excerpt as TableExcerpt);
  return result;
}

async function useTable<Result extends TableResult>(
  reader: Reader,
  path: string,
  hints: LayoutHints,
  getReducer: ReducerGetter,
  read: TableRead<Result>,
): Promise<Result> {
  const { contents, snapshots } = reader;
  const paths = expandWildcards([path], contents);
  if (paths.length > 1)
    throw new InputError(`${path} matches ${formatCount(paths.length, "file")}, but a table is one file. Give one.`);
  return snapshots.track(hints.before === undefined ? paths : [...paths, hints.before], () =>
    useOpenTable(paths[0], contents, hints, (table) => scanOpenTable(reader, table, getReducer, read)),
  );
}

export function readLayout(reader: Reader, path: string, hints: LayoutHints): Promise<Layout> {
  return useTable(
    reader,
    path,
    hints,
    () => undefined,
    async (_source, layout) => layout,
  );
}

/** Streams a file's table into groups. */
export function readGroupedTable(
  reader: Reader,
  path: string,
  hints: LayoutHints,
  selection: TableSelection,
): Promise<GroupedTable> {
  return useTable(
    reader,
    path,
    hints,
    () => undefined,
    (source, layout, run) => readTable(source, layout, selection, run),
  );
}

/** Reads columns of a file's table into memory. */
export function readDataFrame(
  reader: Reader,
  path: string,
  hints: LayoutHints,
  select: (layout: Layout) => FrameSelection,
): Promise<FrameTable> {
  return useTable(
    reader,
    path,
    hints,
    () => ({ name: "copy" }),
    (source, layout, run) => readFrame(source, layout, select(layout), run),
  );
}

/** Streams columns of a file's table through a reducer, in constant memory. */
export function reduceDataFrames<Name extends ReducerName>(
  reader: Reader,
  path: string,
  hints: LayoutHints,
  select: (layout: Layout) => FrameSelection,
  getReducer: (fileBytes: number) => { name: Name; parameters: ReducerParameters<Name> },
): Promise<ReducedTable<ReducerResult<Name>>> {
  return useTable(reader, path, hints, getReducer, (source, layout, run) =>
    reduceFrames(source, layout, select(layout), run),
  );
}
