import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { studentT } from "../../../src/core/distributions/student-t";
import { computePointwiseLoo } from "../../../src/core/inference/psis";
import { range, sum } from "../../../src/core/math/arrays";
import { mean, sd } from "../../../src/core/math/moments";
import { gammaln, normalCdf } from "../../../src/core/math/special";
import { createReport } from "../../../src/core/results/report";
import { parseRequest } from "../../../src/core/spec/parse-request";
import {
  buildReport,
  createSession,
  formatCsv,
  generateNormalSeries,
  getFinding,
  getFixturePath,
  runAnalysis,
} from "../../support/analyses";

const reference = JSON.parse(readFileSync(getFixturePath("loo/loo.json"), "utf8"));
const expectAllClose = (actual, expected, digits) => {
  expect(actual).toHaveLength(expected.length);
  expected.forEach((value, index) => expect(actual[index]).toBeCloseTo(value, digits));
};
const crossValidateTable = async (columns, request) => {
  const analysis = await runAnalysis({ file: "t.csv", loo: true, ...request }, { "t.csv": formatCsv(columns) });
  return { analysis, loo: await analysis.crossValidate() };
};

describe("a stored log-likelihood", () => {
  test.each(["normal", "student"])("agrees with R's loo for the %s model", async (name) => {
    const analysis = await runAnalysis({ chainFiles: [getFixturePath(`loo/${name}.csv`)], loo: true });
    const { elpd, paretoK } = await analysis.crossValidate();
    const report = await createReport(analysis);
    const expected = reference[name];
    expectAllClose(elpd, expected.pointwiseElpd, 8);
    expectAllClose(paretoK, expected.paretoK, 8);
    for (const field of ["elpd", "se", "pLoo"]) expect(report.loo[field]).toBeCloseTo(expected[field], 8);
    expect(report.loo.highParetoK.map(({ row }) => row).sort((a, b) => a - b)).toEqual(expected.flaggedRows);
    expect(getFinding(report, "pareto-k") !== undefined).toBe(expected.flaggedRows.length > 0);
  });

  test("follows the burn-in", async () => {
    const session = createSession();
    const computeElpd = async (activeSession, burnIn) => {
      const request = parseRequest({ chainFiles: [getFixturePath("loo/student.csv")], loo: true, burnIn });
      return (await createReport(await activeSession.analyze(request))).loo.elpd;
    };
    const [whole, cut] = [await computeElpd(session, 0), await computeElpd(session, 100)];
    expect(cut).not.toBe(whole);
    expect(cut).toBe(await computeElpd(createSession(), 100));
  });

  test.each(["-Inf", "Inf", "NaN"])("is refused by name if a draw is %s", async (cell) => {
    const series = generateNormalSeries(200);
    const text = formatCsv({ mu: series, "log_lik[1]": series, "log_lik[2]": series.with(70, cell) });
    await expect(buildReport({ chainFiles: ["d.csv"], loo: true }, { "d.csv": text })).rejects.toThrow("log_lik[2]");
  });

  test("a constant added to the log-likelihood is added to the elpd, and leaves k", () => {
    const arbitraries = [
      fc.nat(1000),
      fc.double({ min: -1e4, max: 1e4, noNaN: true }),
      fc.integer({ min: 30, max: 600 }),
    ];
    fc.assert(
      fc.property(...arbitraries, (seed, offset, length) => {
        const chain = Float64Array.from(generateNormalSeries(length, seed, 0.5));
        const [base, shifted] = [0, offset].map((term) => computePointwiseLoo([chain.map((value) => value + term)]));
        expect(shifted.elpd - offset).toBeCloseTo(base.elpd, 6);
        expect(shifted.paretoK).toBeCloseTo(base.paretoK, 6);
        expect(base.elpd).toBeLessThan(base.lpd);
      }),
      { seed: 1 },
    );
  });

  test("a constant log-likelihood is exact, and has no k", () => {
    expect(computePointwiseLoo([new Float64Array(400).fill(-2)])).toEqual({ elpd: -2, lpd: -2, paretoK: NaN });
  });
});

