import { runInBatches } from "../../../run-in-batches";
import type { BlockReader } from "../scanner/blocks";
import { BUFFERS } from "../scanner/buffers";
import { decodeField } from "../scanner/field-text";
import { type Cell, interpretCell } from "./cell";
import { type CellRules, foldOutcome, interpretYesNo, listMissingTexts, listMissingValues } from "./cell-rules";
import { type Evidence, getCellClue, getCellValue, getFormClue, type Notation } from "./notation";
import { NumberRun, packCellBytes, readNumbers, WITHOUT_MARK } from "./plain-number";

/** The data rows of a block: how many, and each one's first mark and line. */
export interface DataRows {
  size: number;
  starts: Int32Array;
  lines: Int32Array;
}

export interface NumberColumnPlan {
  field: number;
  title: string;
  notation: Notation;
  allowsCensored?: boolean;
  missingValue?: number;
  /** For a column of two labels: the value of each, by `foldOutcome`. Empty until a scan has found the labels. */
  outcomes?: Map<string, 0 | 1>;
}

/** The first cell with a percent sign, and the first without one that could be a fraction. */
export type PercentEvidence = Partial<Record<"percent" | "fraction", { line: number; text: string }>>;

const MAX_MISSING_SPELLINGS = 4;
const MAX_CACHED_CELLS = 64;

/** Reads one column's cells as numbers, and notes what they show of its notation. */
export class NumberColumn {
  readonly evidence: Evidence = {};
  readonly percentEvidence: PercentEvidence = {};
  readonly field: number;
  /** Of the current block: whether every cell has a number, and whether every cell without one is a missing value. */
  isComplete = true;
  hasNoText = true;
  private readonly run: NumberRun;
  private readonly missingValues: number[];
  /** Words such as "yes" recur in every row. */
  private readonly cachedCells = new Map<string, Cell>();

  constructor(
    private readonly plan: NumberColumnPlan,
    private readonly rules: CellRules,
    private readonly block: BlockReader,
  ) {
    this.field = plan.field;
    this.missingValues = listMissingValues(rules);
    for (const text of listMissingTexts(rules)) this.cachedCells.set(text, { kind: "missing" });
    this.run = new NumberRun(plan.notation === "comma" ? "," : ".");
    this.run.field = plan.field;
    // The run stops at the first number of each form, which is evidence.
    this.run.forms = 0;
  }

  /** Gives each row its number, or NaN if it has none under this notation. */
  read({ starts, lines, size }: DataRows, values: Float64Array): void {
    const { run, missingValues } = this;
    const { marks } = BUFFERS;
    run.starts = starts;
    run.values = values;
    run.missing = 0;
    this.hasNoText = true;
    for (let index = 0; (index = runInBatches(readNumbers, run, index, size)) < size; index++) {
      const mark = starts[index] + this.field;
      values[index] = this.readUnusual(marks[mark] + 1, marks[mark + 1], values[index], lines[index]);
    }
    for (const code of this.plan.notation === "boolean" ? [] : missingValues) {
      const rows = values.subarray(0, size);
      for (let index = 0; (index = rows.indexOf(code, index)) >= 0; run.missing++) rows[index] = NaN;
    }
    this.isComplete = this.hasNoText && run.missing === 0;
  }

  /** What a cell of this column stands for, under the user's rules. */
  interpret(text: string): Cell {
    const cached = this.cachedCells.get(text);
    if (cached) return cached;
    const { outcomes, notation } = this.plan;
    let cell = interpretYesNo(text) ?? interpretCell(text);
    if (this.missingValues.includes(getCellValue(cell, notation === "comma" ? "comma" : "point")))
      cell = { kind: "missing" };
    if (outcomes && (cell.kind !== "missing" || text === this.rules.success)) {
      const value = outcomes.get(foldOutcome(text, this.rules));
      cell = value === undefined ? { kind: "text" } : { kind: "boolean", value };
    }
    if (this.cachedCells.size < MAX_CACHED_CELLS) this.cachedCells.set(text, cell);
    return cell;
  }

  private readUnusual(from: number, to: number, plainValue: number, line: number): number {
    const { run } = this;
    const { notation } = this.plan;
    const text = decodeField(this.block, from, to);
    const cell = this.interpret(text);
    if (cell.kind === "missing") {
      const spelling = packCellBytes(from, to);
      if (!Number.isNaN(spelling) && run.missingSpellings.length < MAX_MISSING_SPELLINGS && Number.isNaN(plainValue))
        run.missingSpellings.push(spelling);
      run.missing++;
      return NaN;
    }
    if (!Number.isNaN(plainValue) && notation !== "boolean") {
      run.forms |= run.form;
      this.evidence[getFormClue(run.form, notation)] ??= { line, text };
      if (run.form !== WITHOUT_MARK || plainValue === 1) this.percentEvidence.fraction ??= { line, text };
      return plainValue;
    }
    const clue = getCellClue(cell);
    if (clue) this.evidence[clue] ??= { line, text };
    const value = getCellValue(cell, notation);
    if (Number.isNaN(value)) this.hasNoText = false;
    if (cell.kind !== "number" || !/[%％]/.test(text)) return value;
    this.percentEvidence.percent ??= { line, text };
    return this.rules.percent === "divide" ? value / 100 : value;
  }
}
