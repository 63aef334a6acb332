import { concatenateFrames } from "../../data/concatenate-frames";
import type { DataFrame } from "../../data/data-frame";
import { InputError } from "../../errors";
import { LIMITS } from "../../limits";
import { sum } from "../../math/arrays";
import { formatInteger } from "../../text/text";
import type { ByteSource } from "../source";
import { CHUNK_BYTES, type ChunkRunner } from "./chunks";
import { formatTooManyLevelsError } from "./frame-collector";
import { createFramePlan, type FrameColumnPlan, type FrameSelection, type ScanPlan } from "./plan";
import { createNoCompleteRowError, type ReadDiagnostics, scanTable, type TableScan, validateScan } from "./scan-table";
import type { Layout } from "./structure/layout";

/** A column of the frames, as the whole table has it. */
export type ColumnSchema = { field: number; title: string } & (
  { type: "numeric" } | { type: "factor"; levels: string[] }
);

export interface FrameSummary {
  rowCount: number;
  /** By the keys of the selection's columns. */
  schema: Map<string, ColumnSchema>;
  account: ReadDiagnostics;
}

export interface ReducedTable<Part> extends FrameSummary {
  /** For each chunk that has rows, in file order. Add `lineOffset` to the `sourceLines` of the chunk's frame. */
  parts: { value: Part; lineOffset: number }[];
}

export interface FrameTable extends FrameSummary {
  frame: DataFrame;
}

/** Streams a table as one data frame for each chunk. `run` applies the reducer, on the thread that scans the chunk. */
export async function reduceFrames<Part>(
  source: ByteSource,
  layout: Layout,
  selection: FrameSelection,
  run: ChunkRunner,
  { chunkBytes = CHUNK_BYTES, isCountOnly = false } = {},
): Promise<ReducedTable<Part>> {
  const scanWith = async (columns: FrameSelection["columns"]): Promise<[ScanPlan, TableScan]> => {
    const plan = { ...createFramePlan(layout, { ...selection, columns }, source.name), isCountOnly };
    return [plan, await scanTable(source, { plan, chunkBytes: selection.rows ? source.size : chunkBytes }, run)];
  };
  let [plan, scan] = await scanWith(selection.columns);
  const guesses = plan.frame ?? [];
  const columns = selection.columns.map((column, index) => ({
    ...column,
    type: column.type === "auto" ? inferColumnType(guesses[index], scan) : column.type,
  }));
  if (columns.some(({ type }, index) => type !== guesses[index].type)) [plan, scan] = await scanWith(columns);
  validateScan(source, plan, scan);
  const { chunks, account } = scan;
  const rowCount = sum(chunks.map((chunk) => chunk.frameRows));
  if (rowCount === 0) throw createNoCompleteRowError(source);
  return {
    rowCount,
    schema: new Map(plan.frame?.map((column) => [column.key, describeColumn(source, plan, column, scan)])),
    account,
    parts: chunks.flatMap(({ part, frameRows, lineOffset }) =>
      frameRows > 0 ? [{ value: part as Part, lineOffset }] : [],
    ),
  };
}

/** Reads the selected columns into memory. `run` must reduce each chunk with `copyFrame`. */
export async function readFrame(
  source: ByteSource,
  layout: Layout,
  selection: FrameSelection,
  run: ChunkRunner,
  chunkBytes?: number,
): Promise<FrameTable> {
  const checkLimit = ({ rowCount }: FrameSummary): void => {
    const columnCount = selection.columns.length;
    if (rowCount * columnCount <= LIMITS.heldCells) return;
    throw new InputError(
      `This model holds its data in memory, up to ${formatInteger(LIMITS.heldCells)} cells, and ${source.name} has ${formatInteger(rowCount)} rows in ${columnCount} columns. Filter the rows, or use fewer columns.`,
    );
  };
  // A cell takes two bytes or more, so a smaller file is within the limit.
  if (source.size > 2 * LIMITS.heldCells)
    checkLimit(await reduceFrames(source, layout, selection, run, { chunkBytes, isCountOnly: true }));
  const { parts, ...summary } = await reduceFrames<DataFrame>(source, layout, selection, run, { chunkBytes });
  return { ...summary, frame: concatenateFrames(parts) };
}

/** A column is numeric if most of its filled cells are numbers. */
function inferColumnType({ type, index }: FrameColumnPlan, { chunks, account }: TableScan): FrameColumnPlan["type"] {
  if (type === "numeric") {
    const filledCount = account.takenRows - sum(chunks.map(({ counts }) => counts[index].missing));
    const isBoolean = chunks.every(({ evidence }) => Object.keys(evidence[index]).every((clue) => clue === "boolean"));
    const textCount = sum(chunks.map(({ counts }) => counts[index].text));
    return filledCount > 0 && (isBoolean || 2 * textCount >= filledCount) ? "factor" : "numeric";
  }
  const balance = sum(chunks.map(({ factors, frameRows }) => 2 * factors[index].numberCount - frameRows));
  return balance > 0 ? "numeric" : "factor";
}

function describeColumn(
  source: ByteSource,
  plan: ScanPlan,
  { type, index }: FrameColumnPlan,
  { chunks }: TableScan,
): ColumnSchema {
  const { field, title } = (type === "numeric" ? plan.numbers : plan.labels)[index];
  if (type === "numeric") return { field, title, type };
  const levels = [...new Set(chunks.flatMap(({ factors }) => factors[index].levels))];
  if (levels.length > LIMITS.factorLevels)
    throw new InputError(`In ${source.name}, ${formatTooManyLevelsError(title)}`);
  return { field, title, type, levels };
}
