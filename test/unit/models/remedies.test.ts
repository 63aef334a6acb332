import { describe, expect, test } from "vitest";
import { range } from "../../../src/core/math/arrays";
import { createRandomStream, createStudentGenerator } from "../../../src/core/math/random";
import { parseRequest } from "../../../src/core/spec/parse-request";
import { applyRequestChange } from "../../../src/core/spec/request-change";
import { drawPoisson } from "../../fixtures/numerics/alarms";
import { buildReport, findQuantity, formatCsv, getFinding } from "../../support/analyses";

const ROW_COUNT = 240;
const SEEDS = [1, 2];
/** Wide, so that none of the few dozen seeded intervals misses by chance. */
const LEVEL = 0.999;
const GROUPS = { columns: ["y"], by: ["arm"] };

/** Applies the first remedy about the model until none is left, at most twice. */
async function followRemedies(columns, options) {
  const files = { "t.csv": formatCsv(columns) };
  let request = parseRequest({ file: "t.csv", chains: 2, draws: 400, level: LEVEL, ...options });
  for (let step = 0; ; step++) {
    const report = await buildReport(request, files);
    const findings = report.findings.filter(
      ({ code, severity }) => severity !== "info" && /poor-fit|serial-dependence|clustered-rows/.test(code),
    );
    const remedy = findings.find((finding) => finding.remedy)?.remedy;
    if (!remedy || step === 2) return { report, findings, request };
    request = applyRequestChange(request, remedy.change);
  }
}

function expectCoverage(report, name, truth) {
  const { exact, draws } = findQuantity(report, name);
  const [low, high] = (exact ?? draws).eti;
  expect(low, name).toBeLessThan(truth);
  expect(high, name).toBeGreaterThan(truth);
}

function simulateArms(seed, drawValue) {
  const random = createRandomStream(seed, 1);
  const y = range(ROW_COUNT).map((row) => drawValue(random, row % 2, row));
  return { y, arm: range(ROW_COUNT).map((row) => "AB"[row % 2]) };
}

const drawOverdispersed = (random, arm) => drawPoisson((3 + 3 * arm) * random.gamma(1)(), random.uniform());
const drawRating = (random, arm) => {
  const latent = arm - Math.log(1 / random.uniform() - 1);
  return 1 + [-3.5, -2.5, -1.5, -0.3].filter((cutpoint) => latent > cutpoint).length;
};

describe.each([
  ["groups", GROUPS],
  ["a formula", { formula: "y ~ arm" }],
])("following the remedies of %s", (_, options) => {
  test.each([
    ["small counts", {}, (r, arm) => drawPoisson(0.2 + 0.6 * arm, r.uniform()), "poisson", "ratio[B]", 4],
    ["skewed counts", {}, drawOverdispersed, "negbinomial", "ratio[B]", 2],
    ["overdispersed counts", { model: "poisson" }, drawOverdispersed, "negbinomial", "ratio[B]", 2],
    ["0 or 1", { model: "normal" }, (r, arm) => +(r.uniform() < 0.05 + 0.35 * arm), "bernoulli", "diff[B]", 0.35],
    ["ratings", {}, drawRating, "ordinal", "oddsRatio[B]", Math.E],
    ["positive skewed values", {}, (r, arm) => Math.exp(arm + r.normal()), "lognormal", "ratio[B]", Math.E],
    ["heavy tails", {}, (r, arm) => 50 + arm + createStudentGenerator(r, 2)(), "student", "diff[B]", 1],
    ["outliers", {}, (r, arm, row) => (row % 75 === 7 ? 90 : 20 + arm + r.normal()), "student", "diff[B]", 1],
  ])("leads from %s to a model that passes and covers the truth", async (_, start, drawValue, model, name, truth) => {
    for (const seed of SEEDS) {
      const { report, findings } = await followRemedies(simulateArms(seed, drawValue), { ...options, ...start });
      expect([seed, report.model, findings]).toEqual([seed, model, []]);
      expectCoverage(report, name, truth);
    }
  });
});

test("skewed values of both signs are not sent to Student-t, whose center is neither their mean nor their median", async () => {
  const columns = simulateArms(1, (random) => -Math.log(random.uniform()) - 0.5);
  const { report, findings } = await followRemedies(columns, GROUPS);
  expect([report.model, findings.map(({ code, remedy }) => [code, remedy])]).toEqual([
    "normal",
    [["poor-fit", undefined]],
  ]);
});

test("Student-t that has collapsed on small counts leads to the Poisson model", async () => {
  const columns = simulateArms(1, (random) => drawPoisson(0.4, random.uniform()));
  const { report, findings } = await followRemedies(columns, { ...GROUPS, model: "student" });
  expect([report.model, findings]).toEqual(["poisson", []]);
});

test("counts in two columns are offered no model that needs a single column", async () => {
  const { y } = simulateArms(1, drawOverdispersed);
  const columns = { a: y.filter((_, row) => row % 2), b: y.filter((_, row) => row % 2 === 0) };
  const { request } = await followRemedies(columns, { columns: ["a", "b"], model: "poisson" });
  expect(["poisson", "normal"]).toContain(request.model);
});

test("a remedy that sorts numeric labels keeps the baseline", async () => {
  const { y, arm } = simulateArms(1, drawOverdispersed);
  const { report } = await followRemedies({ y, arm: arm.map((label) => (label === "A" ? 10 : 2)) }, GROUPS);
  expect(report.model).toBe("negbinomial");
  expectCoverage(report, "ratio[2]", 2);
});

describe("rows in batches", () => {
  const [BATCH_COUNT, BATCH_SIZE] = [40, 15];
  function simulateBatches(seed) {
    const { normal } = createRandomStream(seed, 1);
    const effects = range(BATCH_COUNT).map(() => normal());
    const batch = range(BATCH_COUNT * BATCH_SIZE).map((row) => Math.floor(row / BATCH_SIZE));
    return { y: batch.map((index) => effects[index] + normal()), batch };
  }
  const TRUE_ERROR = Math.sqrt((1 + 1 / BATCH_SIZE) / BATCH_COUNT);

  test.each([{}, { allowDependence: true }])("lead from %o to an interval of the right width", async (options) => {
    for (const seed of SEEDS) {
      const { report, findings } = await followRemedies(simulateBatches(seed), { columns: ["y"], ...options });
      expect(findings).toEqual([]);
      expectCoverage(report, "mu", 0);
      expect(findQuantity(report, "mu").draws.sd / TRUE_ERROR).toBeGreaterThan(0.7);
    }
  });

  test("are not offered a wider interval in place of their column", async () => {
    const report = await buildReport({ file: "t.csv", columns: ["y"] }, { "t.csv": formatCsv(simulateBatches(1)) });
    expect(getFinding(report, "serial-dependence").remedy).toBeUndefined();
    expect(getFinding(report, "clustered-rows").remedy.change.formula).toBe("y ~ 1 + (1 | batch)");
  });

  test("without their column get about the right width from allowDependence", async () => {
    const errors = [];
    for (const seed of range(12)) {
      const report = await buildReport({ values: simulateBatches(seed).y, allowDependence: true, draws: 10 });
      errors.push(findQuantity(report, "mu").exact.sd / TRUE_ERROR);
    }
    // The first lag alone gives 0.58.
    expect(errors.reduce((total, error) => total + error) / errors.length).toBeCloseTo(1, 0.6);
  });
});
