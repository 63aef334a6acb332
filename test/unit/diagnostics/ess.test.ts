import fc from "fast-check";
import { expect, test } from "vitest";
import { computeIndicatorMixing, computeMixing } from "../../../src/core/diagnostics/ess";
import { concatenate, range } from "../../../src/core/math/arrays";
import { generateRecipeChains, SEEDED } from "../../support/numerics";

test("an indicator's mixing from its indices equals that of the dense series", () => {
  const options = fc.record({
    length: fc.integer({ min: 40, max: 700 }),
    phi: fc.constantFrom(-0.5, 0, 0.7, 0.9, 0.99),
    seed: fc.integer({ min: 1, max: 1000 }),
    fraction: fc.constantFrom(0.05, 0.15, 0.4),
  });
  const property = fc.property(options, ({ length, phi, seed, fraction }) => {
    // The last draws belong to no chain, like the middle draws of chains of odd length.
    const draws = concatenate(generateRecipeChains({ lengths: [length, length, length, length, 3], phi, seed }));
    const threshold = draws.toSorted()[Math.floor(fraction * draws.length)];
    const indices = Int32Array.from(range(draws.length).filter((index) => draws[index] < threshold)).reverse();
    const expected = computeMixing({ values: draws.map((value) => Number(value < threshold)), chains: 4, length });
    const actual = computeIndicatorMixing({ values: draws, chains: 4, length }, indices);
    expect(actual.ess / expected.ess).toBeCloseTo(1, 9);
    expect(actual.rhat).toBeCloseTo(expected.rhat, 9);
  });
  fc.assert(property, SEEDED);
});
