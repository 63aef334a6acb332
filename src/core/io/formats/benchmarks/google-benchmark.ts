import * as v from "valibot";
import { type Benchmark, type BenchmarkTool, convertToSeconds } from "./benchmark-tool";

const entrySchema = v.object({
  name: v.string(),
  run_name: v.optional(v.string()),
  run_type: v.optional(v.string()),
  aggregate_name: v.optional(v.string()),
  error_occurred: v.optional(v.boolean()),
  skipped: v.optional(v.boolean()),
  repetitions: v.optional(v.number()),
  iterations: v.optional(v.number()),
  // The coefficient of variation of zero times is NaN, which is parsed as text.
  real_time: v.optional(v.union([v.number(), v.string()])),
  time_unit: v.optional(v.string(), "ns"),
});
const schema = v.object({ context: v.object({}), benchmarks: v.array(entrySchema) });

type Entry = v.InferOutput<typeof entrySchema>;

/** Versions before 1.5 mark an aggregate only by a suffix. */
const AGGREGATE_SUFFIX = /_(mean|median|stddev|cv|BigO|RMS)$/;

function getAggregateName({ name, run_type: type, aggregate_name: aggregateName }: Entry): string | undefined {
  return aggregateName ?? (type === "iteration" ? undefined : AGGREGATE_SUFFIX.exec(name)?.[1]);
}

function convertEntries(name: string, entries: Entry[]): Benchmark {
  const getSeconds = (entry: Entry): number => convertToSeconds(Number(entry.real_time), entry.time_unit);
  const completed = entries.filter((entry) => !entry.error_occurred && !entry.skipped);
  const warning =
    completed.length < entries.length ? "has runs that failed or were skipped, which are left out" : undefined;
  const times = completed.filter((entry) => getAggregateName(entry) === undefined).map(getSeconds);
  const [mean, sd] = ["mean", "stddev"].map((kind) => completed.find((entry) => getAggregateName(entry) === kind));
  // In an aggregate of version 1.5 or later, `iterations` counts the repetitions too.
  if (times.length > 0 || !mean?.run_type || !mean.iterations || !sd) return { name, times, warning };
  return {
    name,
    summary: { n: mean.repetitions || mean.iterations, mean: getSeconds(mean), sd: getSeconds(sd) },
    warning,
  };
}

/** `--benchmark_out_format=json`. The time is `real_time`. */
export const GOOGLE_BENCHMARK: BenchmarkTool = {
  name: "Google Benchmark",
  repetitionAdvice: "Run it with --benchmark_repetitions=10.",
  read(document) {
    const { success, output } = v.safeParse(schema, document);
    if (!success) return undefined;
    const entriesByName = new Map<string, Entry[]>();
    for (const entry of output.benchmarks) {
      const aggregateName = getAggregateName(entry);
      if (aggregateName === "BigO" || aggregateName === "RMS") continue;
      const name = entry.run_name ?? (aggregateName ? entry.name.replace(AGGREGATE_SUFFIX, "") : entry.name);
      if (!entriesByName.has(name)) entriesByName.set(name, []);
      entriesByName.get(name)?.push(entry);
    }
    return [...entriesByName].map(([name, entries]) => convertEntries(name, entries));
  },
};
