import { expect, test } from "vitest";
import { OrthogonalFit } from "../../../src/core/inference/design/orthogonal-fit";
import { range } from "../../../src/core/math/arrays";

const createColumn = (getValue) => Float64Array.from(range(60), getValue);
// Powers of x on [1, 2] are nearly collinear.
const powers = range(7).map((power) => createColumn((row) => (1 + row / 59) ** power));
const combinePowers = (weights) =>
  createColumn((row) => weights.reduce((total, weight, power) => total + weight * powers[power][row], 0));

function fitPowers(response) {
  const fit = new OrthogonalFit(response);
  for (const column of powers) fit.addColumn(column);
  return fit;
}

function expectCoefficients(fit, expected) {
  expected.forEach((weight, index) =>
    expect(fit.estimateContrast(new Map([[index, 1]])).estimate).toBeCloseTo(weight, 5),
  );
}

test("recovers the coefficients of nearly collinear columns, and adds no dependent column", () => {
  const weights = [3, -1, 2, 0.5, -2, 1, 0.25];
  const fit = fitPowers(combinePowers(weights));
  fit.addColumn(combinePowers([1, -2, 3, -4, 5, -6, 7]));
  expect(fit.rank).toBe(7);
  expectCoefficients(fit, weights);
});

test("fits another response on the same basis, and leaves the first fit unchanged", () => {
  const [first, second] = [range(7), [1, 0, -1, 0, 2, 0, -2]];
  const fit = fitPowers(combinePowers(first));
  expectCoefficients(fit.withResponse(combinePowers(second)), second);
  expectCoefficients(fit, first);
});
