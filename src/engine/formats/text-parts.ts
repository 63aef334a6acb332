import { InputError } from "../../core/errors";
import { findNextLineStart } from "../../core/io/csv/scanner/blocks";
import { CR, LF, SEPARATOR_BYTES } from "../../core/io/csv/scanner/characters";
import { readRows } from "../../core/io/csv/scanner/row";
import { findLayout, type Layout } from "../../core/io/csv/structure/layout";
import { formatField } from "../../core/io/formats/csv-text";
import type { PartOrigin } from "../../core/io/formats/origin";
import { type ByteSource, getTextStartOffset, readBytes } from "../../core/io/source";
import { maxBy } from "../../core/math/arrays";
import { createFileSource, readBlocks, spool } from "../sources";
import type { ConvertedTable, TableInput } from "./table-format";

const BATCH_ROWS = 10_000;

function readFirstLine(source: ByteSource): { text: string; end: number } {
  const start = getTextStartOffset(source);
  const end = findNextLineStart(source, start + 1, source.size);
  return {
    text: Buffer.from(readBytes(source, start, end - start))
      .toString("latin1")
      .trimEnd(),
    end,
  };
}

/** The rows from byte `from` on, each with `suffix` before its line end. */
function* appendToRows(source: ByteSource, { separator }: Layout, from: number, suffix: string): Generator<Uint8Array> {
  const ending = Buffer.from(`${suffix}\n`);
  const pieces: Uint8Array[] = [];
  for (const { bytes } of readRows(source, separator, { from, to: source.size, line: 1 })) {
    const length = bytes.findLastIndex((byte) => byte !== LF && byte !== CR) + 1;
    pieces.push(bytes.subarray(0, length), length > 0 ? ending : ending.subarray(-1));
    if (pieces.length >= 2 * BATCH_ROWS) yield Buffer.concat(pieces.splice(0));
  }
  yield Buffer.concat(pieces);
}

function countLineEnds(bytes: Uint8Array): number {
  let count = 0;
  for (let offset = 0; (offset = bytes.indexOf(LF, offset) + 1) > 0;) count++;
  return count;
}

/** Joins a directory's text parts under one header, with a column for each partition key. */
export async function joinTextParts({ name, parts, hints }: TableInput): Promise<ConvertedTable> {
  const largest = createFileSource(maxBy(parts, ({ file }) => file.size).file);
  const layout = findLayout(largest, { ...hints, rows: undefined });
  const header = layout.headerLine === 1 ? readFirstLine(largest).text : undefined;
  const keys = [...new Set(parts.flatMap(({ partition }) => Object.keys(partition)))];
  const separator = layout.separator === "none" ? "comma" : layout.separator;
  const delimiter = String.fromCharCode(SEPARATOR_BYTES[separator]);
  const formatSuffix = (values: (string | null)[]): string =>
    values.map((value) => delimiter + formatField(value)).join("");
  const origins: PartOrigin[] = [];
  function* joinParts(): Generator<Uint8Array | string> {
    const headerLineCount = header === undefined ? 0 : 1;
    let lineCount = headerLineCount;
    if (header !== undefined) yield* [Buffer.from(header, "latin1"), `${formatSuffix(keys)}\n`];
    for (const { file, partition } of parts) {
      const source = createFileSource(file);
      const firstLine = readFirstLine(source);
      if (header !== undefined && firstLine.text !== header)
        throw new InputError(
          `In ${name}, ${file.name} has another header than ${largest.name}. Give all parts the same columns.`,
        );
      origins.push({ name: file.name, firstLine: lineCount + 1, lineOffset: lineCount - headerLineCount });
      const from = header === undefined ? getTextStartOffset(source) : firstLine.end;
      const suffix = formatSuffix(keys.map((key) => partition[key]));
      let lastByte = LF;
      for (const block of suffix ? appendToRows(source, layout, from, suffix) : readBlocks(source, from)) {
        lineCount += countLineEnds(block);
        lastByte = block.at(-1) ?? lastByte;
        yield block;
      }
      if (lastByte === LF) continue;
      lineCount++;
      yield "\n";
    }
  }
  const file = await spool(name, joinParts());
  return {
    file,
    hints: {
      ...hints,
      separator: keys.length > 0 ? separator : hints.separator,
      origin: { kind: "parts", parts: origins },
    },
  };
}
