import { describe, expect, test } from "vitest";
import { inspectFiles, captureInputError } from "../../../../support/tables";

const TWO_CHAINS = [
  [1.5, 2],
  [3, 4],
];

describe("draws are split by chain and ordered by iteration in", () => {
  test.each([
    ["a draws_df", "x,.chain,.iteration,.draw\n1.5,1,1,1\n2,1,2,2\n3,2,1,3\n4,2,2,4\n"],
    ["a shuffled one", "x,.chain,.iteration\n4,2,2\n2,1,2\n3,2,1\n1.5,1,1\n"],
    ["one from write.csv", '"","x",".chain"\n"1",1.5,1\n"2",2,1\n"3",3,2\n"4",4,2\n'],
    ["one from write.csv2", '"";"x";".chain"\n"1";1,5;1\n"2";2;1\n"3";3;2\n"4";4;2\n'],
    ["one from write.table", '"x" ".chain"\n"1" 1.5 1\n"2" 2 1\n"3" 3 2\n"4" 4 2\n'],
    ["one with a title, units and a note", "Fit 3\n\nx,.chain\nkg,\n1.5,1\n2,1\n3,2\n4,2\n\nSource: our model\n"],
    ["a Markdown table", "| x | chain |\n|---|---|\n| 1.5 | 0 |\n| 2 | 0 |\n| 3 | 1 |\n| 4 | 1 |\n"],
    ["an ArviZ frame", ",chain,draw,x\n0,0,0,1.5\n1,0,1,2\n2,1,0,3\n3,1,1,4\n"],
  ])("%s", (_, text) => {
    const { values, burnIn, codes } = inspectFiles(text);
    expect({ values, burnIn, codes }).toEqual({ values: { x: TWO_CHAINS }, burnIn: [0, 0], codes: [] });
  });
});

test("of ArviZ's groups the posterior is read, and its sampler statistics found", () => {
  const run = inspectFiles(
    `chain,draw,"('posterior', 'mu')","('posterior', 'theta[0]', 'Choate')","('prior', 'mu')","('sample_stats', 'diverging')"\n` +
      "0,0,1,2,9,False\n0,1,3,4,9,True\n0,2,,,9,\n",
  );
  expect(run.values).toEqual({ mu: [[1, 3]], "theta[Choate]": [[2, 4]], diverging: [[0, 1]] });
  expect(run.draws.hamiltonian.divergent).toBe(5);
});

test("Stan's names are translated where its comments were stripped, but not R's own", () => {
  expect(inspectFiles("lp__,divergent__,y.1\n-1,0,2.5\n").names).toEqual(["lp__", "y[1]"]);
  expect(inspectFiles("b_dose0.1,b_dose0.5,lp__\n1,2,3\n").names).toEqual(["b_dose0.1", "b_dose0.5", "lp__"]);
  expect(inspectFiles("b_x:2,b_dose0.5,lp__,.chain\n1,2,3,1\n").names).toEqual(["b_x:2", "b_dose0.5", "lp__"]);
});

test("a plain table is one chain, and each further file another", () => {
  expect(inspectFiles({ "a.txt": "1.5\n2\n", "b.txt": "3\n4\n" }).values).toEqual({ "column 1": TWO_CHAINS });
});

test("a parameter may be called draw, and a column of values may lack a name", () => {
  expect(inspectFiles("x,draw,\n1,0.5,7\n2,0.25,8\n").names).toEqual(["x", "draw", "column 3"]);
});

test("a later 1,234 is not guessed at when the first rows showed no decimal mark", async () => {
  const text = `a\tb\n${"1\t2\n".repeat(300)}1\t1,234\n`;
  expect((await captureInputError(() => inspectFiles(text))).message).toMatch(/line 302: the mark in 1,234/);
  expect(inspectFiles(text, { decimal: "comma" }).values.b[0].at(-1)).toBe(1.234);
});

test("a table of 130,000 columns is read", () => {
  const row = (cell) => Array.from({ length: 130_000 }, (_, column) => cell(column)).join();
  const { draws } = inspectFiles(`${row((column) => `x${column}`)}\n${row(String)}\n`, { columns: ["x129999"] });
  expect(draws.chains[0].values[129_999 * draws.chains[0].stride]).toBe(129_999);
}, 60_000);

test.each([
  ["weighted draws", "x,.log_weight\n1,-2\n", /weighted/],
  ["a table of summaries", "name,Mean,MCSE\nmu,1,0.1\n", /summaries/],
  ["the long form", "chain,variable,value\n1,mu,0.5\n", /long form/],
  ["a draw in several rows", "chain,draw,school,x\n0,0,a,1\n0,0,b,2\n", /line 3: iteration 0 occurs twice/],
  ["a missing chain number", "x,.chain\n1,1\n2,\n", /line 3: the chain or iteration number/],
  ["text among numbers", "x,y\n1,2\n3,oops\n5,6\n", /line 3: "oops"/],
  ["a table of words", "x,y\na,b\n", /no column of numbers/],
])("%s is refused", async (_, text, message) => {
  expect((await captureInputError(() => inspectFiles(text))).message).toMatch(message);
});
