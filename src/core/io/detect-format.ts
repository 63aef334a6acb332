import { InputError } from "../errors";
import { type ByteSource, readBytes, startsWith, getTextStartOffset } from "./source";

export const HDF5_SIGNATURE = "\x89HDF\r\n\x1a\n";
export const ZIP_SIGNATURE = "PK\x03\x04";
export const PARQUET_SIGNATURE = "PAR1\x15";
/** Tables that have no text encoding. */
export const BINARY_TABLE_SIGNATURES = [ZIP_SIGNATURE, PARQUET_SIGNATURE];

const SAVE_AS_CSV = "Save it as CSV and open that.";
const BINARY_KINDS: [signature: string, advice: string][] = [
  [ZIP_SIGNATURE, `a spreadsheet (.xlsx, .ods) or a zip archive, not text. ${SAVE_AS_CSV}`],
  ["\xD0\xCF\x11\xE0", `an Excel workbook (.xls), not text. ${SAVE_AS_CSV}`],
  [HDF5_SIGNATURE, "a binary NetCDF or HDF5 file, not a text table. If it holds MCMC draws, use inspect."],
  ["CDF\x01", "a binary NetCDF-3 file. Save it as NetCDF-4 if it holds draws, or else as CSV."],
  ["CDF\x02", "a binary NetCDF-3 file. Save it as NetCDF-4 if it holds draws, or else as CSV."],
  ["X\n\0\0\0", `R's binary .rds, not text. ${SAVE_AS_CSV}`],
  ["RDX3\nX\n", `R's binary .RData, not text. ${SAVE_AS_CSV}`],
  [PARQUET_SIGNATURE, `a binary Parquet file, not text. ${SAVE_AS_CSV}`],
  ["ARROW1\0", `a binary Arrow or Feather file, not text. ${SAVE_AS_CSV}`],
  ["\x93NUMPY", `a binary NumPy array, not text. ${SAVE_AS_CSV}`],
  ["SQLite format 3\0", `a binary SQLite database, not text. ${SAVE_AS_CSV}`],
  ["$FL2", `a binary SPSS file, not text. ${SAVE_AS_CSV}`],
  ["<stata_dta>", `a binary Stata file, not text. ${SAVE_AS_CSV}`],
  ["%PDF-", "a PDF document, not a text table. Copy the table into a CSV file."],
];

/** Text that would be cut into columns of nonsense. */
const OTHER_TEXTS: [opening: RegExp, kind: string][] = [
  [/^\s*<(\?xml|!doctype|html|table)\b/i, "HTML or XML"],
  [/^\s*(\[\s*)?\{\s*"[^"\n]*"\s*:/, "JSON"],
  [/^\{\\rtf/, "rich text (RTF)"],
];

/** Fixed-width exports pad their fields with zero bytes. Anywhere else, such a byte means that this is no text. */
const STRAY_ZERO = /\0[^\0\s",;|]/;

/** Refuses an empty or binary file, saying what it is. */
export function requireText(source: ByteSource): void {
  if (source.size === 0) throw new InputError(`${source.name} is empty. Save the data to it first.`);
  const kind = BINARY_KINDS.find(([signature]) => startsWith(source, signature));
  if (kind) throw new InputError(`${source.name} is ${kind[1]}`);
  const opening = String.fromCharCode(...readBytes(source, getTextStartOffset(source), 4096));
  if (STRAY_ZERO.test(opening)) {
    throw new InputError(`${source.name} is a binary file, not text that can be read here. Save it as CSV in UTF-8.`);
  }
  const other = OTHER_TEXTS.find(([pattern]) => pattern.test(opening));
  if (other) throw new InputError(`${source.name} is ${other[1]}, not a table in plain text. ${SAVE_AS_CSV}`);
}
