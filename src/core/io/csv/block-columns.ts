import { countLessOrEqual } from "../../math/arrays";
import { runInBatches } from "../../run-in-batches";
import { interpretCell } from "./cells/cell";
import { LabelColumn } from "./cells/label-column";
import { getCellValue } from "./cells/notation";
import { type DataRows, NumberColumn } from "./cells/number-column";
import type { ScanPlan } from "./plan";
import type { BlockReader } from "./scanner/blocks";
import { BUFFERS } from "./scanner/buffers";
import { HASH, isDigit, QUOTE } from "./scanner/characters";
import { decodeField } from "./scanner/field-text";
import { Row } from "./scanner/row";
import { hasWidth } from "./scanner/tokenizer";
import { normalizeHeaderName } from "./structure/header";
import { findLargestMagnitude, maySumManyRows } from "./structure/sum-candidates";
import {
  ANY_LABEL,
  MAIN_LABEL,
  mayBeSummaryLabel,
  parseSummaryLabel,
  screenMainLabel,
} from "./structure/summary-labels";
import { hasTableWidth } from "./structure/table";

/** Every row is searched for a summary's label in its first field and in this many columns of text, unless they hold dates. */
const MAX_LABEL_COLUMNS = 2;
/**
 * A table's first bytes are searched in every column, as are the row with each later block's largest value and each row
 * whose first field is empty. Subtotals recur, and one that is found has every row tested.
 */
const FULLY_SEARCHED_BYTES = 2 ** 20;
/** With more labels than this, testing each row's bytes is faster than parsing each label. */
const MAX_TESTED_LABELS = 200;
const LETTER_A = 0x41;
const LOWER_CASE_BIT = 0x20;
const LOWER_A = 0x61;
const LOWER_N = 0x6e;

/** Of the field after `mark`. */
function mayBeMainLabel(mark: number): boolean {
  const { bytes, text, marks } = BUFFERS;
  const from = (marks[mark] + 1) | 0;
  const to = marks[(mark + 1) | 0];
  if (isDigit(bytes[from]) && isDigit(bytes[(to - 1) | 0])) return false;
  return screenMainLabel(text, from, to) !== 0 && mayBeSummaryLabel(text, from, to, MAIN_LABEL);
}

/** Whether a field has no bytes, or only a blank or a pair of quotes. */
function isEmptyField(from: number, to: number): boolean {
  return to === from || (to - from <= 2 && BUFFERS.bytes[from] <= QUOTE);
}

/** A block of rows as the collectors take it, from text or from typed columns. */
export interface ColumnBlock extends Pick<
  BlockColumns,
  "size" | "lines" | "numbers" | "labels" | "getText" | "hasMissingLabel"
> {
  numberColumns: Pick<
    NumberColumn,
    "field" | "evidence" | "percentEvidence" | "isComplete" | "hasNoText" | "interpret"
  >[];
  labelColumns: Pick<LabelColumn, "entries">[];
  /** The rows of the chunk that are yet to be loaded, if that is known. */
  remainingCount?: number;
}

/**
 * The columns that a plan needs, for one block. It takes every row of the table's width that the plan does not exclude,
 * and leaves roles to the classifier: it only notes whether the block has a row that may not be data.
 */
export class BlockColumns implements DataRows {
  /** The number of data rows. The arrays below have an entry for each. */
  size = 0;
  /** Each one's row in the block. */
  rows = BUFFERS.dataRows;
  lines = BUFFERS.dataLines;
  starts = BUFFERS.dataStarts;
  numbers: Float64Array[] = [];
  labels: Int32Array[] = [];
  /** Whether every row of the block is plainly data. */
  isRegular = true;
  readonly numberColumns: NumberColumn[];
  readonly labelColumns: LabelColumn[];
  /** The first numeric column's name, if it is a number: a repeated header then looks like data. */
  private readonly headerValue: number;
  /** Has 0 for each first byte that a blank row, a rule or a header cannot have. */
  private readonly suspectFirstBytes = new Uint8Array(256).fill(1);
  /** The columns' names and units. */
  private readonly names: Set<string>;
  private readonly hasNumericName: boolean;
  private readonly labelFields: number[];
  /** A numeric column besides the first that is read, or −1. */
  private readonly otherNumberField: number;
  private labelField = 0;
  private stopsAtEmpty = false;
  private capacity = 0;
  /** For each label column, the number of its leading entries that label no summary. */
  private readonly plainLabelCounts: number[] = [];
  /** Whether the first field of every row in the block starts and ends with a digit, and so is no label. */
  private startsWithDigits = true;
  /** The first column of labels or of row numbers. */
  private readonly idField?: number;

