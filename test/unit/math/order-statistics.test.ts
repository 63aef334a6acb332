import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  computeSortedMad,
  computeSortedQuantile,
  computeSortedShortestInterval,
} from "../../../src/core/math/order-statistics";
import { concatenate } from "../../../src/core/math/arrays";
import fixture from "../../fixtures/numerics/diagnostics.json";
import { expectClose, generateRecipeChains, SEEDED } from "../../support/numerics";

describe("order statistics", () => {
  it("give R's mad", () => {
    for (const { recipe, mad } of Object.values(fixture.summaries)) {
      expectClose(computeSortedMad(concatenate(generateRecipeChains(recipe)).sort()), mad, 1e-14);
    }
  });

  it("round half a draw to even in the shortest interval, as R does", () => {
    const squares = Float64Array.of(0, 1, 4, 9, 16, 25, 36, 49, 64, 81);
    expect(computeSortedShortestInterval(squares, 0.25)).toEqual([0, 4]);
    expect(computeSortedShortestInterval(squares, 0.75)).toEqual([0, 64]);
  });

  it("keep every quantile within the values", () => {
    const values = fc.array(fc.integer(), { minLength: 1 }).map((list) => Float64Array.from(list).sort());
    const property = fc.property(values, fc.double({ min: 0, max: 1, noNaN: true }), (sorted, p) => {
      const quantile = computeSortedQuantile(sorted, p);
      return quantile >= sorted[0] && quantile <= sorted[sorted.length - 1];
    });
    fc.assert(property, SEEDED);
  });
});
