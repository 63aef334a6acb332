import { InputError } from "../../core/errors";
import { type Chunk, collectChunk, type FrameReducer } from "../../core/io/csv/chunk";
import { CHUNK_BYTES } from "../../core/io/csv/chunks";
import type { ScanPlan } from "../../core/io/csv/plan";
import { findLayout, type Layout } from "../../core/io/csv/structure/layout";
import { parseSummaryLabel } from "../../core/io/csv/structure/summary-labels";
import { type CellValue, formatField, formatRecord } from "../../core/io/formats/csv-text";
import { type ColumnPages, TypedColumns } from "../../core/io/formats/typed-columns";
import { type ByteSource, startsWith } from "../../core/io/source";
import { range, sum } from "../../core/math/arrays";
import { createFileSource, spool } from "../sources";
import { type ParquetColumn, readColumnPages, readParquetFooter, type RowGroup } from "./parquet-file";
import { createRecordHints, createTextFile, type TableFormat, type TableInput, type TablePart } from "./table-format";
import { PARQUET_SIGNATURE } from "../../core/io/detect-format";
import type { TableExcerpt } from "../../core/io/csv/excerpt";

/** The row groups of one file, or of a directory's parts. Plain data, so that every thread can have it. */
export interface ParquetTable {
  columns: Pick<ParquetColumn, "name" | "type">[];
  rowGroups: (RowGroup & Pick<TablePart, "partition">)[];
}

export interface RowGroupScan {
  chunk: Chunk;
  excerptRows?: string;
}

/** A smaller table goes through the text scanner with all its columns, which takes little time. */
const MIN_TYPED_CELLS = 100_000;
/** The rows that show the types of all columns. Below them, only the needed columns are written. */
const SAMPLE_ROWS = 256;
const BATCH_ROWS = 10_000;
const MAX_LABEL_COLUMNS = 6;
const EXCERPT = { rows: 1024, columns: 40 };
const TYPE_EXAMPLES = { number: 0.5, boolean: true, text: "text" };

function readTable({ name, parts }: TableInput): ParquetTable {
  const columns = new Map<string, ParquetTable["columns"][number]>();
  const rowGroups = parts.flatMap(({ file, partition }) => {
    const footer = readParquetFooter(file);
    for (const { name, type } of footer.columns) {
      // A column whose type differs between parts is read by the rules for text.
      columns.set(name, { name, type: (columns.get(name)?.type ?? type) === type ? type : "text" });
    }
    return footer.rowGroups.map((group) => ({ ...group, partition }));
  });
  for (const key of parts.flatMap(({ partition }) => Object.keys(partition)))
    columns.set(key, { name: key, type: "text" });
  if (columns.size === 0) throw new InputError(`${name} has only lists and maps. Give each value a row of its own.`);
  if (rowGroups.length === 0) throw new InputError(`${name} has no rows. Add the data first.`);
  return { columns: [...columns.values()], rowGroups };
}

function readPages(group: ParquetTable["rowGroups"][number], name: string, rowCount: number): ColumnPages {
  if (!Object.hasOwn(group.partition, name)) return readColumnPages(group, name, rowCount);
  return [new Array(rowCount).fill(group.partition[name])];
}

function getValue(pages: ColumnPages, row: number): CellValue {
  for (const page of pages) {
    if (row < page.length) return page[row];
    row -= page.length;
  }
  return null;
}

/** For columns that the analysis does not need, and which therefore must not fail it. */
function tryReading<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function* iterateValues(pages: ColumnPages): Generator<CellValue, undefined> {
  for (const page of pages) for (let index = 0; index < page.length; index++) yield page[index];
}

/** The columns in which a summary's label is looked for. */
function listLabelFields(columns: ParquetTable["columns"]): number[] {
  return [...columns.keys()].filter((field) => columns[field].type === "text").slice(0, MAX_LABEL_COLUMNS);
}

function* formatRows(
  { columns, rowGroups }: ParquetTable,
  { hints }: TableInput,
  fields?: number[],
): Generator<string> {
  yield formatRecord(columns.map(({ name }) => name));
  const labelFields = [0, ...listLabelFields(columns)];
  let sampleCount = SAMPLE_ROWS;
  for (const group of rowGroups) {
    const rowCount = fields?.length === 0 ? Math.min(group.rowCount, sampleCount) : group.rowCount;
    const iterators = columns.map(({ name }, field) => {
      const isNeeded = !fields || fields.includes(field) || labelFields.includes(field);
      const count = isNeeded ? rowCount : Math.min(rowCount, sampleCount);
      return iterateValues(count > 0 ? readPages(group, name, count) : []);
    });
    for (let start = 0; start < rowCount; start += BATCH_ROWS) {
      let text = "";
      for (let row = start; row < Math.min(rowCount, start + BATCH_ROWS); row++)
        text += `${iterators.map((values) => formatField(values.next().value, hints.decimal)).join(",")}\n`;
      yield text;
    }
    sampleCount = Math.max(0, sampleCount - rowCount);
  }
}

