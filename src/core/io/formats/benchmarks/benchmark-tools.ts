import { InputError } from "../../../errors";
import { makeNamesUnique } from "../../../text/unique-names";
import type { Benchmark, BenchmarkTool } from "./benchmark-tool";
import { GOOGLE_BENCHMARK } from "./google-benchmark";
import { HYPERFINE } from "./hyperfine";
import { JMH } from "./jmh";
import { PYTEST_BENCHMARK } from "./pytest-benchmark";

const BENCHMARK_TOOLS: BenchmarkTool[] = [HYPERFINE, PYTEST_BENCHMARK, GOOGLE_BENCHMARK, JMH];

export interface BenchmarkFile {
  name: string;
  tool: string;
  /** Each `name` and each `fullName` is unique. */
  benchmarks: (Benchmark & { fullName: string })[];
}

/** Returns undefined if `document` is not the output of a supported tool. */
export function readBenchmarkFile(document: unknown, fileName: string): BenchmarkFile | undefined {
  for (const tool of BENCHMARK_TOOLS) {
    const benchmarks = tool.read(document);
    if (!benchmarks?.length) continue;
    if (!benchmarks.some(({ times, summary }) => (times?.length ?? summary?.n ?? 0) > 1)) {
      throw new InputError(
        `${fileName} has no benchmark of ${tool.name} with more than one measurement, so their spread is unknown. ${tool.repetitionAdvice}`,
      );
    }
    const fullNames = makeNamesUnique(benchmarks.map(({ name, fullName = name }) => fullName));
    const hasUniqueNames = new Set(benchmarks.map(({ name }) => name)).size === benchmarks.length;
    return {
      name: fileName,
      tool: tool.name,
      benchmarks: benchmarks.map((benchmark, index) => ({
        ...benchmark,
        // As the table reader spells it.
        name: (hasUniqueNames ? benchmark.name : fullNames[index]).replace(/\s+/g, " ").trim().normalize(),
        fullName: fullNames[index],
      })),
    };
  }
  return undefined;
}
