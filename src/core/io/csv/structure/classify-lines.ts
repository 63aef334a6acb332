import { maxBy } from "../../../math/arrays";
import type { AnalysisRequest, Separator } from "../../../spec/request";
import { type LineRole, MAX_LISTED_RANGES } from "../line-roles";
import type { Extent } from "../scanner/blocks";
import type { Row } from "../scanner/row";
import { countRequestedNames, findHeader, findMisfitHeader, isSeriesAbove, matchesWidth } from "./header";
import {
  countFilledFields,
  hasKey,
  isContent,
  isPaddedTitle,
  isRecord,
  isRule,
  isWord,
  listNumberFields,
  repeatsRow,
  resemblesRecords,
  startsWithLetter,
} from "./row-kinds";
import { getRowExtent, hasTableWidth, Table } from "./table";

export interface HeaderHints extends Pick<AnalysisRequest, "header" | "rows"> {
  /** The column names or positions that the user gave. */
  asked: readonly string[];
}

/** Consecutive rows of one role that are not data. */
export interface Segment extends Extent {
  role: LineRole;
  /** Whether it has a row of the table's width, which the scanner would take for data. */
  resemblesData: boolean;
  recordCount: number;
}

/** Past this many undecided rows, the older half is decided without waiting for a row with a number. */
const MAX_PENDING_ROWS = 256;
const MAX_UNIT_ROWS = 3;

/**
 * Gives every line of a file its role, in one pass and the same way at any depth. Rows wait in `pending` until a row
 * with a number shows whether they continue the open table, head a new one, or are notes.
 */
export class LineClassifier {
  readonly tables: Table[] = [];
  readonly segments: Segment[] = [];
  /** The open table. */
  table?: Table;
  private pending: Row[] = [];
  /** Since the last data row: whether a blank line, and whether a note, has been decided. */
  private isAfterGap = false;
  private isInNotes = false;
  private readonly segmentCounts = new Map<LineRole, number>();

  constructor(
    readonly separator: Separator,
    private readonly hints: HeaderHints,
  ) {}

  /** The open table, if the last row was one of its data rows. */
  get continuingTable(): Table | undefined {
    return this.pending.length === 0 && !this.isAfterGap && !this.isInNotes ? this.table : undefined;
  }

  push(row: Row): void {
    if (row.line === this.hints.header) {
      this.closeTable(this.pending.splice(0));
      this.table = undefined;
      this.pending.push(row);
    } else if (!isRecord(row) || !this.resolve(row)) this.pending.push(row);
    // No number will come to decide the rows of a table of text.
    const { table, pending } = this;
    const isTextRow =
      table?.numberFields.length === 0 && this.isRequested(table.header) && table.isSampleFull && table.fits(row);
    if (isTextRow && pending.every(isContent)) this.closeTable(pending.splice(0));
    if (pending.length > MAX_PENDING_ROWS) this.flush(MAX_PENDING_ROWS / 2);
  }

  /** Decides all but the last `keptCount` pending rows, as if the file ended there. */
  flush(keptCount = 0): void {
    const kept = this.pending.splice(this.pending.length - keptCount);
    const content = this.pending.filter(isContent);
    const given = this.pending.find(({ line }) => line === this.hints.header);
    const named = this.tables.some(({ header }) => this.isRequested(header))
      ? undefined
      : content.find((row) => !row.hasNumber() && this.isRequested(row));
    if (given ?? named ?? (!this.table && content.length > 0)) {
      // A table of text, or of one row.
      const below = content.filter(({ line }) => line > ((given ?? named)?.line ?? 0));
      const countFields = ({ width }: Row): number => width * below.filter((row) => row.width === width).length;
      const commonRow = below.length > 0 ? maxBy(below, countFields) : undefined;
      const first =
        below.find(isRecord) ?? below.find((row) => row.width === commonRow?.width) ?? ((given ?? named) as Row);
      this.openTable(given ?? named ?? (isRecord(first) || this.hints.header === 0 ? undefined : first), first);
    }
    this.closeTable(this.pending);
    this.pending = kept;
  }

  private isRequested(row: Row | undefined): boolean {
    return countRequestedNames(row, this.hints.asked) > 0;
  }

