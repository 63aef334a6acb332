import fc from "fast-check";
import { expect, test } from "vitest";
import { makeNamesUnique } from "../../../src/core/text/unique-names";

test("a suffix skips the numbers that other names already use", () => {
  expect(makeNamesUnique(["a", "a", "a (2)", "b", "a"])).toEqual(["a", "a (3)", "a (2)", "b", "a (4)"]);
});

test("the result has no duplicate, and the first occurrence of each name is unchanged", () => {
  const name = fc.constantFrom("a", "a (2)", "a (3)", "a (2) (2)", "b", "");
  const property = fc.property(fc.array(name), (names) => {
    const uniqueNames = makeNamesUnique(names);
    expect(new Set(uniqueNames).size).toBe(names.length);
    for (const original of names) expect(uniqueNames[names.indexOf(original)]).toBe(original);
  });
  fc.assert(property, { seed: 1 });
});
