import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../../src/core/errors";
import { evaluateExpression } from "../../../src/core/expression/evaluate";
import { collectLeafNodes, parseExpression } from "../../../src/core/expression/parse";
import { captureInputError } from "../../support/tables";

test.each([
  ["", 1, /empty/],
  ["a +", 4, /expected expression/],
  ["(a + 1", 7, /unclosed \(/],
  ["a + 1)", 6, /unexpected/],
  ["a = 1", 3, /==/],
  ["a > 1 & b", 7, /&&/],
  ["a > 1 or b", 7, /\|\|/],
  ["a ** 2", 4, /\^/],
  ["a > 1,5", 7, /decimals with a point/],
  ["body mass > 1", 6, /backticks/],
  ["1 < a < 5", 9, /chained/],
  ["!a > 1", 1, /brackets/],
  ['a > "10"', 5, /Remove the quotes/],
  ['1 + "a"', 5, /quoted text/],
  ["1 + foo(a)", 5, /no function foo/],
  ["constructor(a)", 1, /no function/],
  ["log(a, 2)", 1, /takes 1 argument/],
  ["2 * sum(a)", 5, /log density only/],
  ["a ? 1 : 2", 1, /only numbers/],
  ["a % 2", 3, /unexpected/],
])("%j is refused at position %d", async (source, position, cause) => {
  const { message } = await captureInputError(() => parseExpression(source));
  expect(message).toMatch(cause);
  expect(message).toContain(`position ${position}:`);
  expect(message.split("\n").slice(1)).toEqual([`  ${source}`, `  ${" ".repeat(position - 1)}^`]);
});

test("a sum is allowed in a log density, but not within another", async () => {
  expect(parseExpression("sum(x)", true).type).toBe("sum");
  await captureInputError(() => parseExpression("sum(sum(x))", true));
});

test("text may stand on either side of a column, in straight or curly quotes", () => {
  expect(parseExpression('"b" < g')).toMatchObject({ type: "text", name: "g", comparison: ">", text: "b" });
  expect(parseExpression("g == “1–2”")).toMatchObject({ type: "text", text: "1–2" });
});

test("the user's own name wins over a constant", () => {
  expect(collectLeafNodes(parseExpression("pi + `true`", false, ["pi"])).map(({ name }) => name)).toEqual([
    "pi",
    "true",
  ]);
});

test("an expression past the limit on length is refused", async () => {
  expect((await captureInputError(() => parseExpression("1+".repeat(1000) + "1"))).message).toMatch(/Shorten/);
});

test("any text gives a value or a message for the user", () => {
  const pieces = [..."a1.e+-*/^()[],;!<=&|?:\"'` −", "log(", "max(", "&&", "==", "this", "null"];
  const isHandled = (source) => {
    try {
      return typeof evaluateExpression(parseExpression(source), { getValue: () => 1 }) === "number";
    } catch (error) {
      if (error instanceof InputError) return true;
      throw error;
    }
  };
  fc.assert(fc.property(fc.string({ unit: fc.constantFrom(...pieces) }), isHandled), { seed: 4, numRuns: 10_000 });
  expect(["(".repeat(2000), `${"-".repeat(1999)}1`, `${"2^".repeat(999)}1`].every(isHandled)).toBe(true);
});
