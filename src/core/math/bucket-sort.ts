/** A value's key and its index share one 32-bit word, which leaves longer inputs too short a key. */
const MAX_LENGTH = 32_767;
const MAX_DIGIT_BITS = 9;
/** Bounds the insertion sort: the most moves for each value. */
const MAX_MOVES_PER_VALUE = 6;

// The loops use only these constant arrays, which is twice as fast: see "Hot loops" in docs/architecture.md.
const input = new Float64Array(MAX_LENGTH);
const output = new Float64Array(MAX_LENGTH);
const words = new Int32Array(MAX_LENGTH);
const wordsByLowDigit = new Int32Array(MAX_LENGTH);
const lowStarts = new Int32Array(1 << MAX_DIGIT_BITS);
const highStarts = new Int32Array(1 << MAX_DIGIT_BITS);

/** Moves the element at `position` down among the sorted elements from index `from`. Returns the number of moves. */
export function insertElement(order: Int32Array, sorted: Float64Array, from: number, position: number): number {
  const value = sorted[position];
  const index = order[position];
  let target = position;
  for (; target > from && sorted[target - 1] > value; target--) {
    sorted[target] = sorted[target - 1];
    order[target] = order[target - 1];
  }
  sorted[target] = value;
  order[target] = index;
  return position - target;
}

/** The largest of `sign` times each value. */
function findMax(length: number, sign: number): number {
  let max = -Infinity;
  for (let i = 0; i < length; i++) if (sign * input[i] > max) max = sign * input[i];
  return max;
}

/** Packs each value's key above its index, and counts the keys' two digits. */
function packWords(length: number, min: number, scale: number, digitBits: number): void {
  const mask = (1 << digitBits) - 1;
  const indexBits = 32 - 2 * digitBits;
  for (let i = 0; i < length; i++) {
    const key = ((input[i] - min) * scale) | 0;
    words[i] = (key << indexBits) | i;
    lowStarts[key & mask]++;
    highStarts[key >> digitBits]++;
  }
}

function accumulateCounts(bucketCount: number): void {
  for (let bucket = 0, lowStart = 0, highStart = 0; bucket < bucketCount; bucket++) {
    const lowCount = lowStarts[bucket];
    const highCount = highStarts[bucket];
    lowStarts[bucket] = lowStart;
    highStarts[bucket] = highStart;
    lowStart += lowCount;
    highStart += highCount;
  }
}

function scatterByLowDigit(length: number, shift: number, mask: number): void {
  for (let i = 0; i < length; i++) wordsByLowDigit[lowStarts[(words[i] >> shift) & mask]++] = words[i];
}

function scatterByHighDigit(length: number, shift: number): void {
  for (let i = 0; i < length; i++) words[highStarts[wordsByLowDigit[i] >>> shift]++] = wordsByLowDigit[i];
}

/** Reduces the words to indices, and sorts the values that share a key. Returns false if too many do. */
function gatherValues(length: number, indexMask: number): boolean {
  let max = -Infinity;
  for (let i = 0, moveCount = 0; i < length; i++) {
    const value = (output[i] = input[(words[i] &= indexMask)]);
    if (value >= max) max = value;
    else if ((moveCount += insertElement(words, output, 0, i)) > MAX_MOVES_PER_VALUE * length) return false;
  }
  return true;
}

/**
 * Sorts `values` by equal-width buckets, as suits draws of a light-tailed distribution.
 * Returns false, with nothing written, if the values are too many or too unevenly spread.
 */
export function tryBucketSort(values: Float64Array, order: Int32Array, sorted: Float64Array): boolean {
  const { length } = values;
  if (length > MAX_LENGTH) return false;
  input.set(values);
  const min = -findMax(length, -1);
  const lengthBits = 32 - Math.clz32(length);
  const digitBits = Math.min((32 - lengthBits) >> 1, (lengthBits + 6) >> 1, MAX_DIGIT_BITS);
  const indexBits = 32 - 2 * digitBits;
  const bucketCount = 1 << digitBits;
  const scale = (bucketCount ** 2 - 1) / (findMax(length, 1) - min);
  if (!(scale > 0 && scale < Infinity)) return false;
  lowStarts.fill(0);
  highStarts.fill(0);
  packWords(length, min, scale, digitBits);
  accumulateCounts(bucketCount);
  scatterByLowDigit(length, indexBits, bucketCount - 1);
  scatterByHighDigit(length, indexBits + digitBits);
  if (!gatherValues(length, (1 << indexBits) - 1)) return false;
  order.set(words.subarray(0, length));
  sorted.set(output.subarray(0, length));
  return true;
}
