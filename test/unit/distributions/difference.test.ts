import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { beta } from "../../../src/core/distributions/beta";
import { createDifferenceDistribution } from "../../../src/core/distributions/difference";
import { computeShortestInterval } from "../../../src/core/distributions/distribution";
import { gamma } from "../../../src/core/distributions/gamma";
import { mixture } from "../../../src/core/distributions/mixture";
import { normal } from "../../../src/core/distributions/normal";
import { studentT } from "../../../src/core/distributions/student-t";
import { createTabulatedDistribution } from "../../../src/core/distributions/tabulated";
import { exponentiateDistribution } from "../../../src/core/distributions/transformed";
import { linspace } from "../../../src/core/math/arrays";
import widthRatios from "../../fixtures/numerics/width-ratios.json";
import { expectClose, expectFieldsClose, SEEDED } from "../../support/numerics";

const LEVELS = [1e-4, 0.025, 0.3, 0.9, 0.9995];

describe("a difference", () => {
  it("of two Cauchy variables is Cauchy, with the sum of their scales", () => {
    const { quantile } = createDifferenceDistribution(studentT(1, 5, 2), studentT(1, 1, 0.01));
    for (const p of LEVELS) expectClose(quantile(p), 4 + 2.01 * Math.tan(Math.PI * (p - 0.5)), 1e-6);
  });

  it("of two exponential variables is Laplace", () => {
    const { cdf, pdf } = createDifferenceDistribution(gamma(1, 1), gamma(1, 1));
    for (const d of [0, -0.3, -5]) {
      expectClose(cdf(d), Math.exp(d) / 2, 1e-7);
      expectClose(pdf(d), Math.exp(d) / 2, 1e-7);
    }
  });

  it("of two normals is normal, even beside a large offset", () => {
    const { quantile } = createDifferenceDistribution(normal(1e9 + 1, 3), normal(1e9, 4));
    for (const p of LEVELS) expectClose(quantile(p), normal(1, 5).quantile(p), 1e-6, { scale: 5 });
  });

  it("has a cdf of 0 and 1 far out", () => {
    const { cdf } = createDifferenceDistribution(normal(0, 1), normal(0, 1));
    expect([-Infinity, -1e6, 1e6, Infinity].map(cdf)).toEqual([0, 0, 1, 1]);
  });
});

describe("a difference from a distribution with two modes", () => {
  const modes = [
    { weight: 0.9, distribution: normal(200, 10) },
    { weight: 0.1, distribution: normal(0, 0.01) },
  ];
  const expected = mixture(
    modes.map(({ weight, distribution: { mean, sd } }) => ({
      weight,
      distribution: normal(5 - mean, Math.hypot(2, sd)),
    })),
  );
  const actual = createDifferenceDistribution(normal(5, 2), mixture(modes));

  it("keeps the mass of a narrow one", () => {
    for (const d of [-200, -50, 4, 9]) expectClose(actual.cdf(d), expected.cdf(d), 1e-7);
  });

  it("has the shortest interval of the closed form", () => {
    for (const level of [0.5, 0.85, 0.95])
      expectFieldsClose(computeShortestInterval(actual, level), computeShortestInterval(expected, level), 1e-5);
  });
});

