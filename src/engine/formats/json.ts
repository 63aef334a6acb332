import { InputError } from "../../core/errors";
import { convertBenchmarks } from "../../core/io/formats/benchmarks/benchmark-table";
import { readBenchmarkFile } from "../../core/io/formats/benchmarks/benchmark-tools";
import {
  findRecords,
  isJsonObject,
  type JsonObject,
  parseJson,
  RecordWriter,
} from "../../core/io/formats/json-records";
import { type ByteSource, getTextStartOffset, LineError, readBytes } from "../../core/io/source";
import { LIMITS } from "../../core/limits";
import { closeFile, createFileSource, createSizeError, type OpenFile, readBlocks, spool } from "../sources";
import {
  type ConvertedTable,
  createRecordHints,
  createTextFile,
  type TableFormat,
  type TableInput,
} from "./table-format";
import { NO_MISSING_CODE } from "../../core/io/csv/cells/cell-rules";

const BATCH_RECORDS = 10_000;

function readHead(source: ByteSource, length: number): string {
  return Buffer.from(readBytes(source, getTextStartOffset(source), length)).toString("latin1");
}

/** Whether the first line is a whole object, and another follows it. */
function isJsonLines(source: ByteSource): boolean {
  return /^\s*\{[^\n]*\}\s*\n\s*\{/.test(readHead(source, 2 ** 20));
}

function parseDocument(file: OpenFile): unknown {
  if (file.size > LIMITS.documentBytes) throw createSizeError(file.name, LIMITS.documentBytes);
  const text = new TextDecoder().decode(readBytes(createFileSource(file), 0, file.size));
  try {
    return parseJson(text);
  } catch (error) {
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    const location = position ? `, line ${text.slice(0, Number(position)).split("\n").length},` : "";
    throw new InputError(`${file.name}${location} is not valid JSON, or is incomplete. Correct it, or write it again.`);
  }
}

function* readLineBatches(source: ByteSource): Generator<string[]> {
  const decoder = new TextDecoder();
  let pending = "";
  for (const block of readBlocks(source)) {
    const lines = (pending + decoder.decode(block, { stream: true })).split("\n");
    pending = lines.pop() ?? "";
    if (pending.length > LIMITS.rowBytes) throw createSizeError(`A line of ${source.name}`, LIMITS.rowBytes);
    yield lines;
  }
  yield [pending];
}

function* readJsonLines({ parts }: TableInput): Generator<JsonObject[]> {
  for (const { file, partition } of parts) {
    let line = 0;
    const parseLine = (text: string): JsonObject[] => {
      line++;
      if (text.trim() === "") return [];
      try {
        const record = parseJson(text);
        if (isJsonObject(record)) return [Object.assign(record, partition)];
      } catch {
        // Reported below, like any other line that holds no record.
      }
      throw new LineError(file.name, line, "this is not a complete JSON object. Correct the line, or remove it.");
    };
    for (const lines of readLineBatches(createFileSource(file))) yield lines.flatMap(parseLine);
  }
}

function* readArray(records: unknown[], fileName: string): Generator<JsonObject[]> {
  const index = records.findIndex((record) => !isJsonObject(record));
  if (index >= 0) throw new InputError(`${fileName}, record ${index + 1}: this is not a JSON object. Remove it.`);
  for (let start = 0; start < records.length; start += BATCH_RECORDS)
    yield records.slice(start, start + BATCH_RECORDS) as JsonObject[];
}

/** The header has the keys of the first batch. If a later record adds one, the records are written again. */
async function convertRecords(input: TableInput, readBatches: () => Iterable<JsonObject[]>): Promise<ConvertedTable> {
  const hints = createRecordHints(input, { kind: "records", noun: "record" });
  const writer = new RecordWriter(input.name, hints.decimal);
  for (;;) {
    let headerWidth = 0;
    function* formatBatches(): Generator<string> {
      for (const records of readBatches()) {
        const rows = writer.formatRows(records);
        if (headerWidth === 0 && (headerWidth = writer.fields.size) > 0) yield writer.formatHeader();
        yield rows;
      }
    }
    const file = await spool(input.name, formatBatches());
    if (headerWidth === writer.fields.size) return { file, hints };
    closeFile(file);
  }
}

/** JSON Lines, an array of records, or benchmark results. */
export const JSON_FORMAT: TableFormat = {
  matches: (source) => /^\s*(\[\s*)?\{\s*"[^"\n]*"\s*:/.test(readHead(source, 4096)),
  async convert(input) {
    const { name, parts, before, isDirectory } = input;
    const [{ file }] = parts;
    if (isDirectory || isJsonLines(createFileSource(file))) return convertRecords(input, () => readJsonLines(input));
    const document = parseDocument(file);
    const results = readBenchmarkFile(document, name);
    if (!results) return convertRecords(input, () => readArray(findRecords(document, name), name));
    const earlier = before && readBenchmarkFile(parseDocument(before), before.name);
    if (before && !earlier) throw new InputError(`${before.name} holds no benchmark results to compare ${name} with.`);
    const { text, origin } = convertBenchmarks(results, earlier);
    const hints = createRecordHints(input, origin);
    // Commands that differ only in case, such as `ls -l` and `ls -L`, are different commands.
    return {
      file: createTextFile(name, text),
      hints: { ...hints, decimal: "point", labelCase: "keep", missing: [NO_MISSING_CODE] },
    };
  },
};
