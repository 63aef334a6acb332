import { expect, test } from "vitest";
import { buildDesignBlock, codeColumns, countTermColumns, sortNumericLevels } from "../../../src/core/formula/coding";
import { summarizeFrame } from "../../../src/core/models/regression/table-summary";
import fixture from "../../fixtures/regression/model-matrix.json";
import { readModelFrame } from "../../support/regression";

async function codeFormula(source) {
  const { model, frame } = await readModelFrame(fixture.csv, source);
  const levels = sortNumericLevels(model.formula, summarizeFrame(frame, model).levels);
  return { formula: model.formula, frame, levels, columns: codeColumns(model.formula, model.formula, levels) };
}

test.each(fixture.cases)("$formula has the columns of R's model.matrix", async ({ formula: source, names, values }) => {
  const { formula, frame, levels, columns } = await codeFormula(source);
  const block = buildDesignBlock(formula, columns, frame);
  expect(block.columnNames.map((name) => name.replaceAll("=", ""))).toEqual(
    names.map((name) => name.replace("(Intercept)", "Intercept").replace("factor(k)", "k").replaceAll(" ", "")),
  );
  expect(block.values.length).toBe(values.length);
  values.forEach((value, index) => expect(block.values[index]).toBeCloseTo(value, 9));
  const counts = countTermColumns(formula, levels);
  expect(counts.reduce((a, b) => a + b, Number(formula.hasIntercept))).toBe(names.length);
});

test("coded columns apply to new rows whose levels come in another order", async () => {
  const { formula, columns } = await codeFormula("y ~ a * log(x)");
  const { frame } = await readModelFrame("y,a,x\n0,w,1\n0,u,2\n", "y ~ a * log(x)");
  const { columnNames, values } = buildDesignBlock(formula, columns, frame);
  expect(columnNames).toEqual(["Intercept", "a=v", "a=w", "log(x)", "a=v:log(x)", "a=w:log(x)"]);
  expect([...values]).toEqual([1, 1, 0, 0, 1, 0, 0, Math.LN2, 0, 0, 0, 0]);
});

test("factor(x) sorts numbers, and reads 2.0 as 2", async () => {
  const { model, frame } = await readModelFrame("y,k\n1,10\n2,2.0\n3,2\n4,0.5\n", "y ~ factor(k)");
  expect(sortNumericLevels(model.formula, summarizeFrame(frame, model).levels)[1]).toEqual(["0.5", "2", "10"]);
});
