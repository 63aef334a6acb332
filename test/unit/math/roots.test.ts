import { describe, it } from "vitest";
import { findPeak, findRoot, solveIncreasing } from "../../../src/core/math/roots";
import { expectClose } from "../../support/numerics";

describe("the solvers", () => {
  it("find a root where one end is far steeper than the other", () => {
    expectClose(
      findRoot((x) => Math.exp(x) - 2, -5, 200, 1e-13),
      Math.LN2,
      1e-12,
    );
  });

  it("recover from a guess at which Newton's method would diverge", () => {
    const search = { guess: 30, low: -100, high: 100, tolerance: 1e-12 };
    expectClose(
      solveIncreasing((x) => [Math.atan(x - 1), 1 / (1 + (x - 1) ** 2)], search),
      1,
      1e-12,
    );
  });

  it("find a peak", () => {
    expectClose(
      findPeak((x) => 3 * Math.log(x) - x, 0.1, 10),
      3,
      1e-7,
    );
  });
});
