import * as v from "valibot";
import { sum } from "../../../math/arrays";
import { type BenchmarkTool, convertToSeconds } from "./benchmark-tool";

const metricSchema = v.object({
  scoreUnit: v.string(),
  /** By fork and iteration. */
  rawData: v.optional(v.array(v.array(v.number()))),
  /** In sample mode: by fork and iteration, pairs of a time and its count. */
  rawDataHistogram: v.optional(v.array(v.array(v.array(v.tuple([v.number(), v.number()])))), []),
});
const schema = v.array(
  v.object({
    benchmark: v.string(),
    mode: v.string(),
    params: v.optional(v.record(v.string(), v.unknown()), {}),
    primaryMetric: metricSchema,
  }),
);

/** Seconds for each operation, by fork and iteration. The unit is such as `us/op`, or `ops/ms` for a throughput. */
function getForkTimes({ scoreUnit, rawData, rawDataHistogram }: v.InferOutput<typeof metricSchema>): number[][] {
  const computeMean = (bins: [number, number][]): number =>
    sum(bins.map(([time, count]) => time * count)) / sum(bins.map(([, count]) => count));
  const [numerator, denominator] = scoreUnit.split("/");
  const convertScore = (score: number): number =>
    numerator === "ops" ? convertToSeconds(1 / score, denominator) : convertToSeconds(score, numerator);
  return (rawData ?? rawDataHistogram.map((fork) => fork.map(computeMean))).map((fork) => fork.map(convertScore));
}

/** `-rf json`. Iterations in one JVM share its compiled code, so each fork gives one time: their mean. */
export const JMH: BenchmarkTool = {
  name: "JMH",
  repetitionAdvice: "Run it with -f 5.",
  read(document) {
    const { success, output } = v.safeParse(schema, document, { abortEarly: true });
    if (!success) return undefined;
    return output.map(({ benchmark, mode, params, primaryMetric }) => {
      const settings = Object.entries(params)
        .map(([key, value]) => ` ${key}=${value}`)
        .join("");
      const names = {
        name: benchmark.split(".").slice(-2).join(".") + settings,
        fullName: `${benchmark}${settings} ${mode}`,
      };
      const forks = getForkTimes(primaryMetric);
      if (forks.length !== 1) return { ...names, times: forks.map((times) => sum(times) / times.length) };
      const warning =
        "has one fork, so its iterations are the units, and the interval ignores how JVMs differ. Run it with -f 5";
      return { ...names, times: forks[0], warning };
    });
  },
};
