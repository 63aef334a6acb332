import { InputError } from "../../errors";
import type { DecimalMark } from "../../spec/request";
import { BlockReader } from "./scanner/blocks";
import { interpretCell } from "./cells/cell";
import { SPACE } from "./scanner/characters";
import { decodeExcerpt } from "./scanner/field-text";
import type { Column, Layout } from "./structure/layout";
import { getCellClue, type Evidence, inferNotation, createNotationQuestion, getCellValue } from "./cells/notation";
import { Row } from "./scanner/row";
import { type ByteSource, getTextStartOffset } from "../source";

/** A position in an editor: the line counts from 1, and the character from 0 in UTF-16 units. */
export interface TextPosition {
  line: number;
  character: number;
}

/** The row that covers a line, which is not the row's first if a quoted field has line breaks. */
function findRowByLine(source: ByteSource, { separator }: Layout, line: number): Row | undefined {
  const block = new BlockReader(source, separator, { from: getTextStartOffset(source), to: source.size, line: 1 });
  while (block.next()) {
    for (let row = 0; row < block.rows; row++) if (block.getLine(row + 1) > line) return new Row(block, row);
  }
  return undefined;
}

function getBytePosition(row: Row, offset: number): TextPosition {
  const lines = decodeExcerpt(row.excerpt, 0, offset).split(/\r\n?|\n/);
  return { line: row.line + lines.length - 1, character: lines[lines.length - 1].length };
}

/** Where a cell starts and ends. */
export function getCellRange(
  source: ByteSource,
  layout: Layout,
  line: number,
  field: number,
): [TextPosition, TextPosition] | undefined {
  const row = findRowByLine(source, layout, line);
  if (!row || field >= row.width) return undefined;
  let [from, to] = [row.marks[field] + 1, row.marks[field + 1]];
  while (to > from && row.bytes[to - 1] <= SPACE) to--;
  while (from < to && row.bytes[from] <= SPACE) from++;
  return [getBytePosition(row, from), getBytePosition(row, to)];
}

/** The column under a cursor, if the cursor is in the table. A selection that starts on a separator means the next. */
export function findColumnByPosition(
  source: ByteSource,
  layout: Layout,
  position: TextPosition,
  selecting: boolean,
): Column | undefined {
  const row = findRowByLine(source, layout, position.line);
  if (!row || row.isBlank() || row.start >= layout.data.to) return undefined;
  const isHeader = row.line === layout.headerLine;
  if (!isHeader && row.line < (layout.headerLine || layout.data.line)) return undefined;
  const endsBefore = (mark: number): boolean => {
    const end = getBytePosition(row, mark);
    return (
      end.line < position.line ||
      (end.line === position.line && end.character + (selecting ? 0 : 1) <= position.character)
    );
  };
  let [field, last] = [0, row.width - 1];
  while (field < last) {
    const middle = (field + last) >> 1;
    if (endsBefore(row.marks[middle + 1])) field = middle + 1;
    else last = middle;
  }
  // R's header lacks a field for the row names, and NumPy's has one more for its hash.
  if (isHeader && layout.rowNames) field++;
  else if (isHeader && !row.fits(layout.width)) field--;
  return layout.columns.find((column) => column.field >= field) ?? layout.columns.at(-1);
}

/** Lines such as "1 234,5" or "100,200,300" are each one number with thousands marks, or else several. */
function requireOneReading(list: string): void {
  const lines = list.split(/[\r\n]+/).map((line) => line.trim());
  const ambiguous = lines.find((line) => /\d \d|,\d+,/.test(line));
  if (!ambiguous || lines.length < 2 || lines.some((line) => line !== "" && interpretCell(line).kind !== "number"))
    return;
  throw new InputError(
    `In the selection, "${ambiguous}" could be one number or several. Remove its thousands marks, or put ", " between the numbers.`,
  );
}

/** The numbers of a list such as "[1.5, 2, 4]", or undefined if the text is anything else. */
export function parseList(text: string, decimal?: DecimalMark): number[] | undefined {
  const inner = text.trim().replace(/^(?:c\(|[[{])|[\]}]$|(?<=^c\([^]*)\)$/g, "");
  // A comma between digits separates only if nothing else does.
  const loose = inner.split(/\s*;\s*|,\s+|,$|[ \t\r\n]+/).filter((item) => item !== "");
  const packed = loose.length === 1 || loose.some((item) => interpretCell(item).kind === "text");
  const items = packed ? loose.flatMap((item) => item.split(",")) : loose;
  const cells = items.map(interpretCell);
  if (cells.some(({ kind }) => kind !== "number" && kind !== "missing")) return undefined;
  requireOneReading(inner);

  const evidence: Evidence = {};
  cells.forEach((cell, index) => {
    const clue = getCellClue(cell);
    const line = (): number => text.slice(0, text.indexOf(items[index])).split("\n").length;
    if (clue) evidence[clue] ??= { line: line(), text: items[index] };
  });
  const { notation, certain } = inferNotation(evidence, {
    separator: inner.includes(";") ? "semicolon" : "spaces",
    decimal,
    others: {},
  });
  if (!certain) throw createNotationQuestion("The selection", "1", evidence);
  const values = cells.filter(({ kind }) => kind === "number").map((cell) => getCellValue(cell, notation));
  if (values.some(Number.isNaN))
    throw new InputError("The selection mixes decimal points and commas. Use one of them throughout.");
  return values.length > 0 ? values : undefined;
}
