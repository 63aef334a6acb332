import { InputError } from "../../errors";
import { LIMITS } from "../../limits";
import type { DecimalMark, Separator } from "../../spec/request";
import { BlockReader, findNextLineStart } from "../csv/scanner/blocks";
import { BUFFERS } from "../csv/scanner/buffers";
import { interpretCell, isMissingLabel, isSpreadsheetError } from "../csv/cells/cell";
import { CR, HASH, LF } from "../csv/scanner/characters";
import { decodeField } from "../csv/scanner/field-text";
import { getCellClue, createNotationQuestion, getCellValue } from "../csv/cells/notation";
import { NumberRun, readNumbers } from "../csv/cells/plain-number";
import { Row } from "../csv/scanner/row";
import { hasTexts, isPlainComment, isRule } from "../csv/structure/row-kinds";
import { type ByteSource, readBytes, LineError } from "../source";
import { hasWidth } from "../csv/scanner/tokenizer";
import { formatInteger, formatCount } from "../../text/text";
import { getColumn, type Columns, allocateColumns, requireMemory, checkDrawLimits } from "../../draws/draws";
import { parseIndexPair } from "./index-pair";

/** The texts of the files that describe a chain file's columns. */
export interface Companions {
  /** A CODA index. */
  index?: string;
  /** GetDist's `.paramnames`. */
  paramNames?: string;
}

export interface TableSpec extends Companions {
  separator: Separator;
  decimal: DecimalMark;
  /** Whether the first rows did not show the mark, so that a later 1,234 has two readings. */
  decimalAssumed?: boolean;
  names: string[];
  /** The field that the user counts as the first column. */
  firstField?: number;
  headerLine: number;
  /** Comment lines, each with the number of rows above it. */
  comments: { row: number; text: string }[];
  /** The byte and line at which reading resumes. */
  from: number;
  line: number;
  /** Where notes below the table begin, if there are any. */
  to?: number;
  /** How many leading fields every row has, if rows may differ in length after them. */
  fixedFields?: number;
  /** A last line without its line end is always half written in this format. */
  endsLines?: boolean;
  /** Whether `from` is right under the header, where someone may have typed in a row of units. */
  mayHaveUnits?: boolean;
  /** Whether no header was found, and the user did not say that there is none. */
  isHeaderMissing?: boolean;
  /** The field whose cells are pairs of chain and draw. */
  indexPairField?: number;
}

/** A file's rows as numbers, so far. A last column holds their line numbers. Plain data, so any thread can resume reading. */
export interface DrawsTable extends TableSpec, Columns {
  file: string;
  fileName: string;
  format: string;
  /** The columns that the user asked for, if not all. */
  requestedColumns?: string[];
  /** For each column that has cells of text: how many, and the first. */
  textCells: Map<number, { count: number; line: number; text: string }>;
  /** The first line whose field count differs, where the format allows that. */
  raggedLine?: number;
  /** What became of a last line without a line end. If it was kept, it is read again when the file grows. */
  bareLine?: "kept" | "dropped";
}

export interface ReadOptions {
  /** Whether the writer seems to have finished, so that a last line without a line end may be whole. */
  settled: boolean;
  /** How many files share the limit on memory. */
  files: number;
}

