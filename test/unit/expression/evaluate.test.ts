import { expect, test } from "vitest";
import { evaluateExpression } from "../../../src/core/expression/evaluate";
import { parseExpression } from "../../../src/core/expression/parse";

const VALUES = { a: 3, b: 2, na: NaN, "theta[1,2]": 5, "body mass": 7, "sigma.1": 11, größe: 13 };
const evaluateText = (source, values = VALUES) =>
  evaluateExpression(parseExpression(source), { getValue: (name) => values[name] });

test.each([
  ["1 + 2 * 3", 7],
  ["(1 + 2) * 3", 9],
  ["8 - 3 - 2", 3],
  ["8 / 4 / 2", 1],
  ["-a^2", -9],
  ["(-a)^2", 9],
  ["2^3^2", 512],
  ["2 ^ -b * 4", 1],
  ["a * -b^2", -12],
  ["abs(-a)^2", 9],
  ["a<-1", 0],
  ["1.5e2 + .5", 150.5],
  ["a > b && b >= 2", 1],
  ["1 || 0 && 0", 1],
  ["!(a == 3) || a != 3", 0],
  ["(a > b) == true", 1],
  ["theta[1,2] + `body mass` + sigma.1 + größe", 36],
  ["max(a, b) - min(a, b)", 1],
  ["round(-2.5)", -3],
  ["a − b × 2", -1],
])("%s is %d", (source, expected) => expect(evaluateText(source)).toBe(expected));

test.each([
  ["log(exp(a))", 3],
  ["lgamma(5)", Math.log(24)],
  ["lgamma(0.5)", Math.log(Math.PI) / 2],
  ["inv_logit(logit(0.25))", 0.25],
  ["pnorm(1.959963984540054)", 0.975],
  ["cos(pi)", -1],
])("%s is close to %d", (source, expected) => expect(evaluateText(source)).toBeCloseTo(expected, 12));

test.each([
  ["na > 1", NaN],
  ["na != 1", NaN],
  ["!na", NaN],
  ["na && 1", NaN],
  ["na && 0", 0],
  ["na || 1", 1],
  ["na || 0", NaN],
  ["is_na(na)", 1],
])("an unknown value makes %s give %d, as in R", (source, expected) => expect(evaluateText(source)).toBe(expected));

test("arrays are combined element by element, and are left as they were", () => {
  const x = Float64Array.of(1, 2, 3);
  expect([...evaluateText("2 * x + x^2 - abs(x) + (1 > x)", { x })]).toEqual([2, 6, 12]);
  expect([...x]).toEqual([1, 2, 3]);
});