describe("a model's rows", () => {
  const noise = generateNormalSeries(48, 5);
  const g = range(48).map((row) => (row % 2 ? "b" : "a"));
  const x = generateNormalSeries(48, 6);
  const y = noise.map((value, row) => Math.exp(0.4 * value + 0.3 * (row % 2) + 0.2 * x[row]));
  const count = y.map((value) => Math.floor(3 * value));
  const listOthers = (values, row) => values.filter((_, other) => other !== row && g[other] === g[row]);

  test.each(["normal", "lognormal"])("the %s model agrees with the closed form, on the data's scale", async (model) => {
    const values = model === "normal" ? y : y.map(Math.log);
    const expected = values.map((value, row) => {
      const others = listOthers(values, row);
      const predictive = studentT(others.length - 1, mean(others), sd(others) * Math.sqrt(1 + 1 / others.length));
      return Math.log(predictive.pdf(value)) - (model === "normal" ? 0 : value);
    });
    const { loo } = await crossValidateTable({ y, g }, { by: ["g"], model, baseline: "b" });
    expect(Math.abs(sum(loo.elpd) - sum(expected))).toBeLessThan(0.25);
    expect([...loo.identity.lines]).toEqual(range(48).map((row) => row + 2));
  });

  test("the Poisson model with exposures agrees with the closed form", async () => {
    const time = range(48).map((row) => 1 + (row % 5) / 4);
    const expected = count.map((value, row) => {
      const [shape, rate] = [0.5 + sum(listOthers(count, row)), sum(listOthers(time, row))];
      const p = rate / (rate + time[row]);
      return (
        gammaln(shape + value) - gammaln(shape) - gammaln(value + 1) + shape * Math.log(p) + value * Math.log1p(-p)
      );
    });
    const { loo } = await crossValidateTable({ count, time, g }, { columns: ["count"], exposure: "time", by: ["g"] });
    expectAllClose(loo.elpd, expected, 1);
  });

  test("frequencies count as repeated rows", async () => {
    const text = "y,w\n1,30\n0,70\n1,0\n";
    const { loo } = await buildReport({ file: "t.csv", columns: ["y"], weights: "w", loo: true }, { "t.csv": text });
    const expected = range(100).map((row) => Math.log((row < 30 ? 29.5 : 69.5) / 100));
    expect(loo.n).toBe(100);
    expect(loo.elpd).toBeCloseTo(sum(expected), 1);
    expect(loo.se).toBeCloseTo(10 * sd(expected), 1);
  });

  test.each([{ columns: ["y"] }, { formula: "y ~ x" }])(
    "covers rows beyond those kept for plots: %o",
    async (request) => {
      const [many, predictor] = [generateNormalSeries(6000, 8), generateNormalSeries(6000, 9)];
      const { loo } = await crossValidateTable({ y: many, x: predictor }, { ...request, chains: 1, draws: 200 });
      const plugIn = -3000 * (1 + Math.log(2 * Math.PI * sd(many) ** 2));
      expect(loo.elpd).toHaveLength(6000);
      expect(Math.abs(sum(loo.elpd) - plugIn)).toBeLessThan(4);
    },
  );

  const unit = range(48).map((row) => `u${row % 8}`);
  const grade = count.map((value) => Math.min(Math.max(value, 2), 4));
  const logNormalDensity = (value, mu, sigma) =>
    -(((value - mu) / sigma) ** 2) / 2 - Math.log(sigma * Math.sqrt(2 * Math.PI));
  const logistic = (value) => 1 / (1 + Math.exp(-value));
  const getEta = (draw, row) => draw("b[Intercept]") + draw("b[x]") * x[row];
  test.each([
    [
      { formula: "y ~ x + (1 + x | unit)" },
      (draw, row) => {
        const effect = draw(`r[unit,${unit[row]},Intercept]`) + draw(`r[unit,${unit[row]},x]`) * x[row];
        return logNormalDensity(y[row], getEta(draw, row) + effect, draw("sigma"));
      },
    ],
    [
      { formula: "y ~ x", model: "student", sigmaBy: "g" },
      (draw, row) => Math.log(studentT(draw("nu"), getEta(draw, row), draw(`sigma[${g[row]}]`)).pdf(y[row])),
    ],
    [
      { columns: ["y"], by: ["g"], model: "student" },
      (draw, row) => Math.log(studentT(draw("nu"), draw(`mu[${g[row]}]`), draw(`sigma[${g[row]}]`)).pdf(y[row])),
    ],
    [
      { formula: "y ~ x", rightCensored: "x > 1" },
      (draw, row) =>
        x[row] > 1
          ? Math.log(normalCdf((getEta(draw, row) - y[row]) / draw("sigma")))
          : logNormalDensity(y[row], getEta(draw, row), draw("sigma")),
    ],
    [
      { formula: "grade ~ x", model: "ordinal" },
      (draw, row) => {
        const cutpoints = [-Infinity, draw("cutpoint[1]"), draw("cutpoint[2]"), Infinity];
        const cdf = (index) => logistic(cutpoints[index] - draw("b[x]") * x[row]);
        return Math.log(cdf(grade[row] - 1) - cdf(grade[row] - 2));
      },
    ],
  ])("uses the likelihood that the named draws give: %o", async (request, computeLogLikelihood) => {
    const { analysis, loo } = await crossValidateTable({ y, x, g, unit, grade }, { ...request, chains: 1, draws: 200 });
    const getDraws = (name) => analysis.getKeptDraws(analysis.getQuantity(name))[0];
    const expected = range(48).map((row) => {
      const values = Float64Array.from(range(200), (index) =>
        computeLogLikelihood((name) => getDraws(name)[index], row),
      );
      return computePointwiseLoo([values]).elpd;
    });
    expectAllClose(loo.elpd, expected, 6);
  });

  test("asking for it keeps the draws, and an outlier is flagged at its line", async () => {
    const session = createSession({ "t.csv": formatCsv({ y: noise.with(9, 40) }) });
    const before = await session.analyze(parseRequest({ file: "t.csv" }));
    const after = await session.analyze(parseRequest({ file: "t.csv", loo: true }));
    expect(after.run.draws).toBe(before.run.draws);
    expect(getFinding(await createReport(after), "pareto-k")).toMatchObject({ file: "t.csv", line: 11 });
  });

  test("summary statistics are refused", () => {
    expect(() => parseRequest({ summaries: [{ n: 9, mean: 1, sd: 1 }], loo: true })).toThrow("likelihood of each row");
  });
});
