import fc from "fast-check";
import { expect, test } from "vitest";
import { measureSpan } from "../../../src/core/math/value-span";

const integers = fc.array(fc.integer({ min: -50, max: 50 }), { minLength: 1, maxLength: 350, size: "max" });

test("gives the first extremes and the mean, whatever the common offset", () => {
  const holds = (list, offset) => {
    const { minIndex, maxIndex, mean } = measureSpan(Float64Array.from(list, (value) => value + offset));
    expect([minIndex, maxIndex]).toEqual([list.indexOf(Math.min(...list)), list.indexOf(Math.max(...list))]);
    expect(mean - offset).toBeCloseTo(list.reduce((total, value) => total + value) / list.length, 6);
  };
  fc.assert(fc.property(integers, fc.constantFrom(0, 1e9), holds), { seed: 1 });
});

test("passes over NaN and the values after `size`", () => {
  const values = Float64Array.of(NaN, NaN, 3, NaN, -1, 7, NaN, 2, 99, -99);
  expect(measureSpan(values, 8)).toEqual({ minIndex: 4, maxIndex: 5, mean: NaN });
  expect(values[measureSpan(values, 2).maxIndex]).toBeNaN();
});
