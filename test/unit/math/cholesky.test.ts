import { expect, test } from "vitest";
import { factorCholesky, multiplyLower, solveLower, solveLowerTransposed } from "../../../src/core/math/cholesky";

const FACTOR = Float64Array.of(2, 0, 0, 6, 1, 0, -8, 5, 3);

test("factors a positive definite matrix from its lower triangle", () => {
  const matrix = Float64Array.of(4, 0, 0, 12, 37, 0, -16, -43, 98);
  expect(factorCholesky(matrix, 3)).toBe(true);
  expect(matrix).toEqual(FACTOR);
});

test("rejects a singular matrix and NaN", () => {
  expect(factorCholesky(Float64Array.of(1, 0, 2, 4), 2)).toBe(false);
  expect(factorCholesky(Float64Array.of(NaN), 1)).toBe(false);
});

test.each([
  [multiplyLower, [1, 2, 3], [2, 8, 11]],
  [solveLower, [2, 8, 11], [1, 2, 3]],
  [solveLowerTransposed, [-10, 17, 9], [1, 2, 3]],
])("%o overwrites the vector", (applyFactor, input, expected) => {
  const vector = Float64Array.from(input);
  applyFactor(FACTOR, 3, vector);
  expect([...vector]).toEqual(expected);
});
