import type { Column } from "../../data/data-frame";
import { InputError } from "../../errors";
import { concatenate, countLessOrEqual } from "../../math/arrays";
import { createMemorySource } from "../source";
import { BlockColumns } from "./block-columns";
import type { TableExcerpt } from "./excerpt";
import { createFramePlan, type FrameColumnSelection } from "./plan";
import { createRowFilter } from "./row-filter";
import type { ReadDiagnostics } from "./scan-table";
import { BlockReader } from "./scanner/blocks";

export interface ExcerptSelection {
  excerpt: TableExcerpt;
  account: ReadDiagnostics;
  where?: string;
}

/** A cell that is missing or cannot be read is NaN, or has this code. */
export const MISSING_CODE = -1;

function scanExcerpt({ excerpt, account, where }: ExcerptSelection, selected: FrameColumnSelection[]): Column[] {
  const source = createMemorySource("the table", excerpt.bytes);
  const hasLines = excerpt.coverage === "file";
  const layout = { ...account.layout, hints: { ...account.layout.hints, success: undefined } };
  const rows = hasLines ? layout.hints.rows : undefined;
  const plan = createFramePlan(layout, { columns: selected, where, rows }, source.name);
  for (const column of plan.numbers) {
    const { notation } = account.columns.find(({ field }) => field === column.field) ?? column;
    if (notation !== "boolean") column.notation = notation;
  }
  const block = new BlockReader(source, layout.separator, hasLines ? layout.data : { ...layout.data, to: source.size });
  const columns = new BlockColumns(plan, block);
  const computeMask = createRowFilter(plan, columns);
  const excludedBounds = hasLines ? account.excludedLines.flatMap(({ from, to }) => [from, to + 1]) : [];
  const frame = plan.frame ?? [];
  const parts = frame.map((): Float64Array[] => []);
  while (block.next()) {
    columns.load();
    const mask = computeMask();
    const taken: number[] = [];
    for (let row = 0; row < columns.size; row++) {
      const isExcluded = countLessOrEqual(excludedBounds, columns.lines[row]) % 2 === 1;
      if (!isExcluded && (!mask || Math.abs(mask[row]) > 0)) taken.push(row);
    }
    frame.forEach(({ type, index }, position) => {
      const cells = (type === "numeric" ? columns.numbers : columns.labels)[index];
      const part = new Float64Array(taken.length);
      for (let row = 0; row < part.length; row++) part[row] = cells[taken[row]];
      parts[position].push(part);
    });
  }
  return frame.map(({ type, index }, position): Column => {
    const values = concatenate(parts[position]);
    if (type === "numeric") return { type, values };
    const { entries } = columns.labelColumns[index];
    const codes = new Int32Array(values).map((id) => (entries[id].isMissing ? MISSING_CODE : id));
    return { type, codes, levels: entries.map(({ label }) => label) };
  });
}

/**
 * Reads `required` and `optional` columns, in that order, without validating a cell or skipping an incomplete row.
 * An optional column that cannot be read is `undefined`.
 */
export function readExcerptColumns(
  selection: ExcerptSelection,
  required: FrameColumnSelection[],
  optional: FrameColumnSelection[],
): (Column | undefined)[] {
  try {
    return scanExcerpt(selection, [...required, ...optional]);
  } catch (error) {
    if (!(error instanceof InputError) || optional.length === 0) throw error;
    if (optional.length === 1) return [...scanExcerpt(selection, required), undefined];
    const middle = optional.length >> 1;
    return [
      ...readExcerptColumns(selection, required, optional.slice(0, middle)),
      ...readExcerptColumns(selection, required, optional.slice(middle)).slice(required.length),
    ];
  }
}
