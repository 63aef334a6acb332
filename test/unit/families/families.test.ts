import { describe, expect, it } from "vitest";
import { normal } from "../../../src/core/distributions/normal";
import { FAMILIES } from "../../../src/core/families/families";
import { DEFAULT_OBSERVATION, type FamilyId, getObservation } from "../../../src/core/families/family";
import { fastExp } from "../../../src/core/families/fast-exp";
import { LogNormalCdfTable } from "../../../src/core/families/normal-tail";
import { linspace, range, sum } from "../../../src/core/math/arrays";
import { createRandomStream } from "../../../src/core/math/random";
import { normalCdf } from "../../../src/core/math/special";
import fixture from "../../fixtures/numerics/families.json";
import { censorResponse, cycleCodes, simulateFamilyDesign } from "../../support/family-designs";
import { expectClose } from "../../support/numerics";

describe.each(Object.keys(FAMILIES) as FamilyId[])("the %s family", (familyId) => {
  const family = FAMILIES[familyId];
  const cases = fixture.cases
    .filter((testCase) => testCase.family === familyId)
    .map((testCase) => ({ ...testCase, observation: { ...DEFAULT_OBSERVATION, ...testCase.observation } }));

  it("matches R's log-likelihood, cdf, mean and variance", () => {
    expect(cases.length).toBeGreaterThan(0);
    for (const { observation, eta, parameters, ...expected } of cases) {
      const label = JSON.stringify([observation, eta, parameters]);
      const { cdf, mean, variance } = family.getDistribution(observation, eta, parameters);
      const actual = {
        logLikelihood: family.computeLogLikelihood(observation, eta, parameters),
        cdf: cdf(observation.response),
        mean,
        variance,
      };
      for (const [field, value] of Object.entries(actual)) {
        expect(Math.abs(value - expected[field]), `${field} ${label}`).toBeLessThan(
          1e-9 * (0.01 + Math.abs(expected[field])),
        );
      }
    }
  });

  it("has a quantile function that inverts its cdf", () => {
    for (const { observation, eta, parameters } of cases) {
      const { cdf, quantile } = family.getDistribution(observation, eta, parameters);
      for (const probability of [1e-6, 0.3, 0.9999]) {
        const value = quantile(probability);
        if (family.isDiscrete) expect([cdf(value - 1) < probability, cdf(value) >= probability]).toEqual([true, true]);
        else expectClose(cdf(value), probability, 1e-8);
      }
    }
  });

  it("sums merged rows to the weighted row log-likelihoods, up to a constant", () => {
    const rowCount = 1200;
    const createColumn = (period: number) => Float64Array.from(cycleCodes(period, rowCount), (code) => code + 1);
    const hasInput = (input) => family.inputs.includes(input) || undefined;
    const fields = {
      weights: createColumn(7).map((code) => (code > 5 ? code : 1)),
      trials: hasInput("trials") && createColumn(5),
      exposure: hasInput("exposure") && createColumn(3),
      sigmaGroups: hasInput("sigmaGroups") && { levels: ["a", "b"], codes: Int32Array.from(cycleCodes(2, rowCount)) },
    };
    const parameters = fields.sigmaGroups && [1, 2, 5];
    const uncensored = simulateFamilyDesign(familyId, { rowCount, fields, parameters });
    const design = hasInput("censoring") ? censorResponse(uncensored, -1, 2) : uncensored;
    const patternCount = 901;
    const patternIndices = Int32Array.from(cycleCodes(patternCount, rowCount));
    const likelihood = family.createLikelihood(design, { patternCount, patternIndices });
    const prior = family.createPrior(design);
    const random = createRandomStream(1, 1);
    const [first, second] = [1, 10].map((scale) => {
      const eta = new Float64Array(patternCount).map(() => (family.link === "log" ? 1 : scale) * random.normal());
      const values = new Float64Array(prior.initialPosition.length);
      prior.constrain(
        values.map(() => random.normal()),
        values,
      );
      const rowTerms = range(rowCount).map(
        (row) =>
          design.weights[row] *
          family.computeLogLikelihood(getObservation(design, row), eta[patternIndices[row]], values),
      );
      return likelihood(eta, values, eta.slice(), values.slice(), true) - sum(rowTerms);
    });
    expect(Math.abs(first - second)).toBeLessThan(1e-7);
  });
});

it("rejects values that a family cannot have", () => {
  expect(FAMILIES.poisson.validateResponse(2.5, 1)).toMatch(/counts/);
  expect(FAMILIES.negbinomial.validateResponse(-1, 1)).toMatch(/counts/);
  expect(FAMILIES.binomial.validateResponse(7, 6)).toMatch(/trials \(6\)/);
  expect(FAMILIES.binomial.validateResponse(6, 6)).toBeUndefined();
  expect(FAMILIES.bernoulli.validateResponse(2, 1)).toMatch(/0 or 1/);
  expect(FAMILIES.lognormal.validateResponse(0, 1)).toMatch(/above 0/);
});

it("tabulates log Φ and its derivative", () => {
  const table = new LogNormalCdfTable();
  for (const z of linspace(-9, 9, 1001)) {
    expect(Math.abs(table.evaluate(z) - Math.log(normalCdf(z)))).toBeLessThan(1e-13);
    expect(Math.abs(table.slope - normal(0, 1).pdf(z) / normalCdf(z))).toBeLessThan(1e-11);
  }
});

it("computes fastExp to 3 units in the last place", () => {
  const errors = linspace(-30, 30, 20_001).map((x) => Math.abs(fastExp(x) / Math.exp(x) - 1));
  expect(Math.max(...errors)).toBeLessThan(3 * Number.EPSILON);
  expect([-Infinity, Infinity, NaN].map(fastExp)).toEqual([0, Infinity, NaN]);
});
