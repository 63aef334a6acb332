import type { DataRequirements } from "../../data/group-observations";
import { InputError } from "../../errors";
import { collectLeafNodes, createExpressionError, type Expression, parseExpression } from "../../expression/parse";
import type { AnalysisRequest } from "../../spec/request";
import { type Evidence, inferNotation, type NotationContext } from "./cells/notation";
import type { LabelColumnPlan } from "./cells/label-column";
import type { NumberColumnPlan } from "./cells/number-column";
import { findColumn, getColumnTitle, getOnlyNumericColumn } from "./structure/columns";
import type { Column, Layout } from "./structure/layout";
import { hasTypedNumbers } from "../formats/origin";

type RowSelection = Pick<AnalysisRequest, "where" | "rows">;

/** What to read from a table into groups. */
export interface TableSelection
  extends RowSelection, Pick<AnalysisRequest, "columns" | "by" | "minus">, DataRequirements {}

export interface FrameColumnSelection {
  /** A column's name, or its position from 1. */
  name: string;
  /** `auto` is numeric if most of the filled cells are numbers, and otherwise a factor. */
  type: "numeric" | "factor" | "auto";
  /** Its key in the frame, by default `name`. With two keys, a column can be read as both types. */
  key?: string;
  /** Whether a cell such as `<0.5` is a censored value, and not an error. */
  allowsCensored?: boolean;
  /** The number that a missing cell is read as, so that its row is not skipped. */
  missingValue?: number;
}

/** What to read from a table into a data frame. */
export interface FrameSelection extends RowSelection {
  /** `success` applies to the first. */
  columns: FrameColumnSelection[];
}

export interface FrameColumnPlan {
  key: string;
  type: "numeric" | "factor";
  /** In `ScanPlan.numbers` or `ScanPlan.labels`. */
  index: number;
}

/** A selection resolved against a layout. Plain data, so that every thread can scan its chunks by it. */
export interface ScanPlan {
  layout: Layout;
  needs: DataRequirements;
  /** Columns read as numbers, and as labels. The other fields are indices into these two lists. */
  numbers: NumberColumnPlan[];
  labels: LabelColumnPlan[];
  values: number[];
  minus?: number;
  by: number[];
  where?: { expression: Expression; numberIndices: Map<string, number>; labelIndices: Map<string, number> };
  rows?: [number, number][];
  /** Present if the rows go into a data frame, and not into groups. */
  frame?: FrameColumnPlan[];
  /** Whether the frame's rows are only counted. */
  isCountOnly?: boolean;
  /** Where ranges of rows that are not data start and end, in turn, as ascending byte offsets. */
  excludedBounds: number[];
  /** How many values of each group a chunk holds for the plots. */
  quota: number;
}

export function getNotationContext(layout: Layout, field: number): NotationContext {
  const others = layout.columns.filter((column) => column.field !== field).map((column) => column.evidence);
  const findClue = (clue: "point" | "comma"): Evidence[typeof clue] => others.find((other) => other[clue])?.[clue];
  const isTyped = hasTypedNumbers(layout.hints.origin);
  return {
    separator: layout.separator,
    decimal: layout.decimal,
    hasTypedNumbers: isTyped,
    others: isTyped ? {} : { point: findClue("point"), comma: findClue("comma") },
  };
}

/** The indices in `numbers` of the columns that make up the values. The others only serve the filter. */
export function listAnalysedColumns({ values, minus }: ScanPlan): number[] {
  return [...new Set([...values, ...(minus === undefined ? [] : [minus])])];
}

/** With `success`, a column's cells are two labels, even if they look like numbers. */
function readAsOutcomes({ layout, numbers }: ScanPlan, index: number): void {
  if (layout.hints.success !== undefined) Object.assign(numbers[index], { notation: "boolean", outcomes: new Map() });
}

function createEmptyPlan(layout: Layout, { rows }: RowSelection): ScanPlan {
  return { layout, needs: {}, numbers: [], labels: [], values: [], by: [], rows, excludedBounds: [], quota: 0 };
}

