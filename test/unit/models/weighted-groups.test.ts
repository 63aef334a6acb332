import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCountsOption } from "../../../src/core/spec/parse-options";
import { buildReport, findQuantity, formatCsv, getFinding } from "../../support/analyses";
import { expectClose, SEEDED } from "../../support/numerics";

const analyzeTable = (columns, fields) =>
  buildReport({ file: "t.csv", columns: ["y"], chains: 1, draws: 20, ...fields }, { "t.csv": formatCsv(columns) });

test("trials give the Beta posterior of the totals", async () => {
  const report = await analyzeTable({ g: ["a", "b", "a"], y: [1, 4, 2], n: [5, 9, 6] }, { by: ["g"], trials: "n" });
  // Beta(3.5, 8.5) and Beta(4.5, 5.5).
  expect(["p[a]", "p[b]"].map((name) => findQuantity(report, name).exact.mean)).toEqual([3.5 / 12, 4.5 / 10]);
  expect([report.model, report.data.n, report.data.mean]).toEqual(["binomial", 3, expect.closeTo(7 / 20, 14)]);
});

test("an exposure gives the Gamma posterior of the totals", async () => {
  const { exact } = findQuantity(await analyzeTable({ y: [3, 8], years: [0.5, 2] }, { exposure: "years" }), "lambda");
  expectClose(exact.mean, 11.5 / 2.5, 1e-14);
  expectClose(exact.sd, Math.sqrt(11.5) / 2.5, 1e-14);
});

test.each(["normal", "lognormal", "poisson", "student"])("weights equal repeated rows under the %s model", (model) => {
  const rows = fc.array(fc.tuple(fc.integer({ min: 1, max: 50 }), fc.nat(4)), { maxLength: 8 });
  return fc.assert(
    fc.asyncProperty(rows, async (generated) => {
      const pairs = [[2, 1], [7, 2], ...generated];
      const weighted = await analyzeTable(
        { y: pairs.map(([y]) => y), w: pairs.map(([, w]) => w) },
        { weights: "w", model },
      );
      const repeated = await analyzeTable({ y: pairs.flatMap(([y, w]) => Array(w).fill(y)) }, { model });
      expect(weighted.data.n).toBe(repeated.data.n);
      expectClose(weighted.quantities[0].draws.median, repeated.quantities[0].draws.median, 1e-7);
    }),
    { ...SEEDED, numRuns: 6 },
  );
});

test("rows that do not share one rate are overdispersed, and rows that do are not", async () => {
  const totals = Array(12).fill(100);
  const getProblem = async (y, fields) => getFinding(await analyzeTable({ y, totals }, fields), "poor-fit");
  const even = [30, 25, 34, 28, 36, 31, 24, 29, 33, 27, 35, 30];
  const uneven = even.map((count, row) => (row % 2 ? 2 * count : 5));
  for (const fields of [{ trials: "totals" }, { exposure: "totals" }]) {
    expect(await getProblem(even, fields)).toBeUndefined();
    expect((await getProblem(uneven, fields)).message).toContain("overdispersed");
  }
});

test.each([
  [{ y: [1, 7], n: [5, 6] }, { trials: "n" }, /line 3.*y is 7/i],
  [{ y: [1, 2], n: [5, 0] }, { exposure: "n" }, /line 3.*above 0/i],
  [{ y: [1, 2], n: [0.5, 1] }, { weights: "n" }, /line 2.*whole numbers/i],
  [{ y: [1, 2], n: [5, 6] }, { trials: "n", model: "poisson" }, /trials does not go with the poisson model/],
])("%j with %j is refused", (columns, fields, message) =>
  expect(analyzeTable(columns, fields)).rejects.toThrow(message),
);

test("typed counts compare two proportions", async () => {
  const counts = ["A = 8,502 of 44,700", "B=8279/45489"].map(parseCountsOption);
  const { exact } = findQuantity(await buildReport({ counts }), "diff[B]");
  expectClose(exact.mean, 8279.5 / 45490 - 8502.5 / 44701, 1e-12);
});
