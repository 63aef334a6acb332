import type { Draws } from "../../draws/draws";
import type { Finding } from "../../finding";
import type { DecimalMark, Separator } from "../../spec/request";
import type { ByteSource } from "../source";
import type { DrawsTable, TableSpec } from "./draws-table";
import type { Head } from "./head";

export interface Assembled {
  draws: Draws;
  findings: Finding[];
}

/** What the user says about how files of draws are written. */
export interface ParseOptions {
  columns?: string[];
  separator?: Separator;
  decimal?: DecimalMark;
  header?: number;
}

/** A text format of draws. Reading its rows, also while they are being written, is common to all. */
export interface DrawsFormat {
  id: string;
  /** Decided by content, never by the file's extension. */
  matches(head: Head): boolean;
  /** Where the rows start and how they are written. Refuses output that is no chain. */
  describe(source: ByteSource, head: Head, options: ParseOptions): TableSpec;
  /** Makes chains of the rows read so far, one table for each file. */
  assemble(tables: DrawsTable[]): Assembled;
}
