import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import expected from "../../../../fixtures/draws/r/expected.json";
import { buildReport, getFixturePath } from "../../../../support/analyses";
import { captureInputError, inspectFiles } from "../../../../support/tables";

test.each(["draws-array.csv", "draws-array-unchecked-names.csv"])("%s gives posterior's R-hat", async (name) => {
  const { chains, quantities } = await buildReport({ chainFiles: [getFixturePath(`draws/r/${name}`)] });
  expect(chains.map(({ kept }) => kept)).toEqual([30, 30, 30]);
  expect(quantities.map(({ name, draws }) => [name, draws.rhat])).toEqual(
    Object.entries(expected.rhat).map(([name, rhat]) => [name, expect.closeTo(rhat, 10)]),
  );
});

test.each([
  "chain1.a,chain1.b,chain2.a,chain2.b",
  "samples.chain1.a,samples.chain1.b,samples.chain2.a,samples.chain2.b",
  "chain:1.a,chain:1.b,chain:2.a,chain:2.b",
  "a_chain0,b_chain0,a_chain1,b_chain1",
])("the header %s has two chains, and padding is no draw", (header) => {
  const { values } = inspectFiles(`${header}\n1,2,3,4\n5,6,NA,NA\n`);
  expect(values).toEqual({ a: [[1, 5], [3]], b: [[2, 6], [4]] });
});

test("a position selects the quantity of that field, in every chain", () => {
  const text = readFileSync(getFixturePath("draws/r/draws-array-unchecked-names.csv"), "utf8");
  expect(["3", "4"].map((column) => inspectFiles(text, { columns: [column] }).names)).toEqual([["mu"], ["theta[1,2]"]]);
});

test("names that only resemble the pattern are parameters", () => {
  expect(inspectFiles("X1.slope,X2.slope,sigma\n1,2,3\n4,5,1\n").names).toEqual(["X1.slope", "X2.slope", "sigma"]);
});

test("chains with different quantities are refused", async () => {
  const { message } = await captureInputError(() => inspectFiles("chain1.a,chain1.b,chain2.a\n1,2,3\n"));
  expect(message).toMatch(/side by side, but they do not have the same quantities/);
});

test("a column of remarks is left out, and a numeric column of no chain is refused", async () => {
  const header = "X1.a,X2.a,X1.b,X2.b,extra";
  expect(inspectFiles(`${header}\n1,2,3,4,fine\n5,6,7,8,fine\n`)).toMatchObject({ names: ["a", "b"], burnIn: [0, 0] });
  const { message } = await captureInputError(() => inspectFiles(`${header}\n1,2,3,4,9\n5,6,7,8,0\n`));
  expect(message).toMatch(/"extra" belongs to none/);
});
