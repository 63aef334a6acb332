import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  computeAutocovariances,
  computeDirectAutocovariances,
  computeFftAutocovariances,
  LAG_BLOCK,
} from "../../../src/core/diagnostics/autocovariance";
import { concatenate } from "../../../src/core/math/arrays";
import { mean } from "../../../src/core/math/moments";
import fixture from "../../fixtures/numerics/diagnostics.json";
import { expectFieldsClose, generateRecipeChains, SEEDED } from "../../support/numerics";

describe("autocovariances", () => {
  it("match R's acf", () => {
    for (const { recipe, autocovariances } of Object.values(fixture.classic)) {
      const [chain] = generateRecipeChains(recipe);
      expectFieldsClose(computeAutocovariances(chain, mean(chain), 1, 10), autocovariances, 1e-10);
    }
  });

  it("are the same by blocks of transforms as by direct sums", () => {
    const property = fc.property(fc.integer({ min: 1, max: 300 }), fc.constantFrom(8, 32, 128), (length, lags) => {
      const series = {
        values: concatenate(generateRecipeChains({ lengths: Array(4).fill(length), phi: 0.8 })),
        chains: 4,
        length,
      };
      const transformed = computeFftAutocovariances(series, lags);
      for (let lag = 0; lag < lags; lag += LAG_BLOCK) {
        const gaps = computeDirectAutocovariances(series, lag)
          .slice(0, lags - lag)
          .map((value, i) => Math.abs(value - transformed[lag + i]));
        expect(Math.max(...gaps)).toBeLessThan(1e-13);
      }
    });
    fc.assert(property, SEEDED);
  });
});
