import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { selectRows } from "../../../../src/core/data/frame-operations";
import { computeDotProduct, range } from "../../../../src/core/math/arrays";
import { createRandomStream } from "../../../../src/core/math/random";
import { prepareRegressionData } from "../../../../src/core/models/regression/regression-data";
import { SAMPLE_SIZE } from "../../../../src/core/models/regression/row-sample";
import { mergeTableSummaries, summarizeFrame } from "../../../../src/core/models/regression/table-summary";
import { listTermContrasts } from "../../../../src/core/models/regression/variance-shares";
import { getEstimate } from "../../../../src/core/results/quantity-report";
import fixture from "../../../fixtures/regression/linear.json";
import { formatCsv } from "../../../support/analyses";
import { computeKolmogorovStatistic, expectClose, KS_LIMIT, SEEDED } from "../../../support/numerics";
import { getExactIntervals, readModelFrame, runFormula } from "../../../support/regression";

function expectSameIntervals(actual, expected, tolerance) {
  for (const [name, interval] of Object.entries(expected)) {
    expect(Object.keys(actual)).toContain(name);
    const scale = interval[2] - interval[0];
    interval.forEach((value, i) => expectClose(actual[name][i], value, tolerance, { scale, what: name }));
  }
}

/** Summarizes `frame` in chunks that start at `starts`. */
function prepareInChunks({ model, frame }, starts = [0]) {
  const parts = starts.map((start, index) => {
    const rows = range((starts[index + 1] ?? frame.rowCount) - start).map((row) => start + row);
    return { value: summarizeFrame(selectRows(frame, rows), model), lineOffset: 0 };
  });
  return prepareRegressionData(model, mergeTableSummaries(parts, model));
}

describe.each(fixture.cases)("$request.formula", ({ request, expected }) => {
  test("has the intervals of lm, emmeans and predict", async () => {
    const intervals = getExactIntervals(await runFormula(fixture.csv, request.formula, request));
    expectSameIntervals(intervals, Object.fromEntries(expected.map(([name, ...interval]) => [name, interval])), 1e-8);
  });

  test("has draws that follow each exact marginal", async () => {
    const analysis = await runFormula(fixture.csv, request.formula, { ...request, draws: 1000 });
    for (const { name, exact } of analysis.model.estimands.filter((estimand) => estimand.exact)) {
      expect(computeKolmogorovStatistic(analysis.getDraws(name), exact.cdf), name).toBeLessThan(KS_LIMIT);
    }
  });
});

describe("shares of the variance", () => {
  test("are type II sums of squares", async () => {
    const data = prepareInChunks(await readModelFrame(fixture.csv, "y ~ g * x + h"));
    const squares = data.model.formula.terms.map((term) =>
      listTermContrasts(data, term).reduce(
        (total, row) => total + computeDotProduct(row, data.leastSquares.coefficients) ** 2,
        0,
      ),
    );
    Object.values(fixture.typeTwo).forEach((expected, index) => expectClose(squares[index], expected, 1e-10));
  });

  test.each(["y ~ g * x + h", "y ~ 0 + g * x + h"])(
    "R² of %s is that of lm where the posterior is narrow",
    async (formula) => {
      const [header, ...rows] = fixture.csv.split("\n");
      const csv = [`${header},count`, ...rows.map((row) => `${row},1000000`)].join("\n");
      const analysis = await runFormula(csv, formula, { weights: "count" });
      expectClose(getEstimate(analysis, analysis.getQuantity("R2")).median, fixture.rSquared, 1e-5);
    },
  );
});

