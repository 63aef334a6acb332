import { describe, expect, it } from "vitest";
import { summarizeChains } from "../../../../../src/core/diagnostics/summary";
import type { FamilyId } from "../../../../../src/core/families/family";
import type { Design } from "../../../../../src/core/formula/design";
import { concatenate, range, sum } from "../../../../../src/core/math/arrays";
import {
  buildFamilyDesign,
  censorResponse,
  cycleCodes,
  sampleFamilyDesign,
  simulateFamilyDesign,
} from "../../../../support/family-designs";

const GROUPS = cycleCodes(3, 90);
const DUMMIES = range(3).map((group) => GROUPS.map((code) => +(code === group)));
const COUNTS = GROUPS.map((code, row) => code * (8 + (row % 7)));

const HARD_CASES: [string, FamilyId, () => Design][] = [
  [
    "complete separation",
    "bernoulli",
    () => buildFamilyDesign("bernoulli", { response: range(40).map((row) => +(row > 19)), predictors: [range(40)] }),
  ],
  [
    "a group of all zeros",
    "poisson",
    () => buildFamilyDesign("poisson", { response: COUNTS, predictors: DUMMIES.slice(1) }),
  ],
  [
    "a group of all zeros",
    "negbinomial",
    () => buildFamilyDesign("negbinomial", { response: COUNTS, predictors: DUMMIES.slice(1) }),
  ],
  [
    "one of three units with all zeros",
    "poisson",
    () => buildFamilyDesign("poisson", { response: COUNTS, terms: [{ codes: GROUPS }] }),
  ],
  [
    "no success",
    "bernoulli",
    () => buildFamilyDesign("bernoulli", { response: GROUPS.map(() => 0), predictors: DUMMIES.slice(1) }),
  ],
  [
    "a variance of zero",
    "bernoulli",
    () => simulateFamilyDesign("bernoulli", { rowCount: 120, terms: [{ codes: cycleCodes(10, 120) }], effectSd: 0 }),
  ],
  [
    "units that differ by 100 σ",
    "student",
    () => simulateFamilyDesign("student", { terms: [{ codes: cycleCodes(6, 60) }], effectSd: 100 }),
  ],
  [
    "mostly censored values",
    "normal",
    () => censorResponse(simulateFamilyDesign("normal", { rowCount: 30 }), -Infinity, -0.7),
  ],
  ["twelve ratings", "ordinal", () => simulateFamilyDesign("ordinal", { rowCount: 12 })],
];

describe("the general sampler under default settings", () => {
  it.each(HARD_CASES)("converges with %s (%s)", (_name, familyId, createDesign) => {
    const chains = sampleFamilyDesign(familyId, createDesign());
    expect(sum(concatenate(chains.get("divergent__")))).toBe(0);
    for (const [name, values] of [...chains].filter(([name]) => !name.endsWith("__"))) {
      const { rhat, essBulk, essTail } = summarizeChains(values, 0.95).summary;
      expect(rhat, name).toBeLessThan(1.01);
      expect(Math.min(essBulk, essTail), name).toBeGreaterThan(800);
    }
  });
});

/** Compares the means of two fits' quantities, after `convert`, to 5 Monte Carlo standard errors. */
function expectSameMeans(
  familyId: FamilyId,
  first: Design,
  second: Design,
  pairs: [string, string, ((value: number) => number)?][],
) {
  const [firstChains, secondChains] = [first, second].map((design, index) =>
    sampleFamilyDesign(familyId, design, { chainCount: 2, seed: index + 1 }),
  );
  for (const [firstName, secondName, convert = (value: number) => value] of pairs) {
    const expected = summarizeChains(
      firstChains.get(firstName).map((chain) => chain.map(convert)),
      0.95,
    ).summary;
    const actual = summarizeChains(secondChains.get(secondName), 0.95).summary;
    expect(Math.abs(actual.mean - expected.mean), secondName).toBeLessThan(
      5 * Math.hypot(actual.mcseMean, expected.mcseMean),
    );
  }
}

describe("the posterior", () => {
  const successes = range(90).map((row) => +(row % 11 < 2 + 3 * GROUPS[row]));

  it("is the same for weights as for repeated rows", () => {
    const [response, x, weights] = [[0, 1, 3, 2, 1, 0], range(6), [5, 1, 2, 4, 1, 3]];
    const repeat = (values: number[]) => values.flatMap((value, row) => range(weights[row]).map(() => value));
    for (const familyId of ["ordinal", "student", "negbinomial"] as const) {
      const weighted = buildFamilyDesign(familyId, { response, predictors: [x], weights });
      expectSameMeans(
        familyId,
        weighted,
        buildFamilyDesign(familyId, { response: repeat(response), predictors: [repeat(x)] }),
        [["b[x1]", "b[x1]"]],
      );
    }
  });

  it("is the same with a column for every level as with an intercept", () => {
    const withIntercept = buildFamilyDesign("bernoulli", { response: successes, predictors: DUMMIES.slice(0, 2) });
    const withoutIntercept = buildFamilyDesign("bernoulli", {
      response: successes,
      predictors: DUMMIES,
      hasIntercept: false,
    });
    expectSameMeans("bernoulli", withIntercept, withoutIntercept, [["b[Intercept]", "b[x3]"]]);
  });

  it("scales with the units of the response and the predictors", () => {
    const design = censorResponse(simulateFamilyDesign("normal", { predictorCount: 1 }), -1, 1.5);
    const values = design.fixed.values.map((value, index) => (index < design.rowCount ? 1 : 1e40 * (value + 1000)));
    const rescaled = {
      ...design,
      response: design.response.map((value) => 1e-19 * (value + 1e6)),
      fixed: { ...design.fixed, values },
    };
    expectSameMeans("normal", design, rescaled, [
      ["b[x1]", "b[x1]", (value) => 1e-59 * value],
      ["sigma", "sigma", (value) => 1e-19 * value],
    ]);
  });

  it("centers a slope through the origin on the least-squares estimate", () => {
    const x = range(20).map((row) => row + 5);
    const response = x.map((value, row) => 2 * value + 3 + (row % 3));
    const chains = sampleFamilyDesign(
      "normal",
      buildFamilyDesign("normal", { response, predictors: [x], hasIntercept: false }),
    );
    const { mean, mcseMean } = summarizeChains(chains.get("b[x1]"), 0.95).summary;
    const estimate = sum(x.map((value, row) => value * response[row])) / sum(x.map((value) => value * value));
    expect(Math.abs(mean - estimate)).toBeLessThan(5 * mcseMean);
  });

  it("is refused for the Student-t family where most values tie", () => {
    const response = range(100).map((row) => (row < 53 ? 3 : [1, 2, 4, 5][row % 4]));
    const design = buildFamilyDesign("student", { response, predictors: [range(100).map((row) => (7 * row) % 10)] });
    expect(() => sampleFamilyDesign("student", design)).toThrow(/sigma has no proper posterior/);
  });

  it("is refused where a group's values are all equal and it has its own sigma", () => {
    const sigmaGroups = { levels: ["a", "b", "c"], codes: Int32Array.from(GROUPS) };
    const design = buildFamilyDesign("normal", { response: COUNTS, predictors: DUMMIES.slice(1) }, { sigmaGroups });
    expect(() => sampleFamilyDesign("normal", design)).toThrow(/sigma\[a\] has no proper posterior/);
  });
});
