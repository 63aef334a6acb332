import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { range } from "../../../src/core/math/arrays";
import { runComparison } from "../../../src/engine/comparison";
import { compareRunInputs, exportComparison, splitMixedRun } from "../../../src/engine/comparison-files";
import { compare } from "../../../src/index";
import {
  buildReport,
  createTempDirectory,
  formatCsv,
  generateNormalSeries,
  getFinding,
  getFixturePath,
} from "../../support/analyses";

const OPTIONS = { threadCount: 1 };
const FIXTURES = ["normal", "student"].map((name) => getFixturePath(`loo/${name}.csv`));
const x = generateNormalSeries(40, 2);
const y = generateNormalSeries(40, 3).map((noise, row) => 10 + 2 * x[row] + noise);
const TABLE = formatCsv({
  y,
  x,
  unrelated: generateNormalSeries(40, 4),
  partial: generateNormalSeries(40, 5).with(3, "NA").with(20, "NA"),
  count: y.map(Math.round),
});

function createRuns(...requests) {
  const file = createTempDirectory({ "t.csv": TABLE })("t.csv");
  return requests.map((request) => ({ request: { file, chains: 2, draws: 500, ...request } }));
}

const compareModels = (requests, settings) => compare(createRuns(...requests), { ...OPTIONS, ...settings });

describe("predictions", () => {
  test("the difference and its standard error are those of R's loo_compare", async () => {
    const reference = JSON.parse(readFileSync(getFixturePath("loo/loo.json"), "utf8"));
    const { runs, answer } = await compare(FIXTURES, OPTIONS);
    for (const [index, expected] of [reference.normal, reference.student].entries()) {
      expect(runs[index].elpdDiff).toBeCloseTo(expected.elpdDiff, 8);
      expect(runs[index].seDiff).toBeCloseTo(expected.seDiff, 8);
    }
    expect(answer).toContain('Take this with care: Pareto k is too high for some rows of "normal.csv".');
  });

  test("the answer names the better model, and says where the difference is too small", async () => {
    const { answer } = await compareModels([
      { columns: ["y"] },
      { formula: "y ~ x" },
      { formula: "y ~ x + unrelated" },
    ]);
    expect(answer[0]).toMatch(/^The difference between "y ~ x.*" and "y ~ x.*" is too small to tell/);
    expect(answer[1]).toMatch(/^"y ~ x.*" predicts better than "y", by [\d.]+ in elpd.* is over 99.9%\.$/);
  });

  test("a missing predictor is refused, and the offer refits on the common rows", async () => {
    const requests = [{ formula: "y ~ x" }, { formula: "y ~ x + partial" }];
    const error = await compareModels(requests).catch((caught) => caught);
    expect(error.message).toMatch(/different rows.*"y ~ x \+ partial" leaves out lines 5 and 22/);
    expect(error.choices[0]).toEqual({ label: "Refit on the 38 common rows", change: { commonRows: true } });
    const { runs } = await compareModels(requests, error.choices[0].change);
    expect(runs.map(({ loo }) => loo.n)).toEqual([38, 38]);
    expect((await compareModels(requests, error.choices[1].change)).runs[0].loo).toBeUndefined();
  });

  test.each([
    [[{ formula: "count ~ x" }, { formula: "count ~ x", model: "poisson" }], /a density and .* a probability mass/],
    [[{ formula: "y ~ x" }, { formula: "log(y) ~ x" }], /different observations.*lognormal/],
    [[{ formula: "y ~ x" }, { formula: "y ~ x", rightCensored: "x > 1" }], /censor line \d+ differently/],
    [[{ formula: "y ~ x" }, { file: undefined, chainFiles: [FIXTURES[0]] }], /40 observations.*12 observations/],
  ])("refuses %j", (requests, pattern) => expect(compareModels(requests)).rejects.toThrow(pattern));

  test("observations are matched by label", async () => {
    const [a, b] = [1, 2].map((seed) => generateNormalSeries(200, seed).map((value) => value / 10 - seed));
    const getPath = createTempDirectory({
      "first.csv": formatCsv({ mu: x.concat(x, x, x, x), "log_lik[a]": a, "log_lik[b]": b }),
      "second.csv": formatCsv({ mu: x.concat(x, x, x, x), "log_lik[b]": b, "log_lik[a]": a }),
      "third.csv": formatCsv({ mu: x.concat(x, x, x, x), "log_lik[a]": a, "log_lik[c]": b }),
    });
    expect((await compare([getPath("first.csv"), getPath("second.csv")], OPTIONS)).runs[1].seDiff).toBe(0);
    await expect(compare([getPath("first.csv"), getPath("third.csv")], OPTIONS)).rejects.toThrow("has log_lik[b]");
  });
});

