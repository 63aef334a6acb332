import { LIMITS } from "../../../limits";
import { range } from "../../../math/arrays";
import type { Separator } from "../../../spec/request";
import { BlockReader, type Span } from "./blocks";
import { BUFFERS } from "./buffers";
import { type Cell, interpretCell } from "../cells/cell";
import { HASH, QUOTE, SPACE } from "./characters";
import { createDecoder, detectEncoding } from "../../encoding";
import { type Excerpt, decodeField, decodeExcerpt } from "./field-text";
import type { ByteSource } from "../../source";

/** A whole small file as text, such as a CODA index. */
export function decodeRawText(bytes: Uint8Array, from: number, to: number): string {
  const part = bytes.slice(from, to);
  return createDecoder(detectEncoding(part)).decode(part);
}

/** One row, copied out of its block, for work that is not in a hurry. */
export class Row {
  readonly width: number;
  /** Its first line, and that of the next row. */
  readonly line: number;
  readonly nextLine: number;
  /** Its first byte in the source, and that of the next row. */
  readonly start: number;
  readonly end: number;
  readonly bytes: Uint8Array;
  /** Field `f` lies between `marks[f]` and `marks[f + 1]` in `bytes`, both excluded. */
  readonly marks: number[] = [];
  readonly excerpt: Excerpt;
  private readonly fieldTexts: string[] = [];
  private readonly cells: Cell[] = [];
  private holdsNumber?: boolean;

  constructor(block: BlockReader, index: number) {
    const { tokens } = block;
    const { bytes, marks, firstMark } = BUFFERS;
    const [from, to] = [tokens.getRowStart(index), tokens.getRowStart(index + 1)];
    this.width = tokens.getWidth(index);
    this.line = block.getLine(index);
    this.nextLine = block.getLine(index + 1);
    this.start = block.position + from;
    this.end = block.position + to;
    this.bytes = bytes.slice(from, to);
    for (let mark = firstMark[index]; mark <= firstMark[index + 1]; mark++) this.marks.push(marks[mark] - from);
    this.excerpt = { source: block.source, position: this.start, bytes: this.bytes };
  }

  text(field: number): string {
    if (field >= this.width) return "";
    return (this.fieldTexts[field] ??= decodeField(this.excerpt, this.marks[field] + 1, this.marks[field + 1]));
  }

  texts(): string[] {
    return range(this.width).map((field) => this.text(field));
  }

  /** The whole row as it stands, without its line end. */
  whole(): string {
    return decodeExcerpt(this.excerpt, 0, Math.min(this.bytes.length, LIMITS.labelBytes)).trimEnd();
  }

  cell(field: number): Cell {
    return (this.cells[field] ??= interpretCell(this.text(field)));
  }

  /** Whether a field holds a measurement: a number, a truth value or a bound. */
  isNumber(field: number): boolean {
    const { kind } = this.cell(field);
    return kind !== "text" && kind !== "missing";
  }

  hasNumber(): boolean {
    for (let field = 0; this.holdsNumber === undefined && field < this.width; field++)
      if (this.isNumber(field)) this.holdsNumber = true;
    return (this.holdsNumber ??= false);
  }

  isQuoted(field: number): boolean {
    return this.getFirstByte(field) === QUOTE;
  }

  /** Whether every field from this one on is empty. */
  isEmptyFrom(first: number): boolean {
    for (let field = first; field < this.width; field++) if (this.text(field) !== "") return false;
    return true;
  }

  isBlank(): boolean {
    return this.isEmptyFrom(0);
  }

  startsWithHash(): boolean {
    return this.getFirstByte(0) === HASH;
  }

  /** Whether it has this many fields, apart from empty ones at its end. */
  fits(width: number): boolean {
    return this.width >= width && this.isEmptyFrom(width);
  }

  private getFirstByte(field: number): number | undefined {
    for (let offset = this.marks[field] + 1; offset < this.marks[field + 1]; offset++) {
      if (this.bytes[offset] > SPACE) return this.bytes[offset];
    }
    return undefined;
  }
}

export function* readRows(source: ByteSource, separator: Separator, span: Span): Generator<Row, void> {
  const block = new BlockReader(source, separator, span, 4096);
  // A block's rows are all copied before the first is handed out, since the caller may start another reader.
  while (block.next()) yield* range(block.rows).map((index) => new Row(block, index));
}
