import type { Separator } from "../../../spec/request";
import { BUFFERS } from "./buffers";
import { usesBackslashQuotes } from "./backslash-quotes";
import { BACKSLASH, COMMA, CR, HASH, LF, POINT, QUOTE, SEPARATOR_BYTES, SPACE, TAB } from "./characters";
import { getLowestBitIndex } from "./masks";

/** The start of the buffer counts as one. */
function isFieldEnd(offset: number): boolean {
  return offset < 0 || (BUFFERS.fieldEnds[offset >> 5] & (1 << offset)) !== 0;
}

/**
 * Corrects the masks of one buffer at the bytes whose meaning depends on their neighbours: quotes above all, but also
 * a CR, the hash of a comment, and the blanks between aligned columns.
 */
export class Quoting {
  /** The positions of the line ends within quotes. */
  readonly breaks: number[] = [];
  /** Where the open quote is, or −1 outside quotes. */
  private openQuote = -1;
  /** Quotes before this position mean nothing: they are escaped, or in a comment. */
  private literalUntil = 0;
  /** The opening quote of the last field in which a backslash preceded a quote, and whether that is an escape. */
  private backslashField = { openQuote: -1, isEscape: false };

  constructor(
    private readonly length: number,
    private readonly separator: Separator,
  ) {}

  /** Goes through the doubtful strides, and stops short at a quote that has run away. */
  static settle(quoting: Quoting, index: number, end: number): number {
    const { bytes, fieldEnds, specials, doubtfulStrides } = BUFFERS;
    for (; index < end; index++) {
      const stride = doubtfulStrides[index];
      for (let mask = specials[stride] & ~fieldEnds[stride]; mask !== 0; mask &= (mask - 1) | 0) {
        const offset = getLowestBitIndex(mask, (stride << 5) | 31);
        const byte = bytes[offset];
        if (byte === QUOTE) {
          if (offset < quoting.literalUntil) continue;
          if (quoting.openQuote < 0) {
            // Anywhere but at the start of a field, it is an inch mark.
            if (isFieldEnd(offset - 1) || quoting.followsBlanksOnly(offset)) quoting.openQuote = offset;
          } else if (bytes[offset - 1] === BACKSLASH && quoting.isEscaped(offset)) continue;
          else if (bytes[offset + 1] === QUOTE) quoting.literalUntil = offset + 2;
          else if (!quoting.close(offset)) return index;
        } else if (byte === CR) {
          if (bytes[offset + 1] !== LF) fieldEnds[stride] |= 1 << offset;
        } else if (quoting.openQuote < 0) {
          if (byte === HASH) quoting.passComment(offset);
          else if (quoting.startsGap(offset)) {
            fieldEnds[stride] |= 1 << offset;
            specials[stride] ^= 1 << offset;
          }
        }
      }
    }
    return index;
  }

  /** Gives the position up to which the masks hold: nothing ends after a quote that is still open. */
  finish(): number {
    if (this.openQuote >= 0) BUFFERS.fieldEnds[this.openQuote >> 5] &= ~(-1 << this.openQuote);
    return this.openQuote < 0 ? this.length : this.openQuote;
  }

  private isEscaped(offset: number): boolean {
    const { openQuote } = this;
    if (this.backslashField.openQuote !== openQuote) {
      const breaksStandard = BUFFERS.bytes[offset + 1] !== QUOTE && !this.endsField(offset + 1);
      const isEscape = usesBackslashQuotes(openQuote, this.length, this.separator) ?? breaksStandard;
      this.backslashField = { openQuote, isEscape };
    }
    return this.backslashField.isEscape;
  }

  private followsBlanksOnly(offset: number): boolean {
    while (!isFieldEnd(offset - 1) && BUFFERS.bytes[offset - 1] <= SPACE) offset--;
    return isFieldEnd(offset - 1);
  }

  /** Takes back the separators and line ends since the opening quote. False if it turns out to have run away. */
  private close(offset: number): boolean {
    const { fieldEnds, specials } = BUFFERS;
    const last = offset >> 5;
    let within = -1 << this.openQuote;
    for (let stride = this.openQuote >> 5; stride <= last; stride++, within = -1) {
      const quoted = fieldEnds[stride] & within & (stride === last ? ~(-1 << offset) : -1);
      const breaks = quoted & specials[stride];
      if (breaks !== 0 && !this.takeBreaks(breaks, stride, offset)) return false;
      fieldEnds[stride] ^= quoted;
    }
    this.openQuote = -1;
    return true;
  }

  private takeBreaks(breaks: number, stride: number, closingQuote: number): boolean {
    for (; breaks !== 0; breaks &= breaks - 1) this.breaks.push(getLowestBitIndex(breaks, (stride << 5) | 31));
    return this.endsField(closingQuote + 1);
  }

  private passComment(offset: number): void {
    const { bytes } = BUFFERS;
    if (bytes[offset + 1] !== SPACE || (offset > 0 && bytes[offset - 1] !== LF && bytes[offset - 1] !== CR)) return;
    while (offset < this.length && bytes[offset] !== LF && bytes[offset] !== CR) offset++;
    this.literalUntil = offset;
  }

  /** Blanks at the start or the end of a line separate nothing. */
  private startsGap(offset: number): boolean {
    const { bytes } = BUFFERS;
    if (offset === 0 || bytes[offset - 1] <= SPACE) return false;
    if (this.separator === "gaps" && bytes[offset] !== TAB && bytes[offset + 1] > SPACE) return false;
    while (offset < this.length && bytes[offset] <= SPACE && bytes[offset] !== LF && bytes[offset] !== CR) offset++;
    return bytes[offset] > SPACE;
  }

  private endsField(offset: number): boolean {
    const byte = BUFFERS.bytes[offset];
    const separator = SEPARATOR_BYTES[this.separator];
    // A quotation in the prose above a table of blanks may span lines, and end in punctuation.
    const isPunctuation = separator <= SPACE && separator !== TAB && (byte === COMMA || byte === POINT);
    return byte <= SPACE || byte === separator || (isPunctuation && BUFFERS.bytes[offset + 1] <= SPACE);
  }
}