  /** Decides `record` and the pending rows, unless it takes a later row to tell. */
  private resolve(record: Row): boolean {
    const { table, pending, hints } = this;
    const given = pending.find(({ line }) => line === hints.header);
    const isHeaderless = hints.header === 0 && !table;
    const header =
      given ??
      (isHeaderless || pending.every((row) => row.isBlank()) ? undefined : findHeader(pending, record, hints.asked));
    const previous = pending.findLast(isContent);
    const isConfirmed =
      previous !== undefined && previous !== given && isRecord(previous) && previous.width === record.width;
    if (header && (given ? matchesWidth(given, record) || isConfirmed : this.startsTable(header, record))) {
      this.openTable(header, record);
    } else if (table && this.continuesTable(record, table)) {
      if (previous && table.seemsToHeadOtherValues(previous, record)) table.suspectHeader ??= previous;
      if (pending.length > 0) this.continueTable(table, pending.splice(0));
    } else if (isConfirmed && this.startsHeaderlessTable(previous)) {
      const table = this.openTable(undefined, previous);
      this.continueTable(table, pending.splice(0));
      if (hints.header === undefined && table.sample[0] === previous && isSeriesAbove(previous, record))
        table.ambiguousHeader = previous;
    } else return false;
    this.addRow(this.table as Table, record);
    return true;
  }

  private continuesTable(record: Row, table: Table): boolean {
    if (!table.fits(record) || table.getFixedRole(record)) return false;
    const isAfterGap =
      this.isAfterGap || (this.pending.some((row) => !isContent(row) && !isRule(row)) && !table.isDoubleSpaced);
    // Under a header of numbers, a series after a gap waits for the next row, as it may be such a header too.
    const mayBeHeader =
      isAfterGap &&
      table.header?.hasNumber() &&
      !this.pending.some(isRecord) &&
      isSeriesAbove(record, table.sample[0] ?? record);
    return !mayBeHeader && !table.isNote(record, isAfterGap);
  }

  private startsTable(header: Row, record: Row): boolean {
    const { table, pending } = this;
    if (!table)
      return record.width > 1 || !pending.some(isRecord) || this.followsBreak(header) || this.isRequested(header);
    if (table.getFixedRole(header) === "header" || (table.isShuffledHeader(header) && table.fits(record))) return false;
    if (this.isRequested(header) && !this.isRequested(table.header) && this.hints.header === undefined) return true;
    if (!table.fits(record)) return true;
    if (!isContent(header) || table.sample.length === 0 || resemblesRecords(header, [record, ...table.sample]))
      return false;
    const fields = listNumberFields(record);
    if (header.hasNumber()) return table.header?.hasNumber() === true && isSeriesAbove(header, record);
    const names = header.texts().filter(Boolean);
    if (!fields.every((field) => isWord(header, field)) || new Set(names).size < names.length) return false;
    const isOtherShape = fields.some((field) => table.sample.every((row) => isWord(row, field)));
    const isUnderSettings = !table.header && this.hints.header === undefined && isWord(table.sample[0], 0);
    return this.followsBreak(header) || isOtherShape || isUnderSettings;
  }

  /** Whether a blank line or a title stands between the last data row and this pending row. */
  private followsBreak(row: Row): boolean {
    const above = this.pending.slice(0, this.pending.indexOf(row));
    const blankCount = above.filter((other) => other.isBlank()).length;
    const isTitle = (other: Row): boolean =>
      !other.isBlank() && !other.hasNumber() && (!isContent(other) || isPaddedTitle(other) || !other.fits(row.width));
    return this.isAfterGap || blankCount > Number(this.table?.isDoubleSpaced ?? 0) || above.some(isTitle);
  }

  /** Rows of another width are notes or damaged rows of an established table, and otherwise a table of their own. */
  private startsHeaderlessTable(first: Row): boolean {
    const { table } = this;
    if (!table) return true;
    if (table.fits(first) || (table.header && table.rowCount > 2 && table.malformedCount === 0)) return false;
    return this.followsBreak(first) || (!table.header && table.numberFields[0] > 0 && first.isNumber(0));
  }

