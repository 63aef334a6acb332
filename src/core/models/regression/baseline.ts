import { InputError } from "../../errors";
import { type CodedColumn, codeColumns, type VariableLevels } from "../../formula/coding";
import { normalizeNumeral } from "../../formula/evaluate-variables";
import { range } from "../../math/arrays";
import { findNameIndex, formatList, quoteText } from "../../text/text";
import { getColumnKey } from "./cross-products";
import { LeastSquaresSolver } from "./least-squares";
import { listCells } from "./reference-grid";
import type { RegressionData } from "./regression-data";

/**
 * The levels with `baseline` first. It names a cell of `factors` ("A:L"), a level of any factor, or `factor=level`.
 */
export function applyBaseline(data: RegressionData, factors: number[], baseline?: string): VariableLevels {
  if (baseline === undefined || baseline === "") return data.levels;
  const { variables } = data.model.formula;
  const allFactors = range(variables.length).filter((index) => data.levels[index]);
  const singleCells = allFactors.flatMap((index) => listCells(data, data.levels, [index]));
  const cells = [
    ...listCells(data, data.levels, factors),
    ...singleCells,
    ...singleCells.map(({ setting }) => ({ label: [...setting][0].join("="), setting })),
  ];
  const labels = cells.map(({ label }) => label);
  const cell = cells[findNameIndex(labels, baseline)] ?? cells[labels.indexOf(normalizeNumeral(baseline))];
  if (!cell) {
    const choices =
      singleCells.length > 0
        ? `The levels are ${formatList(
            singleCells.map(({ label }) => quoteText(label)),
            20,
          )}.`
        : "The formula has no factor.";
    throw new InputError(`There is no level ${quoteText(baseline)} to be the baseline. ${choices}`);
  }
  return data.levels.map((levels, index) => {
    const first = cell.setting.get(variables[index].label) as string | undefined;
    return levels && first !== undefined ? [...new Set([first, ...levels])] : levels;
  });
}

/** A coefficient as it is reported, and its weight on each of the sampled ones. */
export interface ReportedCoefficient {
  column: CodedColumn;
  combination: Float64Array;
}

/**
 * The coefficients under other baselines. Each sampled column is a sum of the new ones with whole weights, so the draws
 * need only a linear map. A formula that omits an interaction's margin may span other columns under another baseline; its
 * coefficients then stay as they were sampled.
 */
export function recodeCoefficients(data: RegressionData, levels: VariableLevels): ReportedCoefficient[] {
  const { fixedColumns, model } = data;
  const columns = codeColumns(model.formula, model.formula, levels);
  const indexByKey = new Map(fixedColumns.map(({ parts }, index) => [getColumnKey(parts), index]));
  const coefficients = columns.map((column) => {
    const combination = new Float64Array(columns.length);
    const key = getColumnKey(column.parts);
    if (indexByKey.has(key)) combination[indexByKey.get(key) as number] = 1;
    indexByKey.delete(key);
    return { column, combination };
  });
  const replaced = [...indexByKey.values()];
  if (replaced.length === 0) return coefficients;

  const solver = new LeastSquaresSolver(
    data.products,
    columns,
    replaced.map((index) => fixedColumns[index]),
  );
  if (solver.dependentIndex >= 0) return recodeCoefficients(data, data.levels);
  for (const [target, sampledIndex] of replaced.entries()) {
    const projection = solver.project(columns.length + target);
    if (projection.residualSumOfSquares > 1e-18 * solver.getNorm(columns.length + target) ** 2) {
      return recodeCoefficients(data, data.levels);
    }
    projection.coefficients.forEach(
      (weight, index) => (coefficients[index].combination[sampledIndex] = Math.round(weight)),
    );
  }
  return coefficients;
}
