import { parseFormula } from "../../src/core/formula/formula";
import { listModelColumns } from "../../src/core/models/regression/model-columns";
import { runAnalysis } from "./analyses";
import { readTestFrame } from "./tables";

/** The spec of a formula model, and the columns of `csv` that it reads. */
export async function readModelFrame(csv, formula, options = {}) {
  const model = { formula: parseFormula(formula), ...options };
  const types = Object.fromEntries(listModelColumns(model).map(({ name, type }) => [name, type]));
  const { frame } = await readTestFrame(csv, types);
  return { model, frame };
}

export const runFormula = (csv, formula, request = {}) =>
  runAnalysis({ file: "t.csv", formula, draws: 200, ...request }, { "t.csv": csv });

/** The lower end, median and upper end of each quantity that has an exact posterior, by name. */
export function getExactIntervals({ model }) {
  const estimands = model.estimands.filter(({ exact }) => exact);
  return Object.fromEntries(estimands.map(({ name, exact }) => [name, [0.025, 0.5, 0.975].map(exact.quantile)]));
}
