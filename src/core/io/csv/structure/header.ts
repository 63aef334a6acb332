import { maxBy } from "../../../math/arrays";
import { normalizeName } from "../../../text/text";
import { stripEmphasis } from "../cells/cell";
import type { Row } from "../scanner/row";
import {
  countFilledFields,
  hasKey,
  isContent,
  isPaddedTitle,
  isPlainComment,
  isRecord,
  isValueLike,
  isWord,
  listNumberFields,
  startsWithLetter,
} from "./row-kinds";

/** A name as it is compared. A spreadsheet's wrapped header has line breaks where the user types spaces. */
export function normalizeHeaderName(name: string): string {
  return normalizeName(stripEmphasis(name)).replace(/\s+/g, " ");
}

/** How many of the requested names a row holds. A number that can be a position is no name. */
export function countRequestedNames(row: Row | undefined, requested: readonly string[]): number {
  if (!row || requested.length === 0) return 0;
  const names = new Set(row.texts().map((text) => normalizeHeaderName(text.replace(/^#+\s*(?=\S)/, ""))));
  const isName = (name: string): boolean => !/^\d+$/.test(name) || Number(name) > row.width;
  return requested.filter((name) => isName(name) && names.has(normalizeHeaderName(name))).length;
}

/** Where blanks separate, a "#" or "Columns:" before the names is a field of its own. */
export function hasLeadIn(header: Row, width: number): boolean {
  const isWider = !header.fits(width) && header.fits(width + 1);
  return isWider && /^(#|\w+:)$/.test(header.text(0)) && /^\s*\S+\s/.test(header.whole());
}

/** R writes no name above its quoted row names. */
export function hasRowNames(header: Row, record: Row): boolean {
  return header.width === record.width - 1 && record.isQuoted(0) && !record.fits(header.width);
}

export function matchesWidth(header: Row, record: Row): boolean {
  const { width } = record;
  return header.fits(width) || record.fits(header.width) || hasLeadIn(header, width) || hasRowNames(header, record);
}

/** The names in a header, one for each field of the rows under it. */
export function getHeaderNames(header: Row, width: number, rowNames: boolean): string[] {
  const names = header.texts().map((name) =>
    stripEmphasis(name)
      .normalize()
      .replace(/\s*[\r\n]\s*/g, " "),
  );
  if (rowNames) return ["", ...names];
  if (hasLeadIn(header, width)) return names.slice(1);
  if (!header.startsWithHash()) return names;
  return /^#$|^# of /.test(names[0]) ? names : names.with(0, names[0].replace(/^#+\s*/, ""));
}

/** Whether a row's numbers are consecutive integers, years or round doses, above a `record` whose numbers are not. */
export function isSeriesAbove(row: Row, record: Row): boolean {
  const fields = listNumberFields(row);
  const isSeries = (candidate: Row): boolean => {
    const texts = fields.map((field) => candidate.text(field).replace(",", "."));
    const steps = texts.slice(1).map((text, index) => Number(text) - Number(texts[index]));
    if (!steps.every((step) => step > 0) && !steps.every((step) => step < 0)) return false;
    if (texts.length > 0 && texts.every((text) => /^(19|20)\d\d$/.test(text))) return true;
    if (row.text(0) === "" && texts.length < 3) return texts.every((text) => /^[012]$/.test(text));
    const isConsecutive = steps.every((step) => step === 1) && /^\d+$/.test(texts[0]);
    return texts.length > 2 && (isConsecutive || texts.every((text) => /^(0\.0*)?(\d|[127]\.?5)0*$/.test(text)));
  };
  const countDigits = (other: Row): number => fields.map((field) => other.text(field)).join("").length;
  return (
    isSeries(row) && !isSeries(record) && (row.text(fields[0]).length === 4 || countDigits(record) > countDigits(row))
  );
}

/** The row among `rows` that names the columns of `record`, which follows them. */
export function findHeader(rows: Row[], record: Row, requested: readonly string[]): Row | undefined {
  const fields = listNumberFields(record);
  const followsBreak = (index: number): boolean =>
    index === 0 || !isContent(rows[index - 1]) || !matchesWidth(rows[index - 1], record);
  const namesColumns = (row: Row, index: number): boolean => {
    if (hasLeadIn(row, record.width) || hasRowNames(row, record)) return !row.hasNumber();
    if ((hasKey(row) && (hasKey(record) || index < rows.length - 1)) || (isPaddedTitle(row) && fields.length > 1))
      return false;
    const isName = (field: number): boolean => isWord(row, field) && !isValueLike(row, field);
    if (!row.hasNumber()) return fields.some(isName);
    const opensBlock = !rows.slice(0, index).some((other) => isRecord(other) && other.fits(row.width));
    const hasEmptyCorner = row.text(0) === "" && record.text(0) !== "" && isSeriesAbove(row, record);
    return opensBlock && (hasEmptyCorner || fields.some((field) => isName(field) && startsWithLetter(row, field)));
  };
  // NumPy and many instruments write the names as the last comment.
  const isEligible = (row: Row, index: number): boolean =>
    matchesWidth(row, record) && (isContent(row) || (isPlainComment(row) && index === rows.length - 1));
  const named = rows.filter((row, index) => isEligible(row, index) && countRequestedNames(row, requested) > 0);
  if (named.length > 0) return maxBy(named, (row) => countRequestedNames(row, requested));
  const all = rows.filter((row, index) => isEligible(row, index) && namesColumns(row, index));
  const candidates = all.some(isContent) ? all.filter(isContent) : all.filter((row) => !row.hasNumber());
  // The fullest row. Of equals, the first after the last break: titles come before the names, and units after.
  const lastBreak = candidates.findLast((row) => followsBreak(rows.indexOf(row)))?.line ?? 0;
  // R and pandas leave the name of their row numbers empty.
  const countNames = (row: Row): number => countFilledFields(row) + Number(row === candidates[0] && row.text(0) === "");
  const maxCount = Math.max(...candidates.map(countNames));
  const fullest = candidates.filter((row) => countNames(row) === maxCount);
  return fullest.find((row) => row.line >= lastBreak && !row.startsWithHash()) ?? fullest.at(-1);
}

/** Words of another field count above a table are its faulty header, unless they are set apart as a title. */
export function findMisfitHeader(rows: Row[], width: number, requested: readonly string[]): Row | undefined {
  const index = rows.findLastIndex((row) => isContent(row) && !row.startsWithHash() && !row.hasNumber());
  const row = rows[index] as Row | undefined;
  if (!row || row.fits(width)) return undefined;
  const isNearWidth =
    row.width === 1 ? width === 2 && !/\s/.test(row.text(0)) : Math.abs(row.width - width) <= Math.max(2, width / 2);
  const isSetApart = rows.slice(index + 1).some((other) => other.isBlank());
  return countRequestedNames(row, requested) > 0 || (isNearWidth && !isSetApart) ? row : undefined;
}
