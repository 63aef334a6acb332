import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { range } from "../../../src/core/math/arrays";
import { createRandomStream } from "../../../src/core/math/random";
import { argsort, sortFiniteValues } from "../../../src/core/math/sort";
import { generateDraws, SEEDED } from "../../support/numerics";

function expectSorts(values) {
  const into = { order: new Int32Array(values.length), sorted: new Float64Array(values.length) };
  argsort(values, into, new Float64Array(values.length));
  const expected = values.toSorted();
  expect(into.sorted.every((value, i) => value === expected[i] && value === values[into.order[i]])).toBe(true);
  expect(into.order.toSorted().every((index, i) => index === i)).toBe(true);
}

describe("argsort", () => {
  it("orders any doubles, infinite and subnormal ones included", () => {
    fc.assert(fc.property(fc.float64Array({ noNaN: true, maxLength: 200, size: "max" }), expectSorts), {
      ...SEEDED,
      numRuns: 300,
    });
  });

  it("orders values that single precision cannot tell apart", () => {
    const { uniform } = createRandomStream(1, 1);
    expectSorts(generateDraws(5000, (i) => (i % 3) * 1e6 + uniform() * 1e-6));
    expectSorts(generateDraws(5000, () => 1e40 * (1 + uniform() * 1e-12)));
    expectSorts(generateDraws(5000, () => Math.exp(1400 * (uniform() - 0.5))));
  });

  it.each([100, 10_000, 40_000])("orders %d draws with light tails, heavy tails or ties", (length) => {
    const { normal } = createRandomStream(1, 1);
    expectSorts(generateDraws(length, () => normal()));
    expectSorts(generateDraws(length, () => normal() / normal()));
    expectSorts(generateDraws(length, () => Math.round(length * normal())));
  });

  it("orders heavily tied values", () => {
    expectSorts(Float64Array.from(range(3000), (i) => ((i * 7) % 5) - 2));
  });
});

describe("sortedFinite", () => {
  it("leaves out what is not finite, and does not touch its input", () => {
    const values = Float64Array.of(3, NaN, -Infinity, 1, 2);
    expect([...sortFiniteValues(values)]).toEqual([1, 2, 3]);
    expect([...values]).toEqual([3, NaN, -Infinity, 1, 2]);
    expect(sortFiniteValues(Float64Array.of(NaN))).toHaveLength(0);
  });
});
