import type { DataFrame } from "../../data/data-frame";
import { InputError } from "../../errors";
import { type ByteSource, LineError } from "../source";
import { BlockColumns, type ColumnBlock } from "./block-columns";
import type { LabelEntry } from "./cells/label-column";
import type { Evidence } from "./cells/notation";
import type { PercentEvidence } from "./cells/number-column";
import { extendRange, type ValueRange } from "./cells/value-range";
import { type ChunkFactor, FrameCollector } from "./frame-collector";
import { type ChunkGroup, GroupCollector } from "./group-collector";
import { LabelLog } from "./label-log";
import { listAnalysedColumns, type ScanPlan } from "./plan";
import { createRowFilter } from "./row-filter";
import { BlockReader, type Span } from "./scanner/blocks";
import { appendRegularExtent, getRegularExtent, LOOKAHEAD_ROWS, type RegularExtent } from "./structure/read-structure";
import { type CellCounts, type RowCounts, SkipLog } from "./skip-log";

export interface ChunkError {
  /** Absent if the error is not about one line. */
  line?: number;
  problem: string;
}

/** Reduces one chunk's data frame to plain data. The frame's arrays are reused, so the result must copy what it keeps. */
export type FrameReducer<Part = unknown> = (frame: DataFrame) => Part;

/** What one span of a table holds. Its lines are counted as the span counts them. */
export interface Chunk extends RowCounts {
  from: number;
  /** The byte and line after its last row. */
  end: number;
  endLine: number;
  /** An error that ended the scan. It counts only if the chunk turns out to start on a row boundary. */
  scanError?: ChunkError;
  /** A value that the model cannot have. It counts only if the plan turns out to be final. */
  valueError?: ChunkError;
  groups: ChunkGroup[];
  /** The reducer's result, if the plan is for a data frame. */
  part?: unknown;
  frameRows: number;
  /** For each of `plan.labels`, if the plan is for a data frame. */
  factors: ChunkFactor[];
  /** For each of `plan.numbers`. */
  counts: CellCounts[];
  evidence: Evidence[];
  percentEvidence: PercentEvidence[];
  /** For each analysed numeric column. */
  ranges: ValueRange[];
  /** For each of `plan.labels`. */
  labels: LabelEntry[][];
  regularExtents: RegularExtent[];
  hasSummaryLabel: boolean;
  endsLikeSummary: boolean;
}

/** The classifier also sees what the columns that are not read say of a row, so it reads all of a small table. */
const FULLY_CLASSIFIED_BYTES = 2 ** 17;

function captureError(action: () => void): ChunkError | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    if (error instanceof LineError) return { line: error.line, problem: error.problem };
    if (error instanceof InputError) return { problem: error.message };
    throw error;
  }
}

/** The fields of a chunk that do not depend on how its rows are stored. */
type CollectedChunk = Omit<
  Chunk,
  "from" | "end" | "endLine" | "regularExtents" | "hasSummaryLabel" | "endsLikeSummary"
>;

export function scanChunk(source: ByteSource, plan: ScanPlan, span: Span, reduce?: FrameReducer): Chunk {
  const block = new BlockReader(source, plan.layout.separator, span);
  const columns = new BlockColumns(plan, block);
  const regularExtents: RegularExtent[] = [];
  const isFullyClassified =
    source.size <= FULLY_CLASSIFIED_BYTES && span.from === plan.layout.data.from && span.to >= source.size;
  let hasSummaryLabel = false;
  const loadBlock = (): boolean => {
    if (!block.next()) return false;
    columns.load();
    hasSummaryLabel ||= columns.hasSummaryLabel();
    // Notes may close a table, as rows without a value.
    const mayEndInNotes = block.end.position >= source.size && !columns.endsWithValue();
    if (columns.isRegular && columns.size > LOOKAHEAD_ROWS && !isFullyClassified && !mayEndInNotes)
      appendRegularExtent(regularExtents, getRegularExtent(block));
    return true;
  };
  const collected = collectChunk(source.name, plan, columns, loadBlock, reduce);
  const endsLikeSummary = !collected.scanError && columns.endsLikeSummary();
  const extent = { from: span.from, end: block.position, endLine: block.line };
  return { ...collected, ...extent, regularExtents, hasSummaryLabel, endsLikeSummary };
}

function fillMissingValues(plan: ScanPlan, columns: ColumnBlock): void {
  for (const [column, { missingValue, field }] of plan.numbers.entries()) {
    const [values, numberColumn] = [columns.numbers[column], columns.numberColumns[column]];
    for (let row = 0; missingValue !== undefined && row < columns.size; row++) {
      if (Number.isNaN(values[row]) && numberColumn.interpret(columns.getText(row, field)).kind === "missing")
        values[row] = missingValue;
    }
  }
}

/** Filters and collects the rows of `columns`, for as long as `loadBlock` refills it. */
export function collectChunk(
  fileName: string,
  plan: ScanPlan,
  columns: ColumnBlock,
  loadBlock: () => boolean,
  reduce?: FrameReducer,
): CollectedChunk {
  const log = new SkipLog(plan, columns);
  const collector = plan.frame
    ? new FrameCollector(plan, plan.frame, columns, log, fileName)
    : new GroupCollector(plan, columns, log, fileName);
  const labelLog = new LabelLog(plan, columns);
  const analysed = listAnalysedColumns(plan);
  const ranges = analysed.map(() => ({ min: Infinity, max: -Infinity, codeLines: new Map<number, number>() }));
  // The groups then hold the cells themselves, and their statistics give the range.
  const hasPlainValues = !plan.frame && analysed.length === 1 && plan.minus === undefined;
  const hasMissingValue = plan.numbers.some(({ missingValue }) => missingValue !== undefined);
  const hasFilterColumns = plan.numbers.some((_, column) => !analysed.includes(column));
  const computeMask = createRowFilter(plan, columns);
  const scanError = captureError(() => {
    while (loadBlock()) {
      if (hasMissingValue) fillMissingValues(plan, columns);
      log.totals.dataRows += columns.size;
      const mask = computeMask();
      if (!hasPlainValues)
        analysed.forEach((column, index) => extendRange(ranges[index], columns.numbers[column], columns, mask));
      labelLog.addBlock(mask);
      collector.addBlock(mask);
      if (hasFilterColumns) log.recordFilterCells(mask);
    }
  });
  const chunk: CollectedChunk = {
    scanError,
    groups: [],
    frameRows: collector instanceof FrameCollector ? collector.rowCount : 0,
    factors: collector instanceof FrameCollector ? collector.describeFactors() : [],
    ...log.totals,
    counts: log.counts,
    evidence: columns.numberColumns.map((column) => column.evidence),
    percentEvidence: columns.numberColumns.map((column) => column.percentEvidence),
    ranges,
    labels: scanError ? [] : labelLog.finish(),
  };
  if (scanError) return chunk;
  chunk.valueError = captureError(() => {
    if (collector instanceof GroupCollector) chunk.groups = collector.finish(hasPlainValues ? ranges[0] : undefined);
    else if (!plan.isCountOnly) chunk.part = reduce?.(collector.finish());
  });
  return chunk;
}
