import { range } from "../../../src/core/math/arrays";
import type { Interval } from "../../../src/core/math/order-statistics";
import { formatExact, formatToDecimalExponent } from "../../../src/core/text/numbers";
import { formatInteger } from "../../../src/core/text/text";
import type { Axis } from "./plot";

// Chart.js generates no ticks for spans under 1e-14, and data near 1e-19 are valid input.

export interface Tick {
  value: number;
  label: string;
}

function createLinearTicks(
  [low, high]: Interval,
  maxCount: number,
  minStep: number,
  label: (value: number, decimalExponent: number) => string,
): Tick[] {
  const minimumStep = Math.max((high - low) / maxCount, minStep, Math.max(Math.abs(low), Math.abs(high)) * 1e-14);
  const decimalExponent = Math.floor(Math.log10(minimumStep));
  const factor = [1, 2, 5, 10].find((candidate) => candidate * 10 ** decimalExponent >= minimumStep) ?? 10;
  const step = factor * 10 ** decimalExponent;
  const first = Math.ceil(low / step - 1e-9);
  return range(Math.max(0, Math.floor(high / step + 1e-9) - first + 1)).map((index) => {
    const value = (first + index) * step;
    return { value, label: value === 0 ? "0" : label(value, factor === 10 ? decimalExponent + 1 : decimalExponent) };
  });
}

function createLogTicks([low, high]: Interval, maxCount: number): Tick[] {
  const powers = createLinearTicks([low, high], maxCount, 1, (power) =>
    formatToDecimalExponent(10 ** power, Math.round(power)),
  ).map((tick) => (tick.value === 0 ? { value: 0, label: "1" } : tick));
  if (high - low > 2.5) return powers;
  return range(4)
    .flatMap((offset) => [1, 3].map((digit) => [digit, Math.floor(low) + offset]))
    .map(([digit, power]) => ({
      value: Math.log10(digit) + power,
      label: formatToDecimalExponent(digit * 10 ** power, power),
    }))
    .filter(({ value }) => value >= low && value <= high);
}

/** As many round values as fit along `pixels`, and at least two. */
export function createTicks({ ticks, names }: Axis, span: Interval, pixels: number, isHorizontal: boolean): Tick[] {
  if (names) return names.map((label, value) => ({ value, label }));
  if (ticks === "none" || !(span[1] > span[0])) return [];
  const createTicksUpTo = (maxCount: number): Tick[] =>
    ticks === "log"
      ? createLogTicks(span, maxCount)
      : ticks === "whole"
        ? createLinearTicks(span, maxCount, 1, formatInteger)
        : createLinearTicks(span, maxCount, 0, formatToDecimalExponent);
  const maxLabelLength = Math.max(...createTicksUpTo(5).map(({ label }) => label.length));
  let maxCount = Math.max(2, Math.min(8, pixels / (isHorizontal ? 7 * maxLabelLength + 22 : 28)));
  while (createTicksUpTo(maxCount).length < 2 && maxCount < 6) maxCount *= 1.25;
  return createTicksUpTo(maxCount);
}

/** A round offset to subtract from tick labels that would differ only in their last digits, else 0. */
export function getAxisOrigin({ span: [low, high], ticks, names }: Axis): number {
  if (ticks || names || !(Math.abs(low) > 3000 * (high - low))) return 0;
  return Number(formatToDecimalExponent((low + high) / 2, Math.ceil(Math.log10(high - low)) + 1));
}

/** "mu − 1e9". */
export function formatOffsetTitle(origin: number, title: string = "value"): string {
  const [plain, exponential] = [formatExact(Math.abs(origin)), Math.abs(origin).toExponential().replace("e+", "e")];
  return `${title} ${origin > 0 ? "−" : "+"} ${exponential.length < plain.length ? exponential : plain}`;
}
