import { range } from "../../../math/arrays";
import { normalizeName } from "../../../text/text";
import { isSpreadsheetError } from "../cells/cell";
import type { Row } from "../scanner/row";

// What a row looks like by itself, whatever table it stands in.

/** `#1` and `#DIV/0!` are data, so a hash alone does not make a comment. A code fence counts as one. */
export function isPlainComment(row: Row): boolean {
  return row.startsWithHash() ? /^\s*#(\s|#[^#]|$)/.test(row.whole()) : /^```\w*$/.test(row.text(0));
}

/** A line drawn with dashes, as in Markdown. A row of single dashes is missing values. */
export function isRule(row: Row): boolean {
  return !row.hasNumber() && /^[-=_:+|\s]+$/.test(row.whole()) && /[-=_]{2}|[-:]\|/.test(row.whole());
}

export function isContent(row: Row): boolean {
  return !row.isBlank() && !isPlainComment(row) && !isRule(row);
}

/** A row with a number: only such a row shows where a table is. */
export function isRecord(row: Row): boolean {
  return !isPlainComment(row) && row.hasNumber();
}

/** "inf", "about 4.2" and "12?" are malformed values, unlike "1/s", "1000 t", "0-10" and "PM2.5". */
const SPOILT_VALUE = /^[-+]?inf(inity)?$|(?<![\p{L}\d/])\d+[.,]\d|^-?(?!10*\b)\d+\s*[^\s\d/^=–-]/iu;
const NON_DETECT =
  /^(n\.?[dq]\.?|n\/d|n\.a\.?|bd|b[dq]l|blq|b?lo[dq]|tntc|trace|lost|missing|absent|failed|invalid|not \w+|below .+|\?+)$/i;

/** Whether a field holds text that stands in place of a measurement. */
export function isValueLike(row: Row, field: number): boolean {
  return SPOILT_VALUE.test(row.text(field)) || NON_DETECT.test(row.text(field)) || isSpreadsheetError(row.text(field));
}

/** Whether a field could be a name or a unit. */
export function isWord(row: Row, field: number): boolean {
  return row.cell(field).kind === "text" && !isSpreadsheetError(row.text(field));
}

export function startsWithLetter(row: Row, field: number): boolean {
  return isWord(row, field) && /^\p{L}/u.test(row.text(field));
}

/** A spreadsheet pads a title to the table's width. */
export function isPaddedTitle(row: Row): boolean {
  return row.width > 1 && !row.hasNumber() && row.isEmptyFrom(1);
}

/** "Gain:" introduces a value. A colon within a label, as in "N:P", means nothing. */
export function hasKey(row: Row): boolean {
  return /[:=]$/.test(row.text(0));
}

export function countFilledFields(row: Row): number {
  return row.texts().filter((text) => text !== "").length;
}

export function listNumberFields(row: Row): number[] {
  return range(row.width).filter((field) => row.isNumber(field));
}

export function hasTexts(row: Row, texts: readonly string[]): boolean {
  return texts.every((text, field) => normalizeName(text) === normalizeName(row.text(field)));
}

export function repeatsRow(row: Row, original: Row): boolean {
  const hasOtherKinds = row.width <= original.width && row.hasNumber() && !original.hasNumber();
  return !hasOtherKinds && hasTexts(row, original.texts());
}

/** Whether a row could be an observation like `records`: it has a non-detect, or a label like theirs ("A1", "A4"). */
export function resemblesRecords(row: Row, records: Row[]): boolean {
  const getPattern = (text: string): string => text.replace(/\d+/g, "0").replace(/^[A-Z](?=0?$)/, "A");
  const hasSimilarLabel = (field: number): boolean =>
    isWord(row, field) && records.some((record) => getPattern(record.text(field)) === getPattern(row.text(field)));
  return range(row.width).some((field) =>
    records[0].isNumber(field) ? isValueLike(row, field) : hasSimilarLabel(field),
  );
}
