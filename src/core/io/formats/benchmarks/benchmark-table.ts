import { InputError } from "../../../errors";
import { sum } from "../../../math/arrays";
import { formatList, quoteText } from "../../../text/text";
import { formatRecord } from "../csv-text";
import type { Benchmark } from "./benchmark-tool";
import type { BenchmarkFile } from "./benchmark-tools";

/** The columns of the table that benchmark results become. */
export const BENCHMARK_COLUMN = "benchmark";
export const TIME_COLUMN = "seconds";

export interface BenchmarkOrigin {
  kind: "benchmark";
  /** Whether the table has n, mean and sd for each benchmark, and not a row for each measurement. */
  isSummary: boolean;
  /** Present if two files are compared: each benchmark's two group labels. */
  pairs?: { name: string; before: string; after: string }[];
  warnings: string[];
}

type LabelledBenchmark = Benchmark & { label: string };

function summarizeTimes({ times, summary }: Benchmark): number[] {
  if (!times) return summary ? [summary.n, summary.mean, summary.sd] : [];
  const mean = sum(times) / times.length;
  return [times.length, mean, Math.sqrt(sum(times.map((time) => (time - mean) ** 2)) / Math.max(1, times.length - 1))];
}

function formatTable(benchmarks: LabelledBenchmark[], isSummary: boolean): string {
  const measured = benchmarks.filter(({ times }) => times?.length !== 0);
  const rows = isSummary
    ? measured.map((benchmark) => [benchmark.label, ...summarizeTimes(benchmark)])
    : measured.flatMap(({ label, times = [] }) => times.map((time) => [label, time]));
  const header = [BENCHMARK_COLUMN, ...(isSummary ? ["n", "mean", "sd"] : [TIME_COLUMN])];
  return [header, ...rows].map((row) => formatRecord(row)).join("");
}

function listWarnings({ name, benchmarks }: BenchmarkFile): string[] {
  const warnings = new Set(benchmarks.flatMap(({ warning }) => warning ?? []));
  return [...warnings].slice(0, 3).map((warning) => {
    const names = benchmarks.filter((benchmark) => benchmark.warning === warning).map(({ name }) => quoteText(name));
    return `In ${name}, ${names.length > 1 ? "each of " : ""}${formatList(names, 3)} ${warning}.`;
  });
}

/** Benchmarks are matched by name. Two files of one benchmark each are matched whatever their names. */
function matchBenchmarks(
  after: BenchmarkFile,
  before: BenchmarkFile,
): { matches: [Benchmark, Benchmark][]; warnings: string[] } {
  if (before.tool !== after.tool)
    throw new InputError(
      `${before.name} is from ${before.tool} and ${after.name} from ${after.tool}. Give the results of one tool.`,
    );
  const isSingle = before.benchmarks.length === 1 && after.benchmarks.length === 1;
  const matches = after.benchmarks.flatMap((later): [Benchmark, Benchmark][] => {
    const earlier = before.benchmarks.find(({ fullName }) => isSingle || fullName === later.fullName);
    return earlier ? [[earlier, later]] : [];
  });
  if (matches.length === 0)
    throw new InputError(
      `${before.name} and ${after.name} have no benchmark of the same name. Name the benchmarks alike.`,
    );
  const matched = new Set(matches.flat());
  const warnings = [before, after].flatMap(({ name, benchmarks }) => {
    const names = benchmarks.filter((benchmark) => !matched.has(benchmark)).map(({ name }) => quoteText(name));
    return names.length > 0 ? `Not compared, since only in ${name}: ${formatList(names, 5)}.` : [];
  });
  return { matches, warnings };
}

/** A row for each measurement, and a group for each benchmark. With `before`, each benchmark has two groups. */
export function convertBenchmarks(
  after: BenchmarkFile,
  before?: BenchmarkFile,
): { text: string; origin: BenchmarkOrigin } {
  const { matches, warnings = [] } = before ? matchBenchmarks(after, before) : {};
  const formatLabel = (name: string, version: string): string =>
    matches?.length === 1 ? version : `${name} ${version}`;
  const pairs = matches?.map(([, { name }]) => ({
    name,
    before: formatLabel(name, "before"),
    after: formatLabel(name, "after"),
  }));
  const benchmarks: LabelledBenchmark[] =
    matches?.flatMap(([earlier, later]) => [
      { ...earlier, label: formatLabel(later.name, "before") },
      { ...later, label: formatLabel(later.name, "after") },
    ]) ?? after.benchmarks.map((benchmark) => ({ ...benchmark, label: benchmark.name }));
  const isSummary = benchmarks.some(({ times }) => !times);
  return {
    text: formatTable(benchmarks, isSummary),
    origin: {
      kind: "benchmark",
      isSummary,
      pairs,
      warnings: [...warnings, ...(before ? listWarnings(before) : []), ...listWarnings(after)],
    },
  };
}
