import { describe, expect, it } from "vitest";
import { range } from "../../../src/core/math/arrays";
import { createRandomStream } from "../../../src/core/math/random";
import { normalQuantile } from "../../../src/core/math/special";
import { checkDependence, checkModelFit } from "../../../src/core/models/checks/findings";
import { alarmRates, CLEAN, DEPENDENT, MISFITTING } from "../../fixtures/numerics/alarms";
import { generateDraws, expectClose, fitTestModel, generateRecipeChains } from "../../support/numerics";

const getFitFinding = (values, fields = {}) =>
  checkModelFit(fitTestModel(values, fields).data, () => () => new Float64Array(0));

function getDependenceFinding(values, fields = {}) {
  const { data } = fitTestModel(values, fields);
  return checkDependence(data);
}

const generateNormalValues = (size) => generateDraws(size, createRandomStream(1, 0).normal);

describe("the checks", () => {
  it.each(Object.entries(CLEAN))("raise a false alarm on under 1%% of clean data sets: %s", (_, scenario) => {
    for (const n of [5, 12, 50]) expect(alarmRates(scenario, n, 4000).either).toBeLessThan(0.01);
    expect(alarmRates(scenario, 20_000, 5).either).toBe(0);
  });

  it("share that 1% among all groups", () => {
    expect(alarmRates(CLEAN.Normal, 40, 2000, 10).either).toBeLessThan(0.01);
    expect(alarmRates(CLEAN["Poisson, λ = 1"], 12, 2000, 20).either).toBeLessThan(0.01);
  });

  it.each(Object.entries(MISFITTING))("nearly always raise poor-fit on 300 rows: %s", (_, scenario) => {
    expect(alarmRates(scenario, 300, 200).fit).toBeGreaterThan(0.95);
  });

  it.each(["Drift of 3 σ from first row to last", "Lag-1 correlation 0.5"])(
    "nearly always raise serial-dependence on 300 rows: %s",
    (name) => {
      expect(alarmRates(DEPENDENT[name], 300, 200).dependence).toBeGreaterThan(0.95);
    },
  );

  it.each([1e-130, 1e-90, 1e-19, 1e40, 1e90, 1e130])("pass clean data, and see an outlier, in units of %d", (unit) => {
    const values = generateNormalValues(200).map((y) => y * unit);
    expect([getFitFinding(values), getDependenceFinding(values)]).toEqual([undefined, undefined]);
    expect(getFitFinding(values.with(5, 20 * unit)).message).toContain("outlier");
  });
});

describe("poor-fit", () => {
  const normal = generateNormalValues(300);

  it.each([
    ["an outlier", normal.with(5, -44), "normal", /an outlier .*-44/, "student"],
    ["an outlier among positive values", normal.map((y) => y + 9).with(5, 99), "normal", /an outlier/, "student"],
    ["positive skewed values", normal.map(Math.exp), "normal", /skewed to the right/, "lognormal"],
    ["two clusters", normal.map((y, i) => y + (i % 2) * 9), "normal", /two clusters/, undefined],
    [
      "normal values under the log-normal model",
      normal.map((y) => y + 3.6).map(Math.abs),
      "lognormal",
      /log scale/,
      "normal",
    ],
    ["overdispersed counts in no file", range(50).map((i) => (i * 7) % 20), "poisson", /overdispersed/, "normal"],
    ["underdispersed counts", range(50).map((i) => 9 + (i % 3)), "poisson", /underdispersed/, "normal"],
  ])("names the problem and the remedy for %s", (_, values, model, problem, remedy) => {
    const finding = getFitFinding(values, { model });
    expect(finding.message).toMatch(problem);
    expect(finding.remedy?.change.model).toBe(remedy);
  });

  it("offers no model for a skewed group if another group rules out the log-normal one", () => {
    const { message, remedy } = getFitFinding({ skewed: normal.map(Math.exp), signed: normal });
    expect(remedy).toBeUndefined();
    expect(message).not.toContain("log-normal");
  });

  it("lets pass a departure that is certain but too small to matter", () => {
    expect(getFitFinding(generateNormalValues(200_000).map((y) => y + 0.03 * y * y))).toBeUndefined();
  });

  it("needs the values, and so says nothing of a summary", () => {
    expect(getFitFinding(undefined, { summaries: [{ n: 50, mean: 0, sd: 1 }] })).toBeUndefined();
  });
});

describe("serial-dependence", () => {
  const [correlated] = generateRecipeChains({ lengths: [20_000], phi: 0.6 });

  it("says how many times too narrow the interval is: √((1 + ρ)/(1 − ρ))", () => {
    expect(getDependenceFinding(correlated).message).toContain("about 2.0 times too narrow");
  });

  it("widens the interval by that factor when the user allows for it", () => {
    const [plain, allowing] = [false, true].map((allowDependence) => fitTestModel(correlated, { allowDependence }));
    expectClose(allowing.findEstimand("mu").exact.sd / plain.findEstimand("mu").exact.sd, 2, 0.02);
    expectClose(allowing.findEstimand("sigma").exact.mean, plain.findEstimand("sigma").exact.mean, 1e-3);
    expect(checkDependence(allowing.data).severity).toBe("info");
  });

  it("is not raised by negative correlation, or by a column sorted either way", () => {
    const sorted = generateDraws(100, (i) => normalQuantile((i + 0.5) / 100));
    const [alternating] = generateRecipeChains({ lengths: [500], phi: -0.8 });
    for (const values of [alternating, sorted, sorted.toReversed()])
      expect(getDependenceFinding(values)).toBeUndefined();
  });
});
