import { describe, expect, test } from "vitest";
import { concatenate, linspace, range, sum } from "../../../../../src/core/math/arrays";
import { mean, sd } from "../../../../../src/core/math/moments";
import reference from "../../../../fixtures/mixed/crossed-slopes.json";
import { buildDesign, type DesignInput, sampleDesign, simulateDesign } from "../../../../support/mixed-designs";
import { HARD_CASES } from "../../../../support/mixed-hard-cases";

const SHORT_RUN = { chainCount: 1, drawCount: 50 };

/** Both runs use the same random numbers, so rounding is the only difference. */
function expectSameDraws(actual: DesignInput, expected: DesignInput, convertDraw = (_name, value) => value) {
  const actualDraws = sampleDesign(buildDesign(actual), SHORT_RUN);
  for (const [name, [chain]] of sampleDesign(buildDesign(expected), SHORT_RUN)) {
    const errors = chain.map((value, index) => Math.abs(convertDraw(name, actualDraws.get(name)[0][index]) - value));
    expect(Math.max(...errors) / sd(chain), name).toBeLessThan(1e-3);
  }
}

function transformColumns(input: DesignInput, transform: (column: number[]) => number[]): DesignInput {
  return {
    ...input,
    predictors: input.predictors.map(transform),
    terms: input.terms.map((term) => ({ ...term, slopes: term.slopes?.map(transform) })),
  };
}

function selectRows(input: DesignInput, rows: number[]): DesignInput {
  const select = (column: number[]) => rows.map((row) => column[row]);
  const { predictors, terms } = transformColumns(input, select);
  return {
    response: select(input.response),
    predictors,
    terms: terms.map((term) => ({ ...term, codes: select(term.codes) })),
  };
}

test("the unbalanced one-way model agrees with quadrature", () => {
  const groups = [
    [4.1],
    [6.3, 5.2],
    [2.2, 3.9, 3.1, 1.4, 2.8],
    [5.5, 4.0, 4.7],
    [3.0],
    [3.3, 4.4],
    [5.1, 3.2],
    [2.0, 4.1],
  ];
  const response = groups.flat();
  const withinSquares = sum(groups.flatMap((group) => group.map((value) => (value - mean(group)) ** 2)));
  const computePrior = (scale) => (1 + (scale / sd(response)) ** 2 / 3) ** -2;
  const grid = linspace(-12, 4, 130).map(Math.exp);
  const nodes = grid.flatMap((sigma) =>
    grid.map((tau) => {
      const precisions = groups.map((group) => 1 / (tau ** 2 + sigma ** 2 / group.length));
      const center = sum(groups.map((group, j) => precisions[j] * mean(group))) / sum(precisions);
      const logLikelihood =
        -(response.length - groups.length) * Math.log(sigma) -
        withinSquares / (2 * sigma ** 2) -
        Math.log(sum(precisions)) / 2 +
        sum(groups.map((group, j) => Math.log(precisions[j]) - precisions[j] * (mean(group) - center) ** 2)) / 2;
      const weight = Math.exp(logLikelihood) * computePrior(sigma) * computePrior(tau) * sigma * tau;
      const effect = tau ** 2 * precisions[2] * (mean(groups[2]) - center);
      return { weight, sigma, tau, center, effect, centerSquare: center ** 2 + 1 / sum(precisions) };
    }),
  );
  const computeExpectation = (getValue) =>
    sum(nodes.map((node) => node.weight * getValue(node))) / sum(nodes.map((node) => node.weight));

  const codes = groups.flatMap((group, code) => group.map(() => code));
  const draws = sampleDesign(buildDesign({ response, terms: [{ codes }] }), { drawCount: 10_000 });
  const checks: [string, (value: number) => number, (node) => number][] = [
    ["sigma", Math.log, (node) => Math.log(node.sigma)],
    ["sigma", (value) => value ** 2, (node) => node.sigma ** 2],
    ["sd[g1,Intercept]", Math.log, (node) => Math.log(node.tau)],
    ["sd[g1,Intercept]", (value) => value ** 2, (node) => node.tau ** 2],
    ["b[Intercept]", (value) => value, (node) => node.center],
    ["b[Intercept]", (value) => (value - 4) ** 2, (node) => node.centerSquare - 8 * node.center + 16],
    ["r[g1,2,Intercept]", (value) => value, (node) => node.effect],
  ];
  for (const [name, transform, getValue] of checks) {
    const values = concatenate(draws.get(name)).map(transform);
    const standardError = sd(values) / Math.sqrt(values.length / 2);
    expect.soft(Math.abs(mean(values) - computeExpectation(getValue)) / standardError, name).toBeLessThan(4);
  }
});

