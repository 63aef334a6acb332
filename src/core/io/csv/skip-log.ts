import type { ColumnBlock } from "./block-columns";
import { listAnalysedColumns, type ScanPlan } from "./plan";

export interface SkippedCell {
  line: number;
  field: number;
  text: string;
  kind: "missing" | "text";
}

/** The cells of one numeric column that hold no number. */
export interface CellCounts {
  missing: number;
  text: number;
  /** The first few different texts. */
  texts: string[];
  /** The first text cell and, in an analysed column, the first bound, such as `<0.5`, that was not read as a value. */
  first: Partial<Record<"text" | "censored", SkippedCell>>;
}

export interface RowCounts {
  dataRows: number;
  /** The data rows that pass the filter and the selection. */
  takenRows: number;
  /** Values lost to missing cells, text cells and missing labels. A data frame loses whole rows, and counts those. */
  skipped: number;
  textCells: number;
  /** The largest absolute value that was subtracted. A difference has the rounding error of its operands. */
  operandMagnitude: number;
  /** The first `MAX_LISTED_CELLS` of them. */
  skippedCells: SkippedCell[];
}

export const MAX_LISTED_CELLS = 500;
const MAX_LISTED_TEXTS = 20;

/** Counts the rows of one chunk, and lists the cells that cannot be used. */
export class SkipLog {
  readonly totals: RowCounts = {
    dataRows: 0,
    takenRows: 0,
    skipped: 0,
    textCells: 0,
    operandMagnitude: 0,
    skippedCells: [],
  };
  /** For each of `plan.numbers`. */
  readonly counts: CellCounts[];
  /** The indices in `plan.numbers` of the analysed columns. The others only serve the filter. */
  private readonly analysed: number[];

  constructor(
    private readonly plan: ScanPlan,
    private readonly columns: ColumnBlock,
  ) {
    this.counts = plan.numbers.map(() => ({ missing: 0, text: 0, texts: [], first: {} }));
    this.analysed = listAnalysedColumns(plan);
  }

  get isListFull(): boolean {
    return this.totals.skippedCells.length >= MAX_LISTED_CELLS;
  }

  /** Records a row that loses `lostCount` values. `missingLabels` are indices in `plan.labels`. */
  recordRow(row: number, lostCount: number, missingLabels: number[]): void {
    const { plan, columns, totals, isListFull } = this;
    totals.skipped += lostCount;
    for (const column of this.analysed) {
      if (!Number.isNaN(columns.numbers[column][row])) continue;
      const textCell = this.countCell(column, row);
      if (textCell) totals.textCells++;
      if (!isListFull) totals.skippedCells.push(textCell ?? this.describeCell(row, plan.numbers[column].field));
    }
    if (isListFull) return;
    for (const column of missingLabels) totals.skippedCells.push(this.describeCell(row, plan.labels[column].field));
  }

  /** A row that the filter cannot evaluate because of a text cell is skipped, and not just filtered out. */
  recordFilterCells(mask: Float64Array | undefined): void {
    const { columns, totals } = this;
    for (const [column, values] of columns.numbers.entries()) {
      if (this.analysed.includes(column) || columns.numberColumns[column].isComplete) continue;
      for (let row = 0; row < columns.size; row++) {
        const cell = Number.isNaN(values[row]) && this.countCell(column, row);
        if (!cell || !Number.isNaN(mask?.[row])) continue;
        totals.skipped++;
        totals.textCells++;
        if (!this.isListFull) totals.skippedCells.push(cell);
      }
    }
  }

  private describeCell(row: number, field: number): SkippedCell {
    const { columns } = this;
    return { line: columns.lines[row], field, text: columns.getText(row, field).slice(0, 80), kind: "missing" };
  }

  /** Counts a cell that is no number, and returns it if it is text. */
  private countCell(column: number, row: number): SkippedCell | undefined {
    const { field, hasNoText } = this.columns.numberColumns[column];
    const counts = this.counts[column];
    const cell = hasNoText ? undefined : this.describeCell(row, field);
    const kind = cell && this.columns.numberColumns[column].interpret(cell.text).kind;
    if (!cell || kind === "missing") {
      counts.missing++;
      return undefined;
    }
    cell.kind = "text";
    counts.text++;
    counts.first.text ??= cell;
    if (counts.texts.length < MAX_LISTED_TEXTS && !counts.texts.includes(cell.text)) counts.texts.push(cell.text);
    if (kind === "censored" && this.analysed.includes(column)) counts.first.censored ??= cell;
    return cell;
  }
}
