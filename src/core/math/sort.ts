import { insertElement, tryBucketSort } from "./bucket-sort";

const MAX_DIGIT_BITS = 11;
const counts = new Int32Array(3 << MAX_DIGIT_BITS);

/** The leading bits of a key that the radix sort uses. Few values rarely share even a short key. */
interface Radix {
  digitBits: number;
  digitCount: 2 | 3;
}

function chooseRadix(length: number): Radix {
  return { digitBits: length <= 512 ? 9 : MAX_DIGIT_BITS, digitCount: length <= 8192 ? 2 : 3 };
}

export interface Sorting {
  /** `sorted[i]` is `values[order[i]]`. */
  order: Int32Array;
  sorted: Float64Array;
}

/**
 * Sorts `values`, which hold no NaN, into `into`, and overwrites `scratch`. All have the same length.
 */
export function argsort(values: Float64Array, into: Sorting, scratch: Float64Array): void {
  if (!tryBucketSort(values, into.order, into.sorted)) sortByRadix(values, into, scratch);
}

/** A radix sort on single-precision keys does nearly all the work; values that share a key are then put right. */
function sortByRadix(values: Float64Array, into: Sorting, scratch: Float64Array): void {
  const { length } = values;
  const { order, sorted } = into;
  const keys = new Int32Array(scratch.buffer, scratch.byteOffset, length);
  const otherKeys = new Int32Array(scratch.buffer, scratch.byteOffset + 4 * length, length);
  const otherOrder = new Int32Array(sorted.buffer, sorted.byteOffset, length);
  const { digitBits, digitCount } = chooseRadix(length);
  const droppedBits = Math.max(0, 32 - digitBits * digitCount);
  if (digitCount === 3) {
    makeKeys(values, keys, otherOrder, digitBits, droppedBits);
    distribute(keys, otherOrder, otherKeys, order, 0, digitBits);
  } else makeKeys(values, otherKeys, order, digitBits, droppedBits);
  distribute(otherKeys, order, keys, otherOrder, digitCount - 2, digitBits);
  distribute(keys, otherOrder, otherKeys, order, digitCount - 1, digitBits);
  gather(values, into);
  settleEqualKeys(values, otherKeys, into);
}

/** Fills `sorted` from an `order` that is already known. */
function gather(values: Float64Array, { order, sorted }: Sorting): void {
  for (let i = 0; i < order.length; i++) sorted[i] = values[order[i]];
}

/** A centre and scale that spend single precision on the differences between values, not on a common offset. */
function chooseKeyScale(values: Float64Array): [centre: number, scale: number] {
  const probes = [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => values[Math.floor(share * values.length)]);
  const finite = probes.filter(Number.isFinite).sort((a, b) => a - b);
  const scale = 1 / (finite[finite.length - 1] - finite[0]);
  return [finite[finite.length >> 1] ?? 0, scale > 0 && scale < Infinity ? scale : 1];
}

function makeKeys(
  values: Float64Array,
  keys: Int32Array,
  order: Int32Array,
  digitBits: number,
  droppedBits: number,
): void {
  const [centre, scale] = chooseKeyScale(values);
  const floats = new Float32Array(keys.buffer, keys.byteOffset, keys.length);
  const bucketCount = 1 << digitBits;
  const mask = bucketCount - 1;
  const hasThirdDigit = droppedBits === 0;
  counts.fill(0, 0, (hasThirdDigit ? 3 : 2) * bucketCount);
  for (let i = 0; i < values.length; i++) {
    // Adding 0 turns −0 into 0.
    floats[i] = (values[i] - centre) * scale + 0;
    const bits = keys[i];
    const key = ((bits ^ ((bits >> 31) | (1 << 31))) >>> droppedBits) | 0;
    keys[i] = key;
    order[i] = i;
    counts[key & mask]++;
    counts[bucketCount + ((key >>> digitBits) & mask)]++;
    if (hasThirdDigit) counts[2 * bucketCount + (key >>> (2 * digitBits))]++;
  }
}

function distribute(
  keys: Int32Array,
  order: Int32Array,
  toKeys: Int32Array,
  toOrder: Int32Array,
  digit: number,
  digitBits: number,
): void {
  const mask = (1 << digitBits) - 1;
  const next = counts.subarray(digit << digitBits, (digit + 1) << digitBits);
  for (let bucket = 0, start = 0; bucket <= mask; bucket++) {
    const size = next[bucket];
    next[bucket] = start;
    start += size;
  }
  const shift = digit * digitBits;
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    const position = next[(key >>> shift) & mask]++;
    toKeys[position] = key;
    toOrder[position] = order[i];
  }
}

function settleEqualKeys(values: Float64Array, keys: Int32Array, into: Sorting): void {
  const { sorted } = into;
  for (let i = 1; i < sorted.length; i++) {
    if (sorted[i] >= sorted[i - 1]) continue;
    let from = i - 1;
    while (from > 0 && keys[from - 1] === keys[i]) from--;
    while (i + 1 < sorted.length && keys[i + 1] === keys[i]) i++;
    sortRun(values, into, from, i + 1);
  }
}

function sortRun(values: Float64Array, { order, sorted }: Sorting, from: number, to: number): void {
  if (to - from <= 24) {
    for (let i = from + 1; i < to; i++) insertElement(order, sorted, from, i);
    return;
  }
  const run = order.subarray(from, to).sort((a, b) => values[a] - values[b] || 0);
  gather(values, { order: run, sorted: sorted.subarray(from, to) });
}

function allFinite(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return false;
  return true;
}

/** The finite values in ascending order, in a new array. */
export function sortFiniteValues(values: Float64Array): Float64Array {
  const finite = allFinite(values) ? values : values.filter(Number.isFinite);
  const into = { order: new Int32Array(finite.length), sorted: new Float64Array(finite.length) };
  argsort(finite, into, new Float64Array(finite.length));
  return into.sorted;
}