describe("a difference at any ratio of widths", () => {
  const createDistribution = ([family, ...parameters]) => ({ studentT, beta, gamma })[family](...parameters);
  const logUniform = (min, max) => fc.integer({ min: 10 * min, max: 10 * max }).map((tenths) => 10 ** (tenths / 10));

  it.each(widthRatios.cases)("matches SciPy in both orders for $narrow and $wide", ({ spread, quantiles, ...pair }) => {
    const [narrow, wide] = [pair.narrow, pair.wide].map(createDistribution);
    const [forward, reverse] = [createDifferenceDistribution(narrow, wide), createDifferenceDistribution(wide, narrow)];
    for (const [index, p] of widthRatios.levels.entries()) {
      const scale = spread + Math.abs(quantiles[index] - quantiles[2]);
      expectClose(forward.quantile(p), quantiles[index], 1e-7, { scale });
      expectClose(reverse.quantile(1 - p), -quantiles[index], 1e-7, { scale });
    }
  });

  const createTabulatedNormal = (mean, sd) =>
    createTabulatedDistribution((offset) => -((offset / sd) ** 2) / 2, linspace(-10 * sd, 10 * sd, 21), mean);
  const createCauchy = (center, scale) => studentT(1, center, scale);
  it.each([
    ["Cauchy", createCauchy, createCauchy, (a, b) => createCauchy(0, a + b)],
    ["normal", normal, normal, (a, b) => normal(0, Math.hypot(a, b))],
    ["tabulated", createTabulatedNormal, createTabulatedNormal, (a, b) => normal(0, Math.hypot(a, b))],
  ])(
    "has the closed form of %s variables, even below the ulp of their location",
    (_, createX, createY, createExpected) => {
      const property = fc.property(logUniform(-20, 6), logUniform(-20, 6), (xScale, yScale) => {
        const actual = createDifferenceDistribution(createX(1, xScale), createY(1, yScale));
        const expected = createExpected(xScale, yScale);
        for (const p of LEVELS) {
          expectClose(actual.quantile(p), expected.quantile(p), 1e-6);
          expectClose(actual.pdf(expected.quantile(p)), expected.pdf(expected.quantile(p)), 1e-6);
        }
      });
      fc.assert(property, SEEDED);
    },
  );

  const shape = fc.oneof(fc.constantFrom(0.5, 1.5, 2.5), logUniform(0, 9));
  const toPair = (arbitrary) => fc.tuple(arbitrary, arbitrary);
  const pairs = fc.oneof(
    toPair(fc.tuple(fc.constant("studentT"), logUniform(0, 4), fc.integer({ min: -9, max: 9 }), logUniform(-18, 4))),
    toPair(fc.tuple(fc.constant("beta"), shape, shape).filter(([, a, b]) => a + b >= 2)),
    toPair(fc.tuple(fc.constant("gamma"), shape, logUniform(0, 9))),
  );

  it("is the mirror image of the difference in the other order", () => {
    const property = fc.property(pairs, (pair) => {
      const [x, y] = pair.map(createDistribution);
      const [forward, reverse] = [createDifferenceDistribution(x, y), createDifferenceDistribution(y, x)];
      const [low, high] = computeShortestInterval(forward, 0.95);
      const options = { scale: high - low + 1e-8 * Math.abs(low), what: JSON.stringify(pair) };
      const [reverseLow, reverseHigh] = computeShortestInterval(reverse, 0.95);
      expectClose(-reverseHigh, low, 1e-5, options);
      expectClose(-reverseLow, high, 1e-5, options);
      expectClose(-reverse.mode, forward.mode, 1e-5, options);
      for (const p of LEVELS) expectClose(-reverse.quantile(1 - p), forward.quantile(p), 1e-6, options);
    });
    fc.assert(property, { ...SEEDED, numRuns: 200 });
  });

  it("has the same shortest interval and mode as an exhaustive search, also as a ratio", () => {
    const logScale = fc.tuple(logUniform(0, 2), logUniform(-2, 0.3)).map(([df, scale]) => studentT(df, 0, scale));
    const property = fc.property(pairs, logScale, logScale, (pair, logX, logY) => {
      const difference = createDifferenceDistribution(...pair.map(createDistribution));
      const logRatio = createDifferenceDistribution(logX, logY);
      const [ratio, scannedRatio] = [logRatio, { ...logRatio, shape: "any" }].map(exponentiateDistribution);
      for (const distribution of [difference, ratio]) {
        const [low, high] = computeShortestInterval(distribution, 0.9);
        const expected = computeShortestInterval({ ...distribution, shape: "any" }, 0.9);
        const options = { scale: high - low + 1e-8 * Math.abs(low), what: JSON.stringify(pair) };
        expectClose(high - low, expected[1] - expected[0], 1e-6, options);
      }
      expectClose(ratio.mode, Number.isNaN(scannedRatio.mode) ? null : scannedRatio.mode, 1e-5);
    });
    fc.assert(property, SEEDED);
  });
});