const SPECIAL_VALUES = /^([-+]?)(?:(inf|infinity|∞|1\.#inf0*)|nan(\(.*\))?|1\.#(ind|qnan)0*)$/i;

/** Reads the bytes that have come since the last call. */
export function appendRows(table: DrawsTable, source: ByteSource, options: ReadOptions): DrawsTable {
  if (table.names.length > LIMITS.columns)
    throw new InputError(`${source.name} has over ${formatInteger(LIMITS.columns)} columns. Save fewer quantities.`);
  if (table.bareLine === "kept") table.rows--;
  table.bareLine = undefined;
  if (table.from > 0 && isWithinLineEnd(source, table.from)) table.from++;
  const end = table.to ?? source.size;
  const block = new BlockReader(source, table.separator, { from: table.from, to: end, line: table.line });
  const reader = new RowParser(table, block, source.name);
  while (readNextBlock(table, block)) {
    const completeRows = block.endsBare ? block.rows - 1 : block.rows;
    ensureCapacity(table, block, end, options.files);
    for (let row = 0; row < completeRows; row++) reader.parse(row);
    table.from = block.position + block.tokens.getRowStart(completeRows);
    table.line = block.getLine(completeRows);
    if (block.endsBare) reader.parseUnterminated(completeRows, options.settled);
  }
  return table;
}

/** Whether the last read ended between a CR and its LF. */
function isWithinLineEnd(source: ByteSource, position: number): boolean {
  const [before, after] = readBytes(source, position - 1, 2);
  return before === CR && after === LF;
}

/** A quote that is still open on the last line is half written, and no damage. */
function readNextBlock(table: DrawsTable, block: BlockReader): boolean {
  try {
    return block.next();
  } catch (error) {
    const { source, position, endsBare } = block;
    if (!endsBare || findNextLineStart(source, position + 1, source.size) < source.size) throw error;
    table.bareLine = "dropped";
    return false;
  }
}

/** The first draws may be short, as starting values are, so fewer than this tell nothing of the file's length. */
const MIN_ROWS_FOR_ESTIMATE = 16;

/** The rows of the whole file, estimated from the current block. Comments, such as Stan's mass matrix, tell nothing. */
function estimateRowCount(table: DrawsTable, { tokens, rows, position }: BlockReader, end: number): number {
  let [draws, bytes] = [0, 0];
  for (let row = 0; row < rows; row++) {
    const length = tokens.getRowStart(row + 1) - tokens.getRowStart(row);
    if (BUFFERS.bytes[tokens.getRowStart(row)] === HASH || length <= (table.fixedFields ?? table.names.length))
      continue;
    draws++;
    bytes += length;
  }
  if (draws === 0) return table.rows;
  const expected = table.rows + (end - position) / Math.max(bytes / draws, 2 * table.names.length);
  return table.rows + draws < MIN_ROWS_FOR_ESTIMATE ? Math.min(expected, MIN_ROWS_FOR_ESTIMATE) : expected;
}

/** Sizes the store for the whole file from the length of the current rows, so that it is seldom copied. */
function ensureCapacity(table: DrawsTable, block: BlockReader, end: number, files: number): void {
  const blockBytes = block.tokens.getRowStart(block.rows);
  // A draw takes at least a byte for each field, so empty lines claim no memory.
  const minCapacity =
    table.rows + Math.min(block.rows, Math.ceil(blockBytes / (table.fixedFields ?? table.names.length)));
  if (minCapacity <= table.stride) return;
  const width = table.names.length + 1;
  const expected = estimateRowCount(table, block, end);
  // A CODA file's rows are those of all its quantities, so the limit for one quantity does not apply yet.
  const requireLimits = table.index === undefined ? checkDrawLimits : requireMemory;
  requireLimits(
    Math.floor(Math.max(table.rows, 0.8 * expected)) * files,
    width,
    "Thin the chains, or save fewer quantities.",
  );
  // An odd stride keeps the columns from landing on the same cache lines.
  const grown = allocateColumns(width, Math.ceil(Math.max(minCapacity, 1.1 * expected, 1.3 * table.stride)) | 1);
  for (let column = 0; column < width && table.rows > 0; column++)
    grown.values.set(getColumn(table, column), column * grown.stride);
  table.values = grown.values;
  table.stride = grown.stride;
}

/** A row that was typed in under the header: words or dashes, and nothing that a sampler writes. */
function isUnits(row: Row): boolean {
  const isValue = (text: string): boolean => SPECIAL_VALUES.test(text) || (text !== "" && isMissingLabel(text));
  return row.width > 1 && !row.hasNumber() && !row.texts().some(isValue);
}

class RowParser {
  /** The cells of the current row. */
  private readonly run: NumberRun;

  constructor(
    private readonly table: DrawsTable,
    private readonly block: BlockReader,
    private readonly fileName: string,
  ) {
    this.run = new NumberRun(table.decimal === "comma" ? "," : ".");
    this.run.starts = Int32Array.from(table.names.keys());
    this.run.values = new Float64Array(table.names.length);
  }

  parse(row: number): void {
    const { table, run } = this;
    const { firstMark } = BUFFERS;
    const first = firstMark[row];
    const width = table.names.length;
    run.field = first;
    const plainFields = hasWidth(first, firstMark[row + 1], width, 1) ? readNumbers(run, 0, width) : 0;
    const fields = plainFields > 0 ? width : this.countFieldsToRead(row);
    if (fields === 0) return;
    const draw = run.values;
    for (let field = plainFields; field < fields && (field = readNumbers(run, field, fields)) < fields; field++)
      draw[field] = this.parseIrregularCell(row, field);

    const { values, stride } = table;
    let offset = table.rows++;
    for (let field = 0; field < fields; field++, offset += stride) values[offset] = draw[field];
    values[offset + (width - fields) * stride] = this.block.getLine(row);
  }

  /** A cut number still parses, so a last line without a line end counts only in a finished file with all its fields. */
  parseUnterminated(index: number, settled: boolean): void {
    const { table } = this;
    const row = new Row(this.block, index);
    if (row.isBlank() || row.text(0).startsWith("#") || isPlainComment(row)) return;
    const complete =
      row.fits(table.names.length) || (table.raggedLine !== undefined && row.width > (table.fixedFields ?? 0));
    table.bareLine = "dropped";
    if (!settled || !complete || table.endsLines) return;
    const previousRows = table.rows;
    this.parse(index);
    table.bareLine = table.rows > previousRows ? "kept" : undefined;
  }

  /** 0 for a row that holds no draw. */
  private countFieldsToRead(index: number): number {
    const { table } = this;
    const row = new Row(this.block, index);
    const width = table.names.length;
    if (row.isBlank() || isRule(row) || hasTexts(row, table.names)) return 0;
    if (isPlainComment(row) || (row.text(0).charCodeAt(0) === HASH && !isSpreadsheetError(row.text(0)))) {
      table.comments.push({ row: table.rows, text: row.whole().slice(0, 200) });
      return 0;
    }
    if (table.rows === 0 && table.mayHaveUnits && isUnits(row)) return 0;
    if (row.fits(width)) return width;
    if (table.fixedFields === undefined || row.width < table.fixedFields) {
      const problem = `this row has ${formatCount(row.width, "field")}, but the header has ${formatInteger(width)}. The file is damaged here: repair or remove the line.`;
      throw new LineError(this.fileName, row.line, problem);
    }
    table.raggedLine ??= row.line;
    return table.fixedFields;
  }

  private parseIrregularCell(row: number, field: number): number {
    const { marks, firstMark } = BUFFERS;
    const text = decodeField(this.block, marks[firstMark[row] + field] + 1, marks[firstMark[row] + field + 1]);
    if (field === this.table.indexPairField) return parseIndexPair(text);
    const special = SPECIAL_VALUES.exec(text);
    if (special) return special[2] ? Number(`${special[1]}Infinity`) : NaN;
    const cell = interpretCell(text);
    const clue = getCellClue(cell);
    if (this.table.decimalAssumed && clue?.endsWith("?") && !clue.startsWith(this.table.decimal)) {
      throw createNotationQuestion(this.fileName, this.table.names[field], {
        [clue]: { line: this.block.getLine(row), text },
      });
    }
    const value = cell.kind === "boolean" ? cell.value : getCellValue(cell, this.table.decimal);
    if (Number.isNaN(value) && cell.kind !== "missing") {
      const entry = this.table.textCells.get(field) ?? {
        count: 0,
        line: this.block.getLine(row),
        text: text.slice(0, 80),
      };
      this.table.textCells.set(field, { ...entry, count: entry.count + 1 });
    }
    return value;
  }
}
