import { expect, test } from "vitest";
import { BulkNormalGenerator } from "../../../src/core/math/bulk-normals";
import { covariance, variance } from "../../../src/core/math/moments";
import { createRandomStream } from "../../../src/core/math/random";

const COUNT = 4_000_000;
const values = new Float64Array(COUNT);
const generator = new BulkNormalGenerator(createRandomStream(1, 1));
for (let offset = 0; offset < COUNT; offset += 400) generator.fillArray(values.subarray(offset, offset + 400));

// The probabilities are R's pnorm(-bound).
test.each([
  [0, 0.5],
  [0.1, 0.4601722],
  [1, 0.1586553],
  [2, 0.02275013],
  [3, 0.001349898],
  [3.7, 1.077997e-4],
  [4.2, 1.334575e-5],
])("both tails beyond %d have the normal probability", (bound, probability) => {
  for (const sign of [-1, 1]) {
    let count = 0;
    for (let i = 0; i < COUNT; i++) if (sign * values[i] > bound) count++;
    expect(Math.abs(count - COUNT * probability)).toBeLessThan(4 * Math.sqrt(COUNT * probability * (1 - probability)));
  }
});

test("the variance is 1, and neither neighbors nor successive arrays are correlated", () => {
  expect(Math.abs(variance(values) - 1)).toBeLessThan(4 * Math.sqrt(2 / COUNT));
  for (const lag of [1, 400]) {
    expect(Math.abs(covariance(values.subarray(lag), values.subarray(0, -lag)))).toBeLessThan(4 / Math.sqrt(COUNT));
  }
});
