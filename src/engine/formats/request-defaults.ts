import { existsSync, statSync } from "node:fs";
import { BENCHMARK_COLUMN, TIME_COLUMN } from "../../core/io/formats/benchmarks/benchmark-table";
import { readBytes } from "../../core/io/source";
import type { RequestInput } from "../../core/spec/request";
import { useByteSource } from "../hash-file";
import type { InMemoryFiles } from "../sources";
import { useOpenTable, useTableText } from "./open-table";

/** The opening of benchmark results, without the zero bytes of UTF-16. Other files are not parsed here. */
const BENCHMARK_OPENING = /^\W*\{[^]*"(results|context|machine_info|benchmarks?)"\s*:/;

async function mayHoldBenchmarks(path: string, contents?: InMemoryFiles): Promise<boolean> {
  // A pipe can be read only once, and the reader reports a path that cannot be read.
  const isFile = await Promise.resolve(path)
    .then((path) => contents?.has(path) || statSync(path).isFile())
    .catch(() => false);
  if (!isFile || path.endsWith(".json.gz")) return isFile;
  return useByteSource(path, contents, (source) =>
    BENCHMARK_OPENING.test(String.fromCharCode(...readBytes(source, 0, 4096).filter(Boolean))),
  );
}

/** Fills in the fields that a file of benchmark results implies. Any other request is returned as it is. */
export async function applyFormatDefaults<Request extends RequestInput>(
  request: Request,
  contents?: InMemoryFiles,
): Promise<Request> {
  const { file, before, columns, by, model, formula, logDensity, bayesFactor } = request ?? {};
  if (typeof file !== "string" || (formula ?? logDensity) !== undefined) return request;
  // Opening a missing file reports it, before `maxSlowdown` is refused for lack of groups.
  const isMissing = request.maxSlowdown !== undefined && file !== "-" && !existsSync(file);
  if (!isMissing && !(await mayHoldBenchmarks(file, contents))) return request;
  const origin = await useOpenTable(file, contents, { asked: [], before }, (table) =>
    useTableText(table, [], (_source, hints) => hints.origin),
  );
  if (origin?.kind !== "benchmark") return request;
  if (origin.isSummary) return { ...request, file: undefined, summaryTable: file };
  return {
    ...request,
    columns: columns ?? [TIME_COLUMN],
    by: by ?? [BENCHMARK_COLUMN],
    model: model ?? (bayesFactor ? "normal" : "lognormal"),
  };
}
