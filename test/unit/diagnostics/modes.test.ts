import { describe, expect, it } from "vitest";
import { hasSeparateModes, isDiscrete } from "../../../src/core/diagnostics/modes";
import { range } from "../../../src/core/math/arrays";
import { createRandomStream } from "../../../src/core/math/random";
import { generateDraws } from "../../support/numerics";

const { normal, uniform } = createRandomStream(1, 1);
const generateSortedDraws = (size, variate) => generateDraws(size, variate).sort();

describe("separate modes", () => {
  it.each([0.5, 0.25, 0.85])("are found when one holds the share %d", (share) => {
    expect(hasSeparateModes(generateSortedDraws(4000, () => normal() + (uniform() < share ? 0 : 10)))).toBe(true);
  });

  it.each([
    [100, 0.5],
    [100, 0.25],
    [50, 0.5],
    [399, 0.1],
  ])("are found in %d draws when a distant one holds the share %d", (size, share) => {
    let index = 0;
    expect(hasSeparateModes(generateSortedDraws(size, () => normal() + (index++ < share * size ? 0 : 15)))).toBe(true);
  });

  it.each([
    ["normal", normal],
    ["uniform", uniform],
    ["Cauchy", () => normal() / normal()],
    ["log-normal", () => Math.exp(3 * normal())],
    ["count", () => Math.floor(3 * uniform())],
    ["rounded", () => Math.round(5 * normal()) / 5],
    ["finely rounded", () => Math.round(10 * normal()) / 10],
  ])("are not seen in %s draws", (_, variate) => {
    for (const size of [40, 100, 250, 400, 1000, 4000]) {
      expect(range(20).filter(() => hasSeparateModes(generateSortedDraws(size, variate)))).toEqual([]);
    }
  });
});

describe("draws are discrete", () => {
  it("when they are whole numbers or take few values", () => {
    const variates = [() => Math.round(50 * normal()), () => +(uniform() < 0.3) / 4, normal, () => 1e40 * uniform()];
    expect(variates.map((variate) => isDiscrete(generateSortedDraws(500, variate)))).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });
});
