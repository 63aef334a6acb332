import { describe, it } from "vitest";
import { computeShortestInterval } from "../../../src/core/distributions/distribution";
import { mixture } from "../../../src/core/distributions/mixture";
import { normal } from "../../../src/core/distributions/normal";
import { normalQuantile } from "../../../src/core/math/special";
import { expectClose, expectFieldsClose } from "../../support/numerics";

describe("a mixture of two normals far apart", () => {
  const blend = mixture([
    { weight: 0.8, distribution: normal(100, 10) },
    { weight: 0.2, distribution: normal(300, 1) },
  ]);

  it("has the closed-form moments, and its mode at the taller peak", () => {
    expectFieldsClose(blend, { mean: 140, sd: Math.sqrt(80.2 + 0.16 * 200 ** 2), mode: 300 }, 1e-9);
  });

  it("finds quantiles across the gap", () => {
    expectClose(blend.quantile(0.4), 100, 1e-9);
    expectClose(blend.quantile(0.9), 300, 1e-9);
  });

  it("keeps its shortest interval on one peak when that holds enough", () => {
    const reach = 10 * normalQuantile(0.875);
    expectFieldsClose(computeShortestInterval(blend, 0.6), [100 - reach, 100 + reach], 1e-8);
  });
});
