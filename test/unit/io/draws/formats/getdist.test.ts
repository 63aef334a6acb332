import fc from "fast-check";
import { expect, test } from "vitest";
import { createTempDirectory, runAnalysis } from "../../../../support/analyses";
import { captureInputError, inspectFiles, simplifyDraws } from "../../../../support/tables";

async function inspectDirectory(files, patterns, options = {}) {
  const getPath = createTempDirectory(files);
  return simplifyDraws((await runAnalysis({ chainFiles: patterns.map(getPath), ...options })).draws);
}

test("each row of a Cobaya chain is repeated as often as its weight", () => {
  const row = fc.tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: -99, max: 99 }));
  const property = fc.property(fc.array(row, { minLength: 1, maxLength: 10 }), (rows) => {
    const lines = rows.map(([weight, value]) => `   ${weight.toFixed(1)}   0.5   ${value}\n`);
    const { values } = inspectFiles(`#  weight  minuslogpost  x\n${lines.join("")}`);
    expect(values.x).toEqual([rows.flatMap(([weight, value]) => Array(weight).fill(value))]);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("weights apply after the chain is saved as CSV, but a parameter may be called weight", () => {
  expect(inspectFiles("weight,minuslogpost,x\n2,0.5,7\n0,0.5,8\n1,0.5,9\n").values.x).toEqual([[7, 7, 9]]);
  expect(inspectFiles("weight,x\n2,7\n1,9\n").values).toEqual({ weight: [[2, 1]], x: [[7, 9]] });
});

const GETDIST = {
  "run_1.txt": "   0.2000000E+01   0.5E+00   0.1E+01   0.2E+01\n   0.1000000E+01   0.6E+00   0.3E+01   0.4E+01\n",
  "run_2.txt": "1 0.5 5 6\n",
  "run.paramnames": "omegab\t\\Omega_b h^2\nH0*\tH_0\n",
};

test.each([[["run_1.txt", "run_2.txt"]], [["run.paramnames"]], [["run*"]]])(
  "%j gives a GetDist run with its names",
  async (patterns) => {
    const { names, values } = await inspectDirectory(GETDIST, patterns);
    expect([names, values.H0]).toEqual([
      ["minuslogpost", "omegab", "H0"],
      [[2, 2, 4], [6]],
    ]);
  },
);

const MONTEPYTHON =
  "2  9.5\t1.0e+00\t\n# After 1 accepted steps: update proposal with max(R-1) = 2 \n3  9.1\t2.0e+00\t\n";

test("MontePython's draws before the last update of the proposal are burn-in", async () => {
  const files = { "2020-01-02_50__1.txt": MONTEPYTHON, "2020-01-01_10_.paramnames": "h \t h\n" };
  const { values, burnIn } = await inspectDirectory(files, ["*.txt"]);
  expect([values.h, burnIn]).toEqual([[[1, 1, 2, 2, 2]], [2]]);
});

test.each([
  ["an importance weight", { ...GETDIST, "run_1.txt": "1 1 1 1\n0.25 1 2 3\n" }, /line 2: the weight 0.25/],
  ["names of another run", { ...GETDIST, "run.paramnames": "a\n" }, /2 columns after the weight.* 1 name/],
  ["a MontePython chain without names", { "run_1.txt": MONTEPYTHON }, /\.paramnames file was not found/],
  ["a GetDist chain without names", { "run_1.txt": GETDIST["run_1.txt"] }, /may hold GetDist's weights/],
  ["more repeats than the limit", { ...GETDIST, "run_1.txt": "1e12 1 1 1\n" }, /too many/],
])("%s is refused", async (_, files, message) => {
  expect((await captureInputError(() => inspectDirectory(files, ["run_1.txt"]))).message).toMatch(message);
});

test("header 0 says that a first column of counts is a quantity", async () => {
  const { values } = await inspectDirectory({ "run_1.txt": GETDIST["run_1.txt"] }, ["run_1.txt"], { header: 0 });
  expect(values["column 1"]).toEqual([[2, 1]]);
});
