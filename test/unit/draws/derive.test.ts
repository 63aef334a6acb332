import { expect, test } from "vitest";
import { addDerivedQuantities } from "../../../src/core/draws/derive";
import { inspectFiles, simplifyDraws, captureInputError } from "../../support/tables";

function deriveValues(definitions) {
  const { draws } = inspectFiles('pi,"t[1,2]",.chain\n0.5,1,1\n0.75,2,1\n0.2,3,2\n');
  return simplifyDraws(
    addDerivedQuantities(
      draws,
      Object.entries(definitions).map(([name, expression]) => ({ name, expression })),
    ),
  ).values;
}

test("a quantity is derived draw by draw, and may use those before it", () => {
  expect(deriveValues({ a: "2 * t[1, 2]", b: "a > 3", c: "7" })).toMatchObject({
    a: [[2, 4], [6]],
    b: [[0, 1], [1]],
    c: [[7, 7], [7]],
  });
});

test("a parameter called pi is not the constant", () => {
  expect(deriveValues({ odds: "pi / (1 - pi)" }).odds).toEqual([[1, 3], [0.25]]);
});

test.each([
  ["an unknown name", { a: "1 + nu" }, /position 5: there is no quantity nu/],
  ["a name that is taken", { pi: "1" }, /new name/],
  ["text", { a: 'pi == "x"' }, /text/],
])("%s is refused", async (_, definitions, message) => {
  expect((await captureInputError(() => deriveValues(definitions))).message).toMatch(message);
});

const ARRAYS = "s,a[1],a[2],b[2],b[1],c[1]\n10,1,2,30,40,0\n";
const deriveFromArrays = (...definitions) =>
  simplifyDraws(addDerivedQuantities(inspectFiles(ARRAYS).draws, definitions));

test("an expression of whole arrays gives an array, pairing the elements by index", () => {
  const { values, draws } = deriveFromArrays(
    { name: "e", expression: "s * a + b" },
    { name: "f", expression: "e - e[1]" },
  );
  expect(values).toMatchObject({ "e[1]": [[50]], "e[2]": [[50]], "f[1]": [[0]], "f[2]": [[0]] });
  expect(deriveFromArrays({ name: "e", expression: "exp(a)" }).values["e[2]"]).toEqual([[Math.exp(2)]]);
  expect(draws.variables.at(-1)).toMatchObject({ name: "f", coords: [["1", "2"]], role: "derived" });
});

test.each([
  ["arrays with different indices", { name: "e", expression: "a + c" }, /a and c have different indices/],
  ["the name of an array", { name: "b", expression: "2 * a" }, /new name/],
])("deriving from %s is refused", (_, definition, message) => {
  expect(() => deriveFromArrays(definition)).toThrow(message);
});
