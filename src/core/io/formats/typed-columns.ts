import { runInBatches } from "../../run-in-batches";
import type { ColumnBlock } from "../csv/block-columns";
import { listMissingValues } from "../csv/cells/cell-rules";
import { LabelDictionary } from "../csv/cells/label-column";
import type { ScanPlan } from "../csv/plan";
import { findLargestMagnitude, maySumManyRows, sumsFewRows } from "../csv/structure/sum-candidates";
import { parseSummaryLabel } from "../csv/structure/summary-labels";
import type { CellValue } from "./csv-text";

/** A column's values in one row group, in consecutive pages. */
export type ColumnPages = ArrayLike<CellValue>[];

const BLOCK_ROWS = 8192;

/** Copies consecutive values out of a column's pages. */
class PageCursor {
  page: ArrayLike<CellValue> = [];
  /** Row `index` of the block is `page[index + offset]`. */
  offset = 0;
  private pageIndex = 0;
  private consumedCount = 0;

  constructor(private readonly pages: ColumnPages) {}

  /** Calls `read` for each range of the block's `size` rows that lies in one page. */
  advance(size: number, read: (start: number, end: number) => void): void {
    for (let start = 0; start < size;) {
      while (this.consumedCount === this.page.length)
        [this.page, this.consumedCount] = [this.pages[this.pageIndex++], 0];
      const end = Math.min(size, start + this.page.length - this.consumedCount);
      this.offset = this.consumedCount - start;
      read(start, end);
      this.consumedCount += end - start;
      start = end;
    }
  }
}

/** Stops at the first value that is not finite. */
function findNonFinite(values: Float64Array, index: number, end: number): number {
  while (index < end && values[index] - values[index] === 0) index++;
  return index;
}

function fillLines({ lines, line }: TypedColumns, index: number, end: number): number {
  for (; index < end; index++) lines[index] = line + index;
  return index;
}

/** Blocks of columns that are stored with their types, for the collectors that the text scanner also feeds. */
export class TypedColumns implements ColumnBlock {
  size = 0;
  readonly lines = new Int32Array(BLOCK_ROWS);
  readonly numbers: Float64Array[];
  readonly labels: Int32Array[];
  readonly numberColumns: ColumnBlock["numberColumns"];
  readonly labelColumns: LabelDictionary[];
  /** The row with the largest value so far, counted from 0, if that may be a sum. */
  sumCandidate?: number;
  private largestMagnitude = 0;
  private loadedCount = 0;
  /** An infinity is a text cell, which only the text scanner reports. */
  private hasInfinity = false;
  private readonly numberCursors: PageCursor[];
  private readonly labelCursors: PageCursor[];
  private readonly labelIds: Map<CellValue, number>[];
  private readonly missingValues: number[];

  /** `line` is that of the block's first row. */
  constructor(
    private readonly plan: ScanPlan,
    readPages: (field: number) => ColumnPages,
    public remainingCount: number,
    public line: number,
  ) {
    const { hints } = plan.layout;
    this.missingValues = listMissingValues(hints);
    this.numbers = plan.numbers.map(() => new Float64Array(BLOCK_ROWS));
    this.labels = plan.labels.map(() => new Int32Array(BLOCK_ROWS));
    this.numberColumns = plan.numbers.map(({ field, notation }) => ({
      field,
      evidence: { [notation]: { line, text: "" } },
      percentEvidence: {},
      isComplete: true,
      hasNoText: true,
      interpret: () => ({ kind: "missing" }),
    }));
    this.labelColumns = plan.labels.map((column) => new LabelDictionary(column, hints));
    this.labelIds = plan.labels.map(() => new Map());
    [this.numberCursors, this.labelCursors] = [plan.numbers, plan.labels].map((columns) =>
      columns.map(({ field }) => new PageCursor(readPages(field))),
    );
  }

  /** Loads the next block, and returns false after the last. */
  next(): boolean {
    if (this.remainingCount === 0) return false;
    this.line += this.size;
    this.size = Math.min(BLOCK_ROWS, this.remainingCount);
    this.remainingCount -= this.size;
    runInBatches(fillLines, this, 0, this.size);
    this.numbers.forEach((_, column) => this.loadNumbers(column));
    this.labels.forEach((_, column) => this.loadLabels(column));
    this.updateSumCandidate();
    this.loadedCount += this.size;
    return true;
  }

  /** Only missing cells are asked for. */
  getText(): string {
    return "null";
  }

  hasMissingLabel(column: number, index: number): boolean {
    return this.labelColumns[column].entries[this.labels[column][index]].isMissing;
  }

  /** Whether the rows so far need the rules of the text scanner: one may be a summary, or has an infinity. */
  needsText(isTableEnd: boolean): boolean {
    if (
      this.hasInfinity ||
      this.labelColumns.some(({ entries }) => entries.some(({ label }) => parseSummaryLabel(label)))
    )
      return true;
    const values = this.numbers.at(0)?.subarray(0, this.size);
    if (!isTableEnd || !values || this.plan.numbers[0].notation === "boolean") return false;
    const total = values.reduce((sum, value) => sum + Math.abs(value || 0), 0);
    return total > 0 && values[this.size - 1] >= 0.49 * total;
  }

  private updateSumCandidate(): void {
    const column = this.plan.values.at(0);
    if (column === undefined || this.plan.numbers[column].notation === "boolean") return;
    const values = this.numbers[column];
    const index = findLargestMagnitude(values, this.size);
    const magnitude = Math.abs(values[index]);
    if (!(magnitude > this.largestMagnitude)) return;
    this.largestMagnitude = magnitude;
    const maySum = maySumManyRows(values, index) || sumsFewRows(values, index);
    this.sumCandidate = maySum ? this.loadedCount + index : undefined;
  }

  private loadNumbers(column: number): void {
    const [values, cursor] = [this.numbers[column], this.numberCursors[column]];
    cursor.advance(this.size, (start, end) => {
      const { page, offset } = cursor;
      if (page instanceof Float64Array || page instanceof Float32Array || page instanceof Int32Array)
        return values.set(page.subarray(start + offset, end + offset), start);
      for (let index = start; index < end; index++) values[index] = Number(page[index + offset] ?? NaN);
    });
    const block = values.subarray(0, this.size);
    for (const code of this.plan.numbers[column].notation === "boolean" ? [] : this.missingValues)
      for (let index = 0; (index = block.indexOf(code, index)) >= 0;) block[index] = NaN;
    const isComplete = runInBatches(findNonFinite, values, 0, this.size) === this.size;
    this.numberColumns[column].isComplete = isComplete;
    this.hasInfinity ||= !isComplete && (block.includes(Infinity) || block.includes(-Infinity));
  }

  private loadLabels(column: number): void {
    const [ids, cursor, idByValue] = [this.labels[column], this.labelCursors[column], this.labelIds[column]];
    cursor.advance(this.size, (start, end) => {
      const { page, offset } = cursor;
      for (let index = start; index < end; index++) {
        const value = page[index + offset];
        let id = idByValue.get(value);
        if (id === undefined) {
          const text = String(value)
            .replace(/\r\n|[\r\n\0]/g, " ")
            .trim();
          idByValue.set(value, (id = this.labelColumns[column].getLabelId(text, true, this.lines[index])));
        }
        ids[index] = id;
      }
    });
  }
}
