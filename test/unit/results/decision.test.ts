import { expect, test } from "vitest";
import { decisions } from "../../fixtures/report/report.json";
import { formatCsv, getExamplePath, findQuantity, buildReport } from "../../support/analyses";

const earth = { file: getExamplePath("cavendish.csv"), columns: ["density"] };
const plants = { file: getExamplePath("plants.csv"), by: ["group"] };

test.each([
  ["above", "mu", { ...earth, threshold: 5.4, relevant: 0.03 }],
  ["below", "mu", { ...earth, threshold: 5.6, relevant: 0.1, guarantee: 0.9 }],
  ["difference", "diff[trt2]", { ...plants, relevant: 0.25 }],
  ["ratio", "ratio[trt2]", { ...plants, model: "lognormal", relevantRatio: 1.05 }],
  ["proportion", "p", { values: [1, 0, 1, 1, 0, 1], threshold: 0.3, relevant: 0.1 }],
  ["rate", "lambda", { values: [3, 5, 2, 4], model: "poisson", threshold: 2, relevant: 0.5 }],
])("the decision %s, about %s, agrees with R", async (name, quantity, request) => {
  const { decision } = findQuantity(await buildReport({ ...request, draws: 200 }), quantity);
  for (const [field, value] of Object.entries(decisions[name])) expect(decision[field], field).toBeCloseTo(value, 6);
});

test("draws that equal a bound count as similar, and those that equal the threshold are not above it", async () => {
  const files = { "d.csv": formatCsv({ k: Array.from({ length: 100 }, (_, i) => i % 5) }) };
  const { decision } = findQuantity(
    await buildReport({ chainFiles: ["d.csv"], threshold: 2, relevant: 1 }, files),
    "k",
  );
  const expected = { pAbove: 0.4, pLower: 0.2, pSimilar: 0.6, pHigher: 0.2 };
  for (const [field, value] of Object.entries(expected)) expect(decision[field], field).toBeCloseTo(value, 12);
});

test("nothing is guaranteed when neither side of the threshold is likely enough", async () => {
  const report = await buildReport({ ...earth, threshold: 5.45 });
  expect(findQuantity(report, "mu").decision.guaranteed).toBeNaN();
  expect(report.answer[1]).toContain("Neither side of 5.45 reaches 80% probability.");
});

test.each([
  [1000000000.002, 0.0005, "1000000000.0015", "1000000000.0025"],
  [1.0001, 1, "0.0001", "2.0001"],
  [0.3, 0.3, "0", "0.6"],
  [0, 0, "0", "0"],
  [1.6e-19, 1e-21, "1.59e-19", "1.61e-19"],
])("%d ± %d is spelled out as %s and %s", async (threshold, relevant, low, high) => {
  const { answer } = await buildReport({ ...earth, draws: 20, threshold, relevant });
  expect(answer[1]).toContain(`(below ${low})`);
  expect(answer[1]).toContain(`(above ${high})`);
});

test("the answer says which group is subtracted from which", async () => {
  const { answer } = await buildReport({ ...plants, where: 'group != "trt2"', baseline: "trt1", draws: 200 });
  expect(answer[0]).toMatch(/^The mean of weight in ctrl minus that in trt1 is 0\.37, .* higher in ctrl is \d/);
});

test("log-normal groups refuse a distance in the data's units", async () => {
  await expect(buildReport({ ...plants, model: "lognormal", relevant: 1 })).rejects.toThrow("compared by their ratio");
});
