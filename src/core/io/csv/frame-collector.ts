import type { Column, DataFrame } from "../../data/data-frame";
import { LIMITS } from "../../limits";
import { runInBatches } from "../../run-in-batches";
import { formatInteger, quoteText } from "../../text/text";
import { LineError } from "../source";
import type { ColumnBlock } from "./block-columns";
import { interpretCell } from "./cells/cell";
import { getCellValue } from "./cells/notation";
import type { FrameColumnPlan, ScanPlan } from "./plan";
import type { SkipLog } from "./skip-log";

/** A factor's levels in one chunk, and the number of rows whose level is a number. */
export interface ChunkFactor {
  levels: string[];
  numberCount: number;
}

const UNASSIGNED = -1;

/** One thread reuses these for chunk after chunk, so that streaming leaves no garbage. */
const floatBuffers: Float64Array[] = [];
const integerBuffers: Int32Array[] = [];

function reserve<T extends Float64Array | Int32Array>(
  buffers: T[],
  index: number,
  length: number,
  ArrayType: new (length: number) => T,
): T {
  const previous = buffers[index] as T | undefined;
  if (previous && previous.length >= length) return previous;
  buffers[index] = new ArrayType(2 * length);
  if (previous) buffers[index].set(previous);
  return buffers[index];
}

export function formatTooManyLevelsError(title: string): string {
  return `column ${quoteText(title)} has over ${formatInteger(LIMITS.factorLevels)} different labels, which is the limit. Leave it out, or filter the rows.`;
}

/** Gathers the complete rows of one chunk into a data frame. */
export class FrameCollector {
  rowCount = 0;
  /** For each of `plan.labels`. */
  private readonly levels: string[][];
  /** For each of `plan.labels`, the level of each label id. */
  private readonly levelByLabel: number[][];
  private readonly factors: number[];
  /** For each of `plan.numbers`, the censored rows of the frame and their directions. */
  private readonly censoredRows: [row: number, direction: number][][];

  constructor(
    private readonly plan: ScanPlan,
    private readonly frame: FrameColumnPlan[],
    private readonly columns: ColumnBlock,
    private readonly log: SkipLog,
    private readonly fileName: string,
  ) {
    this.levels = plan.labels.map(() => []);
    this.levelByLabel = plan.labels.map(() => []);
    this.censoredRows = plan.numbers.map(() => []);
    this.factors = [...new Set(frame.flatMap(({ type, index }) => (type === "factor" ? [index] : [])))];
  }

  addBlock(mask: Float64Array | undefined): void {
    const { plan, columns } = this;
    const rows = this.selectCompleteRows(mask);
    const count = rows?.length ?? columns.size;
    const gather = (values: Float64Array | Int32Array, bufferIndex: number): void => {
      const output = reserve(floatBuffers, bufferIndex, this.rowCount + count, Float64Array);
      if (rows) gatherRows(values, rows, output, this.rowCount);
      else output.set(values.subarray(0, count), this.rowCount);
    };
    gather(columns.lines, 0);
    for (const column of plan.values) gather(columns.numbers[column], column + 1);
    for (const column of this.factors) this.addCodes(column, rows, count);
    this.rowCount += count;
  }

  /** The frame's arrays are valid until this thread scans another chunk. */
  finish(): DataFrame {
    const { rowCount } = this;
    const getFloats = (index: number): Float64Array =>
      reserve(floatBuffers, index, 0, Float64Array).subarray(0, rowCount);
    const createColumn = ({ type, index }: FrameColumnPlan): Column => {
      if (type === "factor") return { type, codes: this.getCodes(index), levels: this.levels[index] };
      if (this.censoredRows[index].length === 0) return { type, values: getFloats(index + 1) };
      const censoring = new Int8Array(rowCount);
      for (const [row, direction] of this.censoredRows[index]) censoring[row] = direction;
      return { type, values: getFloats(index + 1), censoring };
    };
    const columns = new Map(this.frame.map((column) => [column.key, createColumn(column)]));
    return { rowCount, columns, sourceLines: getFloats(0) };
  }

  /** For each of `plan.labels`. */
  describeFactors(): ChunkFactor[] {
    return this.levels.map((levels, column) => {
      const isNumber = levels.map((level) => +(interpretCell(level).kind === "number"));
      const numberCount = isNumber.includes(1)
        ? this.getCodes(column).reduce((total, code) => total + isNumber[code], 0)
        : 0;
      return { levels, numberCount };
    });
  }

