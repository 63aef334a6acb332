import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDefinition, referencesQuantity, upsertDefinition } from "../../../webview/state/definitions";

test.each([
  ["cv = sigma / mu", "cv", "sigma / mu"],
  ["mu >= 5", "mu >= 5", "mu >= 5"],
  ["isFive = mu == 5", "isFive", "mu == 5"],
])("%s parses into a name and an expression", (text, name, expression) => {
  expect(parseDefinition(text)).toEqual({ name, expression });
});

test.each([
  ["2 * a + 1", "a", true],
  ["alpha + a2 + mu[a]", "a", false],
  ["exp(mu)", "exp", false],
  ["d[1] / 2", "d[1]", true],
])("whether %s references %s", (expression, name, expected) => {
  expect(referencesQuantity({ name: "other", expression }, name)).toBe(expected);
});

test("definitions entered in any order end up after those that they reference", () => {
  const chain = ["a = mu", "b = a + 1", "c = a * b", "d = c - b"].map(parseDefinition);
  fc.assert(
    fc.property(fc.shuffledSubarray(chain, { minLength: chain.length }), (shuffled) => {
      expect(shuffled.reduce(upsertDefinition, [])).toEqual(chain);
    }),
    { seed: 1 },
  );
});

test("a circular definition is refused", () => {
  const definitions = ["a = mu", "b = a + 1"].map(parseDefinition);
  expect(() => upsertDefinition(definitions, parseDefinition("a = b"))).toThrow("a cannot use a quantity");
});
