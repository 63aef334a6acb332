import { expect, test } from "vitest";
import { addDerivedQuantities } from "../../../../src/core/draws/derive";
import { getColumn } from "../../../../src/core/draws/draws";
import { findQuantity, listLogLikelihood } from "../../../../src/core/draws/variables";
import { filterDraws } from "../../../../src/core/io/draws/filter-draws";
import { readInferenceData } from "../../../../src/core/io/draws/formats/inference-data";
import { concatenate, sum } from "../../../../src/core/math/arrays";
import { mean } from "../../../../src/core/math/moments";
import { readHdf5Groups } from "../../../../src/engine/hdf5";
import expected from "../../../fixtures/draws/xarray/expected.json";
import { getFixturePath } from "../../../support/analyses";
import { simplifyDraws } from "../../../support/tables";

async function readFixture(name, withLogLikelihood = false) {
  const path = getFixturePath(`draws/xarray/${name}.nc`);
  const createError = (variable, filter) => new Error(`${variable}: ${filter}`);
  const read = (readGroup) => readInferenceData(path, name, readGroup, withLogLikelihood).draws;
  return readHdf5Groups(path, createError, read);
}

const poolColumn = (draws, column) => concatenate(draws.chains.map((chain) => getColumn(chain, column)));

function assertMeans(draws, quantities, means) {
  const actual = quantities.map(({ name, column }) => [name, mean(poolColumn(draws, column))]);
  const approximate = Object.entries(means).map(([name, value]) => [name, value ? expect.closeTo(value, 10) : NaN]);
  expect(Object.fromEntries(actual)).toEqual(Object.fromEntries(approximate));
}

test.each(["labeled", "cut", "packed"])("%s.nc has the names and means that xarray reads", async (name) => {
  const draws = await readFixture(name);
  const parameters = draws.quantities.filter(({ role }) => role === "parameter");
  assertMeans(draws, parameters, expected[name].means);
});

test("a variable has the file's dimensions and coordinates", async () => {
  expect((await readFixture("labeled")).variables.find(({ name }) => name === "theta")).toMatchObject({
    dims: ["school", "sample"],
    coords: [
      ["Choate", "St. Paul's"],
      ["s1", "s2"],
    ],
    role: "parameter",
  });
});

test("statistics are aligned on the posterior's coordinates, and combined over the steps of a draw", async () => {
  const draws = await readFixture("cut");
  expect(sum(poolColumn(draws, draws.hamiltonian.divergent))).toBe(expected.cut.divergences);
  expect(draws.hamiltonian).toMatchObject({ maxDepth: 1, otherEnergies: [expect.any(Number)] });
});

test("the log_likelihood group is read only on request, and is no quantity", async () => {
  expect(listLogLikelihood(await readFixture("labeled"))).toEqual([]);
  const draws = await readFixture("labeled", true);
  assertMeans(draws, listLogLikelihood(draws), expected.labeled.logLikelihood);
  expect(findQuantity(draws, "y[0]")).toBeUndefined();
});

test("a stacked dataset is split into its chains", async () => {
  expect(simplifyDraws(await readFixture("stacked")).values).toEqual({ mu: expected.scalar.chains });
});

test("a compression that needs a plug-in is named", async () => {
  await expect(readFixture("lzf")).rejects.toThrow("mu: lzf");
});

test.each([
  ["b[1]", "b[1]"],
  ["b[0]", "b[1]"],
  ["b[4]", undefined],
  ["theta[1,0]", "theta[St. Paul's,s1]"],
  ["theta[Choate, 1]", "theta[Choate,s2]"],
  ['theta["Choate", s2]', "theta[Choate,s2]"],
  ["theta[0]", undefined],
  ["rate[1]", "rate[1.0]"],
])("%s refers to %s", async (reference, name) => {
  expect(findQuantity(await readFixture("labeled"), reference)?.name).toBe(name);
});

test("an expression that names one element by both position and label is refused", async () => {
  const draws = await readFixture("labeled");
  const derive = () => addDerivedQuantities(draws, [{ name: "gap", expression: "b[0] - b[1]" }]);
  expect(derive).toThrow("b[0] and b[1] both refer to b[1]");
});

test("indexBy position names every element from 0", async () => {
  const draws = filterDraws(await readFixture("labeled"), { indexBy: "position" });
  const { means } = expected.labeled;
  const quantities = ["b[1]", "theta[1,0]"].map((name) => findQuantity(draws, name));
  assertMeans(draws, quantities, { "b[1]": means["b[2]"], "theta[1,0]": means["theta[St. Paul's,s1]"] });
  expect(findQuantity(draws, "b[3]")).toBeUndefined();
});
