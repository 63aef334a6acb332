import type { Separator } from "../../../spec/request";
import { extent } from "../../../math/arrays";
import { formatCount } from "../../../text/text";
import { isSpreadsheetError } from "../cells/cell";
import { getCellValue } from "../cells/notation";
import type { LineRole } from "../line-roles";
import type { Extent } from "../scanner/blocks";
import { isAligned } from "../scanner/characters";
import type { Row } from "../scanner/row";
import { hasLeadIn, hasRowNames, normalizeHeaderName } from "./header";
import {
  hasKey,
  isPlainComment,
  isRule,
  isWord,
  listNumberFields,
  repeatsRow,
  resemblesRecords,
  startsWithLetter,
} from "./row-kinds";
import { parseSummaryLabel } from "./summary-labels";

export function getRowExtent({ start, end, line, nextLine }: Row): Extent {
  return { from: start, to: end, line, nextLine };
}

/** The rows that are kept to infer the columns' types, and the separator. No line's role depends on these limits. */
export const SAMPLE_ROWS = 200;
export const SAMPLE_BYTES = 64 * 1024;

/** One table of a file, as far as it has been read. */
export class Table {
  readonly width: number;
  /** Empty fields after the last name may be left off. */
  readonly minWidth: number;
  readonly hasRowNames: boolean;
  /** The fields that hold numbers in the first row. */
  readonly numberFields: number[];
  readonly units: Row[] = [];
  readonly sample: Row[] = [];
  /** From a header to the last row under it. A table has several if another table interrupts it. */
  readonly sections: Extent[] = [];
  rowCount = 0;
  lineCount = 0;
  /** The row count at the last blank line that a data row follows. */
  lastBlockStart = 0;
  /** The first data row that starts with a hash, and the number of such rows. */
  hashRow?: Row;
  hashRowCount = 0;
  /** A row of names that does not match the rows under it. */
  misfitHeader?: Row;
  /** A row that could be either the header or data. */
  ambiguousHeader?: Row;
  /** The first row among the data that may be another table's header. */
  suspectHeader?: Row;
  /** The first row that cannot be read with certainty, and the number of such rows. */
  malformedRow?: Row;
  malformedCount = 0;
  /** The narrowest row, and the first with a filled last field and a separator after it. */
  narrowestRow?: Row;
  overlongRow?: Row;

  constructor(
    readonly header: Row | undefined,
    readonly firstRow: Row,
    readonly separator: Separator,
  ) {
    this.hasRowNames = header !== undefined && hasRowNames(header, firstRow);
    const isHeaderWidth =
      header && !header.fits(firstRow.width) && !this.hasRowNames && !hasLeadIn(header, firstRow.width);
    this.width = isHeaderWidth ? header.width : firstRow.width;
    this.minWidth = header?.fits(this.width) ? header.texts().findLastIndex(Boolean) + 1 : this.width;
    this.numberFields = listNumberFields(firstRow).filter((field) => field < this.width);
  }

  get isSampleFull(): boolean {
    const { sample } = this;
    return (
      sample.length >= SAMPLE_ROWS ||
      (sample.length > 4 && sample[sample.length - 1].end - sample[0].start > SAMPLE_BYTES)
    );
  }

  /** Whether an empty line follows every row, as when Python on Windows doubles the line ends. */
  get isDoubleSpaced(): boolean {
    const sample = this.sample.slice(0, 8);
    return sample.length > 2 && sample.every((row, index) => index === 0 || row.line > sample[index - 1].nextLine);
  }

  /** Whether some rows leave their last field empty. */
  get endsEmpty(): boolean {
    return this.sample.some((row) => row.width === this.width && row.text(this.width - 1) === "");
  }

  /** 1 if rows may end in a separator without a closer look. */
  get spareFields(): number {
    return Number(this.overlongRow !== undefined);
  }

  addRows({ to, line, nextLine }: Extent, rowCount: number): void {
    const section = this.sections[this.sections.length - 1];
    section.to = to;
    section.nextLine = nextLine;
    this.rowCount += rowCount;
    this.lineCount += nextLine - line;
  }

  addRow(row: Row): void {
    if (!this.isSampleFull) this.sample.push(row);
    if (row.width < (this.narrowestRow?.width ?? this.width)) this.narrowestRow = row;
    if (row.width > this.width && row.text(this.width - 1) !== "") this.overlongRow ??= row;
    if (row.startsWithHash() && !isSpreadsheetError(row.text(0)) && this.hashRowCount++ === 0) this.hashRow = row;
    this.addRows(getRowExtent(row), 1);
  }

  fits(row: Row): boolean {
    return hasTableWidth(row, this) && (!this.hasRowNames || row.isQuoted(0));
  }

  /** The role that a row has wherever it stands in this table, if it has one. */
  getFixedRole(row: Row): LineRole | undefined {
    if (row.isBlank()) return "blank";
    if (this.header && repeatsRow(row, this.header) && row.isEmptyFrom(this.header.width)) return "header";
    if (!row.hasNumber() && this.units.some((units) => repeatsRow(row, units))) return "units";
    if (isRule(row)) return "rule";
    if (!isPlainComment(row) && (!row.startsWithHash() || isSpreadsheetError(row.text(0)))) return undefined;
    return this.fits(row) && row.hasNumber() && !this.isProse(row) ? undefined : "comment";
  }

