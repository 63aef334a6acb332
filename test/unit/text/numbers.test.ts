import fc from "fast-check";
import { expect, test } from "vitest";
import {
  formatExact,
  createIntervalFormatter,
  createRowFormatter,
  formatPercent,
  formatProbability,
  formatRhat,
  formatSignificant,
  formatToDecimalExponent,
} from "../../../src/core/text/numbers";
import { formatBayesFactor } from "../../../src/core/results/bayes-factor-result";

test.each([
  [852.4321, [836.7, 868.1], "852.4"],
  [5.44793, [5.364, 5.532], "5.448"],
  [1.60512e-19, [1.584e-19, 1.626e-19], "1.605e-19"],
  [1.60512e40, [1.584e40, 1.626e40], "1.605e40"],
  [1000000000.00251, [1000000000.0004, 1000000000.0046], "1000000000.0025"],
  [123456, [100000, 150000], "123000"],
  [-0.001, [-1, 1], "0.00"],
  [0.0191, [0.0191, 510], "0.019"],
  [3, [3, 3], "3"],
  [NaN, [0, 1], "–"],
  [-Infinity, [0, 1], "-∞"],
])("%d with the interval %j is written %s", (value, interval, text) => {
  expect(createIntervalFormatter(interval)(value)).toBe(text);
});

test("at any size, a value is right to its last place and shows no digit of floating-point noise", () => {
  const parts = [
    fc.integer({ min: -99_999_999, max: 99_999_999 }),
    fc.integer({ min: -60, max: 60 }),
    fc.integer({ min: 0, max: 9 }),
  ];
  const property = fc.property(...parts, (digits, power, dropped) => {
    const [value, exponent] = [Number(`${digits}e${power}`), power + dropped];
    const text = formatToDecimalExponent(value, exponent);
    expect(Math.abs(Number(text) - value)).toBeLessThanOrEqual(0.500001 * 10 ** exponent);
    expect(text.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "").length).toBeLessThanOrEqual(Math.max(1, 8 - dropped));
    expect(text).not.toMatch(/^-0\.?0*$|\+/);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("significant digits are counted after rounding", () => {
  expect([0.09996, 999.6, 1.234e-19, 0].map((value) => formatSignificant(value))).toEqual([
    "0.100",
    "1000",
    "1.23e-19",
    "0",
  ]);
});

test("no probability is rounded to certainty", () => {
  for (let draws = 0; draws <= 10_000; draws++)
    expect(formatProbability(draws / 10_000)).not.toMatch(/^(100|0)(\.0)?%/);
  expect([0.5, 0.975, 1, 0, NaN].map(formatProbability)).toEqual(["50%", "97.5%", "over 99.9%", "under 0.1%", "–"]);
});

test("what the user gave is shown as given", () => {
  expect([0.1 + 0.2, 1e40, 1e-19].map(formatExact)).toEqual(["0.3", "1e40", "1e-19"]);
  expect([0.07, 0.95, 0.999999999999].map(formatPercent)).toEqual(["7%", "95%", "99.9999999999%"]);
});

test("R-hat has three decimals until it is huge", () => {
  expect([1.00049, 1.0526, 123.4].map(formatRhat)).toEqual(["1.000", "1.053", "120"]);
});

test("a Bayes factor past the range of doubles is written from its logarithm, with only the digits that it has", () => {
  const texts = [2, 400.5, 400.9999, -400.5, 1.5e14].map((decades) => formatBayesFactor(decades * Math.LN10));
  expect(texts).toEqual(["100", "3.2e400", "1.0e401", "3.2e-401", "10^(1.50e14)"]);
});

test("a mean far beyond its interval has three digits", () => {
  expect(createRowFormatter([4.1, 1.04e7])(3.06476578688871e28)).toBe("3.06e28");
  expect(createRowFormatter([4.1, 9.3])(6.5432)).toBe("6.5");
});