  constructor(
    private readonly plan: ScanPlan,
    private readonly block: BlockReader,
  ) {
    const { columns, hints } = plan.layout;
    this.numberColumns = plan.numbers.map((column) => new NumberColumn(column, hints, block));
    this.labelColumns = plan.labels.map((column) => new LabelColumn(column, hints, block));
    const first = plan.numbers.at(0);
    this.headerValue = first ? getCellValue(interpretCell(first.title), first.notation) : NaN;
    this.names = new Set(columns.flatMap(({ name, units }) => [name, ...units].map(normalizeHeaderName)));
    this.otherNumberField = columns.find(({ numeric, field }) => numeric && field !== first?.field)?.field ?? -1;
    this.hasNumericName = columns.some(({ name }) => /^[-+]?[\d.,]+$/.test(name));
    const initials = new Set([...this.names].map((name) => name.normalize("NFKD").charAt(0)));
    for (const initial of "0123456789abcdefghijklmnopqrstuvwxyz") {
      if (initials.has(initial)) continue;
      this.suspectFirstBytes[initial.charCodeAt(0)] = this.suspectFirstBytes[initial.toUpperCase().charCodeAt(0)] = 0;
    }
    this.idField = columns.find(({ numeric, preview: [first, second] }) =>
      numeric ? /^[01],[12]$/.test(`${first},${second}`) && first !== second : first && second,
    )?.field;
    const textColumns = columns
      .slice(1)
      .filter(({ numeric }) => !numeric)
      .slice(0, MAX_LABEL_COLUMNS);
    this.labelFields = textColumns.filter(({ preview }) => !/^\d[\d\W]*$/.test(preview[0])).map(({ field }) => field);
  }

  load(): void {
    const { plan, block } = this;
    if (this.capacity < block.rows) this.reserve(2 * block.rows);
    ({ dataRows: this.rows, dataStarts: this.starts, dataLines: this.lines } = BUFFERS);
    this.size = 0;
    this.isRegular = this.startsWithDigits = true;
    for (let row = 0; (row = runInBatches(BlockColumns.takeRows, this, row, block.rows)) < block.rows; row++) {
      this.isRegular = this.startsWithDigits = false;
      if (hasTableWidth(new Row(block, row), plan.layout)) this.setRow(this.size++, row);
    }
    if (plan.excludedBounds.length > 0)
      this.removeRows((index) => countLessOrEqual(plan.excludedBounds, this.getBytes(index)[0]) % 2 === 1);
    const { numbers, labels } = this;
    this.numberColumns.at(0)?.read(this, numbers[0]);
    if (this.hasSuspectRow()) {
      this.isRegular = false;
      this.removeRows((index) => !(numbers[0]?.[index] > -Infinity) && this.getFirstText(index) === "");
    }
    if (this.isRegular && this.hasHeaderVariant()) this.isRegular = false;
    for (let i = 1; i < numbers.length; i++) this.numberColumns[i].read(this, numbers[i]);
    for (let i = 0; i < labels.length; i++) this.labelColumns[i].read(this, labels[i]);
  }

  getBytes(index: number): [from: number, to: number] {
    const { position, tokens } = this.block;
    return [position + tokens.getRowStart(this.rows[index]), position + tokens.getRowStart(this.rows[index] + 1)];
  }

  hasMissingLabel(column: number, index: number): boolean {
    return this.labelColumns[column].entries[this.labels[column][index]].isMissing;
  }

  getNextLine(index: number): number {
    return this.block.getLine(this.rows[index] + 1);
  }

  getText(index: number, field: number): string {
    const { marks } = BUFFERS;
    const mark = this.starts[index] + field;
    return decodeField(this.block, marks[mark] + 1, marks[mark + 1]);
  }

  /** A row's label, in whichever field, if it is one such as "Total". One that can be a name counts last. */
  findSummaryLabel(index: number): string | undefined {
    const { marks, firstMark } = BUFFERS;
    const row = this.rows[index];
    let found: string | undefined;
    for (let mark = firstMark[row]; mark < firstMark[row + 1]; mark++) {
      if (!mayBeSummaryLabel(BUFFERS.text, marks[mark] + 1, marks[mark + 1], ANY_LABEL)) continue;
      const label = decodeField(this.block, marks[mark] + 1, marks[mark + 1]);
      const parsed = parseSummaryLabel(label);
      if (parsed?.isExplicit) return label;
      if (parsed) found ??= label;
    }
    return found;
  }