function addNumberColumn({ numbers, layout }: ScanPlan, column: Column): number {
  const { field, evidence } = column;
  const index = numbers.findIndex((other) => other.field === field);
  if (index >= 0) return index;
  const { notation } = inferNotation(evidence, getNotationContext(layout, field));
  return numbers.push({ field, title: getColumnTitle(column), notation }) - 1;
}

function addLabelColumn({ labels }: ScanPlan, column: Column): number {
  const index = labels.findIndex(({ field }) => field === column.field);
  return index >= 0 ? index : labels.push({ field: column.field, title: getColumnTitle(column) }) - 1;
}

function addFilter(plan: ScanPlan, where: string | undefined, fileName: string): ScanPlan {
  if (where === undefined) return plan;
  const names = plan.layout.columns.map(({ name }) => name);
  plan.where = { expression: parseExpression(where, false, names), numberIndices: new Map(), labelIndices: new Map() };
  for (const leaf of collectLeafNodes(plan.where.expression)) {
    try {
      const column = findColumn(plan.layout, leaf.name, fileName);
      if (leaf.type === "name") plan.where.numberIndices.set(leaf.name, addNumberColumn(plan, column));
      else plan.where.labelIndices.set(leaf.name, addLabelColumn(plan, column));
    } catch (error) {
      const hint = leaf.type === "name" ? " Text to compare with goes in quotes." : "";
      throw createExpressionError(where, leaf.offset, `${(error as InputError).message}${hint}`);
    }
  }
  return plan;
}

export function createScanPlan(layout: Layout, selection: TableSelection, fileName: string): ScanPlan {
  const { columns, minus, by, where, domain, logs, retainValues } = selection;
  const plan = { ...createEmptyPlan(layout, selection), needs: { domain, logs, retainValues } };
  const addNumber = (name: string): number => addNumberColumn(plan, findColumn(layout, name, fileName));
  plan.values = columns?.length
    ? columns.map(addNumber)
    : [addNumberColumn(plan, getOnlyNumericColumn(layout, fileName))];
  if (new Set(plan.values).size < plan.values.length)
    throw new InputError("The same column is given twice. Give each once.");
  plan.minus = minus === undefined ? undefined : addNumber(minus);
  for (const index of listAnalysedColumns(plan)) readAsOutcomes(plan, index);
  plan.by = [...new Set(by?.map((name) => addLabelColumn(plan, findColumn(layout, name, fileName))))];
  return addFilter(plan, where, fileName);
}

/** The type of an `auto` column is a guess from the first rows, which the scan then checks. */
export function createFramePlan(layout: Layout, selection: FrameSelection, fileName: string): ScanPlan {
  const plan = createEmptyPlan(layout, selection);
  plan.frame = selection.columns.map(({ name, type, key = name, allowsCensored, missingValue }): FrameColumnPlan => {
    const column = findColumn(layout, name, fileName);
    const hasNoText = column.preview.every((text) => text === "");
    const isNumeric = type === "auto" ? (column.numeric || hasNoText) && !column.evidence.boolean : type === "numeric";
    if (!isNumeric) return { key, type: "factor", index: addLabelColumn(plan, column) };
    const index = addNumberColumn(plan, column);
    plan.numbers[index].missingValue ??= missingValue;
    if (allowsCensored) plan.numbers[index].allowsCensored = true;
    return { key, type: "numeric", index };
  });
  plan.values = [...plan.numbers.keys()];
  if (plan.frame[0].type === "numeric") readAsOutcomes(plan, plan.frame[0].index);
  return addFilter(plan, selection.where, fileName);
}

/** Wider tables are too slow to read in full, and the first columns suffice as evidence. */
const MAX_SUMMARY_COLUMNS = 30;

/** The analysed columns, then the table's other numeric columns, against which a summary row is tested. */
export function createSummaryPlan(original: ScanPlan): ScanPlan {
  const { layout, numbers, excludedBounds } = original;
  const analysed = listAnalysedColumns(original).map((index) => numbers[index]);
  const plan = { ...createEmptyPlan(layout, {}), numbers: analysed, values: [...analysed.keys()], excludedBounds };
  for (const column of layout.columns.filter(({ numeric }) => numeric).slice(0, MAX_SUMMARY_COLUMNS))
    addNumberColumn(plan, column);
  return plan;
}
