import { expect, test } from "vitest";
import { runClassicTests } from "../../../src/core/results/classic-tests";
import { reconstructGibbsChain } from "../../../src/core/results/gibbs-steps";
import { compareMethods } from "../../../src/core/results/methods-comparison";
import { createReport } from "../../../src/core/results/report";
import { computeSensitivity } from "../../../src/core/results/sensitivity";
import {
  runAnalysis,
  formatCsv,
  getExamplePath,
  generateNormalSeries,
  findQuantity,
  buildReport,
} from "../../support/analyses";

test("two values give a Cauchy posterior, whose missing moments are null with a reason, in the draws too", async () => {
  const { exact, draws, reasons } = JSON.parse(
    JSON.stringify(findQuantity(await buildReport({ values: [1, 2] }), "mu")),
  );
  expect([exact.mean, exact.sd, draws.mean, draws.sd, draws.mcseMean]).toEqual([null, null, null, null, null]);
  expect(exact.eti[1]).toBeCloseTo(1.5 + 0.5 * Math.tan(0.475 * Math.PI), 9);
  expect(Object.keys(reasons).sort()).toEqual(["mcseMean", "mean", "sd"]);
});

const counts = (seed) => generateNormalSeries(40, seed).map((z) => 1 + Math.round((z + 4) ** 2 / 4));
const files = {
  "t.csv": formatCsv({ a: counts(1), b: counts(2), yes: counts(3).map((k) => k % 2), no: counts(4).map((k) => k % 2) }),
};

test.each([
  ["normal", "mu sigma2 sigma yNew", "diff ratio effect sigmaRatio"],
  ["lognormal", "mu sigma2 sigma yNew geometricMean", "diff ratio effect sigmaRatio"],
  ["student", "mu sigma", "diff ratio effect sigmaRatio"],
  ["poisson", "lambda", "diff ratio"],
  ["bernoulli", "p", "diff ratio"],
])("the %s model gives %s for each group, and decides on %s", async (model, current, compared) => {
  const columns = model === "bernoulli" ? ["yes", "no"] : ["a", "b"];
  const relevant = model === "lognormal" ? undefined : 0.2;
  const analysis = await runAnalysis(
    { file: "t.csv", columns, model, relevant, relevantRatio: 1.1, draws: 500 },
    files,
  );
  const report = await createReport(analysis);
  const findByName = (kinds, group) => kinds.split(" ").map((kind) => `${kind}[${group}]`);
  const names = [
    ...findByName(current, columns[0]),
    ...findByName(`${current} ${compared}`, columns[1]),
    ...(model === "student" ? ["nu"] : []),
  ];
  expect(report.quantities.map(({ name }) => name).sort()).toEqual(names.sort());
  for (const { name, draws, decision, reasons } of report.quantities) {
    if (decision) {
      const quantity = analysis.getQuantity(name);
      const values = analysis.getPooledDraws(quantity);
      const [low, high] = /^(ratio|sigmaRatio)/.test(name) ? [1 / 1.1, 1.1] : [-relevant, relevant];
      const getError = (probability, predicate) =>
        Math.abs(probability - values.filter(predicate).length / values.length);
      // Four standard errors of a fraction of 2,000 draws.
      expect(
        getError(decision.pLower, (value) => value < low),
        name,
      ).toBeLessThan(0.045);
      expect(
        getError(decision.pHigher, (value) => value > high),
        name,
      ).toBeLessThan(0.045);
    }
    for (const [field, value] of Object.entries(draws))
      if (Number.isNaN(value)) expect(reasons[field], name).toBeTruthy();
  }
  expect(report.answer.join()).not.toMatch(/undefined|NaN|–/);
});

test.each([1e-19, 1e40])("values near %d give the answer of values near 1, rescaled", async (scale) => {
  const values = generateNormalSeries(20).map((z) => 10 + z);
  const [plain, scaled] = await Promise.all([1, scale].map((by) => buildReport({ values: values.map((y) => y * by) })));
  expect(findQuantity(scaled, "mu").exact.eti[0] / scale).toBeCloseTo(findQuantity(plain, "mu").exact.eti[0], 9);
  expect(findQuantity(scaled, "mu").draws.rhat).toBeCloseTo(findQuantity(plain, "mu").draws.rhat, 6);
  expect(scaled.answer[0]).toMatch(/is \d\.\d{2,3}e-?\d+, /);
});