  /** Whether a row leaves its label empty where the first rows have one. */
  lacksLabel(index: number): boolean {
    return this.idField !== undefined && this.getText(index, this.idField) === "";
  }

  /** Whether the block has a label such as "Total" or "Mean". Labels that can be names count only next to those. */
  hasSummaryLabel(): boolean {
    const { columns, data } = this.plan.layout;
    if (!this.startsWithDigits && this.searchField(columns[0].field)) return true;
    if (this.block.position - data.from < FULLY_SEARCHED_BYTES)
      return columns.slice(1).some(({ field }) => this.searchField(field));
    if (this.labelFields.some((field) => this.searchField(field))) return true;
    const values = this.numbers.at(this.plan.values[0] ?? 0);
    return values !== undefined && this.size > 0 && this.searchRow(findLargestMagnitude(values, this.size));
  }

  private searchField(field: number): boolean {
    this.labelField = field;
    this.stopsAtEmpty = field === this.plan.layout.columns[0].field;
    if (this.lacksSummaryWords(field)) return false;
    for (let index = 0; (index = runInBatches(BlockColumns.findLabel, this, index, this.size)) < this.size; index++)
      if (this.searchRow(index)) return true;
    return false;
  }

  private searchRow(index: number): boolean {
    const end = BUFFERS.firstMark[this.rows[index] + 1];
    let mark = this.starts[index];
    while (mark < end && !mayBeMainLabel(mark)) mark++;
    return mark < end && this.findSummaryLabel(index) !== undefined;
  }

  endsWithValue(): boolean {
    return !Number.isNaN(this.numbers.at(0)?.[this.size - 1]);
  }

  /** Whether the last row may be a summary, if it closes the table. */
  endsLikeSummary(): boolean {
    const last = this.size - 1;
    if (last < 0 || this.numbers.length === 0) return false;
    return maySumManyRows(this.numbers[0], last) || this.lacksLabel(last) || this.findSummaryLabel(last) !== undefined;
  }

  /** Whether the field is read as labels, and none so far would stop `findLabel`. Each label is then tested once. */
  private lacksSummaryWords(field: number): boolean {
    const column = this.plan.labels.findIndex((label) => label.field === field);
    if (column < 0) return false;
    const { entries } = this.labelColumns[column];
    let count = this.plainLabelCounts[column] ?? 0;
    for (; count < Math.min(entries.length, MAX_TESTED_LABELS); count++) {
      const { label } = entries[count];
      if (label === "" ? this.stopsAtEmpty : parseSummaryLabel(label)) break;
    }
    return (this.plainLabelCounts[column] = count) === entries.length;
  }

  private reserve(rowCount: number): void {
    this.capacity = rowCount;
    this.numbers = this.numberColumns.map(() => new Float64Array(rowCount));
    this.labels = this.labelColumns.map(() => new Int32Array(rowCount));
  }

  /**
   * Takes rows up to the first that has another width, may be a comment, or lacks its row name.
   * Nothing rare happens in here, since compiled code is thrown away when it first takes a new path.
   */
  private static takeRows(columns: BlockColumns, row: number, end: number): number {
    const { bytes, marks, firstMark, linesBefore, dataRows: rows, dataStarts: starts, dataLines: lines } = BUFFERS;
    const line = columns.block.line | 0;
    const { width, spareFields, rowNames } = columns.plan.layout;
    let size = columns.size | 0;
    let hasLabel = 0;
    for (let first = firstMark[row]; row < end; row = (row + 1) | 0, size = (size + 1) | 0) {
      const next = firstMark[(row + 1) | 0];
      const firstByte = bytes[(marks[first] + 1) | 0];
      if (firstByte === HASH || !hasWidth(first, next, width | 0, spareFields) || (rowNames && firstByte !== QUOTE))
        break;
      if (!isDigit(firstByte) || !isDigit(bytes[(marks[(first + 1) | 0] - 1) | 0])) hasLabel = 1;
      rows[size] = row;
      starts[size] = first;
      lines[size] = line + linesBefore[row];
      first = next;
    }
    columns.size = size;
    if (hasLabel) columns.startsWithDigits = false;
    return row;
  }

