import { expect, test } from "vitest";
import { formatCsv } from "../../../support/analyses";
import { runFormula } from "../../../support/regression";

const PREDICTORS = {
  x: [1, 2, 3, 4, 4, 6, 7, 8],
  z: [5, 1, 7, 2, 8, 1, 6, 2],
  g: [..."abababab"],
  h: [..."uuvvuuvv"],
  n: [4, 4, 4, 4, 4, 4, 4, 4],
};

async function findSeparation(formula, y, request) {
  const analysis = await runFormula(formatCsv({ y, ...PREDICTORS }), formula, { chains: 1, draws: 400, ...request });
  const findings = analysis.model.check(analysis.getDraws, analysis.getSampledColumn);
  return findings.find((finding) => finding?.code === "separation")?.message;
}

test.each([
  ["a threshold, with a tie at it", "y ~ x", [0, 0, 0, 0, 1, 1, 1, 1], {}, /^x separates/],
  ["a falling threshold", "y ~ x", [1, 1, 0, 0, 0, 0, 0, 0], {}, /^x separates/],
  ["two predictors together", "y ~ x + z", [0, 0, 1, 0, 1, 0, 1, 1], {}, /together/],
  [
    "no event at all",
    "y ~ x",
    [0, 0, 0, 0, 0, 0, 0, 0],
    { model: "poisson" },
    /^y is always at one end of its range\./,
  ],
  ["a baseline of zeros", "y ~ g", [0, 3, 0, 1, 0, 0, 0, 5], { model: "poisson" }, /where g is a\./],
  ["a group of full counts", "y ~ g", [1, 4, 0, 4, 2, 4, 3, 4], { model: "binomial", trials: "n" }, /where g is b\./],
  ["a cell of an interaction", "y ~ g * h", [2, 3, 0, 1, 1, 0, 0, 5], { model: "poisson" }, /where g:h is a:v\./],
  ["a group in the top category", "y ~ g", [1, 3, 2, 3, 3, 3, 1, 3], { model: "ordinal" }, /where g is b\./],
])("separation is found for %s", async (_, formula, y, request, expected) => {
  expect(await findSeparation(formula, y, request)).toMatch(expected);
});

test.each([
  ["one exception", "y ~ x", [0, 0, 1, 0, 0, 1, 1, 1], {}],
  ["counts that start at zero", "y ~ x", [0, 0, 0, 0, 0, 2, 3, 9], { model: "poisson" }],
  ["a group with one event", "y ~ g", [0, 3, 0, 1, 1, 0, 0, 5], { model: "poisson" }],
  ["a cell of zeros that the model does not fit", "y ~ g + h", [2, 3, 0, 1, 1, 0, 0, 5], { model: "poisson" }],
])("separation is not found for %s", async (_, formula, y, request) => {
  expect(await findSeparation(formula, y, request)).toBeUndefined();
});
