import fc from "fast-check";
import { expect, test } from "vitest";
import { computeSufficientStatistics } from "../../../src/core/data/sufficient-statistics";

test("the extremes are the first ten of a stable sort, from either end", () => {
  const values = fc.array(fc.integer({ min: -40, max: 40 }), { minLength: 1, maxLength: 400, size: "max" });
  const property = fc.property(values, (numbers) => {
    const points = numbers.map((value, index) => ({ value, line: index + 2 }));
    const { lowest, highest } = computeSufficientStatistics(
      Float64Array.from(numbers),
      points.map(({ line }) => line),
    );
    expect(lowest).toEqual(points.toSorted((a, b) => a.value - b.value).slice(0, 10));
    expect(highest).toEqual(points.toSorted((a, b) => b.value - a.value).slice(0, 10));
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});
