import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { range } from "../../src/core/math/arrays";
import arviz from "../fixtures/draws/inference-data.json";
import {
  formatCsv,
  getExamplePath,
  getFixturePath,
  createTempDirectory,
  generateNormalSeries,
  findQuantity,
} from "../support/analyses";
import { spawnCli, runCliJson, runCli, runCliExpectingError } from "../support/command";

const netcdf = getFixturePath("draws/inference-data.nc");

test("the verdict comes first, and --strict fails a run that diverged", () => {
  const { status, stdout } = spawnCli("inspect schools_1.csv schools_2.csv schools_3.csv schools_4.csv --strict");
  expect(status).toBe(1);
  expect(stdout.split("\n\n")[1]).toMatch(/^Do not trust this run/);
  expect(stdout).toContain("[divergences]");
});

test("InferenceData gives ArviZ's figures", () => {
  const report = runCliJson(["inspect", netcdf]);
  expect([report.chains.length, report.divergences]).toEqual([arviz.chains, arviz.divergences]);
  for (const [name, { mean, sd, rhat }] of Object.entries(arviz.quantities)) {
    const { draws } = findQuantity(report, name);
    expect([draws.mean, draws.sd, draws.rhat], name).toEqual([mean, sd, rhat].map((value) => expect.closeTo(value, 6)));
  }
});

test("InferenceData that is cut short, piped in or given with other files is refused", () => {
  const getPath = createTempDirectory({ "cut.nc": readFileSync(netcdf).subarray(0, 3000) });
  expect(runCliExpectingError(["inspect", getPath("cut.nc")])).toContain("cut short");
  expect(runCliExpectingError("inspect -", { input: readFileSync(netcdf) })).toContain("Save it first");
  expect(runCliExpectingError(["inspect", netcdf, "schools_1.csv"])).toContain("Inspect it alone");
});

test("draws may come from standard input", () => {
  const piped = runCliJson("inspect -", { input: readFileSync(getExamplePath("schools_1.csv")) });
  expect(piped.quantities).toEqual(runCliJson("inspect schools_1.csv").quantities);
});

test("a long table shows the worst quantities, and says so", () => {
  const columns = Object.fromEntries(
    generateNormalSeries(300).map((_, q) => [`q${q}`, generateNormalSeries(40, q, q === 299 ? 0.999 : -0.2)]),
  );
  expect(runCli("inspect -", { input: formatCsv(columns) })).toMatch(/^q299 [^]*the worst 200 of 300 quantities/m);
});

test.each([3, 300])("the table lists parameters before a log_lik of %d elements", (size) => {
  const pointwise = range(size).map((index) => [`log_lik[${index + 1}]`, generateNormalSeries(40, index, 0.99)]);
  const input = formatCsv({ ...Object.fromEntries(pointwise), mu: generateNormalSeries(40, 999) });
  expect(runCli("inspect -", { input })).toMatch(/^Quantity .*\nmu .*\nlog_lik/m);
});