  private getCodes(column: number): Int32Array {
    return reserve(integerBuffers, column, 0, Int32Array).subarray(0, this.rowCount);
  }

  /** The block's rows that pass `mask` and have every cell, or `undefined` for all of them. */
  private selectCompleteRows(mask: Float64Array | undefined): Int32Array | undefined {
    const { plan, columns, log } = this;
    const numbers = plan.values.filter((column) => !columns.numberColumns[column].isComplete);
    const factors = this.factors.filter((column) =>
      columns.labelColumns[column].entries.some(({ isMissing }) => isMissing),
    );
    if (!mask && numbers.length + factors.length === 0) {
      log.totals.takenRows += columns.size;
      return undefined;
    }
    const rows = new Int32Array(columns.size);
    let count = 0;
    for (let row = 0; row < columns.size; row++) {
      if (mask && !(Math.abs(mask[row]) > 0)) continue;
      log.totals.takenRows++;
      let isComplete = true;
      for (const column of numbers) if (Number.isNaN(columns.numbers[column][row])) isComplete = false;
      for (const column of factors) if (columns.hasMissingLabel(column, row)) isComplete = false;
      if (isComplete || this.resolveIncompleteRow(row, this.rowCount + count)) rows[count++] = row;
    }
    return rows.subarray(0, count);
  }

  /** Reads the row's censored cells and returns true if it is then complete. Otherwise logs it as skipped. */
  private resolveIncompleteRow(row: number, frameRow: number): boolean {
    const { plan, columns } = this;
    const censored: [column: number, direction: number][] = [];
    for (const column of plan.values) {
      const { field, notation, allowsCensored } = plan.numbers[column];
      if (!allowsCensored || !Number.isNaN(columns.numbers[column][row])) continue;
      const cell = columns.numberColumns[column].interpret(columns.getText(row, field));
      if (cell.kind !== "censored" || !cell.bound) continue;
      columns.numbers[column][row] = getCellValue(cell.bound, notation);
      censored.push([column, cell.direction]);
    }
    const missingLabels = this.factors.filter((column) => columns.hasMissingLabel(column, row));
    if (missingLabels.length > 0 || plan.values.some((column) => Number.isNaN(columns.numbers[column][row]))) {
      this.log.recordRow(row, 1, missingLabels);
      return false;
    }
    for (const [column, direction] of censored) this.censoredRows[column].push([frameRow, direction]);
    return true;
  }

  private addCodes(column: number, rows: Int32Array | undefined, count: number): void {
    const { columns, rowCount } = this;
    const { entries } = columns.labelColumns[column];
    const ids = columns.labels[column];
    const levelByLabel = this.levelByLabel[column];
    const codes = reserve(integerBuffers, column, rowCount + count, Int32Array).subarray(rowCount);
    // Ids and levels both count by first appearance, so they are equal until a row is left out.
    if (rowCount + count === this.log.totals.dataRows) {
      for (let id = levelByLabel.length; id < entries.length; id++) this.addLevel(column, id, entries[id].line);
      return codes.set(ids.subarray(0, count));
    }
    while (levelByLabel.length < entries.length) levelByLabel.push(UNASSIGNED);
    const run = { ids, rows, levelByLabel, codes };
    // It stops at the first row of each label, and takes that row up again.
    for (let i = 0; (i = runInBatches(assignCodes, run, i, count)) < count;) {
      const row = rows ? rows[i] : i;
      this.addLevel(column, ids[row], columns.lines[row]);
    }
  }

  private addLevel(column: number, id: number, line: number): void {
    const levels = this.levels[column];
    if (levels.length === LIMITS.factorLevels)
      throw new LineError(this.fileName, line, formatTooManyLevelsError(this.plan.labels[column].title));
    this.levelByLabel[column][id] = levels.push(this.columns.labelColumns[column].entries[id].label) - 1;
  }
}

interface CodeRun {
  ids: Int32Array;
  rows?: Int32Array;
  levelByLabel: number[];
  codes: Int32Array;
}

function assignCodes({ ids, rows, levelByLabel, codes }: CodeRun, index: number, end: number): number {
  for (; index < end; index++) {
    const level = levelByLabel[ids[rows === undefined ? index : rows[index]]];
    if (level === UNASSIGNED) break;
    codes[index] = level;
  }
  return index;
}

function gatherRows(values: Float64Array | Int32Array, rows: Int32Array, output: Float64Array, offset: number): void {
  for (let i = 0; i < rows.length; i++) output[offset + i] = values[rows[i]];
}
