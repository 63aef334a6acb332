import { evaluateExpression, evaluateTextTest } from "../../expression/evaluate";
import type { TextTest } from "../../expression/parse";
import type { ColumnBlock } from "./block-columns";
import { isMissingLabel } from "./cells/cell";
import type { ScanPlan } from "./plan";

/**
 * Gives, for each data row of a block, a number that is 0 or NaN unless the plan takes it. The array is valid
 * until the next call. Undefined means all rows.
 */
export function createRowFilter(
  { where, rows: ranges, layout }: ScanPlan,
  columns: ColumnBlock,
): () => Float64Array | undefined {
  const fold = (text: string): string => (layout.hints.labelCase === "merge" ? text.toLowerCase() : text);
  const buffers: Float64Array[] = [];
  let usedCount = 0;
  const allocate = (length: number): Float64Array => {
    if (!(buffers[usedCount]?.length >= length)) buffers[usedCount] = new Float64Array(2 * length);
    return buffers[usedCount++].subarray(0, length);
  };
  // Each distinct label is tested once.
  const resultsByTest = new Map<TextTest, number[]>();
  const createTextPredicate = (test: TextTest): Float64Array => {
    const column = where?.labelIndices.get(test.name) ?? 0;
    const resultById = resultsByTest.get(test) ?? [];
    resultsByTest.set(test, resultById);
    const foldedTest = { ...test, text: fold(test.text) };
    for (const { label, isMissing } of columns.labelColumns[column].entries.slice(resultById.length))
      resultById.push(isMissing && !isMissingLabel(test.text) ? NaN : evaluateTextTest(foldedTest, fold(label)));
    const ids = columns.labels[column];
    const results = allocate(columns.size);
    for (let i = 0; i < results.length; i++) results[i] = resultById[ids[i]];
    return results;
  };
  const getValue = (name: string): Float64Array =>
    columns.numbers[where?.numberIndices.get(name) ?? 0].subarray(0, columns.size);

  return () => {
    if (!where && !ranges) return undefined;
    usedCount = 0;
    const result = where
      ? evaluateExpression(where.expression, { getValue, textTest: createTextPredicate, allocate })
      : 1;
    const mask =
      typeof result === "number" ? new Float64Array(columns.size).fill(result) : ranges ? result.slice() : result;
    for (let i = 0; ranges && i < mask.length; i++) {
      const line = columns.lines[i];
      if (!ranges.some(([from, to]) => line >= from && line <= to)) mask[i] = 0;
    }
    return mask;
  };
}
