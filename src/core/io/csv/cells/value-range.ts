import { range } from "../../../math/arrays";
import { measureSpan } from "../../../math/value-span";

/** The extremes of a column, apart from values that may be codes for missing. */
export interface ValueRange {
  min: number;
  max: number;
  /** The first line of each such value, unless it lies among the others. */
  codeLines: Map<number, number>;
}

/** Runs of nines: 99, -9, 999.9, -9999, and -7999 as data loggers write it. */
const CODES = new Set(
  range(12).flatMap((index) => {
    const nines = "9".repeat(index + 1);
    const negatives = ["", ".9", ".99", ".999", ".9999"].map((fraction) => -Number(nines + fraction));
    const prefixed = index < 2 ? [] : range(8).map((digit) => -Number(`${digit + 1}${nines}`));
    return [...negatives, ...prefixed, ...(index > 0 ? negatives.map(Math.abs) : [])];
  }),
);

export function isMissingCode(value: number): boolean {
  return CODES.has(value);
}

/** Adds the rows of one block that pass `mask`. */
export function extendRange(
  extremes: ValueRange,
  values: Float64Array,
  { size, lines }: { size: number; lines: Int32Array },
  mask: Float64Array | undefined,
): void {
  const { minIndex, maxIndex } = measureSpan(values, size);
  if (size === 0 || !(values[minIndex] < extremes.min || values[maxIndex] > extremes.max)) return;
  if (mask || CODES.has(values[minIndex]) || CODES.has(values[maxIndex]))
    return extendRangeByRows(extremes, values.subarray(0, size), lines, mask);
  extremes.min = Math.min(extremes.min, values[minIndex]);
  extremes.max = Math.max(extremes.max, values[maxIndex]);
}

function extendRangeByRows(extremes: ValueRange, values: Float64Array, lines: Int32Array, mask?: Float64Array): void {
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (!(value < extremes.min || value > extremes.max) || (mask && !(Math.abs(mask[index]) > 0))) continue;
    if (!CODES.has(value)) {
      extremes.min = Math.min(extremes.min, value);
      extremes.max = Math.max(extremes.max, value);
    } else if (!extremes.codeLines.has(value)) extremes.codeLines.set(value, lines[index]);
  }
}

/** Whether `code` lies so far outside the other values that it is unlikely to be one of them. */
export function isFarOutside(code: number, { min, max }: Pick<ValueRange, "min" | "max">): boolean {
  const gap = Math.max(min - code, code - max);
  const hasOtherSign = code < 0 && (code <= -99 ? min >= 0 : min > 9);
  return min <= max && (hasOtherSign || gap > Math.max(max - min, 0.3 * Math.abs(code)));
}
