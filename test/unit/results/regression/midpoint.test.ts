import { expect, it } from "vitest";
import { buildReport, findQuantity, formatCsv } from "../../../support/analyses";

// The data are symmetric about a dose of 20 on the log scale, so that is the posterior median.
const FILES = {
  "t.csv": formatCsv({ dose: [5, 10, 20, 40, 80], dead: [10, 50, 100, 150, 190], n: [200, 200, 200, 200, 200] }),
};

it.each(["log", "log10"])("gives the midpoint of %s(dose) as a dose", async (name) => {
  const report = await buildReport({ file: "t.csv", formula: `dead ~ ${name}(dose)`, trials: "n", draws: 500 }, FILES);
  expect(Math.abs(findQuantity(report, "midpoint[dose]").draws.median - 20)).toBeLessThan(0.2);
  expect(report.answer.join(" ")).toMatch(/value of dose at which the probability is one half is (19\.9|20\.0|20\.1)/);
});
