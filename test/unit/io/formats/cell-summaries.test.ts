import { expect, test } from "vitest";
import { range, sum } from "../../../../src/core/math/arrays";
import { buildReport, formatCsv, generateNormalSeries } from "../../../support/analyses";

// Cells of 1 to 7 rows. As in SQL, the sd of one row is missing.
const cells = range(24).map((index) => {
  const [site, dose] = [Math.floor(index / 3), index % 3];
  const values = generateNormalSeries(1 + ((5 * index) % 7), index + 1).map(
    (noise) => noise + dose + 2 * Math.sin(site),
  );
  const [n, mean] = [values.length, sum(values) / values.length];
  const sd = n > 1 ? Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / (n - 1)) : "";
  return { site: `s${site}`, dose, values, n, mean, sd };
});
const formatRecords = (records, keys) =>
  formatCsv(Object.fromEntries(keys.map((key) => [key, records.map((record) => record[key])])));
const FILES = {
  "cells.csv": formatRecords(cells, ["site", "dose", "n", "mean", "sd"]),
  "rows.csv": formatRecords(
    cells.flatMap((cell) => cell.values.map((mean) => ({ ...cell, mean }))),
    ["site", "dose", "mean"],
  ),
};

test.each(["mean ~ site + dose", "mean ~ dose + (1 | site)"])("%s has the posterior of the rows", async (formula) => {
  const fromRows = await buildReport({ file: "rows.csv", formula, draws: 300 }, FILES);
  const fromCells = await buildReport({ summaryTable: "cells.csv", formula, draws: 300 }, FILES);
  expect(fromCells.data.n).toBe(fromRows.data.n);
  expect(fromCells.quantities.map(({ name, draws }) => [name, draws.median])).toEqual(
    fromRows.quantities.map(({ name, draws }) => [name, expect.closeTo(draws.median, 6)]),
  );
});

test.each([
  [{ formula: "log(mean) ~ dose" }, "the response is its column of means"],
  [{ formula: "mean ~ dose", model: "poisson" }, "needs the rows themselves"],
  [{ formula: "mean ~ dose", summaryTable: "gap.csv" }, "gap.csv, line 3: n must"],
])("refuses %j", async (fields, message) => {
  const files = { ...FILES, "gap.csv": "dose,n,mean,sd\n1,5,2,1\n2,5,3,\n3,5,4,1\n" };
  await expect(async () => buildReport({ summaryTable: "cells.csv", ...fields }, files)).rejects.toThrow(message);
});
