import { clamp } from "../math/arrays";
import type { Interval } from "../math/order-statistics";
import { formatInteger } from "./text";

/** What stands for a value that does not exist. */
export const DASH = "–";

const getDecade = (value: number): number => Math.floor(Math.log10(Math.abs(value)) + 1e-12);

/** A value, down to the digit that is worth 10 to the power `exponent`. */
export function formatToDecimalExponent(value: number, exponent: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? DASH : value > 0 ? "∞" : "-∞";
  const isZero = Math.abs(value) < 0.5 * 10 ** exponent;
  if (isZero) return exponent < 0 && exponent >= -6 ? (0).toFixed(-exponent) : "0";
  const size = getDecade(value);
  const digits = clamp(size - exponent + 1, 1, 15);
  const manyZeros = size < -4 || (size >= 6 && exponent > 2) || size >= 15;
  if (manyZeros) return value.toExponential(digits - 1).replace("e+", "e");
  const last = Math.max(exponent, size - 14);
  return last <= 0 ? value.toFixed(-last) : String(Math.round(value / 10 ** last) * 10 ** last);
}

export function formatSignificant(value: number, digits: number = 3): string {
  return value === 0 ? "0" : formatToDecimalExponent(value, getDecade(Number(value.toPrecision(digits))) - digits + 1);
}

/** A number that the user gave, or a cell's value: every digit is real. */
export function formatExact(value: number): string {
  return Number.isNaN(value) ? DASH : String(Number(value.toPrecision(15))).replace("e+", "e");
}

/** The exponent of the second digit of a quarter of the interval, which is about one sd. Further digits are noise. */
function getNoiseExponent([low, high]: Interval): number {
  return getDecade((high - low) / 4) - 1;
}

/** Whether the interval lies on one side of 0, and spans over a factor of ten, as that of a skewed variance does. */
function spansDecades([low, high]: Interval): boolean {
  return (low > 0 || high < 0) && Math.max(low / high, high / low) > 10;
}

/** Formats a quantity's values for a sentence. A value that cannot be 0 keeps at least two digits. */
export function createIntervalFormatter(interval: Interval): (value: number) => string {
  const exponent = getNoiseExponent(interval);
  if (!Number.isFinite(exponent)) return (value) => formatExact(Number(value.toPrecision(6)));
  const keepsDigits = spansDecades(interval);
  return (value) =>
    formatToDecimalExponent(value, keepsDigits && value !== 0 ? Math.min(exponent, getDecade(value) - 1) : exponent);
}

/** Formats a table's row at one precision, unless its values differ by so many decades that no one precision serves. */
export function createRowFormatter(interval: Interval): (value: number) => string {
  const exponent = getNoiseExponent(interval);
  const finest = spansDecades(interval) ? Math.min(exponent, ...interval.map((end) => getDecade(end) - 1)) : exponent;
  const format =
    exponent - finest <= 3
      ? (value: number) => formatToDecimalExponent(value, finest)
      : createIntervalFormatter(interval);
  // The mean and sd of a heavy tail can lie far beyond the interval, where its precision means nothing.
  const limit = 10 * Math.max(...interval.map(Math.abs));
  return (value) => (Math.abs(value) > limit && limit > 0 ? formatSignificant(value) : format(value));
}

/** Never rounds a doubt away: 0.9996 is "over 99.9%", not "100%". */
export function formatProbability(p: number): string {
  if (Number.isNaN(p)) return DASH;
  if (p >= 0.9995) return "over 99.9%";
  if (p < 0.0005) return "under 0.1%";
  return `${(100 * p).toFixed(p > 0.9 || p < 0.1 ? 1 : 0)}%`;
}

/** A level or other share that the user chose. */
export function formatPercent(share: number): string {
  return `${formatExact(100 * share)}%`;
}

export function formatRhat(rhat: number): string {
  return rhat >= 10 ? formatSignificant(rhat, 2) : formatToDecimalExponent(rhat, -3);
}

export function formatEss(ess: number): string {
  return Number.isFinite(ess) ? formatInteger(ess) : DASH;
}