describe("shared quantities", () => {
  test("are sorted by their shift in posterior standard deviations", async () => {
    const series = generateNormalSeries(2000);
    const formatRun = (shift) =>
      formatCsv({
        still: series,
        wide: series.map((z) => 100 * (z + shift)),
        narrow: series.map((z) => z + 3 * shift),
      });
    const getPath = createTempDirectory({ "a.csv": formatRun(0), "b.csv": formatRun(1) });
    const { shared, notes } = await compare([getPath("a.csv"), getPath("b.csv")], OPTIONS);
    expect(shared.map(({ name, shift }) => [name, Math.round(shift)])).toEqual([
      ["narrow", 3],
      ["wide", 1],
      ["still", 0],
    ]);
    expect(notes[0]).toMatch(/no log-likelihood/);
  });

  test("exclude namesakes on different scales, and runs of one title are named by what differs", async () => {
    const { shared, runs } = await compareModels([{ columns: ["y"] }, { columns: ["y"], model: "lognormal" }]);
    expect(shared).toEqual([]);
    expect(runs.map(({ name }) => name)).toEqual(["y (normal)", "y (lognormal)"]);
  });
});

describe("files that were taken for one run", () => {
  const writeChains = (means) => {
    const names = means.map((_, index) => `chain${index + 1}.csv`);
    const formatChain = (index) => formatCsv({ mu: generateNormalSeries(500, index + 1).map((z) => z + means[index]) });
    return names.map(createTempDirectory(Object.fromEntries(names.map((name, index) => [name, formatChain(index)]))));
  };

  test("are split into the sets that agree, without advice to draw more", async () => {
    const chainFiles = writeChains([0, 0, 2, 0, 2, 2]);
    const report = await buildReport({ chainFiles });
    expect(getFinding(report, "mixed-runs").chainSets).toEqual([
      [1, 2, 4],
      [3, 5, 6],
    ]);
    expect(JSON.stringify(report.findings)).not.toMatch(/more draws|Run longer/);
    const { runs } = (await runComparison({ runs: await splitMixedRun(chainFiles, OPTIONS) }, OPTIONS)).report;
    expect(runs.map(({ verdict }) => verdict.health)).toEqual(["good", "good"]);
  });

  test.each([[[0, 0, 0, 0]], [[0, 0, 0, 3]], [range(4)]])("chains with means %j make no sets", async (means) => {
    expect(getFinding(await buildReport({ chainFiles: writeChains(means) }), "mixed-runs")).toBeUndefined();
  });
});

describe("exports", () => {
  test("a saved comparison repeats its report, and is refused once its data change", async () => {
    const runs = createRuns({ formula: "y ~ x" }, { formula: "y ~ partial" });
    const comparison = await compareRunInputs(runs, { ...OPTIONS, commonRows: true });
    const path = createTempDirectory()("both.posterior.json");
    await exportComparison(comparison, "analysis", path);
    expect(await compare([path], OPTIONS)).toEqual(comparison.report);
    writeFileSync(runs[0].request.file, `${TABLE}1,1,1,1,1\n`);
    await expect(compare([path], OPTIONS)).rejects.toThrow("t.csv have changed");
  });

  test.each(["csv", "markdown", "latex", "json"])(
    "%s replaces an earlier export, and no other file",
    async (format) => {
      const comparison = await compareRunInputs(FIXTURES, OPTIONS);
      const getPath = createTempDirectory({ notes: "My notes\n" });
      await exportComparison(comparison, format, getPath("out"));
      await exportComparison(comparison, format, getPath("out"));
      expect(readFileSync(getPath("out"), "utf8")).toMatch(/student\.csv[^]*sigma/);
      await expect(exportComparison(comparison, format, getPath("notes"))).rejects.toThrow("not an earlier export");
    },
  );
});
