import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { covariance, mean, sd, variance } from "../../../src/core/math/moments";
import { SEEDED } from "../../support/numerics";

describe("moments", () => {
  it("lose no digits to a large offset", () => {
    const values = [4, 7, 13, 16].map((x) => 1e15 + x);
    expect([mean(values), variance(values), covariance(values, [1, 2, 4, 5])]).toEqual([1e15 + 10, 30, 10]);
  });

  it("give equal values their value and no spread, exactly", () => {
    const property = fc.property(
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc.integer({ min: 2, max: 50 }),
      (x, n) => {
        const values = new Float64Array(n).fill(x);
        return mean(values) === x && sd(values) === 0;
      },
    );
    fc.assert(property, SEEDED);
  });
});
