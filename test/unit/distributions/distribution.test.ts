import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { beta } from "../../../src/core/distributions/beta";
import { computeEqualTailedInterval, computeShortestInterval } from "../../../src/core/distributions/distribution";
import { gamma, inverseGamma, rootInverseGamma } from "../../../src/core/distributions/gamma";
import { normal } from "../../../src/core/distributions/normal";
import { studentT } from "../../../src/core/distributions/student-t";
import { exponentiateDistribution } from "../../../src/core/distributions/transformed";
import fixture from "../../fixtures/numerics/distributions.json";
import { expectDescribedBy, SEEDED } from "../../support/numerics";

const logStudent = (degrees, centre, scale) => exponentiateDistribution(studentT(degrees, centre, scale));
const FAMILIES = { normal, studentT, gamma, inverseGamma, rootInverseGamma, beta, logStudent };

describe("each distribution has SciPy's moments, mode and intervals", () => {
  it.each(fixture.cases)("$family $parameters", ({ family, parameters, expected }) => {
    expectDescribedBy(FAMILIES[family](...parameters), expected, 1e-7);
  });
});

describe("any distribution", () => {
  const logUniform = (low, high) => fc.integer({ min: 0, max: 1000 }).map((i) => low * (high / low) ** (i / 1000));
  const [shape, scale] = [logUniform(0.5, 1e9), logUniform(1e-40, 1e40)];
  const distribution = fc.oneof(
    fc.tuple(shape, scale).map(([a, b]) => gamma(a, b)),
    fc.tuple(shape, scale).map(([a, b]) => inverseGamma(a, b)),
    fc.tuple(shape, scale).map(([a, b]) => rootInverseGamma(a, b)),
    fc.tuple(shape, scale).map(([a, b]) => studentT(a, b, b)),
    fc.tuple(shape, shape).map(([a, b]) => beta(a, a + b + 1)),
  );
  const probability = fc.oneof(
    logUniform(1e-6, 0.5),
    logUniform(1e-6, 0.5).map((p) => 1 - p),
  );

  it("has a cdf that undoes its quantiles", () => {
    const property = fc.property(distribution, probability, ({ cdf, quantile }, p) => {
      expect(Math.abs(cdf(quantile(p)) - p)).toBeLessThan(1e-8 * Math.min(p, 1 - p));
    });
    fc.assert(property, { ...SEEDED, numRuns: 500 });
  });

  it("has a shortest interval that holds its level and is no longer than the equal-tailed one", () => {
    const property = fc.property(distribution, fc.constantFrom(0.01, 0.5, 0.89, 0.9999), (d, level) => {
      const [[low, high], eti] = [computeShortestInterval(d, level), computeEqualTailedInterval(d, level)];
      expect(d.cdf(high) - d.cdf(low)).toBeCloseTo(level, 8);
      expect((high - low) / (eti[1] - eti[0])).toBeLessThan(1 + 1e-7);
    });
    fc.assert(property, { ...SEEDED, numRuns: 200 });
  });

  it("has a cdf of 0 and 1, and no density, at the ends of the line", () => {
    const property = fc.property(distribution, ({ cdf, pdf }) => {
      expect([cdf(-Infinity), cdf(Infinity), pdf(-Infinity), pdf(Infinity)]).toEqual([0, 1, 0, 0]);
    });
    fc.assert(property, SEEDED);
  });
});
