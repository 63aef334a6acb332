import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  createTempDirectory,
  formatCsv,
  generateNormalSeries,
  getExamplePath,
  getFixturePath,
} from "../support/analyses";
import { runCli, runCliExpectingError, runCliJson } from "../support/command";

test("a refusal names the options that resolve it, and the saved comparison keeps them", () => {
  const [x, y] = [1, 2].map((seed) => generateNormalSeries(30, seed));
  const getPath = createTempDirectory({ "t.csv": formatCsv({ x: x.with(4, ""), y }) });
  const options = { cwd: getPath() };
  runCli("analyze t.csv --column y --save mean.posterior.json", options);
  runCli("analyze t.csv --formula y~x --save slope.posterior.json", options);
  const command = "compare mean.posterior.json slope.posterior.json";
  expect(runCliExpectingError(command, options)).toMatch(/"slope" leaves out line 6[^]*--common-rows [^]*--no-loo /);
  const report = runCliJson(`${command} --common-rows --save both.posterior.json --html both.html`, options);
  expect(report.runs.map(({ name, loo }) => [name, loo.n])).toEqual([
    ["mean", 29],
    ["slope", 29],
  ]);
  expect(runCliJson("run both.posterior.json", options)).toEqual(report);
  expect(readFileSync(getPath("both.html"), "utf8")).not.toContain(getPath());
  expect(runCliExpectingError(`${command} --no-loo --save mean.posterior.json`, options)).toMatch(/is an input/);
});

test("a wildcard is one run, and a run without a log-likelihood is still compared", () => {
  const { runs, shared, notes } = runCliJson(["compare", "schools_*.csv", getFixturePath("loo/student.csv")]);
  expect(runs.map(({ name, loo }) => [name, loo?.n])).toEqual([
    ["schools_*.csv", undefined],
    ["student.csv", 12],
  ]);
  expect(shared.map(({ name }) => name)).toEqual(["mu"]);
  expect(notes).toEqual([expect.stringContaining('no log-likelihood by row for "schools_*.csv"')]);
  expect(runCliExpectingError("compare schools_*.csv")).toMatch(/2 to 8 runs/);
});

test("leave-one-out does not depend on the number of threads", () => {
  const args = ["analyze", getExamplePath("cats.csv"), "--formula", "Hwt ~ Bwt", "--draws", "10000", "--loo"];
  expect(runCliJson(args, { threads: 2 }).loo).toEqual(runCliJson(args, { threads: 1 }).loo);
});
