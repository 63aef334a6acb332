import { expect, test } from "vitest";
import { readInferenceData } from "../../../../../src/core/io/draws/formats/inference-data";
import { range } from "../../../../../src/core/math/arrays";
import { simplifyDraws, captureInputError } from "../../../../support/tables";

/** Its values count up in the order of storage. */
function createVariable(name, sizes, values) {
  const shape = Object.values(sizes);
  const read = () => values ?? range(shape.reduce((a, b) => a * b));
  return { name, dims: Object.keys(sizes), shape, isNumeric: true, getAttribute: () => undefined, read };
}

function readGroups(groups) {
  const readGroup = (name) => groups[name] && { variables: groups[name], getAttribute: () => undefined };
  return simplifyDraws(readInferenceData("a.nc", "a.nc", readGroup).draws);
}

test("elements are named from 0, and the last index varies fastest", () => {
  const { names, values } = readGroups({ posterior: [createVariable("t", { chain: 2, draw: 2, i: 2, j: 2 })] });
  expect(names).toEqual(["t[0,0]", "t[0,1]", "t[1,0]", "t[1,1]"]);
  expect(values["t[1,0]"]).toEqual([
    [2, 6],
    [10, 14],
  ]);
});

test("dimensions are found by name, in any order", () => {
  const { values } = readGroups({ posterior: [createVariable("t", { i: 2, draw: 3, chain: 2 })] });
  expect(values["t[1]"]).toEqual([
    [6, 8, 10],
    [7, 9, 11],
  ]);
});

test("a single sample dimension is one chain, and 64-bit integers are numbers", () => {
  expect(readGroups({ posterior: [createVariable("k", { sample: 2 }, BigInt64Array.of(4n, 5n))] }).values).toEqual({
    k: [[4, 5]],
  });
});

test("scalar sampler statistics are found under their old and new names", () => {
  const scalar = (name) => createVariable(name, { chain: 1, draw: 2 });
  const statistics = [
    scalar("diverging"),
    scalar("depth"),
    createVariable("log_likelihood", { chain: 1, draw: 2, i: 3 }),
  ];
  const { names, draws } = readGroups({ posterior: [scalar("mu")], sample_stats: statistics });
  expect([names, draws.quantities.length]).toEqual([["mu"], 3]);
  expect(draws.hamiltonian).toMatchObject({ divergent: 1, treeDepth: 2, energy: undefined });
});

test.each([
  ["no posterior", { prior: [createVariable("mu", { chain: 1, draw: 2 })] }, /no posterior group/],
  [
    "variables of different lengths",
    { posterior: [createVariable("a", { draw: 2 }), createVariable("b", { draw: 3 })] },
    /other chains or draws/,
  ],
  [
    "more values than the limit, before any is read",
    { posterior: [createVariable("a", { chain: 4, draw: 1e6, i: 1e3 })] },
    /GB of memory/,
  ],
])("a file with %s is refused", async (_, groups, message) => {
  expect((await captureInputError(() => readGroups(groups))).message).toMatch(message);
});
