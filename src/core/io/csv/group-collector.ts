import { createGroupObservations, findFirstInvalidValue, type GroupObservations } from "../../data/group-observations";
import { LineError } from "../source";
import type { ColumnBlock } from "./block-columns";
import { extendRange, isMissingCode, type ValueRange } from "./cells/value-range";
import { formatTooManyGroupsError, Grouping, NO_LABEL, TOO_MANY_GROUPS } from "./grouping";
import type { ScanPlan } from "./plan";
import type { SkipLog } from "./skip-log";
import { ValueBuffer } from "./value-buffer";

/** One chunk's share of a group. `column` is an index in `plan.values`. */
export interface ChunkGroup {
  labels: string[];
  column: number;
  sample: GroupObservations;
}

const buffer = new ValueBuffer();

/** Partitions the rows of one chunk into groups. */
export class GroupCollector {
  private readonly grouping?: Grouping;

  constructor(
    private readonly plan: ScanPlan,
    private readonly columns: ColumnBlock,
    private readonly log: SkipLog,
    private readonly fileName: string,
  ) {
    this.grouping = plan.by.length > 0 ? new Grouping(plan.by, columns) : undefined;
    buffer.size = 0;
    buffer.reserve((columns.remainingCount ?? 0) * plan.values.length, 1);
  }

  addBlock(mask: Float64Array | undefined): void {
    const { plan, columns } = this;
    buffer.reserve(columns.size * plan.values.length);
    const groups = this.grouping?.assignGroups(mask);
    const isPlain = !mask && plan.numbers.length === 1 && plan.minus === undefined;
    if (isPlain && columns.numberColumns[0].isComplete && !this.grouping?.hasLostRows) {
      buffer.appendAll(columns.numbers[0], columns.lines, groups, columns.size);
      this.log.totals.takenRows += columns.size;
    } else this.addRows(mask, groups);
  }

  /** Fills `range` with that of the values. Throws a `LineError` for a value outside the model's domain. */
  finish(range?: ValueRange): ChunkGroup[] {
    const { values, needs, quota } = this.plan;
    const combinations = this.grouping?.combinations ?? [[]];
    const groups = buffer.split(combinations.length * values.length).flatMap((part, key) => {
      if (part.values.length === 0) return [];
      const labels = combinations[Math.floor(key / values.length)];
      const sample = createGroupObservations(part.values, part.lines, needs, quota);
      return [{ labels, column: key % values.length, sample }];
    });
    if (range) {
      const extremes = groups.flatMap(({ sample: { tally } }) => [tally.lowest[0].value, tally.highest[0].value]);
      if (extremes.some(isMissingCode)) extendRange(range, buffer.values, buffer, undefined);
      else [range.min, range.max] = [Math.min(...extremes), Math.max(...extremes)];
    }
    const invalid = findFirstInvalidValue(buffer.values.subarray(0, buffer.size), needs);
    if (invalid) throw new LineError(this.fileName, buffer.lines[invalid.index], invalid.problem);
    return groups;
  }

  private addRows(mask: Float64Array | undefined, groups: Int32Array | undefined): void {
    const { plan, columns, log } = this;
    const [column] = plan.values;
    const single = plan.values.length === 1 && plan.minus === undefined ? columns.numbers[column] : undefined;
    buffer.missingCount = 0;
    for (let row = 0; row < columns.size; row++) {
      const sizeBefore = buffer.size;
      // Once the list is full, missing values are only counted.
      const countsOnly = columns.numberColumns[column].hasNoText && log.isListFull;
      if (single) row = buffer.append(single, columns.lines, groups, mask, countsOnly, row, columns.size);
      log.totals.takenRows += buffer.size - sizeBefore;
      if (row < columns.size && (!mask || Math.abs(mask[row]) > 0)) this.addRow(row, groups ? groups[row] : 0);
    }
    log.totals.takenRows += buffer.missingCount;
    log.totals.skipped += buffer.missingCount;
    log.counts[column].missing += buffer.missingCount;
  }

  private addRow(row: number, group: number): void {
    const { plan, columns, log } = this;
    if (group === TOO_MANY_GROUPS)
      throw new LineError(this.fileName, columns.lines[row], formatTooManyGroupsError(plan));
    const sizeBefore = buffer.size;
    const subtrahend = plan.minus === undefined ? 0 : columns.numbers[plan.minus][row];
    const columnCount = plan.values.length;
    log.totals.takenRows++;
    for (let column = 0; column < columnCount && group >= 0; column++) {
      const value = columns.numbers[plan.values[column]][row] - subtrahend;
      if (value === value) buffer.push(value, columns.lines[row], group * columnCount + column);
    }
    const lostCount = columnCount - (buffer.size - sizeBefore);
    if (lostCount < columnCount)
      log.totals.operandMagnitude = Math.max(log.totals.operandMagnitude, Math.abs(subtrahend));
    if (lostCount === 0) return;
    const isMissing = (column: number): boolean => columns.hasMissingLabel(column, row);
    log.recordRow(row, lostCount, group === NO_LABEL ? plan.by.filter(isMissing) : []);
  }
}
