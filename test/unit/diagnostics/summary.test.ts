import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { summarizeChains } from "../../../src/core/diagnostics/summary";
import fixture from "../../fixtures/numerics/diagnostics.json";
import { expectFieldsClose, generateRecipeChains, SEEDED } from "../../support/numerics";

const getSummary = (chains) => summarizeChains(chains, 0.9).summary;
const mapChains = (chains, f) => chains.map((chain) => chain.map(f));
const generateChains = () => generateRecipeChains({ lengths: [200, 200, 200, 200], phi: 0.5 });
const generateChainsWithDraw = (value) =>
  generateChains().map((chain, index) => (index === 1 ? chain.fill(value, 9, 10) : chain));

describe("summaries, R-hat, ESS and MCSE match R's posterior", () => {
  it.each(Object.entries(fixture.summaries))("for %s", (_, { recipe, summary }) => {
    expectFieldsClose(getSummary(generateRecipeChains(recipe)), summary, 1e-9);
  });

  it.each([1e-19, 1e40, 1e-170, 1e170])("in units of %d", (unit) => {
    const { recipe, summary } = fixture.summaries["odd lengths"];
    const { rhat, essBulk, essTail, sd, mcseMean } = summary;
    const expected = { rhat, essBulk, essTail, sd: sd * unit, mcseMean: mcseMean * unit };
    expectFieldsClose(getSummary(mapChains(generateRecipeChains(recipe), (x) => x * unit)), expected, 1e-9);
  });
});

describe("an increasing function of the quantity before", () => {
  it("has the same summary with shared ranks as without", () => {
    const length = fc.integer({ min: 1, max: 60 });
    const recipe = fc.record({
      lengths: fc.oneof(
        length.map((n) => [n, n, n]),
        fc.array(length, { minLength: 1, maxLength: 3 }),
      ),
      phi: fc.constantFrom(-0.5, 0, 0.9),
      grain: fc.constantFrom(0, 0.5),
      seed: fc.integer({ min: 1, max: 1000 }),
    });
    const property = fc.property(recipe.map(generateRecipeChains), (chains) => {
      const shared = summarizeChains(mapChains(chains, Math.exp), 0.9, summarizeChains(chains, 0.9));
      expect(shared).toEqual(summarizeChains(mapChains(chains, Math.exp), 0.9));
    });
    fc.assert(property, { ...SEEDED, numRuns: 200 });
  });

  it("is still right when something else was summarised in between", () => {
    const before = summarizeChains(generateChains(), 0.9);
    getSummary(generateRecipeChains({ lengths: [200, 200, 200, 200], seed: 2 }));
    expect(summarizeChains(mapChains(generateChains(), Math.exp), 0.9, before).summary).toEqual(
      getSummary(mapChains(generateChains(), Math.exp)),
    );
  });

  it("is ranked afresh when the function overflows, and so makes ties", () => {
    const overflowed = mapChains(generateChains(), (x) => Math.exp(2000 * x));
    expect(summarizeChains(overflowed, 0.9, summarizeChains(generateChains(), 0.9)).summary).toEqual(
      getSummary(overflowed),
    );
  });
});

describe("diagnostics are withheld, with the reason", () => {
  it.each([
    ["no-draws", [new Float64Array(0)]],
    ["not-a-number", generateChainsWithDraw(NaN)],
    ["constant", mapChains(generateChains(), () => 0.1)],
    ["too-few-draws", generateRecipeChains({ lengths: [11, 50] })],
  ])("%s", (obstacle, chains) => {
    expect(getSummary(chains)).toMatchObject({ obstacle, rhat: NaN, essBulk: NaN, essTail: NaN, mcseMean: NaN });
  });

  it("but an infinite draw leaves those that need only ranks", () => {
    const { rhat, essBulk } = getSummary(generateChainsWithDraw(1e9));
    expect(getSummary(generateChainsWithDraw(Infinity))).toMatchObject({
      obstacle: "infinite",
      rhat,
      essBulk,
      essTail: NaN,
      mcseMean: NaN,
    });
  });

  it("and a constant keeps its value", () => {
    expect(getSummary(mapChains(generateChains(), () => 0.1))).toMatchObject({
      mean: 0.1,
      sd: 0,
      eti: [0.1, 0.1],
      hdi: [0.1, 0.1],
    });
  });
});

describe("a chain is stuck", () => {
  it("when it never leaves a value that the others do not mostly share", () => {
    expect(getSummary(generateChains().with(2, new Float64Array(200).fill(0.3))).stuck).toEqual([2]);
  });

  it("not when the others seldom leave that value either", () => {
    const rare = mapChains(generateChains(), (x) => +(x > 1));
    expect(getSummary(rare.with(2, new Float64Array(200))).stuck).toBeUndefined();
  });
});