describe("the answer does not change with", () => {
  const [header, ...lines] = fixture.csv.split("\n");
  const FORMULA = "y ~ g * x + h + z";
  const request = { by: ["g"], baseline: "ctrl" };
  const options = { ...SEEDED, numRuns: 15 };
  const selectAnswer = (analysis, pattern) =>
    Object.fromEntries(Object.entries(getExactIntervals(analysis)).filter(([name]) => pattern.test(name)));

  test("the order of the rows", async () => {
    const expected = selectAnswer(await runFormula(fixture.csv, FORMULA, request), /^(mu|diff|slope|sigma)/);
    const property = fc.asyncProperty(fc.shuffledSubarray(lines, { minLength: lines.length }), async (shuffled) => {
      expectSameIntervals(
        getExactIntervals(await runFormula([header, ...shuffled].join("\n"), FORMULA, request)),
        expected,
        1e-10,
      );
    });
    await fc.assert(property, options);
  });

  test("the origin and units of a predictor", async () => {
    const expected = selectAnswer(await runFormula(fixture.csv, FORMULA, request), /^(mu|diff|sigma)/);
    const property = fc.asyncProperty(
      fc.integer({ min: -20, max: 20 }),
      fc.integer({ min: 0, max: 6 }),
      async (exponent, offsetExponent) => {
        const formula = `y ~ g * I((x + 1e${offsetExponent}) * 1e${exponent}) + h + z`;
        expectSameIntervals(getExactIntervals(await runFormula(fixture.csv, formula, request)), expected, 1e-7);
      },
    );
    await fc.assert(property, options);
  });

  test.each(["low", "high", "M", "h=M"])("the baseline %s", async (baseline) => {
    const expected = selectAnswer(await runFormula(fixture.csv, FORMULA, request), /^(mu|slope\[|sigma)/);
    expectSameIntervals(
      getExactIntervals(await runFormula(fixture.csv, FORMULA, { ...request, baseline })),
      expected,
      1e-10,
    );
  });

  test("the chunks that the table is read in", async () => {
    const input = await readModelFrame(fixture.csv, FORMULA);
    const whole = prepareInChunks(input);
    const property = fc.property(fc.subarray(range(lines.length).slice(1)), (starts) => {
      const data = prepareInChunks(input, [0, ...starts]);
      expect(data.levels).toEqual(whole.levels);
      expect(data.sample).toEqual(whole.sample);
      data.leastSquares.coefficients.forEach((value, i) =>
        expectClose(value, whole.leastSquares.coefficients[i], 1e-11),
      );
      expectClose(data.leastSquares.residualSumOfSquares, whole.leastSquares.residualSumOfSquares, 1e-11);
    });
    fc.assert(property, SEEDED);
  });
});

describe("accuracy", () => {
  test("NIST's Wampler 1 polynomial keeps its coefficients of 1", async () => {
    // Each x comes twice, with opposite errors, so that least squares recovers the polynomial exactly.
    const x = range(42).map((i) => i >> 1);
    const y = x.map((value, i) => range(6).reduce((total, power) => total + value ** power, i % 2 ? 1 : -1));
    const data = prepareInChunks(
      await readModelFrame(formatCsv({ x, y }), "y ~ x + I(x^2) + I(x^3) + I(x^4) + I(x^5)"),
      [0, 15],
    );
    for (const coefficient of data.leastSquares.coefficients) expectClose(coefficient, 1, 1e-13);
    expectClose(data.leastSquares.residualSumOfSquares, 42, 1e-13);
  });

  test("a slope for each group on timestamps keeps a residual 1e-9 of the spread", async () => {
    const x = range(8000).map((i) => 1.7e9 + 1000 * (i >> 2));
    const g = x.map((_, i) => "ab"[(i >> 1) % 2]);
    const y = x.map((value, i) => (g[i] === "a" ? value : 3 * value + 5) + (i % 2 ? 1 : -1) / 1024);
    const { leastSquares } = prepareInChunks(await readModelFrame(formatCsv({ x, g, y }), "y ~ g * x"), [0, 3001]);
    [0, 5, 1, 2].forEach((expected, i) => expectClose(leastSquares.coefficients[i], expected, 1e-12, { scale: 1 }));
    expectClose(leastSquares.residualSumOfSquares, 8000 / 1024 ** 2, 1e-6);
  });
});

test("a table of several chunks keeps a bounded sample with its lines, and finds an outlier outside it", async () => {
  const { normal } = createRandomStream(1, 0);
  const x = range(60_000);
  const y = x.map((value) => (value === 54_321 ? 900 : value / 1000 + normal()).toFixed(3));
  const analysis = await runFormula(formatCsv({ x, y, note: x.map(() => "n".repeat(140)) }), "y ~ x");
  const { sample, rowCount } = analysis.run.prepared.data;
  expect(rowCount).toBe(x.length);
  expect(sample.rowCount).toBe(SAMPLE_SIZE);
  expect([...sample.sourceLines]).toEqual([...sample.columns.get("x").values].map((value) => value + 2));
  expectClose(sample.sourceLines[SAMPLE_SIZE / 2], x.length / 2, 0.01);
  expect(analysis.model.check(analysis.getDraws, analysis.getSampledColumn)[0].line).toBe(54_323);
});
