import { expect, test } from "vitest";
import { range } from "../../../../../src/core/math/arrays";
import { inspectFiles, captureInputError } from "../../../../support/tables";

const formatLog = (header, end = "\n") =>
  header +
  end +
  range(39)
    .map((row) => `${row * 100}\t-${row}.5\t${row % 7}${end}`)
    .join("");

test.each([
  ["BEAST 1", `# BEAST v1.10\n# seed 1\n${formatLog("state\tposterior\tx")}`, 3],
  ["BEAST 2", `#\n#<run id="mcmc">\n#\n${formatLog("Sample\tposterior\tx", "\t\r\n")}`, 3],
  ["MrBayes", `[ID: 123]\r${formatLog("Gen\tLnL\tx", "\r")}`, 9],
  ["MrBayes", formatLog("Gen\tLnL\tx"), 9],
  ["MCMCtree or BPP", formatLog("Gen\tt_n5\tx"), 0],
  ["RevBayes", formatLog("Iteration\tPosterior\tx"), 3],
  ["RevBayes", formatLog("ITERATION,LIKELIHOOD,x").replaceAll("\t", ","), 3],
])("a %s log is known by its content, and drops its own share of the rows", (program, text, burnIn) => {
  expect(inspectFiles(text)).toMatchObject({
    draws: { format: `${program} log` },
    values: { x: [range(39).map((row) => row % 7)] },
    burnIn: [burnIn],
    codes: [],
  });
});

test("a plain table that only starts with such a name drops nothing", () => {
  expect(inspectFiles(formatLog("Iteration,a,x").replaceAll("\t", ",")).burnIn).toEqual([0]);
});

test("names stay as written, a repeated one is numbered, and a column of sets is left out", () => {
  const run = inspectFiles(
    "state\tlike.26\tr(A<->C)\tset\tlike.26\n0\t1\t2\t{1,2}\t1.5e+000\n1\t1\t2\t{3}\t-Infinity\n",
  );
  expect(run).toMatchObject({ names: ["like.26", "r(A<->C)", "like.26 (2)"], codes: ["text-columns"] });
  expect(run.values["like.26 (2)"]).toEqual([[1.5, -Infinity]]);
});

test("unevenly spaced iterations are accepted", () => {
  expect(inspectFiles("Gen\tx\n1\t5\n100\t6\n2.0E2\t7\n").values.x).toEqual([[5, 6, 7]]);
});

test("a last line with no line end is kept only if it is whole and the writer has finished", () => {
  const text = "Iteration\tx\ty\n0\t1\t2\n1\t3\t4";
  expect(inspectFiles(text)).toMatchObject({ values: { x: [[1, 3]] }, codes: [] });
  expect(inspectFiles(text, { settled: false })).toMatchObject({ values: { x: [[1]] }, codes: ["unfinished"] });
  expect(inspectFiles(text.slice(0, -2))).toMatchObject({ values: { x: [[1]] }, codes: ["unfinished"] });
});

const COMBINED = "Iteration\tReplicate_ID\tx\n0\t0\t1\n1\t1\t10\n2\t0\t2\n3\t1\t20\n";

test("a combined RevBayes log is split into its runs", () => {
  expect(inspectFiles(COMBINED).values).toEqual({
    x: [
      [1, 2],
      [10, 20],
    ],
  });
});

test("a combined log is refused together with its parts", async () => {
  const { message } = await captureInputError(() =>
    inspectFiles({ "a.log": COMBINED, "a_run_1.log": "Iteration\tx\n0\t1\n" }),
  );
  expect(message).toMatch(/already combines/);
});

test("where a vector changes its length, the columns from it on are left out", () => {
  const run = inspectFiles("Iteration\tx\tv[1]\tv[2]\tz\n0\t1\t5\t6\t7\n1\t2\t5\t7\n2\t3\t5\t6\t6\t7\n");
  expect(run).toMatchObject({ names: ["x"], values: { x: [[1, 2, 3]] }, findings: [{ code: "ragged-rows", line: 3 }] });
});

test("a log that starts again is refused at that line", async () => {
  const { message } = await captureInputError(() => inspectFiles("state\tx\n0\t1\n10\t2\nstate\tx\n0\t3\n"));
  expect(message).toMatch(/line 5: iteration 0 occurs twice/);
});
