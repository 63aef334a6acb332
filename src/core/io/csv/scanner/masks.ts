import type { Separator } from "../../../spec/request";
import { BUFFERS } from "./buffers";
import { CR, HASH, isAligned, LF, QUOTE, SEPARATOR_BYTES, SPACE, TAB } from "./characters";

// The tokenizer's bit work: what it does for every byte, with no branch that depends on one.
// The `| 0` keep the compiler to 32-bit arithmetic without overflow checks.

/** How far the lists in `BUFFERS` are filled. */
export interface Counts {
  doubtfulCount: number;
  markCount: number;
  rows: number;
}

/** For every two adjacent bytes, their bits of `fieldEnds`, and in the high byte those of `specials`. */
const pairs = new Uint16Array(1 << 16);
let pairsAreFor: Separator | undefined;

export function setByteClasses(separator: Separator): void {
  if (pairsAreFor === separator) return;
  pairsAreFor = separator;
  const endBytes = separator === "none" || isAligned(separator) ? [LF] : [LF, SEPARATOR_BYTES[separator]];
  const specialBytes = [LF, CR, QUOTE, HASH, ...(isAligned(separator) ? [SPACE, TAB] : [])];
  const classifyByte = (byte: number): number => +endBytes.includes(byte) | (+specialBytes.includes(byte) << 8);
  const marked = [...endBytes, ...specialBytes].map((byte) => [byte, classifyByte(byte)]);
  pairs.fill(0);
  for (const [high, bits] of marked) pairs.fill(bits << 1, high << 8, (high + 1) << 8);
  for (const [low, bits] of marked) for (let pair = low; pair < pairs.length; pair += 256) pairs[pair] |= bits;
}

function classifyWord(word: number): number {
  return (pairs[word & 0xffff] + (pairs[word >>> 16] << 2)) | 0;
}

/** Fills the masks of these strides, and lists the doubtful ones. */
export function classifyBytes(counts: Counts, from: number, to: number): void {
  const { words, fieldEnds, specials, doubtfulStrides } = BUFFERS;
  let doubtful = counts.doubtfulCount | 0;
  for (let stride = from | 0; stride < to; stride = (stride + 1) | 0) {
    const wordIndex = stride << 3;
    // Each holds both masks' bits for every other run of eight bytes.
    const even =
      classifyWord(words[wordIndex]) |
      (classifyWord(words[(wordIndex + 1) | 0]) << 4) |
      (classifyWord(words[(wordIndex + 4) | 0]) << 16) |
      (classifyWord(words[(wordIndex + 5) | 0]) << 20);
    const odd =
      classifyWord(words[(wordIndex + 2) | 0]) |
      (classifyWord(words[(wordIndex + 3) | 0]) << 4) |
      (classifyWord(words[(wordIndex + 6) | 0]) << 16) |
      (classifyWord(words[(wordIndex + 7) | 0]) << 20);
    const ends = (even & 0x00ff00ff) | ((odd & 0x00ff00ff) << 8);
    const special = ((even >>> 8) & 0x00ff00ff) | (odd & 0xff00ff00);
    fieldEnds[stride] = ends;
    specials[stride] = special;
    doubtfulStrides[doubtful] = stride;
    doubtful = (doubtful + +((special & ~ends) !== 0)) | 0;
  }
  counts.doubtfulCount = doubtful;
}

/** The position of a mask's lowest bit, given that of its highest. */
export function getLowestBitIndex(mask: number, top: number): number {
  return (top - Math.clz32(mask & ((0 - mask) | 0))) | 0;
}

function countBits(mask: number): number {
  const twos = (mask - ((mask >>> 1) & 0x55555555)) | 0;
  const fours = ((twos & 0x33333333) + ((twos >>> 2) & 0x33333333)) | 0;
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * Lists the field ends and row ends of these strides. It writes a stride's usual number of each whether they are there
 * or not, and the next stride writes over the excess: that costs less than the wrong guesses at a loop's length.
 */
export function listMarks(counts: Counts, from: number, to: number): void {
  const { fieldEnds, specials, marks, firstMark } = BUFFERS;
  let count = counts.markCount | 0;
  let rows = counts.rows | 0;
  for (let stride = from | 0; stride < to; stride = (stride + 1) | 0) {
    const top = (stride << 5) | 31;
    let ends = fieldEnds[stride];
    let rowEnds = ends & specials[stride];
    do {
      const less = (rowEnds - 1) | 0;
      firstMark[(rows + 1) | 0] = (count + countBits(ends & less & ~rowEnds)) | 0;
      rows = (rows + +(rowEnds !== 0)) | 0;
      rowEnds &= less;
    } while (rowEnds !== 0);
    let next = count;
    count = (count + countBits(ends)) | 0;
    do {
      marks[next] = getLowestBitIndex(ends, top);
      marks[(next + 1) | 0] = getLowestBitIndex((ends &= (ends - 1) | 0), top);
      marks[(next + 2) | 0] = getLowestBitIndex((ends &= (ends - 1) | 0), top);
      marks[(next + 3) | 0] = getLowestBitIndex((ends &= (ends - 1) | 0), top);
      marks[(next + 4) | 0] = getLowestBitIndex((ends &= (ends - 1) | 0), top);
      marks[(next + 5) | 0] = getLowestBitIndex((ends &= (ends - 1) | 0), top);
      next = (next + 6) | 0;
    } while ((ends &= (ends - 1) | 0) !== 0);
  }
  counts.markCount = count;
  counts.rows = rows;
}
