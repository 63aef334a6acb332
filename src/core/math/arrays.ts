export function range(length: number): number[] {
  const indices: number[] = [];
  for (let index = 0; index < length; index++) indices.push(index);
  return indices;
}

/** `points` evenly spaced values, both ends included. */
export function linspace(from: number, to: number, points: number): number[] {
  return range(points).map((index) => (index === points - 1 ? to : from + ((to - from) * index) / (points - 1)));
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** Four at a time, since the checks of an iteration cost as much as its arithmetic. */
export function computeDotProduct(a: Float64Array, b: Float64Array, length: number = a.length): number {
  let first = 0;
  let second = 0;
  let i = 0;
  for (; i <= (length - 1) % 4; i++) first += a[i] * b[i];
  for (; i < length; i += 4) {
    first += a[i] * b[i] + a[i + 1] * b[i + 1];
    second += a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3];
  }
  return first + second;
}

/** Adds `factor` times `values` to `target`, also four at a time. */
export function addScaled(target: Float64Array, values: Float64Array, factor: number): void {
  const { length } = target;
  let i = 0;
  for (; i < length - 3; i += 4) {
    target[i] += factor * values[i];
    target[i + 1] += factor * values[i + 1];
    target[i + 2] += factor * values[i + 2];
    target[i + 3] += factor * values[i + 3];
  }
  for (; i < length; i++) target[i] += factor * values[i];
}

export function addSquares(totals: Float64Array, values: Float64Array, divisor: number = 1): void {
  for (let i = 0; i < totals.length; i++) totals[i] += (values[i] * values[i]) / divisor;
}

export function scaleVector(vector: Float64Array, factor: number): void {
  for (let i = 0; i < vector.length; i++) vector[i] *= factor;
}

/** The least and greatest finite values. */
export function extent(values: ArrayLike<number>): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value < low && value > -Infinity) low = value;
    if (value > high && value < Infinity) high = value;
  }
  return [low, high];
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function sortUnique(values: readonly number[]): number[] {
  return [...new Set(values.filter(Number.isFinite))].sort((a, b) => a - b);
}

/** How many of the ascending values are at most `x`. */
export function countLessOrEqual(ascending: ArrayLike<number>, x: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] <= x) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Overwrites and returns `buffer`, if it has the length of the result. */
export function concatenate(parts: readonly ArrayLike<number>[], buffer?: Float64Array): Float64Array {
  const length = sum(parts.map((part) => part.length));
  const whole = buffer?.length === length ? buffer : new Float64Array(length);
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** The item with the highest score; the first of them on a tie. */
export function maxBy<T>(items: readonly T[], score: (item: T) => number): T {
  const scores = items.map(score);
  return items[scores.reduce((top, value, index) => (value > scores[top] ? index : top), 0)];
}

/** Memory that other threads see without a copy, where the platform has it; a webview does not. */
export function allocateSharedDoubles(length: number): Float64Array {
  const Memory = typeof SharedArrayBuffer === "undefined" ? ArrayBuffer : SharedArrayBuffer;
  return new Float64Array(new Memory(length * Float64Array.BYTES_PER_ELEMENT));
}