  /** Opens a table whose first regular row is `first`, and decides the pending rows up to it. */
  private openTable(header: Row | undefined, first: Row): Table {
    const { pending, table: previous, hints } = this;
    const opened = new Table(header, first, this.separator);
    const isPartOfBody = (row: Row): boolean =>
      isContent(row) &&
      (opened.fits(row)
        ? !isPaddedTitle(row)
        : row.width > 1 && row.hasNumber() && isWord(row, 0) === isWord(first, 0));
    let start = pending.indexOf(header ?? first);
    while (!header && start > 0 && isPartOfBody(pending[start - 1])) start--;
    const above = pending.splice(0, start);
    const rows = pending.splice(0, pending.filter(({ line }) => line <= first.line).length);
    if (header && !matchesWidth(header, first)) opened.misfitHeader = header;
    if (!header && hints.header !== 0) opened.misfitHeader = findMisfitHeader(above, opened.width, hints.asked);
    const lastRow = above.at(-1) ?? (previous?.header ? undefined : previous?.sample.at(-1));
    if (header && lastRow && hints.header === undefined && !this.isRequested(header) && isRecordLike(lastRow, first))
      opened.ambiguousHeader = header;
    this.closeTable(above);

    const resumed =
      header &&
      this.tables.find((table) => table.header && table.width === opened.width && repeatsRow(header, table.header));
    const table = (this.table = resumed ?? opened);
    if (!resumed) this.tables.push(table);
    table.sections.push(getRowExtent(rows[0]));
    this.isAfterGap = this.isInNotes = false;
    if (header) {
      this.exclude(rows.shift() as Row, "header");
      const content = [...rows.filter(isContent), first];
      const unitCount = content.findIndex((row) => !table.isUnits(row));
      if (unitCount <= MAX_UNIT_ROWS) table.units.push(...content.slice(0, Math.max(0, unitCount)));
    }
    this.continueTable(table, rows);
    return table;
  }

  /** Decides rows that stand between two data rows. */
  private continueTable(table: Table, rows: Row[]): void {
    // Whatever precedes a repeated header ends one part of the table.
    this.closeTable(rows.splice(0, rows.findLastIndex((row) => table.getFixedRole(row) === "header") + 1));
    for (const row of rows) {
      const isTitle = this.isAfterGap && !row.hasNumber() && !table.fits(row);
      const role = table.getFixedRole(row) ?? (isTitle ? "note" : undefined);
      if (role) this.exclude(row, role);
      else this.addRow(table, row);
    }
  }

  /** Decides rows that no data row follows: from the first note on, all are notes. */
  private closeTable(rows: Row[]): void {
    const { table } = this;
    for (const row of rows) {
      const role = table ? table.getFixedRole(row) : getOuterRole(row);
      if (role) this.exclude(row, role);
      else if (!table || this.isInNotes || table.isNote(row, this.isAfterGap)) this.exclude(row, "note");
      else this.addRow(table, row);
    }
  }

  private addRow(table: Table, row: Row): void {
    if (this.isAfterGap) table.lastBlockStart = table.rowCount;
    this.isAfterGap = this.isInNotes = false;
    const isMisplacedHeader = row === table.suspectHeader || table.isShuffledHeader(row) || table.isHeaderVariant(row);
    if (table.fits(row) && !isMisplacedHeader) return table.addRow(row);
    table.malformedCount++;
    table.addRows(getRowExtent(row), 0);
    if (this.hints.rows?.some(([from, to]) => row.line >= from && row.line <= to) ?? true) table.malformedRow ??= row;
  }

  private exclude(row: Row, role: LineRole): void {
    const { table } = this;
    if (role === "note") this.isInNotes = true;
    if (role === "header") this.isAfterGap = this.isInNotes = false;
    if ((role === "blank" || role === "comment") && table && !table.isDoubleSpaced) this.isAfterGap = true;
    const resemblesData = role !== "blank" && table !== undefined && hasTableWidth(row, table);
    const recordCount = Number(role === "note" && row.width > 1 && row.hasNumber());
    const last = this.segments.at(-1);
    if (last?.role === role && last.to === row.start) {
      Object.assign(last, { to: row.end, nextLine: row.nextLine, recordCount: last.recordCount + recordCount });
      last.resemblesData ||= resemblesData;
      return;
    }
    const count = this.segmentCounts.get(role) ?? 0;
    this.segmentCounts.set(role, count + 1);
    if (resemblesData || recordCount > 0 || count < MAX_LISTED_RANGES)
      this.segments.push({ ...getRowExtent(row), role, resemblesData, recordCount });
  }
}

function getOuterRole(row: Row): LineRole | undefined {
  return row.isBlank() ? "blank" : isRule(row) ? "rule" : isContent(row) ? undefined : "comment";
}

/** Whether `row` has the shape of `record`, so that words between the two could be a row of remarks. */
function isRecordLike(row: Row, record: Row): boolean {
  const hasSameKinds = listNumberFields(row).join() === listNumberFields(record).join();
  return (
    isRecord(row) &&
    hasSameKinds &&
    !hasKey(row) &&
    countFilledFields(row) >= countFilledFields(record) &&
    (startsWithLetter(row, 0) || row.isNumber(0))
  );
}
