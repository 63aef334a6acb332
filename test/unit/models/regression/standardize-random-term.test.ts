import { expect, test } from "vitest";
import {
  standardizeRandomTerm,
  writeCovarianceParameters,
  writeRandomEffects,
} from "../../../../src/core/models/regression/standardize-random-term";

function createTerm(x, isCorrelated = true) {
  return {
    groupName: "g",
    levels: ["a"],
    codes: new Int32Array(x.length),
    columnNames: ["Intercept", "x"],
    values: Float64Array.from([...x.map(() => 1), ...x]),
    hasIntercept: true,
    isCorrelated,
  };
}

test("centers a slope column only in a correlated term", () => {
  expect([...standardizeRandomTerm(createTerm([4, 6, 8])).values]).toEqual([1, 1, 1, -1, 0, 1]);
  expect([...standardizeRandomTerm(createTerm([4, 6, 8], false)).values]).toEqual([1, 1, 1, 2, 3, 4]);
});

test("treats a weight as a repeated row", () => {
  const { centers, scales } = standardizeRandomTerm(createTerm([4, 6, 8]), Float64Array.of(2, 1, 2));
  expect([centers[1], scales[1]]).toEqual([6, 2]);
});

test("rejects a constant slope column", () => {
  expect(() => standardizeRandomTerm(createTerm([3, 3]))).toThrow(/x is constant.*each g/);
});

test("converts effects and their covariance to the columns as written", () => {
  const term = standardizeRandomTerm(createTerm([4, 6, 8]));
  const row = new Float64Array(5);
  // Intercept = 10 (u₀ − 3 u₁) and slope = 5 u₁, where u₀ = 5 z₀ and u₁ = 3 z₀ + 4 z₁.
  const offset = writeCovarianceParameters(term, Float64Array.of(5, 0, 3, 4), 10, row, 0);
  expect(writeRandomEffects(term, Float64Array.of(1, 2), 10, row, offset)).toBe(5);
  const interceptSd = Math.hypot(40, 120);
  const expected = [interceptSd, 25, (-40 * 15 - 120 * 20) / (25 * interceptSd), -50, 10];
  expected.forEach((value, index) => expect(row[index]).toBeCloseTo(value, 10));
});
