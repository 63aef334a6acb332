import { describe, expect, it } from "vitest";
import { FAMILIES } from "../../../../../src/core/families/families";
import type { FamilyId } from "../../../../../src/core/families/family";
import type { Design } from "../../../../../src/core/formula/design";
import { range } from "../../../../../src/core/math/arrays";
import { createRandomStream } from "../../../../../src/core/math/random";
import { findPosteriorMode } from "../../../../../src/core/models/regression/general/general-sampler";
import { computePriorSettings } from "../../../../../src/core/models/regression/general/prior-settings";
import { RegressionDensity } from "../../../../../src/core/models/regression/general/regression-density";
import { censorResponse, cycleCodes, simulateFamilyDesign } from "../../../../support/family-designs";

function createDensity(familyId: FamilyId, design: Design) {
  const family = FAMILIES[familyId];
  const density = new RegressionDensity(design, family, computePriorSettings(design, family));
  return { density, mode: findPosteriorMode(density) };
}

function expectGradientMatchesDifferences(familyId: FamilyId, design: Design) {
  const { density, mode } = createDensity(familyId, design);
  const { normal } = createRandomStream(1, 1);
  const position = mode.map((value) => value + 0.5 * normal());
  const gradient = new Float64Array(position.length);
  expect(density.evaluate(position, gradient)).toBe(density.evaluate(position));
  const step = 1e-4;
  for (const index of range(position.length).filter((i) => i < 60 || i % 20 === 0)) {
    const [upper, lower] = [step, -step].map((shift) =>
      density.evaluate(position.with(index, position[index] + shift)),
    );
    expect(Math.abs((upper - lower) / (2 * step) - gradient[index]), `coordinate ${index}`).toBeLessThan(
      1e-6 * (1 + Math.abs(gradient[index])),
    );
  }
}

const STRUCTURES = {
  "no predictor": { predictorCount: 0 },
  "five predictors": { predictorCount: 5 },
  "three correlated effects, crossed with uncorrelated ones": {
    terms: [
      { codes: cycleCodes(4, 60), slopeCount: 1, isCorrelated: false },
      { codes: cycleCodes(7, 60), slopeCount: 2 },
    ],
  },
  "nested terms": { terms: [{ codes: cycleCodes(3, 60) }, { codes: cycleCodes(12, 60) }] },
};

describe.each(Object.keys(FAMILIES) as FamilyId[])("the gradient of the %s family", (familyId) => {
  const { inputs } = FAMILIES[familyId];
  const createColumn = (period: number) => Float64Array.from(cycleCodes(period, 60), (code) => code + 1);

  it.each(Object.entries(STRUCTURES))("matches finite differences with %s", (_name, structure) => {
    expectGradientMatchesDifferences(familyId, simulateFamilyDesign(familyId, structure));
  });

  it("matches finite differences with weights and every optional input", () => {
    const sigmaGroups = { levels: ["a", "b"], codes: Int32Array.from(cycleCodes(2, 60)) };
    const candidates = { trials: createColumn(5), exposure: createColumn(3), sigmaGroups };
    const fields = {
      weights: createColumn(4),
      ...Object.fromEntries(inputs.map((input) => [input, candidates[input]])),
    };
    const parameters = inputs.includes("sigmaGroups") ? [1, 2, 5] : undefined;
    const design = simulateFamilyDesign(familyId, { ...STRUCTURES["nested terms"], fields, parameters });
    expectGradientMatchesDifferences(familyId, inputs.includes("censoring") ? censorResponse(design, -1, 2) : design);
  });
});

describe("the gradient", () => {
  it("matches finite differences where a negative binomial is nearly Poisson", () => {
    expectGradientMatchesDifferences(
      "negbinomial",
      simulateFamilyDesign("poisson", {
        rowCount: 3000,
        predictorCount: 0,
        fields: { exposure: new Float64Array(3000).fill(30) },
      }),
    );
  });

  it("matches finite differences where crossed terms are too large to factorize together", () => {
    const terms = [{ codes: cycleCodes(151, 1500) }, { codes: cycleCodes(140, 1500) }];
    expectGradientMatchesDifferences("student", simulateFamilyDesign("student", { rowCount: 1500, terms }));
  });

  it("matches finite differences where there are too many slopes to factorize with a term", () => {
    const terms = [{ codes: cycleCodes(100, 300) }];
    expectGradientMatchesDifferences(
      "poisson",
      simulateFamilyDesign("poisson", { rowCount: 300, predictorCount: 50, terms }),
    );
  });
});

describe.each(["bernoulli", "binomial", "poisson"] as const)(
  "the Taylor approximation of the %s family",
  (familyId) => {
    it("is within its error bound everywhere, and that bound is small in the posterior's bulk", () => {
      const rowCount = 3000;
      const counts = Float64Array.from(cycleCodes(3, rowCount), (code) => code + 1);
      const fields = {
        weights: counts,
        ...Object.fromEntries(FAMILIES[familyId].inputs.map((input) => [input, counts.toReversed()])),
      };
      const design = simulateFamilyDesign(familyId, { rowCount, predictorCount: 3, fields });
      const { density, mode } = createDensity(familyId, design);
      density.enableApproximation(mode, design, FAMILIES[familyId]);
      const { normal } = createRandomStream(1, 1);
      for (const scale of [0.3, 1, 3, 10, 50]) {
        for (let trial = 0; trial < 20; trial++) {
          const position = mode.map((value) => value + scale * normal());
          const { value, maxError } = density.approximate(position);
          expect(Math.abs(value - density.evaluate(position))).toBeLessThan(maxError + 1e-9);
          if (scale <= 1) expect(maxError).toBeLessThan(0.1);
        }
      }
    });
  },
);
