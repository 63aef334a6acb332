import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sum } from "../../../../src/core/math/arrays";
import {
  chooseBins,
  downsampleTrace,
  computeHistogram,
  estimateKernelDensity,
} from "../../../../src/core/results/queries/plot-data";

const SEEDED = { seed: 1, numRuns: 200 };
const draws = fc
  .float64Array({ minLength: 1, maxLength: 400, min: -1e6, max: 1e6, noNaN: true })
  .map((values) => values.map((value) => Math.round(value * 100) / 100));
/** Evenly spread quantiles, so that no chance is involved. */
const quantiles = (size, quantile) => new Float64Array(size).map((_, i) => quantile((i + 0.5) / size));

describe("a histogram", () => {
  test("accounts for every value", () => {
    fc.assert(
      fc.property(draws, (values) => {
        const { edges, centres, heights, outside } = computeHistogram(values);
        expect(
          sum(heights.map((height, bar) => height * (centres ? 1 : edges[bar + 1] - edges[bar]))) + outside,
        ).toBeCloseTo(1, 6);
      }),
      SEEDED,
    );
  });

  test("gives each whole number a bar with its probability", () => {
    const { centres, heights } = computeHistogram(Float64Array.of(0, 0, 0, 1, 3, 3, 3, 3));
    expect(centres).toEqual([0, 1, 2, 3]);
    expect(heights).toEqual([3 / 8, 1 / 8, 0, 4 / 8]);
  });

  test("cuts off a Cauchy's tails, but keeps a far second mode", () => {
    expect(chooseBins(quantiles(10_000, (p) => Math.tan(Math.PI * (p - 0.5)))).edges.at(-1)).toBeCloseTo(9, 1);
    expect(chooseBins(quantiles(10_000, (p) => (p < 0.9 ? p : 100 + p))).edges.at(-1)).toBeGreaterThan(100);
  });
});

test("a smoothed density stays within a bound, and does not sag at it", () => {
  const { xs, ys } = estimateKernelDensity(
    quantiles(20_000, (p) => -Math.log(1 - p)),
    [0, 6],
  );
  expect(xs[0]).toBeGreaterThan(0);
  xs.forEach((x, i) => expect(Math.abs(ys[i] - Math.exp(-x))).toBeLessThan(0.06));
});

test("a trace keeps its highest and lowest draw at any width", () => {
  fc.assert(
    fc.property(draws, fc.integer({ min: 1, max: 50 }), (values, pixels) => {
      const { xs, ys } = downsampleTrace(values, 0, values.length, pixels);
      expect([Math.min(...ys), Math.max(...ys)].map((end) => end + 0)).toEqual(
        [Math.min(...values), Math.max(...values)].map((end) => end + 0),
      );
      expect(xs.length).toBeLessThanOrEqual(2 * pixels);
      expect(xs.map((x) => values[x - 1])).toEqual(ys);
    }),
    SEEDED,
  );
});
