import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { range } from "../../../../src/core/math/arrays";
import xarray from "../../../fixtures/draws/xarray/expected.json";
import { formatCsv, generateNormalSeries, getFixturePath } from "../../../support/analyses";
import { inspectFiles } from "../../../support/tables";

const inspectHeader = (header, separator = ",") => {
  const width = header.split(separator).length;
  return inspectFiles([header, ...["1", "2"].map((cell) => Array(width).fill(cell).join(separator)), ""].join("\n"));
};

test.each([
  [
    "Turing",
    "iteration,m,lp,n_steps,is_accept,acceptance_rate,log_density,hamiltonian_energy,hamiltonian_energy_error,max_hamiltonian_energy_error,tree_depth,numerical_error,step_size,nom_step_size",
    { divergent: 11, energy: 7, treeDepth: 10 },
  ],
  ["nutpie", "m,depth,maxdepth_reached,diverging,energy,logp", { divergent: 3, energy: 4, treeDepth: 2, maxDepth: 1 }],
  ["NumPyro", "m,diverging,reached_max_tree_depth,num_steps", { divergent: 1, treeDepth: 2, maxDepth: 1 }],
  ["Turing, in words", "m,Numerical Error", { divergent: 1 }],
  ["Stan, in words", "m,Accept Stat,Divergent,Energy,Treedepth", { divergent: 2, energy: 3, treeDepth: 4 }],
  ["CmdStanPy", "m,divergent__,energy__,treedepth__,stepsize__", { divergent: 1, energy: 2, treeDepth: 3 }],
])("the columns of %s are found, and are no parameters", (_, header, hamiltonian) => {
  const { names, draws } = inspectHeader(header);
  expect([names, draws.hamiltonian]).toEqual([["m"], hamiltonian]);
});

test.each([
  ["BAMM", "generation,N_shifts,logLik,acceptRate", ",", ["N_shifts", "logLik"]],
  ["PhyloBayes MPI", "iter\ttime\ttopo\tloglik\tlength", "\t", ["loglik", "length"]],
  ["an older PhyloBayes MPI", "#iter\ttime\ttopo\tloglik\tlength", "\t", ["loglik", "length"]],
  ["PhyloBayes", "#cycle\t#treegen\ttime\tloglik\tlength", "\t", ["loglik", "length"]],
])("the counters and timings of %s are no parameters", (_, header, separator, names) => {
  expect(inspectHeader(header, separator).names).toEqual(names);
});

test("without a sampler's other columns, the same names are parameters", () => {
  const header = "energy,depth,time,generation,step_size,tuning,warmup";
  expect(inspectHeader(header).names).toEqual(header.split(","));
});

test.each([
  ["negative draw numbers", "0,-2,1,9\n0,-1,1,8\n0,0,0,1\n1,-1,1,7\n1,0,0,2\n"],
  ["draw numbers that start again", "0,0,1,9\n0,1,1,8\n0,0,0,1\n1,0,True,7\n1,0,False,2\n"],
])("rows flagged as warm-up, with %s, are the burn-in", (_, rows) => {
  const { values, burnIn, names } = inspectFiles(`chain,draw,warmup,x\n${rows}`);
  expect({ names, x: values.x, burnIn }).toEqual({
    names: ["x"],
    x: [
      [9, 8, 1],
      [7, 2],
    ],
    burnIn: [2, 1],
  });
});

test("ArviZ 1's index of pairs gives the chains", () => {
  const text = readFileSync(getFixturePath("draws/xarray/index-pairs.csv"), "utf8");
  expect(inspectFiles(text).values).toEqual({ mu: xarray.scalar.chains });
});

test.each([
  ["a counter", range(20).map((row) => Math.max(1, 10 * row)), true],
  ["evenly spaced real values", range(20).map((row) => row / 8), true],
  ["elapsed time", generateNormalSeries(200).map((noise, row) => row + noise / 10), true],
  ["a short climb", range(20).map((row) => Math.log(row + 2)), false],
  ["a drift", generateNormalSeries(200).map((noise, row) => row + noise), false],
  ["a count that moves twice", range(200).map((row) => Math.floor(row / 70)), false],
])("whether %s is taken for a counter", (_, values, isCounter) => {
  const { names, codes } = inspectFiles(formatCsv({ u: values, x: generateNormalSeries(values.length, 2) }));
  expect([names, codes]).toEqual(isCounter ? [["x"], ["counter-columns"]] : [["u", "x"], []]);
});

test("a sorted column that stands alone is still diagnosed", () => {
  expect(inspectFiles(formatCsv({ x: range(50) })).names).toEqual(["x"]);
});

test("log_lik is the pointwise log-likelihood, and arrays get their coordinates", () => {
  const { quantities, variables } = inspectHeader("b[1];b[2];log_lik[1];loglik;m[1,a];m[1,b]", ";").draws;
  expect(quantities.filter(({ role }) => role === "logLikelihood").map(({ name }) => name)).toEqual(["log_lik[1]"]);
  expect(variables.at(-1)).toMatchObject({ name: "m", coords: [["1"], ["a", "b"]], role: "parameter" });
});

test("repeated names become unique", () => {
  expect(inspectHeader("a,a,a (2)").names).toEqual(["a", "a (3)", "a (2)"]);
});

test("a Stan file keeps its sampler's columns when their underscores are removed", () => {
  const { names, draws } = inspectFiles(
    "# stan_version_major = 2\n# model = m\naccept_stat,divergent,m\n0.9,0,1\n0.8,1,2\n",
  );
  expect([draws.format, names, draws.hamiltonian.divergent]).toEqual(["Stan CSV", ["m"], 1]);
});
