import { LIMITS } from "../../../limits";
import { formatInteger } from "../../../text/text";
import { type ByteSource, LineError } from "../../source";
import { BlockReader, type Extent, type Span } from "../scanner/blocks";
import { BUFFERS } from "../scanner/buffers";
import { HASH, isLetter, QUOTE } from "../scanner/characters";
import { Row } from "../scanner/row";
import { hasWidth } from "../scanner/tokenizer";
import type { LineClassifier } from "./classify-lines";
import { startsWithLetter } from "./row-kinds";
import type { Table } from "./table";

/** Rows that a scan found to be ordinary rows of its table. */
export interface RegularExtent extends Extent {
  rowCount: number;
  /** The byte and line at which its last `LOOKAHEAD_ROWS` rows start. */
  tailFrom: number;
  tailLine: number;
}

/** The rows before an irregular one are examined too, since they may be notes. */
export const LOOKAHEAD_ROWS = 4;
const SMALL_BLOCK_BYTES = 16 * 1024;

export function getRegularExtent(block: BlockReader): RegularExtent {
  const { from, to, line, nextLine } = block.getExtent(0, block.rows);
  const tail = block.getExtent(block.rows - LOOKAHEAD_ROWS, block.rows);
  return { from, to, line, nextLine, rowCount: block.rows, tailFrom: tail.from, tailLine: tail.line };
}

/** Joins adjacent extents. */
export function appendRegularExtent(extents: RegularExtent[], extent: RegularExtent): void {
  const last = extents.at(-1);
  if (last?.to === extent.from) {
    extents.pop();
    [extent.from, extent.line] = [last.from, last.line];
    extent.rowCount += last.rowCount;
  }
  extents.push(extent);
}

/** One of: the line after the last row, the row for which `isDone` held, or the error that ended the reading. */
export interface ReadingOutcome {
  endLine?: number;
  lastRow?: Row;
  error?: LineError;
}

/**
 * Feeds the rows of `span` to `classifier`, until `isDone`.
 * Rows that are plainly data are only counted. The `regular` extents, which are in order, are read only until their
 * table's sample is full.
 */
export function classifyRows(
  source: ByteSource,
  span: Span,
  classifier: LineClassifier,
  isDone: (row: Row) => boolean,
  regular: RegularExtent[] = [],
): ReadingOutcome {
  let { from, line } = span;
  const createReader = (part: Span): BlockReader =>
    new BlockReader(source, classifier.separator, part, SMALL_BLOCK_BYTES);
  const feedRows = (to: number, stopsAtFullSample: boolean): Row | undefined => {
    const block = createReader({ from, to, line });
    while (!(stopsAtFullSample && classifier.continuingTable?.isSampleFull) && block.next()) {
      const lastRow = feedBlock(block, classifier, isDone);
      if (lastRow) return lastRow;
      ({ position: from, line } = block.end);
    }
    return undefined;
  };
  try {
    for (const extent of [...regular, undefined]) {
      const lastRow = feedRows(extent?.from ?? span.to, false) ?? (extent && feedRows(extent.tailFrom, true));
      if (lastRow) return { lastRow };
      if (!extent || from >= extent.tailFrom) continue;
      const skippedCount = extent.rowCount - countRows(createReader({ ...extent, to: from })) - LOOKAHEAD_ROWS;
      classifier.continuingTable?.addRows({ from, to: extent.tailFrom, line, nextLine: extent.tailLine }, skippedCount);
      [from, line] = [extent.tailFrom, extent.tailLine];
    }
    return { endLine: line };
  } catch (error) {
    if (error instanceof LineError) return { error };
    throw error;
  } finally {
    classifier.flush();
  }
}

function countRows(block: BlockReader): number {
  let rowCount = 0;
  while (block.next()) rowCount += block.rows;
  return rowCount;
}

function feedBlock(block: BlockReader, classifier: LineClassifier, isDone: (row: Row) => boolean): Row | undefined {
  for (let index = 0; index < block.rows; index++) {
    const table = classifier.continuingTable;
    const end = table?.isSampleFull ? findIrregularRow(table, index, block.rows) - LOOKAHEAD_ROWS : index;
    if (table && end > index) {
      table.addRows(block.getExtent(index, end), end - index);
      index = end;
    }
    const row = new Row(block, index);
    if (row.width > LIMITS.columns) {
      const problem = `a row has over ${formatInteger(LIMITS.columns)} fields. Split the table.`;
      throw new LineError(block.source.name, row.line, problem);
    }
    classifier.push(row);
    if (isDone(row)) return row;
  }
  return undefined;
}

/** The first row from `index` on whose bytes do not show it to be a row of `table` with a number. */
function findIrregularRow(table: Table, index: number, end: number): number {
  const { bytes, marks, firstMark } = BUFFERS;
  const { width, numberFields, header, hasRowNames, spareFields } = table;
  // Where a number does not tell a row from a repeated header, its length or its first byte does.
  const headerLength = header && (header.hasNumber() || numberFields.length === 0) ? header.bytes.length : -Infinity;
  const variantPrefix =
    header && (header.hasNumber() || numberFields[0] === 0) && startsWithLetter(header, 0)
      ? header.bytes.subarray(0, header.text(0).length)
      : undefined;
  const isNumberText = (mark: number): boolean => {
    let digitCount = 0;
    for (let offset = marks[mark] + 1; offset < marks[mark + 1]; offset++) {
      if (bytes[offset] > 57) return false;
      if (bytes[offset] >= 48) digitCount++;
    }
    return digitCount > 0;
  };
  for (; index < end; index++) {
    const [first, next] = [firstMark[index], firstMark[index + 1]];
    const firstByte = bytes[marks[first] + 1];
    if (!hasWidth(first, next, width, spareFields) || firstByte === HASH || (hasRowNames && firstByte !== QUOTE)) break;
    if (Math.abs(marks[next] - marks[first] - headerLength) < 2 && ((firstByte ^ (header?.bytes[0] ?? 0)) & ~32) === 0)
      break;
    if (
      firstByte === variantPrefix?.[0] &&
      variantPrefix.every((byte, offset) => bytes[marks[first] + 1 + offset] === byte)
    )
      break;
    const startsLikeLabel = isLetter(bytes[marks[first] + (firstByte === QUOTE ? 2 : 1)]);
    if (numberFields.length > 0 ? !numberFields.some((field) => isNumberText(first + field)) : !startsLikeLabel) break;
  }
  return index;
}
