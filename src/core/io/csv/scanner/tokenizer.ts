import type { Separator } from "../../../spec/request";
import { runInBatches } from "../../../run-in-batches";
import { BLOCK_BYTES, BUFFERS, allocateBuffers, STRIDE } from "./buffers";
import { CR } from "./characters";
import { classifyBytes, type Counts, listMarks, setByteClasses } from "./masks";
import { Quoting } from "./quoting";

let currentCapacity = BLOCK_BYTES;
/** How many entries of `linesBefore` equal their index, and so serve any block without quoted line breaks. */
let plainlyNumbered = 0;

/** Makes the buffers fit a block of this size. What they held may be lost. */
export function reserveBuffers(capacity: number): void {
  if (capacity <= currentCapacity) return;
  Object.assign(BUFFERS, allocateBuffers(capacity));
  currentCapacity = capacity;
  plainlyNumbered = 0;
}

/** Whether the row between these marks has `width` fields, or `spare` more that is empty. */
export function hasWidth(first: number, next: number, width: number, spare: number): boolean {
  const { bytes, marks } = BUFFERS;
  const last = (first + width) | 0;
  return next === last || (next - last === spare && bytes[marks[last] + 1] <= CR && marks[next] - marks[last] <= 2);
}

/** Finds the rows and fields in `BUFFERS`, without making a string. It is the only tokenizer, for data and draws. */
export class Tokenizer implements Counts {
  doubtfulCount = 0;
  markCount = 0;
  /** The complete rows found. Index `rows` describes the start of the incomplete one after them. */
  rows = 0;
  /** Whether scanning stopped at a quote that swallowed lines and was closed in the middle of a later field. */
  runawayQuote = false;

  constructor(readonly separator: Separator) {}

  getRowStart(row: number): number {
    return BUFFERS.marks[BUFFERS.firstMark[row]] + 1;
  }

  getWidth(row: number): number {
    return BUFFERS.firstMark[row + 1] - BUFFERS.firstMark[row];
  }

  /** Takes every separator and line end for what it seems, lets the quotes correct that, and lists what is left. */
  scan(length: number): void {
    setByteClasses(this.separator);
    BUFFERS.bytes.fill(0, length, length + STRIDE);
    BUFFERS.marks[0] = -1;
    this.rows = this.doubtfulCount = 0;
    this.markCount = 1;
    runInBatches(classifyBytes, this, 0, Math.ceil(length / STRIDE));
    const quoting = new Quoting(length, this.separator);
    this.runawayQuote = runInBatches(Quoting.settle, quoting, 0, this.doubtfulCount) < this.doubtfulCount;
    runInBatches(listMarks, this, 0, Math.ceil(quoting.finish() / STRIDE));
    if (quoting.breaks.length > 0 || this.rows >= plainlyNumbered) this.numberLines(quoting.breaks);
  }

  private numberLines(quotedBreaks: number[]): void {
    const { linesBefore } = BUFFERS;
    for (let row = quotedBreaks.length > 0 ? 0 : plainlyNumbered, breaks = 0; row <= this.rows; row++) {
      while (breaks < quotedBreaks.length && quotedBreaks[breaks] < this.getRowStart(row)) breaks++;
      linesBefore[row] = row + breaks;
    }
    plainlyNumbered = quotedBreaks.length > 0 ? 0 : this.rows + 1;
  }
}
