import { InputError } from "../../core/errors";
import { getColumnTitle } from "../../core/io/csv/structure/columns";
import { findLayout } from "../../core/io/csv/structure/layout";
import { type PartReader, type Sheet, Workbook } from "../../core/io/formats/xlsx";
import { type ByteSource, readBytes, startsWith } from "../../core/io/source";
import { LIMITS } from "../../core/limits";
import { findNameIndex, formatList, normalizeName, quoteText } from "../../core/text/text";
import { createFileSource, createSizeError } from "../sources";
import { loadLibraries } from "./load-libraries";
import { type ConvertedTable, createTextFile, type TableFormat, type TableInput } from "./table-format";
import { ZIP_SIGNATURE } from "../../core/io/detect-format";

function createPartReader(source: ByteSource): PartReader {
  if (source.size > LIMITS.documentBytes) throw createSizeError(source.name, LIMITS.documentBytes);
  const archive = readBytes(source, 0, source.size);
  return (path) => {
    const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
      if (name !== path) return false;
      if (originalSize > LIMITS.documentBytes) throw createSizeError(`A sheet of ${source.name}`, LIMITS.documentBytes);
      return true;
    };
    try {
      const bytes = loadLibraries().unzipSync(archive, { filter })[path] as Uint8Array | undefined;
      return bytes && new TextDecoder().decode(bytes);
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(`${source.name} is a damaged or incomplete .xlsx workbook or zip archive. Save it again.`);
    }
  };
}

/** A sheet that holds a table. */
export interface SheetPreview {
  name: string;
  /** Empty if the header is ambiguous. */
  columnTitles: string[];
}

function openWorkbook({ name, parts }: TableInput): Workbook {
  return new Workbook(name, createPartReader(createFileSource(parts[0].file)));
}

function convertSheet(workbook: Workbook, sheet: Sheet, { name, hints }: TableInput): ConvertedTable {
  const origin = { kind: "sheet" as const, sheet: sheet.name, sheets: workbook.sheets.map(({ name }) => name) };
  return {
    file: createTextFile(name, workbook.convertSheet(sheet, hints.decimal)),
    hints: { ...hints, separator: "comma", encoding: "utf-8", origin },
  };
}

/** Returns undefined if the sheet has neither a table of numbers nor a requested name. */
function inspectSheet({ file, hints }: ConvertedTable): { nameCount: number; columnTitles: string[] } | undefined {
  const source = createFileSource(file);
  const names = hints.asked.filter((name) => !/^\d+$/.test(name));
  try {
    const { columns } = findLayout(source, { ...hints, toleratesMalformedRows: true });
    const columnTitles = columns.map(getColumnTitle);
    const nameCount = names.filter((name) => findNameIndex(columnTitles, name) >= 0).length;
    const hasNumbers = columns.some(({ numeric, preview }) => numeric && preview.filter(Boolean).length > 1);
    return nameCount > 0 || hasNumbers ? { nameCount, columnTitles } : undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (error.choices.length === 0) return undefined;
    // There is a table, but a question about it, so any cell may be a name.
    const text = Buffer.from(readBytes(source, 0, source.size));
    return { nameCount: names.filter((name) => text.includes(name)).length, columnTitles: [] };
  }
}

/** Empty if the workbook has one visible sheet, since there is nothing to choose. */
export function previewSheets(input: TableInput): SheetPreview[] {
  const workbook = openWorkbook(input);
  const visible = workbook.sheets.filter(({ isHidden }) => !isHidden);
  return (visible.length > 1 ? visible : []).flatMap((sheet) => {
    const table = inspectSheet(convertSheet(workbook, sheet, input));
    return table ? { name: sheet.name, columnTitles: table.columnTitles } : [];
  });
}

function createSheetChoices(names: string[]): InputError["choices"] {
  return names.map((sheet) => ({ label: `The sheet ${quoteText(sheet)}`, change: { sheet } }));
}

export const WORKBOOK_FORMAT: TableFormat = {
  matches: (source) => startsWith(source, ZIP_SIGNATURE),
  async convert(input) {
    const { name, hints } = input;
    if (hints.separator) throw new InputError(`${name} is a workbook, whose cells have no separator. Leave it out.`);
    const workbook = openWorkbook(input);
    const sheets = workbook.sheets.map((sheet) => sheet.name);
    const requested = hints.sheet;
    if (requested !== undefined) {
      const sheet = workbook.sheets.find(({ name }) => normalizeName(name) === normalizeName(requested));
      const available = formatList(sheets.map(quoteText), 30);
      if (!sheet) {
        const message = `${name} has no sheet ${quoteText(requested)}. Its sheets are ${available}.`;
        throw new InputError(message, createSheetChoices(sheets));
      }
      const table = convertSheet(workbook, sheet, input);
      if (table.file.size > 0) return table;
      throw new InputError(`The sheet ${quoteText(sheet.name)} of ${name} is empty. Its sheets are ${available}.`);
    }
    const visible = workbook.sheets.filter(({ isHidden }) => !isHidden);
    if (visible.length === 1) return convertSheet(workbook, visible[0], input);
    // Only the first of the best sheets is kept in memory.
    let best: { table?: ConvertedTable; score: number; names: string[] } = { score: -2, names: [] };
    for (const sheet of visible) {
      const table = convertSheet(workbook, sheet, input);
      const score = table.file.size > 0 ? (inspectSheet(table)?.nameCount ?? -1) : -3;
      if (score > best.score) best = { table, score, names: [] };
      if (score === best.score) best.names.push(sheet.name);
    }
    if (!best.table) throw new InputError(`${name} is empty. Save the data to it first.`);
    if (best.names.length === 1) return best.table;
    throw new InputError(
      `${name} has ${best.names.length} sheets that could be meant: ${formatList(best.names.map(quoteText), 30)}. Say which.`,
      createSheetChoices(best.names),
    );
  },
};