test("crossed terms with slopes and weights agree with Stan", () => {
  const { y, x1, x2, g1, g2, weights } = reference.data;
  const terms = [
    { codes: g1, slopes: [x1, x2] },
    { codes: g2, slopes: [x1], isCorrelated: false },
  ];
  const draws = sampleDesign(buildDesign({ response: y, predictors: [x1, x2], terms, weights }), { chainCount: 2 });
  for (const [name, { quantiles, ess }] of Object.entries(reference.quantities)) {
    const values = concatenate(draws.get(name));
    reference.probabilities.forEach((probability, index) => {
      const share = mean(values.map((value) => Number(value < quantiles[index])));
      const standardError = Math.sqrt(probability * (1 - probability) * (1 / ess[index] + 2 / values.length));
      expect.soft(Math.abs(share - probability) / standardError, `${name} at ${probability}`).toBeLessThan(4);
    });
  }
});

describe.each([
  ["one term", HARD_CASES["3 groups with slopes"](1)],
  ["crossed terms", HARD_CASES["crossed terms of 100 σ and 0"](1)],
])("the draws for %s", (_, input) => {
  const rows = range(input.response.length);

  test("do not depend on the order of the rows", () => {
    expectSameDraws(selectRows(input, rows.toReversed()), input);
  });

  test("treat a weight as a repeated row", () => {
    const weights = rows.map((row) => 1 + (row % 3));
    const repeatedRows = rows.flatMap((row) => range(weights[row]).map(() => row));
    expectSameDraws({ ...input, weights }, selectRows(input, repeatedRows));
  });

  test.each([1e-170, 1e-19, 1e40, 1e170])("scale with a response in units of %d", (unit) => {
    const scaled = { ...input, response: input.response.map((value) => value * unit) };
    expectSameDraws(scaled, input, (name, value) => (name.startsWith("cor") ? value : value / unit));
  });

  test.each([1e-19, 1e40])("scale with a predictor in units of %d", (unit) => {
    const scaled = transformColumns(input, (column) => column.map((value) => value * unit));
    expectSameDraws(scaled, input, (name, value) => (/^(?!cor).*x1/.test(name) ? value * unit : value));
  });

  test("shift with the response", () => {
    const shifted = { ...input, response: input.response.map((value) => value + 1e7) };
    expectSameDraws(shifted, input, (name, value) => (name === "b[Intercept]" ? value - 1e7 : value));
  });
});

test("an offset in a predictor changes no slope", () => {
  const input = HARD_CASES["3 groups with slopes"](1);
  const shifted = transformColumns(input, (column) => column.map((value) => value + 1e6));
  const [expected, actual] = [input, shifted].map((each) => sampleDesign(buildDesign(each), SHORT_RUN));
  for (const name of ["b[x1]", "sigma", "sd[g1,x1]", "r[g1,2,x1]"]) {
    expect(actual.get(name)[0][49], name).toBeCloseTo(expected.get(name)[0][49], 3);
  }
});

describe("a response with no residual variation is refused", () => {
  const codes = range(40).map((row) => row % 8);
  const x = range(40).map(Math.sin);

  test.each([
    ["constant", codes.map(() => 3)],
    ["linear in the predictor", x.map((value) => 1 + 2 * value)],
    ["constant within units", codes.map((code) => Math.cos(code))],
  ])("%s", (_, response) => {
    const design = buildDesign({ response, predictors: [x], terms: [{ codes }] });
    expect(() => sampleDesign(design, SHORT_RUN)).toThrow(/sigma cannot be estimated/);
  });
});

test("a model without fixed effects is sampled", () => {
  const input = simulateDesign([{ codes: range(2000).map((row) => row % 100), sds: [3] }]);
  const draws = sampleDesign(buildDesign({ ...input, hasIntercept: false }), SHORT_RUN);
  expect(mean(draws.get("sigma")[0])).toBeCloseTo(1, 1);
  expect(mean(draws.get("sd[g1,Intercept]")[0])).toBeCloseTo(3, 0);
});
