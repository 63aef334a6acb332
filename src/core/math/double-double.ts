/**
 * Arithmetic with about 32 digits (Dekker 1971). A number is the sum of a high and a low double, which are stored at
 * `offset` and `offset + 1` of an array.
 */

const SPLITTER = 2 ** 27 + 1;

/** Adds `(aHigh + aLow) · (bHigh + bLow)` to the number at `offset`. */
export function addProduct(
  target: Float64Array,
  offset: number,
  aHigh: number,
  aLow: number,
  bHigh: number,
  bLow: number,
): void {
  const product = aHigh * bHigh;
  const aUpper = SPLITTER * aHigh - (SPLITTER * aHigh - aHigh);
  const bUpper = SPLITTER * bHigh - (SPLITTER * bHigh - bHigh);
  const aLower = aHigh - aUpper;
  const bLower = bHigh - bUpper;
  const productError = aUpper * bUpper - product + aUpper * bLower + aLower * bUpper + aLower * bLower;

  const previous = target[offset];
  const total = previous + product;
  const added = total - previous;
  const sumError = previous - (total - added) + (product - added);
  const low = sumError + target[offset + 1] + productError + aHigh * bLow + aLow * bHigh;
  const high = total + low;
  target[offset] = high;
  target[offset + 1] = low - (high - total);
}

/** Divides the number at `offset` by `high + low`, in place. */
export function divideInPlace(target: Float64Array, offset: number, high: number, low: number): void {
  const quotient = target[offset] / high;
  addProduct(target, offset, -quotient, 0, high, low);
  const correction = target[offset] / high;
  target[offset] = quotient + correction;
  target[offset + 1] = correction - (target[offset] - quotient);
}
