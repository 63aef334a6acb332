import { expect, test } from "vitest";
import { addDerivedQuantities } from "../../../../../src/core/draws/derive";
import { getColumn } from "../../../../../src/core/draws/draws";
import { listCodaChainNames, listCodaIndexNames, isCodaIndex } from "../../../../../src/core/io/draws/formats/coda";
import { readHead } from "../../../../../src/core/io/draws/head";
import { inspectFiles, captureInputError, createTestSource } from "../../../../support/tables";

const index = "mu 1 3\ntheta[1,2] 4 6\n";
const CHAIN = "1001  0.5\n1002  1.5\n1003  NA\n1001  -Inf\n1002  6.73E-01\n1003  7\n";

test("the index cuts each chain file into its quantities", () => {
  const run = inspectFiles(
    { "chain1.txt": CHAIN, "chain2.txt": CHAIN.replaceAll("  ", "\t").replaceAll("\n", "\r\n") },
    { index },
  );
  const [mu, theta] = [
    [0.5, 1.5, NaN],
    [-Infinity, 0.673, 7],
  ];
  expect(run).toMatchObject({ values: { mu: [mu, mu], "theta[1,2]": [theta, theta] }, burnIn: [0, 0] });
});

test("each monitor keeps its own iterations, and only like ones can be combined", async () => {
  const { draws, values } = inspectFiles("1 5\n2 6\n3 7\n10 8\n20 9\n", { index: "a 1 3\nb 4 5\n" });
  expect(values).toEqual({ a: [[5, 6, 7]], b: [[8, 9]] });
  expect([...getColumn(draws.chains[0], draws.quantities[1].iterationColumn)].slice(0, 2)).toEqual([10, 20]);
  const { message } = await captureInputError(() => addDerivedQuantities(draws, [{ name: "c", expression: "a + b" }]));
  expect(message).toMatch(/different iterations/);
});

test("an index is known by its content", () => {
  const isIndex = (text) => isCodaIndex(readHead(createTestSource(text)));
  expect([index, "alpha\t1\t200\r\n", CHAIN, "a b c\n1 2 3\n"].map(isIndex)).toEqual([true, true, false, false]);
});

test.each([
  ["CODAchain2.txt", "CODAindex.txt"],
  ["fit_chain12.txt", "fit_index.txt"],
  ["CODAchain0.txt", "CODAindex0.txt"],
  ["line1.out", "line1.ind"],
  ["coda1.txt", "codaIndex.txt"],
  ["draws.csv", undefined],
])("the index of %s is %s", (chain, expected) => expect(listCodaIndexNames(chain)[0]).toBe(expected));

test("an index brings its chains in numeric order, without JAGS's pooled files", () => {
  const entries = ["chain10.txt", "chain2.txt", "chain0.txt", "table1.txt", "xchain1.txt", "index.txt"];
  expect(listCodaChainNames("index.txt", entries)).toEqual(["chain2.txt", "chain10.txt"]);
});

test.each([
  ["a chain that was cut short", CHAIN.slice(0, -8), index, /ends after 5 draws, but its index lists 6/],
  ["another run's index", CHAIN, "mu 1 2\nnu 3 6\n", /line 4: the iterations of nu start again/],
  ["a damaged index", CHAIN, "mu 1 3\nnu 4\n", /index of t.csv, line 2/],
  ["a damaged value", CHAIN.replace("1.5", "1.x"), index, /line 2: "1.x"/],
  ["a chain without its index", CHAIN, undefined, /CODA chain file, but its index was not found/],
])("%s is refused", async (_, chain, given, message) => {
  expect((await captureInputError(() => inspectFiles(chain, { index: given }))).message).toMatch(message);
});
