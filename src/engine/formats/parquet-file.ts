import type { ColumnMetaData, SchemaElement, SchemaTree } from "hyparquet";
import { InputError } from "../../core/errors";
import { type CellValue, formatClockTime, formatTimestamp } from "../../core/io/formats/csv-text";
import type { ColumnPages } from "../../core/io/formats/typed-columns";
import { readBytes } from "../../core/io/source";
import { LIMITS } from "../../core/limits";
import { createFileSource, createSizeError, type OpenFile } from "../sources";
import { loadLibraries } from "./load-libraries";

export interface ParquetColumn {
  /** A field of a struct is named by its path, such as `timing.total`. */
  name: string;
  type: "number" | "boolean" | "text";
  /** From the schema's root to the column. */
  schemaPath: SchemaTree[];
}

/** Plain data, so that any thread can read it. */
export interface RowGroup {
  file: OpenFile;
  rowCount: number;
  chunks: Map<string, { column: ParquetColumn; metadata: ColumnMetaData }>;
}

const FOOTER_BYTES = 8;
const MS_PER_UNIT: Record<string, number> = { MILLIS: 1, MICROS: 1e-3, NANOS: 1e-6 };

function runDecoder<T>(file: OpenFile, decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${file.name} is a Parquet file that is incomplete, damaged or not supported (${(error as Error).message}). Write it again, or save it as CSV.`,
    );
  }
}

/** Logical types of older writers are in `converted_type`. */
function getAnnotation({ logical_type, converted_type }: SchemaElement): string {
  return converted_type ?? logical_type?.type ?? "";
}

function getColumnType(element: SchemaElement): ParquetColumn["type"] {
  const annotation = getAnnotation(element);
  if (element.type === "BOOLEAN") return "boolean";
  if (/^(DECIMAL|FLOAT16)$/.test(annotation)) return "number";
  return /^(INT32|INT64|FLOAT|DOUBLE)$/.test(element.type ?? "") && !/^(DATE|TIME)/.test(annotation)
    ? "number"
    : "text";
}

/** Lists and maps have no single value for a row, and are left out. */
function listColumns(schemaPath: SchemaTree[]): ParquetColumn[] {
  const { element, children, path } = schemaPath[schemaPath.length - 1];
  if (schemaPath.length > 1 && element.repetition_type === "REPEATED") return [];
  if (element.type === undefined) return children.flatMap((child) => listColumns([...schemaPath, child]));
  return /^(BSON|INTERVAL|GEO)/.test(getAnnotation(element))
    ? []
    : [{ name: path.join("."), type: getColumnType(element), schemaPath }];
}

export function readParquetFooter(file: OpenFile): { columns: ParquetColumn[]; rowGroups: RowGroup[] } {
  const { parquetMetadata, parquetSchema } = loadLibraries();
  const source = createFileSource(file);
  return runDecoder(file, () => {
    const footer = Buffer.from(readBytes(source, Math.max(0, file.size - FOOTER_BYTES), FOOTER_BYTES));
    if (footer.toString("latin1", 4) !== "PAR1") throw new Error("it has no footer");
    const length = footer.readUInt32LE() + FOOTER_BYTES;
    const metadata = parquetMetadata(readBytes(source, Math.max(0, file.size - length), length).buffer as ArrayBuffer);
    const columns = listColumns([parquetSchema(metadata)]);
    const columnByName = new Map(columns.map((column) => [column.name, column]));
    const rowGroups = metadata.row_groups.map((group): RowGroup => {
      const chunks: RowGroup["chunks"] = new Map();
      for (const { meta_data: metadata } of group.columns) {
        const column = columnByName.get(metadata?.path_in_schema.join(".") ?? "");
        if (column && metadata) chunks.set(column.name, { column, metadata });
      }
      return { file, rowCount: Number(group.num_rows), chunks };
    });
    return { columns, rowGroups: rowGroups.filter(({ rowCount }) => rowCount > 0) };
  });
}

/** Rounds once. The library divides two rounded numbers, which changes the last digit of a `decimal(38, 18)`. */
function convertDecimal(value: unknown, scale: number): number | bigint {
  const unscaled =
    value instanceof Uint8Array
      ? BigInt.asIntN(8 * value.length, BigInt(`0x0${Buffer.from(value).toString("hex")}`))
      : BigInt(value as number);
  return scale === 0 ? unscaled : Number(`${unscaled}e-${scale}`);
}

/** For the types whose stored values are not the cell's value. */
function getValueConverter(element: SchemaElement): ((value: unknown) => CellValue) | undefined {
  const { logical_type: logical, scale } = element;
  const annotation = getAnnotation(element);
  if (annotation === "DECIMAL") {
    return (value) => convertDecimal(value, scale ?? (logical?.type === "DECIMAL" ? logical.scale : 0));
  }
  if (/^TIME(_|$)/.test(annotation)) {
    const unit = logical?.type === "TIME" ? logical.unit : annotation.slice("TIME_".length);
    return (value) => formatClockTime(Number(value) * MS_PER_UNIT[unit]);
  }
  if (/^(DATE|TIMESTAMP)/.test(annotation) || element.type === "INT96") return (date) => formatTimestamp(Number(date));
  if (annotation === "JSON") return (value) => JSON.stringify(value);
  if (element.type === "FIXED_LEN_BYTE_ARRAY" && annotation === "")
    return (bytes) => `0x${Buffer.from(bytes as Uint8Array).toString("hex")}`;
  return undefined;
}

/** Decodes the pages of column `name` that hold the group's first `rowCount` rows. */
export function readColumnPages({ file, chunks }: RowGroup, name: string, rowCount: number): ColumnPages {
  const chunk = chunks.get(name);
  if (!chunk) return [new Array(rowCount).fill(null)];
  const { metadata, column } = chunk;
  if (Math.max(Number(metadata.total_uncompressed_size), 8 * rowCount) > LIMITS.columnChunkBytes)
    throw createSizeError(`A row group's column of ${file.name}`, LIMITS.columnChunkBytes);
  const { readColumn, compressors, DEFAULT_PARSERS: parsers } = loadLibraries();
  const { schemaPath } = column;
  const { element } = schemaPath[schemaPath.length - 1];
  const isDecimal = getAnnotation(element) === "DECIMAL";
  return runDecoder(file, () => {
    const start = Number(metadata.dictionary_page_offset || metadata.data_page_offset);
    const bytes = readBytes(createFileSource(file), start, Number(metadata.total_compressed_size));
    const { data, definitionLevels } = readColumn(
      { view: new DataView(bytes.buffer, 0, bytes.length), offset: 0 },
      { groupStart: 0, selectStart: 0, selectEnd: rowCount, groupRows: rowCount },
      {
        ...metadata,
        pathInSchema: metadata.path_in_schema,
        element: isDecimal ? { ...element, converted_type: undefined, logical_type: undefined } : element,
        utf8: !isDecimal,
        schemaPath,
        parsers,
        compressors,
      },
    );
    let pages = data as ColumnPages;
    if (definitionLevels?.length) {
      // Within a struct, the pages hold only the values that are not null.
      const maxLevel = schemaPath.slice(1).filter(({ element }) => element.repetition_type !== "REQUIRED").length;
      const values = pages.flatMap((page) => Array.from(page)).values();
      pages = [Array.from(definitionLevels, (level) => (level === maxLevel ? (values.next().value ?? null) : null))];
    }
    if (pages.reduce((count, page) => count + page.length, 0) < rowCount) throw new Error(`${name} lacks rows`);
    const convert = getValueConverter(element);
    if (!convert) return pages;
    // The last page may reach far beyond `rowCount`.
    let remainingCount = rowCount;
    return pages.map((page) => {
      const length = Math.max(0, Math.min(page.length, remainingCount));
      remainingCount -= length;
      return Array.from({ length }, (_, index) => (page[index] === null ? null : convert(page[index])));
    });
  });
}
