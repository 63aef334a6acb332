import * as v from "valibot";
import type { BenchmarkTool } from "./benchmark-tool";

const statsSchema = v.object({
  rounds: v.number(),
  mean: v.number(),
  stddev: v.number(),
  data: v.optional(v.array(v.number())),
});
const schema = v.object({
  benchmarks: v.array(v.object({ name: v.string(), fullname: v.string(), stats: statsSchema })),
});

/** `--benchmark-json` has each round's time. `--benchmark-save` has it only with `--benchmark-save-data`. */
export const PYTEST_BENCHMARK: BenchmarkTool = {
  name: "pytest-benchmark",
  repetitionAdvice: "Run it with --benchmark-min-rounds=10.",
  read(document) {
    const { success, output } = v.safeParse(schema, document);
    if (!success) return undefined;
    return output.benchmarks.map(({ name, fullname, stats: { rounds, mean, stddev, data } }) => ({
      name,
      fullName: fullname,
      times: data,
      summary: { n: rounds, mean, sd: stddev },
    }));
  },
};
