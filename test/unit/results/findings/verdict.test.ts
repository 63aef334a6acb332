import { expect, test } from "vitest";
import { formatMethodsParagraph } from "../../../../src/core/format/methods-paragraph";
import { range } from "../../../../src/core/math/arrays";
import { runClassicTests } from "../../../../src/core/results/classic-tests";
import { createReport } from "../../../../src/core/results/report";
import expected from "../../../fixtures/draws/r/expected.json";
import { formatCsv, formatStanCsv, generateNormalSeries, getFinding, runAnalysis } from "../../../support/analyses";

const ROWS = 300;

/** Three Stan chains. `getColumns` receives a chain's number and well-mixed draws for it. */
function inspectChains(getColumns, request = {}) {
  const files = [1, 2, 3].map((id) => [
    `c${id}.csv`,
    formatStanCsv(id, getColumns(id, generateNormalSeries(ROWS, id))),
  ]);
  return runAnalysis({ chainFiles: files.map(([name]) => name), ...request }, Object.fromEntries(files));
}

const reportChains = async (getColumns, request?) => createReport(await inspectChains(getColumns, request));
const inspectTable = (columns, request = {}) =>
  runAnalysis({ chainFiles: ["t.csv"], ...request }, { "t.csv": formatCsv(columns) });
const createFlags = (count, flag = 1) => range(ROWS).map((row) => (row < count ? flag : 0));

test.each(["x", "accept_stat__"])("listing only %s changes neither the verdict nor the findings", async (column) => {
  const getColumns = (id, x) => ({ x, bad: x.map((value) => value + 3 * id) });
  const [whole, narrowed] = [await inspectChains(getColumns), await inspectChains(getColumns, { columns: [column] })];
  const [{ verdict, findings }, report] = [await createReport(whole), await createReport(narrowed)];
  expect(report).toMatchObject({ verdict, findings, quantities: [{ name: column }] });
  expect(verdict.health).toBe("error");
  expect(await formatMethodsParagraph(narrowed)).toBe(await formatMethodsParagraph(whole));
});

test("the verdict's bounds hold for every quantity", async () => {
  const { verdict, quantities } = await reportChains((_, x) => ({ x }));
  const [, rhat, ess] = /at most ([\d.]+), and the ESS at least (\d+)/.exec(verdict.text).map(Number);
  for (const { draws } of quantities) {
    expect(draws.rhat).toBeLessThanOrEqual(rhat);
    expect(Math.min(draws.essBulk, draws.essTail)).toBeGreaterThanOrEqual(ess);
  }
});

test.each([
  [[3, 5, 3], "diverged, 5 of them in chain 2, so"],
  [[2, 6, 3], "diverged, most of them in chain 2, so"],
  [[0, 0, 4], "diverged, all in chain 3, so"],
  [[1, 0, 0], "diverged, in chain 1, so"],
  [[4, 4, 1], "diverged, so"],
])("divergences of %j by chain read %j", async (counts, text) => {
  const report = await reportChains((id, x) => ({ x, divergent__: createFlags(counts[id - 1]) }));
  expect(getFinding(report, "divergences").message).toContain(text);
});

test("an E-BFMI just under its limit is not printed as the limit", async () => {
  // The E-BFMI of a sine wave with the angular step s is 2 (1 - cos s).
  const energy__ = range(ROWS).map((row) => Math.sin(row * Math.acos(1 - 0.298 / 2)));
  expect(getFinding(await reportChains((_, x) => ({ x, energy__ })), "low-bfmi").message).toContain("is 0.29 in");
});

test("chains that drift alike are not said to disagree with each other", async () => {
  const report = await reportChains((_, x) => ({ x: x.map((value, row) => value + row / 50) }));
  expect(getFinding(report, "rhat-high").message).toMatch(/^The chains, or the halves of each, disagree/);
});

test.each([
  ["missing divergence flags", { divergent__: createFlags(ROWS, "NA") }, /flag is missing for 900 of 900/],
  ["divergence flags as text", { divergent__: createFlags(ROWS, "x") }, /does not cover divergent__/],
  ["an infinite energy", { energy__: createFlags(1, "inf") }, /energy is constant or not finite in chain 1/],
  ["both", { divergent__: createFlags(ROWS, "x"), treedepth__: createFlags(1, "NA") }, /tree depth.*divergent__/],
])("%s leave the verdict unchecked", async (_, columns, message) => {
  const { verdict, findings } = await reportChains((_, x) => ({ x, ...columns }));
  expect([verdict.health, findings]).toMatchObject([
    "warning",
    [{ code: "unchecked", message: expect.stringMatching(message) }],
  ]);
});

test("no count of divergences is reported if the flags are missing", async () => {
  expect((await reportChains((_, x) => ({ x, divergent__: createFlags(5, "NA") }))).divergences).toBeUndefined();
});

test.each([
  [9, undefined],
  [10, "unchecked"],
])("a tree depth of %d without a stated limit gives the finding %s", async (depth, code) => {
  const report = await createReport(
    await inspectTable({ x: generateNormalSeries(ROWS), treedepth__: createFlags(9, depth) }),
  );
  expect(getFinding(report, "unchecked")?.code).toBe(code);
});

test.each([
  [1, 1 + Number.EPSILON, true],
  [-3e200, -3e200 * (1 + 4 * Number.EPSILON), true],
  [1, Math.fround(0.99999994), true],
  [1, 1 + 1e-12, false],
  [1e7, 1e7 + 1, false],
  [1e-19, 2e-19, false],
])("whether alternating %d and %d is constant", async (a, b, isConstant) => {
  const report = await createReport(await inspectTable({ x: range(40).map((row) => (row % 3 ? a : b)) }));
  expect(getFinding(report, "constant") !== undefined).toBe(isConstant);
});

test("Raftery–Lewis counts iterations, as coda does", async () => {
  const index = range(4000).map((row) => row + 1);
  const x = index.map((i) => ((3 * i ** 2 + 7 * i) % 1009) / 1009 + (i % 200) / 100);
  const analysis = await inspectTable({ iteration: index.map((i) => 10 * i), x });
  expect(runClassicTests(analysis, analysis.reported).results[0].rafteryLewis).toMatchObject(expected.rafteryLewis);
});
