import { describe, expect, it } from "vitest";
import { suggestBurnIn } from "../../../src/core/diagnostics/burn-in";
import { generateRecipeChains } from "../../support/numerics";

/** Chains that each have a different offset for the first `rows`. */
const generateTransientChains = (rows, length) =>
  generateRecipeChains({ lengths: Array(4).fill(length), phi: 0.3 }).map((chain, index) =>
    chain.map((x, i) => (i < rows ? x + 5 + index : x)),
  );

describe("the suggested burn-in", () => {
  it.each([
    [100, 1000],
    [450, 1000],
    [7000, 30_000],
  ])("ends about where a transient of %d rows in %d does", (rows, length) => {
    const cut = suggestBurnIn([generateTransientChains(rows, length)], 0);
    expect(cut).toBeGreaterThanOrEqual(0.98 * rows);
    expect(cut).toBeLessThanOrEqual(Math.min(rows + 0.1 * length, length / 2));
  });

  it("serves the quantity that settles last", () => {
    expect(
      suggestBurnIn([generateTransientChains(50, 1000), generateTransientChains(300, 1000)], 0),
    ).toBeGreaterThanOrEqual(295);
  });

  it("is not offered for settled chains, chains that never agree, or a cut already made", () => {
    expect(suggestBurnIn([generateTransientChains(0, 1000)], 0)).toBeUndefined();
    expect(suggestBurnIn([generateRecipeChains({ lengths: [1000, 1000], shift: 5 })], 0)).toBeUndefined();
    expect(suggestBurnIn([generateTransientChains(100, 1000)], 120)).toBeUndefined();
  });

  it("is not offered for chains too short to judge", () => {
    for (const length of [0, 1, 10]) expect(suggestBurnIn([generateTransientChains(2, length)], 0)).toBeUndefined();
  });

  it("looks past draws that are not numbers at the start", () => {
    const chains = generateTransientChains(100, 1000).map((chain) => chain.fill(NaN, 0, 3));
    expect(suggestBurnIn([chains], 0)).toBeGreaterThanOrEqual(98);
  });
});
