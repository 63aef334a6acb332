import { InputError } from "../../../errors";
import { maxBy } from "../../../math/arrays";
import { type Separator, SEPARATORS } from "../../../spec/request";
import { quoteText } from "../../../text/text";
import { type ByteSource, getTextStartOffset, type LineError, readBytes } from "../../source";
import { findNextLineStart, type Span } from "../scanner/blocks";
import { isAligned, SEPARATOR_BYTES } from "../scanner/characters";
import type { Row } from "../scanner/row";
import { createNoTableError, findCandidateTables } from "./choose-table";
import { type HeaderHints, LineClassifier } from "./classify-lines";
import { countRequestedNames } from "./header";
import { classifyRows } from "./read-structure";
import { SAMPLE_BYTES, SAMPLE_ROWS, type Table } from "./table";

/** In order of preference on a tie: a comma or a space is often part of a value, and a tab hardly ever. */
const CANDIDATES: Separator[] = ["tab", "semicolon", "pipe", "comma", "none", "spaces", "gaps"];
const HEAD_BYTES = 16 * SAMPLE_BYTES;
const TAIL_BYTES = 2048;

/** Passes over a byte-order mark and Excel's "sep=;" line, whose separator it returns. */
export function findTextSpan(source: ByteSource): { span: Span; declared?: Separator } {
  const from = getTextStartOffset(source);
  const mark = /^"?sep=(.)/i.exec(String.fromCharCode(...readBytes(source, from, 6)))?.[1];
  const declared = SEPARATORS.find((name) => SEPARATOR_BYTES[name] === mark?.charCodeAt(0));
  if (!declared) return { span: { from, to: source.size, line: 1 } };
  return { span: { from: findNextLineStart(source, from + 1, source.size), to: source.size, line: 2 }, declared };
}

function listOccurringSeparators(source: ByteSource, { from }: Span): Separator[] {
  const head = readBytes(source, from, HEAD_BYTES);
  return CANDIDATES.filter((name) => name === "none" || head.includes(SEPARATOR_BYTES[name]));
}

/** The separator on which the header and most rows agree. */
export function chooseSeparator(source: ByteSource, span: Span, hints: HeaderHints): Separator {
  if (source.size - span.from <= HEAD_BYTES && listOccurringSeparators(source, span).length === 1) return "none";
  const leaders = findBestReadings(source, span, hints);
  const [best] = leaders;
  const isNamed = isSound(best) && (hints.asked.every(isPosition) || countRequestedNames(best.header, hints.asked) > 0);
  if (!isNamed && hints.header === undefined && source.size > TAIL_BYTES) {
    // The first rows may all be a preamble, in another dialect than the table.
    const from = findNextLineStart(source, Math.max(span.from + 1, source.size - TAIL_BYTES), source.size);
    const tail = from < source.size ? findBestReadings(source, { ...span, from }, hints, false).at(0) : undefined;
    const isPreamble = best.numberFields.length === 0 || (best.rowCount > SAMPLE_ROWS / 2 && best.separator !== "none");
    if (
      tail &&
      tail.rowCount > 1 &&
      tail.numberFields.length > Number(isAligned(tail.separator) && !isSound(tail)) &&
      tail.separator !== best.separator &&
      isPreamble
    )
      return tail.separator;
  }
  const whole = leaders.find(({ separator }) => separator === "none");
  const split = leaders.find((table) => table !== whole);
  // Separators that only end the lines make no second reading.
  const differs = split?.sample.some((row) => row.hasNumber() && !row.isEmptyFrom(1));
  if (whole && split && differs && whole.numberFields.length > 0) throw createSeparatorQuestion(source, whole, split);
  return best.separator;
}

