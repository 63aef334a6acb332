import { InputError } from "../../errors";
import { sum } from "../../math/arrays";
import { formatInteger, quoteText } from "../../text/text";
import { type ByteSource, LineError } from "../source";
import type { Notation } from "./cells/notation";
import { type ChunkJob, type ChunkRunner, type PositionedChunk, scanChunks } from "./chunks";
import { type ExcludedRange, MAX_LISTED_RANGES, normalizeRanges } from "./line-roles";
import type { ScanPlan } from "./plan";
import {
  checkNumbers,
  listSuccessChoices,
  listTexts,
  mergeFirstCells,
  resolveLabels,
  resolveNotations,
  resolveOutcomes,
} from "./resolve-cells";
import { MAX_LISTED_CELLS, type RowCounts } from "./skip-log";
import { completeLayout, type Layout, type LineRoles } from "./structure/layout";
import { appendRegularExtent, type RegularExtent } from "./structure/read-structure";
import { findSummaryRows, MAX_UNLABELLED_ROWS, type SummaryRow } from "./structure/summary-rows";

/** A cell such as `<0.5`, in a column that was not read as censored. */
export class CensoredCellError extends LineError {}

/** How a table was read, for the user to check. */
export interface ReadDiagnostics
  extends RowCounts, Pick<LineRoles, "excludedLines" | "excludedLineCount" | "ignoredRecordCount" | "hashRowLine"> {
  layout: Layout;
  /** The analysed numeric columns. */
  columns: { field: number; title: string; notation: Notation }[];
  minus?: string;
  by: string[];
  summaryRows: SummaryRow[];
}

export interface TableScan {
  chunks: PositionedChunk[];
  account: ReadDiagnostics;
}

/**
 * Scans a table on the assumption that every row of its width is data, and again if that, or a notation, turns out to
 * be wrong. Updates `job.plan`.
 */
export async function scanTable(source: ByteSource, job: ChunkJob, run: ChunkRunner): Promise<TableScan> {
  const { plan } = job;
  const isProvisional = !plan.layout.roles;
  plan.excludedBounds = plan.layout.roles?.excludedBytes.flat() ?? [];
  let chunks = await scanChunks(job, run);
  plan.layout = completeLayout(source, plan.layout, listRegularExtents(chunks));
  const roles = plan.layout.roles as LineRoles;
  plan.excludedBounds = roles.excludedBytes.flat();
  if (isProvisional && (sum(chunks.map(({ dataRows }) => dataRows)) !== roles.rowCount || chunks.at(-1)?.scanError))
    chunks = await scanChunks(job, run);
  throwChunkError(source, chunks, "scanError");

  const isRenoted = resolveNotations(source.name, plan, chunks);
  const mayHaveSummary =
    chunks.some(({ hasSummaryLabel }) => hasSummaryLabel) ||
    chunks.findLast(({ dataRows }) => dataRows > 0)?.endsLikeSummary ||
    (roles.lastBlockRowCount > 0 && roles.lastBlockRowCount <= MAX_UNLABELLED_ROWS);
  // A benchmark may be named "sum", and its aggregates are already left out.
  const isBenchmark = plan.layout.hints.origin?.kind === "benchmark";
  const summaryRows = mayHaveSummary && plan.values.length > 0 && !isBenchmark ? findSummaryRows(source, plan) : [];
  const excluded = summaryRows.filter(({ status }) => status !== "kept");
  plan.excludedBounds = [...plan.excludedBounds, ...excluded.flatMap(({ bytes }) => bytes)].sort((a, b) => a - b);
  if (isRenoted || excluded.length > 0) chunks = await scanChunks(job, run);
  throwChunkError(source, chunks, "scanError");
  const areChanged = [resolveOutcomes, resolveLabels].map((resolve) => resolve(source.name, plan, chunks));
  if (areChanged.includes(true)) chunks = await scanChunks(job, run);

  const ranges = excluded.map(({ line, nextLine }): ExcludedRange => ({
    from: line,
    to: nextLine - 1,
    role: "summary",
  }));
  const account = {
    ...sumChunks(plan, chunks),
    summaryRows: summaryRows.slice(0, MAX_LISTED_RANGES).map(({ line, label, status }) => ({ line, label, status })),
    excludedLines: normalizeRanges([...roles.excludedLines, ...ranges]),
    excludedLineCount: roles.excludedLineCount + sum(ranges.map(({ from, to }) => to - from + 1)),
    ignoredRecordCount: roles.ignoredRecordCount,
    hashRowLine: roles.hashRowLine,
  };
  return { chunks, account };
}

function listRegularExtents(chunks: PositionedChunk[]): RegularExtent[] {
  const extents: RegularExtent[] = [];
  for (const { regularExtents, lineOffset } of chunks) {
    for (const extent of regularExtents) {
      const [line, nextLine, tailLine] = [extent.line, extent.nextLine, extent.tailLine].map(
        (value) => value + lineOffset,
      );
      appendRegularExtent(extents, { ...extent, line, nextLine, tailLine });
    }
  }
  return extents;
}

