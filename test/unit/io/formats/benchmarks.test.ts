import { expect, test } from "vitest";
import { analyze, applyFormatDefaults, createReport, parseRequest } from "../../../../src/index";
import { createSession, getFinding } from "../../../support/analyses";

function analyzeResults(after, before, fields = {}) {
  const files = Object.entries({ "after.json": after, "before.json": before ?? {} });
  const contents = new Map(files.map(([name, document]) => [name, new TextEncoder().encode(JSON.stringify(document))]));
  return analyze({ file: "after.json", before: before && "before.json", ...fields }, { contents, threadCount: 1 });
}

const listGroups = ({ data }) => data.groups.map(({ name, n, mean }) => [name, n, Number(mean.toPrecision(10))]);
const scaleTimes = (factor) => [0.98, 0.99, 1, 1.01, 1.02].map((time) => time * factor);
const createHyperfine = (factors) => ({
  results: Object.entries(factors).map(([command, factor]) => ({ command, times: scaleTimes(factor) })),
});

test("hyperfine's commands are compared by the ratio of their geometric means", async () => {
  const report = await analyzeResults(createHyperfine({ before: 1, after: 0.41 }));
  expect(report.model).toBe("lognormal");
  expect(report.answer).toEqual(["after takes 0.41 times as long as before (0.40 to 0.42)."]);
});

test("two files are compared benchmark by benchmark, and a name such as sum is no summary", async () => {
  const report = await analyzeResults(
    createHyperfine({ sum: 4, sort: 1, new: 1 }),
    createHyperfine({ sort: 2, sum: 2 }),
  );
  expect(report.answer).toEqual([
    expect.stringMatching(/^sum: after takes 2\.00+ times as long as before/),
    expect.stringMatching(/^sort: after takes 0\.50+ times as long as before/),
  ]);
  expect(getFinding(report, "benchmark-runs").message).toBe('Not compared, since only in after.json: "new".');
});

test.each([
  [1.05, true],
  [1.19, false],
  [1.5, false],
])("a ratio of 1.2 against a limit of %f is a probable slowdown: %s", async (maxSlowdown, isExpected) => {
  const report = await analyzeResults(createHyperfine({ b: 1.2 }), createHyperfine({ a: 1 }), { maxSlowdown });
  expect(getFinding(report, "slowdown") !== undefined).toBe(isExpected);
});

test("a changed limit is applied to the same draws", async () => {
  const text = JSON.stringify(createHyperfine({ a: 1, b: 1.2 }));
  const session = createSession({ "a.json": text });
  const fields = await applyFormatDefaults({ file: "a.json" }, new Map([["a.json", Buffer.from(text)]]));
  const isFlagged = async (maxSlowdown) =>
    getFinding(await createReport(await session.analyze(parseRequest({ ...fields, maxSlowdown }))), "slowdown") !==
    undefined;
  expect([await isFlagged(2), await isFlagged(1.05), await isFlagged(2)]).toEqual([false, true, false]);
});

const createGoogleEntry = (name, time, unit, aggregate) => ({
  name: aggregate ? `${name}_${aggregate}` : name,
  run_name: name,
  run_type: aggregate ? "aggregate" : "iteration",
  aggregate_name: aggregate,
  iterations: aggregate ? 3 : 1000,
  real_time: time,
  time_unit: unit,
});
const GOOGLE_RUNS = [
  ...[1, 2, 3].map((time) => createGoogleEntry("BM_a/8", time, "ms")),
  ...[500, 600, 700].map((time) => createGoogleEntry("BM_b", time, "us")),
];
const GOOGLE_AGGREGATES = [
  createGoogleEntry("BM_a/8", 2, "ms", "mean"),
  createGoogleEntry("BM_a/8", 1, "ms", "stddev"),
  createGoogleEntry("BM_b", 600, "us", "mean"),
  createGoogleEntry("BM_b", 100, "us", "stddev"),
  createGoogleEntry("BM_a", undefined, "ms", "BigO"),
];

test.each([
  ["runs and aggregates", [...GOOGLE_RUNS, ...GOOGLE_AGGREGATES], "lognormal"],
  ["aggregates alone", GOOGLE_AGGREGATES, "normal"],
])("Google Benchmark's %s give the same groups, in seconds", async (_, benchmarks, model) => {
  const report = await analyzeResults({ context: {}, benchmarks });
  expect(report.model).toBe(model);
  expect(listGroups(report)).toEqual([
    ["BM_a/8", 3, 0.002],
    ["BM_b", 3, 0.0006],
  ]);
});

test("single repetitions are refused with the tool's option", async () => {
  await expect(analyzeResults({ context: {}, benchmarks: [GOOGLE_RUNS[0], GOOGLE_RUNS[3]] })).rejects.toThrow(
    "--benchmark_repetitions",
  );
});

test("JMH's forks are the units, and a throughput becomes a time", async () => {
  const createJmh = (mode, primaryMetric) => ({
    benchmark: `org.example.Sort.${mode}`,
    mode,
    params: { size: "8" },
    primaryMetric,
  });
  const report = await analyzeResults([
    createJmh("thrpt", {
      scoreUnit: "ops/ms",
      rawData: [
        [1, 1],
        [0.5, 0.25],
      ],
    }),
    createJmh("sample", {
      scoreUnit: "us/op",
      rawDataHistogram: [
        [
          [
            [1, 3],
            [5, 1],
          ],
        ],
        [[[4, 1]]],
      ],
    }),
    createJmh("avgt", { scoreUnit: "s/op", rawData: [[1, 2, 3]] }),
  ]);
  expect(listGroups(report)).toEqual([
    ["Sort.thrpt size=8", 2, 0.002],
    ["Sort.sample size=8", 2, 3e-6],
    ["Sort.avgt size=8", 3, 2],
  ]);
  expect(getFinding(report, "benchmark-runs").message).toContain('"Sort.avgt size=8" has one fork');
});

test("pytest-benchmark's rounds compare with a saved run that has only statistics", async () => {
  const createPytest = (stats) => ({
    machine_info: {},
    benchmarks: [{ name: "test_a", fullname: "t.py::test_a", stats }],
  });
  const after = createPytest({ rounds: 5, mean: 3, stddev: 0.047, data: scaleTimes(3) });
  const report = await analyzeResults(after, createPytest({ rounds: 50, mean: 2, stddev: 0.02 }));
  expect(listGroups(report)).toEqual([
    ["before", 50, 2],
    ["after", 5, 3],
  ]);
  expect(report.answer[0]).toMatch(/^after takes 1\.5\d* times as long as before/);
});