/** Under each separator that occurs, the main table in the first rows of `span`. Returns those with the top score. */
function findBestReadings(source: ByteSource, span: Span, hints: HeaderHints, isRequired = true): Table[] {
  const tables: Table[] = [];
  let firstError: LineError | undefined;
  for (const separator of listOccurringSeparators(source, span)) {
    if (isAligned(separator) && tables.some(isTabbed)) break;
    const classifier = new LineClassifier(separator, hints);
    let [rowCount, byteCount] = [0, 0];
    const { error } = classifyRows(source, span, classifier, (row) => {
      if (row.line <= (hints.header ?? 0) || row.startsWithHash() || row.isBlank()) return false;
      byteCount += row.bytes.length;
      return ++rowCount >= SAMPLE_ROWS || (byteCount > SAMPLE_BYTES && rowCount > 4);
    });
    firstError ??= error;
    const candidates = findCandidateTables(classifier.tables, hints);
    const table = candidates.length > 0 ? maxBy(candidates, ({ rowCount }) => rowCount) : undefined;
    if (table && (table.width > 1 || separator === "none")) tables.push(table);
    if (table && isSound(table) && table.width > 2 && table.rowCount > SAMPLE_ROWS * 0.9) break;
  }
  if (tables.length === 0 && isRequired) throw firstError ?? createNoTableError(source.name, hints);
  const named = tables.filter(
    (table) => isSound(table) && table.malformedCount === 0 && countRequestedNames(table.header, hints.asked) > 0,
  );
  const eligible = named.length > 0 ? named : tables;
  const scores = eligible.map((table) => scoreReading(table, hints.asked));
  return eligible.filter((_, index) => scores[index] === Math.max(...scores));
}

const isPosition = (name: string): boolean => /^\d+$/.test(name);

function isSound({ header, misfitHeader, numberFields }: Table): boolean {
  return header !== undefined && !misfitHeader && !header.isEmptyFrom(1) && numberFields.length > 0;
}

/** Tabs count as blanks too, but only where several of them align the names can that be the better reading. */
function isTabbed(table: Table): boolean {
  return table.separator === "tab" && isSound(table) && !/\S\t\t+\S/.test(table.header?.whole() ?? "");
}

/** The rows that a reading explains, weighed by how well its header agrees with them and with the user's names. */
function scoreReading(table: Table, asked: readonly string[]): number {
  const { separator, sample, header, width } = table;
  const isFound = (name: string): boolean =>
    countRequestedNames(header, [name]) > 0 || (isPosition(name) && Number(name) <= width);
  const recordCount = sample.filter((row) => row.hasNumber()).length;
  // Rows of words only break a tie, and not one between "1 234" as one number and as two.
  const splitsAtSpaces =
    isAligned(separator) || (separator === "none" && sample.some((row) => /\d \d/.test(row.text(0))));
  const explainedCount = recordCount + (splitsAtSpaces ? 0 : (sample.length - recordCount + 1) / 1000);
  return explainedCount * scoreHeader(table) * (asked.length > 0 && asked.every(isFound) ? 1.25 : 1);
}

function scoreHeader({ separator, header, misfitHeader, units, sample, numberFields, malformedCount }: Table): number {
  // Blanks after commas are not what separates the fields.
  if (isAligned(separator) && sample.every((row) => /[,;|]$/.test(row.text(0)))) return 0.3;
  // "12 kg" under one name is one cell, and is better refused as that.
  if (isAligned(separator) && misfitHeader?.width === 1 && numberFields.length === 1) return 0;
  // Tabs and semicolons are seldom there by chance, so their faulty header is reported and no other reading is tried.
  if (misfitHeader) return separator === "tab" || separator === "semicolon" ? 0.65 : 0.55;
  // "x,y" over "1,5" names two columns; "Weight, kg" may name one.
  const isList = (row: Row): boolean => /\S,\S/.test(row.text(0)) && (!row.isQuoted(0) || row.whole().includes('","'));
  const namesSeveral = separator === "none" && header && [header, ...units].some(isList);
  // Blanks cut any prose into fields, and some of its lines then agree by chance.
  const isProse = isAligned(separator) && malformedCount > 2;
  // Lines between it and the rows suggest that it is a title, and that they hold the header.
  const mayBeTitle = header && sample.length > 0 && sample[0].line > header.nextLine + units.length + 1;
  return header && !namesSeveral && !isProse ? (mayBeTitle ? 0.9 : 1) : 0.6;
}

function createSeparatorQuestion(source: ByteSource, { sample: [row] }: Table, split: Table): InputError {
  return new InputError(
    `${source.name}, line ${row.line}: ${quoteText(row.whole())} could be one number, with a decimal or thousands mark, ` +
      `or ${split.width} columns. No header tells which.`,
    [
      { label: "One number to a line", change: { separator: "none" } },
      { label: `${split.width} columns`, change: { separator: split.separator } },
    ],
  );
}
