import { InputError } from "../../core/errors";
import type { LayoutHints } from "../../core/io/csv/structure/layout";
import type { TableOrigin } from "../../core/io/formats/origin";
import type { ByteSource } from "../../core/io/source";
import type { OpenFile } from "../sources";

export interface TablePart {
  file: OpenFile;
  /** The columns that its path gives, as `year=2024/` does. */
  partition: Record<string, string | null>;
}

/** The open files of one table. There are several only in a directory. */
export interface TableInput {
  name: string;
  parts: TablePart[];
  isDirectory: boolean;
  /** Earlier benchmark results, to compare with. */
  before?: OpenFile;
  hints: LayoutHints;
}

/** A table as text, and how to read it. The caller closes `file`. */
export interface ConvertedTable {
  file: OpenFile;
  hints: LayoutHints;
}

export interface TableFormat {
  matches(source: ByteSource): boolean;
  /** If `fields` is given, no other column will be analysed. */
  convert(input: TableInput, fields?: number[]): Promise<ConvertedTable>;
}

export function createTextFile(name: string, text: string): OpenFile {
  const bytes = new TextEncoder().encode(text);
  return { name, size: bytes.length, bytes };
}

/** The hints for text that `formatRecord` wrote under a header. */
export function createRecordHints({ name, hints }: TableInput, origin: TableOrigin): LayoutHints {
  if (hints.rows || hints.header !== undefined || hints.separator) {
    throw new InputError(
      `${name} is not lines of text, so a separator, a header line or a range of lines does not apply. Leave it out, and select rows with a filter.`,
    );
  }
  return { ...hints, separator: "comma", header: 1, encoding: "utf-8", origin };
}