export const PARQUET_FORMAT: TableFormat = {
  matches: (source) => startsWith(source, PARQUET_SIGNATURE),
  async convert(input, fields) {
    const hints = createRecordHints(input, { kind: "records", noun: "row" });
    return { file: await spool(input.name, formatRows(readTable(input), input, fields)), hints };
  },
};

/**
 * A large table, to be scanned as typed columns. Its layout has a chunk of `CHUNK_BYTES` for each row group, and its
 * source has no bytes.
 */
export function openTypedTable(
  input: TableInput,
): { table: ParquetTable; source: ByteSource; layout: Layout } | undefined {
  const table = readTable(input);
  const { columns, rowGroups } = table;
  const rowCount = sum(rowGroups.map((group) => group.rowCount));
  if (rowCount <= SAMPLE_ROWS || rowCount * columns.length < MIN_TYPED_CELLS) return undefined;
  const hints = { ...createRecordHints(input, { kind: "records", noun: "row" }), decimal: "point" as const };
  const example = formatRecord(columns.map(({ type }) => TYPE_EXAMPLES[type]));
  const text = formatRecord(columns.map(({ name }) => name)) + example + example;
  const layout = findLayout(createFileSource(createTextFile(input.name, text)), hints);
  const data = { from: 0, to: rowGroups.length * CHUNK_BYTES, line: 2 };
  return {
    table,
    source: { name: input.name, size: 2 * rowCount * columns.length, read: () => 0 },
    layout: { ...layout, data, roles: layout.roles && { ...layout.roles, rowCount } },
  };
}

/**
 * A row group's part of the excerpt, as text: the first rows of the middle group of each half of the table. Of a wide
 * table it has only the first columns and those of `plan`. Returns undefined if one cannot be read.
 */
function formatExcerptRows({ columns, rowGroups }: ParquetTable, plan: ScanPlan, index: number): string | undefined {
  const sampledIndices = new Set([0.25, 0.75].map((share) => Math.floor(share * rowGroups.length)));
  if (!sampledIndices.has(index)) return "";
  const group = rowGroups[index];
  const rowCount = Math.min(group.rowCount, EXCERPT.rows / sampledIndices.size);
  const fields = listPlannedFields(plan);
  return tryReading(() => {
    const iterators = columns.map(({ name }, field) =>
      iterateValues(field < EXCERPT.columns || fields.includes(field) ? readPages(group, name, rowCount) : []),
    );
    return range(rowCount)
      .map(() => formatRecord(iterators.map((values) => values.next().value)))
      .join("");
  });
}

export function joinExcerptRows({ columns }: ParquetTable, scans: RowGroupScan[]): TableExcerpt | undefined {
  const parts = [formatRecord(columns.map(({ name }) => name)), ...scans.map(({ excerptRows }) => excerptRows)];
  return parts.includes(undefined)
    ? undefined
    : { bytes: new TextEncoder().encode(parts.join("")), coverage: "sample" };
}

export function listPlannedFields({ numbers, labels }: ScanPlan): number[] {
  return [...numbers, ...labels].map(({ field }) => field);
}

/** Whether every column that `plan` reads as numbers is stored as numbers. */
export function canScanTyped({ columns }: ParquetTable, { numbers }: ScanPlan): boolean {
  return numbers.every(({ field, outcomes }) => !outcomes && columns[field].type !== "text");
}

function hasSumLabel({ columns, rowGroups }: ParquetTable, index: number, row: number): boolean {
  return listLabelFields(columns).some((field) => {
    const pages = tryReading(() => readPages(rowGroups[index], columns[field].name, row + 1)) ?? [];
    return parseSummaryLabel(String(getValue(pages, row)))?.statistic === "sum";
  });
}

/** Returns undefined if the row group needs the text scanner. */
export function scanRowGroup(
  table: ParquetTable,
  plan: ScanPlan,
  index: number,
  reduce?: FrameReducer,
): RowGroupScan | undefined {
  const { columns, rowGroups } = table;
  const group = rowGroups[index];
  const line = index === 0 ? plan.layout.data.line : 0;
  const block = new TypedColumns(
    plan,
    (field) => readPages(group, columns[field].name, group.rowCount),
    group.rowCount,
    line,
  );
  const collected = collectChunk(group.file.name, plan, block, () => block.next(), reduce);
  if (block.needsText(index === rowGroups.length - 1)) return undefined;
  if (block.sumCandidate !== undefined && hasSumLabel(table, index, block.sumCandidate)) return undefined;
  const chunk = {
    ...collected,
    from: index * CHUNK_BYTES,
    end: (index + 1) * CHUNK_BYTES,
    endLine: line + group.rowCount,
    regularExtents: [],
    hasSummaryLabel: false,
    endsLikeSummary: false,
  };
  return { chunk, excerptRows: formatExcerptRows(table, plan, index) };
}