test("a parameter or a column named pi is not the constant", async () => {
  const params = ["pi", "b"].map((name) => ({ name, low: -8, high: 12 }));
  const ofParameter = await buildReport({ logDensity: "-((pi - 2)^2 + b^2) / 2", params });
  expect(findQuantity(ofParameter, "pi").draws.mean).toBeCloseTo(2, 1);
  const request = {
    file: "t.csv",
    logDensity: "-(sum((a - pi * w)^2) + b^2) / 2",
    params: params.with(0, { ...params[0], name: "a" }),
  };
  const computeMean = async (text) => findQuantity(await buildReport(request, { "t.csv": text }), "a").draws.mean;
  expect(await computeMean("pi,w\n6,1\n8,1\n")).toBeCloseTo(7, 1);
  expect(await computeMean("x,w\n6,1\n8,1\n")).toBeCloseTo(Math.PI, 1);
});

const fourValues = { file: getExamplePath("four-values.csv"), prior: { kind: "flat" }, start: 1 };

test("the Gibbs steps are the chain's own draws, with the conditionals filled in", async () => {
  const { getStep, mus, variances } = reconstructGibbsChain(await runAnalysis(fourValues), 0, 0);
  expect(getStep(0).step).toMatchObject({ drawn: "mu", value: mus[0], formulas: { 2: "N(3, 0.25)" } });
  expect(getStep(3).step).toMatchObject({ iteration: 2, drawn: "sigma2", value: variances[1] });
});

test("each method lies within four Monte Carlo errors of the exact answer", async () => {
  const { results } = compareMethods(await runAnalysis(fourValues), 0);
  expect(results.map(({ gap }) => Math.abs(gap) < 4)).toEqual(Array(8).fill(true));
});

test("the sensitivity table says under which prior the posterior is improper", async () => {
  const { table } = computeSensitivity(await runAnalysis({ values: [1, 2, 4] }));
  expect(table.rows.map((row) => row.includes("improper posterior"))).toEqual([false, true, false, false]);
});

test("the classic tests say why a chain has none", async () => {
  const analysis = await runAnalysis(
    { chainFiles: ["d.csv"] },
    { "d.csv": formatCsv({ x: generateNormalSeries(200), k: Array(200).fill(1) }) },
  );
  const { results, table } = runClassicTests(analysis, analysis.reported);
  expect(results.map(({ gewekeZ }) => typeof gewekeZ)).toEqual(["number", "undefined"]);
  expect(table.rows[1].join()).toContain("constant");
});

test("the comparisons of many groups, which are not stored, are functions of the groups' draws", async () => {
  const y = generateNormalSeries(60, 1).map((z) => 10 + z);
  const table = { "t.csv": formatCsv({ g: y.map((_, row) => `g${row % 12}`), y }) };
  const request = {
    file: "t.csv",
    columns: ["y"],
    by: ["g"],
    draws: 50,
    derive: [{ name: "d", expression: "2 * diff[g11]" }],
  };
  const { getDraws, draws } = await runAnalysis(request, table);
  expect(ArrayBuffer.isView(draws.chains[0].derived[0])).toBe(false);
  const [a, b, s, t] = ["mu[g11]", "mu[g0]", "sigma[g11]", "sigma[g0]"].map((name) => getDraws(name));
  expect(getDraws("d")).toEqual(a.map((value, i) => 2 * (value - b[i])));
  expect(getDraws("sigmaRatio[g11]")).toEqual(s.map((value, i) => value / t[i]));
  getDraws("effect[g11]").forEach((value, i) =>
    expect(value).toBeCloseTo((Math.SQRT2 * (a[i] - b[i])) / Math.hypot(s[i], t[i]), 12),
  );
});