  /** Whether a row directly under the header holds units. In an aligned table they may stand under only some names. */
  isUnits(row: Row): boolean {
    const { firstRow } = this;
    if (!firstRow.hasNumber() || row.hasNumber() || resemblesRecords(row, [firstRow])) return false;
    if (!this.fits(row)) return isAligned(this.separator);
    const isUnitless = row.width > 1 && row.texts().every((text) => /^-?$/.test(text));
    return isUnitless || row.texts().some((_, field) => isWord(row, field) && !isWord(firstRow, field));
  }

  /** Whether a row below the last data row stands apart from the table, in another shape. */
  isNote(row: Row, isAfterGap: boolean): boolean {
    if (/^[*†]*\s*(sources?|notes?|remarks?|quelle|copyright)\s*:\s*\S|^©/i.test(row.text(0))) return true;
    const opensWithWord = isWord(row, 0) && /^[\p{L}*†(["]/u.test(row.text(0));
    if (!row.hasNumber()) {
      if (!this.fits(row)) return true;
      const isSentence = row.isEmptyFrom(1) && /\s.*\s|:\s|:$/.test(row.text(0));
      const isApart = opensWithWord && this.numberFields.length > 0 && (isAfterGap || isSentence);
      return isApart && this.sample.length > 0 && !resemblesRecords(row, this.sample);
    }
    // A row with numbers may be a damaged observation, so it takes more to call it a note.
    if (this.fits(row)) return isAfterGap && (this.isSetting(row) || this.isProse(row));
    if (isAfterGap) return opensWithWord || row.width === 1;
    return this.isProse(row) || (isAligned(this.separator) && this.isSetting(row));
  }

  /** Files that were joined end to end may have their columns in different orders. */
  isShuffledHeader(row: Row): boolean {
    const sortNames = (names: Row): string => JSON.stringify(names.texts().map(normalizeHeaderName).sort());
    return this.header !== undefined && !row.hasNumber() && sortNames(row) === sortNames(this.header);
  }

  /** "country,2020" under "country,2019", or "year,2020" where the first column holds numbers. Elsewhere a label may equal its column's name. */
  isHeaderVariant(row: Row): boolean {
    const { header } = this;
    if (!header || !row.hasNumber() || !startsWithLetter(row, 0) || row.text(0) !== header.text(0)) return false;
    return header.hasNumber() || this.numberFields[0] === 0;
  }

  /** Whether `row` has names over the numbers, and `record` below it has a value far from those of the rows so far. */
  seemsToHeadOtherValues(row: Row, record: Row): boolean {
    const { numberFields, sample } = this;
    const names = row.texts();
    const isHeaderLike =
      sample.length > 2 &&
      !row.hasNumber() &&
      this.fits(row) &&
      !this.getFixedRole(row) &&
      new Set(names).size === names.length &&
      names.every((_, field) => startsWithLetter(row, field));
    if (!isHeaderLike || this.width === 1 || resemblesRecords(row, sample)) return false;
    return numberFields.some((field) => {
      const readValue = (other: Row): number =>
        getCellValue(other.cell(field), "point") || getCellValue(other.cell(field), "comma");
      const [min, max] = extent(sample.map(readValue));
      return Math.max(min - readValue(record), readValue(record) - max) > max - min;
    });
  }

  describeMalformedRow(row: Row): string {
    if (row === this.suspectHeader)
      return "this row has only words, and the values below it are unlike those above, so it seems to head a second table. Put an empty line before it, or remove it if it is a remark.";
    if (this.isHeaderVariant(row))
      return "this row starts like the header, and seems to head a second table. Put each table in its own file, or join them under one header.";
    if (this.isShuffledHeader(row))
      return "the header is repeated here with its columns in another order. Put them in one order throughout.";
    if (this.hasRowNames && row.width === this.width)
      return "the header has one name fewer than the rows have fields, and this row starts with no quoted row name. Name every column.";
    const remedy = row.width > this.width ? "Quote any value that holds the separator" : "Add the missing separators";
    return `this row has ${formatCount(row.width, "field")}, but the table has ${this.width}. ${remedy}, or remove the row.`;
  }

  /** "Exported,2024" where the first column holds numbers, or "Exported:,2024" where it holds labels. */
  private isSetting(row: Row): boolean {
    const isOtherShape = this.numberFields[0] === 0 || (hasKey(row) && !this.sample.some(hasKey));
    return isOtherShape && startsWithLetter(row, 0) && !parseSummaryLabel(row.text(0));
  }

  /** "Counted on May 5, 2024": its commas are punctuation, with a space after each, unlike those of the table. */
  private isProse(row: Row): boolean {
    const isPunctuated = (other: Row): boolean => /, /.test(other.whole()) && !/,[^ ,]/.test(other.whole());
    const isSentence = /^[\p{L}#]\S* \S+ \S/u.test(row.text(0));
    return this.separator === "comma" && isSentence && isPunctuated(row) && !this.sample.slice(0, 1).some(isPunctuated);
  }
}

export function hasTableWidth(row: Row, { width, minWidth }: { width: number; minWidth: number }): boolean {
  return row.width < width ? row.width >= minWidth : row.fits(width);
}