  private static findLabel({ labelField, stopsAtEmpty }: BlockColumns, index: number, end: number): number {
    const { marks, dataStarts: starts } = BUFFERS;
    for (; index < end; index++) {
      const mark = (starts[index] + labelField) | 0;
      if (mayBeMainLabel(mark) || (stopsAtEmpty && isEmptyField(marks[mark] + 1, marks[(mark + 1) | 0]))) break;
    }
    return index;
  }

  private setRow(index: number, row: number): void {
    this.rows[index] = row;
    this.starts[index] = BUFFERS.firstMark[row];
    this.lines[index] = this.block.getLine(row);
  }

  private removeRows(isRemoved: (index: number) => boolean): void {
    const { rows, size } = this;
    const values = this.numbers.at(0);
    let keptCount = 0;
    for (let index = 0; index < size; index++) {
      if (isRemoved(index)) continue;
      if (values) values[keptCount] = values[index];
      this.setRow(keptCount++, rows[index]);
    }
    this.size = keptCount;
  }

  /** Repeated headers, rules and blank rows can have the table's width. Only their lack of a value shows them. */
  private hasSuspectRow(): boolean {
    const column = this.numberColumns.at(0);
    if (!column?.hasNoText) return true;
    if (column.isComplete && Number.isNaN(this.headerValue)) return false;
    for (let index = 0; (index = runInBatches(BlockColumns.findSuspect, this, index, this.size)) < this.size; index++) {
      if (this.numbers[0][index] === this.headerValue) return true;
      const text = this.getFirstText(index);
      if (
        /^$|^#|[-=_]{2}|^:?-:?$/.test(text) ||
        (this.getText(index, column.field) === "" && this.names.has(normalizeHeaderName(text)))
      )
        return true;
    }
    return this.otherNumberField >= 0 && runInBatches(BlockColumns.findName, this, 0, this.size) < this.size;
  }

  /** Whether a row may be what `Table.isHeaderVariant` looks for. Most tables are ruled out without reading a row. */
  private hasHeaderVariant(): boolean {
    const [first] = this.plan.layout.columns;
    if (this.startsWithDigits || !(first.numeric || this.hasNumericName)) return false;
    const { bytes, marks } = BUFFERS;
    for (let index = 0; index < this.size; index++) {
      const start = marks[this.starts[index]] + 1;
      const firstByte = bytes[start + +(bytes[start] === QUOTE)];
      if (firstByte >= LETTER_A && this.suspectFirstBytes[firstByte] && this.getText(index, 0) === first.name)
        return true;
    }
    return false;
  }

  /** Stops at a row that has no value and a suspect first byte. Missing values are too irregular to branch on. */
  private static findSuspect(columns: BlockColumns, index: number, end: number): number {
    const { starts, suspectFirstBytes } = columns;
    const headerValue = Number.isNaN(columns.headerValue) ? Infinity : columns.headerValue;
    const { bytes, marks } = BUFFERS;
    const values = columns.numbers[0];
    for (; index < end; index++) {
      const hasValue = +(Math.abs(values[index] - headerValue) > 0);
      const start = marks[starts[index]] + 1;
      const firstByte = bytes[start + +(bytes[start] === QUOTE)];
      if ((suspectFirstBytes[firstByte] & ~hasValue) !== 0) break;
    }
    return index;
  }

  /** Stops at a row without a value that has a word in another numeric column, as another table's header may. */
  private static findName({ numbers, otherNumberField }: BlockColumns, index: number, end: number): number {
    const { bytes, marks, dataStarts } = BUFFERS;
    const values = numbers[0];
    for (; index < end; index++) {
      const mark = dataStarts[index] + otherNumberField;
      const start = marks[mark] + 1;
      const isQuoted = +(bytes[start] === QUOTE);
      const initial = bytes[start + isQuoted] | LOWER_CASE_BIT;
      if (start === marks[mark + 1] || initial < LOWER_A || !Number.isNaN(values[index])) continue;
      // NA, N/A, NaN and null.
      if (initial !== LOWER_N || marks[mark + 1] - start - 2 * isQuoted > 4) break;
    }
    return index;
  }

  /** The text of a row's first filled field. */
  private getFirstText(index: number): string {
    const width = this.block.tokens.getWidth(this.rows[index]);
    let text = "";
    for (let field = 0; field < width && text === ""; field++) text = this.getText(index, field);
    return text;
  }
}