/** Refuses a scan whose cells do not suit the analysis. */
export function validateScan(source: ByteSource, plan: ScanPlan, { chunks, account }: TableScan): void {
  // The filter's columns come first: text in one of them explains why no row was taken.
  for (const column of [...plan.numbers.keys()].reverse()) validateNumericColumn(source, plan, column, chunks, account);
  if (account.takenRows === 0) {
    const cause = plan.where
      ? "passes the filter. Check its spelling and letter case."
      : plan.rows
        ? "is selected. Select rows of the table."
        : "holds data.";
    throw new InputError(`No row of ${source.name} ${cause}`);
  }
  checkNumbers(source.name, plan, chunks);
  throwChunkError(source, chunks, "valueError");
}

export function createNoCompleteRowError(source: ByteSource): InputError {
  return new InputError(`No row of ${source.name} has all the numbers and labels that this analysis needs.`);
}

function throwChunkError(source: ByteSource, chunks: PositionedChunk[], kind: "scanError" | "valueError"): void {
  for (const { [kind]: error, lineOffset } of chunks) {
    if (error?.line !== undefined) throw new LineError(source.name, error.line + lineOffset, error.problem);
    if (error) throw new InputError(error.problem);
  }
}

function validateNumericColumn(
  source: ByteSource,
  plan: ScanPlan,
  column: number,
  chunks: PositionedChunk[],
  { takenRows, dataRows }: RowCounts,
): void {
  const { title, allowsCensored } = plan.numbers[column];
  const isAnalysed = plan.values.includes(column) || column === plan.minus;
  if (isAnalysed && takenRows === 0) return;
  const { censored, text: firstText } = mergeFirstCells(chunks, ({ counts }) => counts[column].first);
  if (censored) {
    const remedy = allowsCensored
      ? "write the limit as a number, such as <0.5"
      : "analyse this one column under the normal or log-normal model, with its default prior and method";
    throw new CensoredCellError(
      source.name,
      censored.line,
      `${quoteText(censored.text)} is a censored value: a bound, not a number. Leaving such values out would bias the answer, so ${remedy}.`,
    );
  }
  const textCount = sum(chunks.map(({ counts }) => counts[column].text));
  const filledCount = (isAnalysed ? takenRows : dataRows) - sum(chunks.map(({ counts }) => counts[column].missing));
  const labels = listTexts(plan, chunks, column);
  if (isAnalysed && textCount === filledCount && labels.length === 2 && !labels.some((label) => /^\W?\d/.test(label))) {
    throw new InputError(
      `Column ${quoteText(title)} of ${source.name} holds no numbers, but the labels ${labels.map(quoteText).join(" and ")}. To analyse it as a proportion, say which counts as 1.`,
      listSuccessChoices(labels),
    );
  }
  if (firstText && textCount > filledCount / 5) {
    const share =
      textCount === filledCount
        ? "holds no numbers"
        : `has ${formatInteger(textCount)} of ${formatInteger(filledCount)} cells that are not numbers`;
    const remedy = isAnalysed
      ? "Correct them, or choose a column of numbers."
      : 'To compare text, put it in quotes: name == "text".';
    throw new LineError(
      source.name,
      firstText.line,
      `column ${quoteText(title)} ${share}, such as ${quoteText(firstText.text)}. ${remedy}`,
    );
  }
  if (isAnalysed && filledCount === 0) {
    throw new InputError(
      `Column ${quoteText(title)} of ${source.name} holds no numbers: every cell is missing. Choose another.`,
    );
  }
}

function sumChunks(
  plan: ScanPlan,
  chunks: PositionedChunk[],
): RowCounts & Pick<ReadDiagnostics, "layout" | "columns" | "minus" | "by"> {
  const sumField = (field: Exclude<keyof RowCounts, "skippedCells">): number =>
    sum(chunks.map((chunk) => chunk[field]));
  return {
    layout: { ...plan.layout, roles: undefined },
    columns: plan.values
      .map((index) => plan.numbers[index])
      .map(({ field, title, notation }) => ({ field, title, notation })),
    minus: plan.minus === undefined ? undefined : plan.numbers[plan.minus].title,
    by: plan.by.map((index) => plan.labels[index].title),
    dataRows: sumField("dataRows"),
    takenRows: sumField("takenRows"),
    skipped: sumField("skipped"),
    textCells: sumField("textCells"),
    operandMagnitude: Math.max(0, ...chunks.map((chunk) => chunk.operandMagnitude)),
    skippedCells: chunks
      .flatMap(({ skippedCells, lineOffset }) =>
        skippedCells.map((cell) => ({ ...cell, line: cell.line + lineOffset })),
      )
      .slice(0, MAX_LISTED_CELLS),
  };
}
