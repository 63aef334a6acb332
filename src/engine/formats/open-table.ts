import { join } from "node:path";
import { InputError } from "../../core/errors";
import type { Layout, LayoutHints } from "../../core/io/csv/structure/layout";
import { translateLocations } from "../../core/io/formats/origin";
import type { ByteSource } from "../../core/io/source";
import { getBaseName, quoteText } from "../../core/text/text";
import { closeFile, createFileSource, type InMemoryFiles, type OpenFile, openText } from "../sources";
import { JSON_FORMAT } from "./json";
import { PARQUET_FORMAT } from "./parquet";
import { isDirectory, listPartFiles, parsePartition } from "./part-files";
import type { TableFormat, TableInput, TablePart } from "./table-format";
import { joinTextParts } from "./text-parts";
import { WORKBOOK_FORMAT } from "./workbook";
import { getColumnTitle } from "../../core/io/csv/structure/columns";

/** Each is told by its content. Anything else is text. */
const TABLE_FORMATS: TableFormat[] = [WORKBOOK_FORMAT, PARQUET_FORMAT, JSON_FORMAT];

export interface OpenTable extends TableInput {
  /** Absent for text. */
  format?: TableFormat;
}

function detectFormat(file: OpenFile): TableFormat | undefined {
  return TABLE_FORMATS.find((format) => format.matches(createFileSource(file)));
}

/** Opens a file, or the parts of a directory, for as long as `use` runs. */
export async function useOpenTable<T>(
  path: string,
  contents: InMemoryFiles | undefined,
  hints: LayoutHints,
  use: (table: OpenTable) => Promise<T>,
): Promise<T> {
  const openFiles: OpenFile[] = [];
  const open = async (filePath: string): Promise<OpenFile> => {
    const { stats: _, ...file } = await openText(filePath, contents, hints.encoding);
    openFiles.push(file);
    return file;
  };
  try {
    const hasParts = !contents?.has(path) && isDirectory(path);
    const parts: TablePart[] = hasParts ? [] : [{ file: await open(path), partition: {} }];
    for (const name of hasParts ? listPartFiles(path) : []) {
      const file = { ...(await open(join(path, name))), name };
      // An empty part may be compressed.
      if (file.size > 0) parts.push({ file, partition: parsePartition(name) });
    }
    const name = hasParts ? getBaseName(path) : parts[0].file.name;
    if (parts.length === 0) throw new InputError(`${name} is empty. Save the data to it first.`);
    const format = detectFormat(parts[0].file);
    const otherPart = parts.slice(1).find(({ file }) => format === WORKBOOK_FORMAT || detectFormat(file) !== format);
    if (otherPart)
      throw new InputError(
        `In ${name}, ${otherPart.file.name} cannot be joined to ${parts[0].file.name}. Give the parts one format.`,
      );
    if (hints.sheet !== undefined && format !== WORKBOOK_FORMAT)
      throw new InputError(
        `${name} is not a workbook, so it has no sheet ${quoteText(hints.sheet)}. Leave the sheet out.`,
      );
    const before = hints.before === undefined ? undefined : await open(hints.before);
    return await use({ name, parts, before, hints, format, isDirectory: hasParts });
  } finally {
    openFiles.forEach(closeFile);
  }
}

/** Rewrites the lines in an error as locations in the user's file. */
export function translateError(error: unknown, { origin, asked }: LayoutHints, layout?: Layout): unknown {
  if (!(error instanceof InputError)) return error;
  // An error that names no column is about the analysed one.
  const column =
    layout?.columns.find((column) => error.message.includes(`column ${quoteText(getColumnTitle(column))}`)) ??
    layout?.columns.find(({ name, numeric }) => (asked.length > 0 ? name === asked[0] : numeric));
  error.message = translateLocations(error.message, origin, column?.field);
  for (const choice of error.choices) choice.label = translateLocations(choice.label, origin);
  return error;
}

/** Calls `use` with the table as text. With `fields`, other columns may be left out; with none, so may later rows. */
export async function useTableText<T>(
  table: OpenTable,
  fields: number[] | undefined,
  use: (source: ByteSource, hints: LayoutHints, file: OpenFile) => Promise<T> | T,
): Promise<T> {
  const converted = await (table.format?.convert(table, fields) ??
    (table.isDirectory ? joinTextParts(table) : undefined));
  const { file, hints } = converted ?? { file: table.parts[0].file, hints: table.hints };
  try {
    if (table.before && hints.origin?.kind !== "benchmark")
      throw new InputError(`${table.name} holds no benchmark results to compare with ${table.before.name}.`);
    return await use(createFileSource(file), hints, file);
  } finally {
    if (converted) closeFile(file);
  }
}
