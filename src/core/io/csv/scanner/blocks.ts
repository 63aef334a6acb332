import { LIMITS } from "../../../limits";
import type { Separator } from "../../../spec/request";
import { BLOCK_BYTES, BUFFERS } from "./buffers";
import { CR, LF } from "./characters";
import { type ByteSource, readBytes, LineError } from "../../source";
import { reserveBuffers, Tokenizer } from "./tokenizer";

/** The rows that start from byte `from` and before byte `to`. The first is on line `line`. */
export interface Span {
  from: number;
  to: number;
  line: number;
}

/** Whole rows: the bytes up to `to`, and the lines up to `nextLine`. */
export interface Extent extends Span {
  nextLine: number;
}

/** Capacity for the row that crosses the end of a span. A longer one takes a second reading. */
const OVERHANG = 1024;

/** Spans that start before this offset begin with small blocks, so that fewer bytes pass through unoptimized loops. */
const WARM_UP_BYTES = 8e6;
const FIRST_BLOCK_BYTES = 32 * 1024;

/** Streams a span as blocks of whole rows, in constant memory. A block lies in `BUFFERS`. */
export class BlockReader {
  readonly tokens: Tokenizer;
  /** The rows of this block. */
  rows = 0;
  /** The byte and line at which this block starts; after the last block, those at which the span ended. */
  position: number;
  line: number;
  /** Whether this block's last row ends the source without a line end, and so may be half written. */
  endsBare = false;
  /** Where this block ends, which the buffers may no longer tell when the next is asked for. */
  end: { position: number; line: number };
  private capacity: number;

  constructor(
    readonly source: ByteSource,
    separator: Separator,
    private readonly span: Span,
    blockBytes: number = BLOCK_BYTES,
  ) {
    this.capacity = Math.max(2, blockBytes);
    this.tokens = new Tokenizer(separator);
    this.position = span.from;
    this.line = span.line;
    this.end = { position: span.from, line: span.line };
  }

  get bytes(): Uint8Array {
    return BUFFERS.bytes;
  }

  /** Of this block's rows from `first` up to `end`. */
  getExtent(first: number, end: number): Extent {
    const from = this.position + this.tokens.getRowStart(first);
    const to = this.position + this.tokens.getRowStart(end);
    return { from, to, line: this.getLine(first), nextLine: this.getLine(end) };
  }

  getLine(row: number): number {
    return this.line + BUFFERS.linesBefore[row];
  }

  next(): boolean {
    this.position = this.end.position;
    this.line = this.end.line;
    this.rows = 0;
    if (this.position >= Math.min(this.span.to, this.source.size)) return false;
    const growingBytes = Math.max(FIRST_BLOCK_BYTES, Math.floor((this.position - this.span.from) / 2));
    const preferredEnd = this.span.from < WARM_UP_BYTES ? this.position + growingBytes : Infinity;
    for (let until = Math.min(this.span.to + OVERHANG, preferredEnd); !this.load(until); until = Infinity) {
      if (until < this.position + this.capacity) continue;
      if (this.capacity > LIMITS.rowBytes) {
        this.fail(`a row is over ${LIMITS.rowBytes / 2 ** 20} MB long. Look for a quote that is never closed.`);
      }
      this.capacity = Math.min(4 * this.capacity, LIMITS.rowBytes + 2);
    }
    this.rows = this.tokens.rows;
    while (this.position + this.tokens.getRowStart(this.rows - 1) >= this.span.to) this.rows--;
    const end = this.position + this.tokens.getRowStart(this.rows);
    this.endsBare &&= end > this.source.size;
    this.end = { position: Math.min(end, this.source.size), line: this.getLine(this.rows) };
    return true;
  }

  /** Scans a buffer's worth, but not past byte `until`, and says whether it held a whole row. */
  private load(until: number): boolean {
    reserveBuffers(this.capacity);
    const { bytes } = BUFFERS;
    const requestedBytes = Math.min(this.capacity - 1, Math.min(until, this.source.size) - this.position);
    let length = this.source.read(bytes.subarray(0, requestedBytes), this.position);
    if (length < requestedBytes) this.fail("the file was cut short while it was being read. Try again.");
    const atEnd = this.position + length >= this.source.size;
    this.endsBare = atEnd && bytes[length - 1] !== LF && bytes[length - 1] !== CR;
    if (this.endsBare) bytes[length++] = LF;
    // A CR at the edge may be half of a CRLF.
    else if (!atEnd && bytes[length - 1] === CR) length--;
    this.tokens.scan(length);
    if (this.tokens.rows > 0) return true;
    if (atEnd || this.tokens.runawayQuote) {
      this.fail('a quote (") opens a field and never closes it. Add the closing quote, or remove this one.');
    }
    return false;
  }

  private fail(problem: string): never {
    throw new LineError(this.source.name, this.line, problem);
  }
}

/** The first start of a line at or after `position`, or `limit`. It is a row's start unless it lies within quotes. */
export function findNextLineStart(source: ByteSource, position: number, limit: number): number {
  const step = 4096;
  for (let from = position - 1; from < limit; from += step) {
    const bytes = readBytes(source, from, step + 1);
    const end = bytes.findIndex((byte, i) => i < step && (byte === LF || (byte === CR && bytes[i + 1] !== LF)));
    if (end >= 0) return Math.min(from + end + 1, limit);
  }
  return limit;
}
