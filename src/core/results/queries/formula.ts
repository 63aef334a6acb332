import { listPredictionColumns } from "../../models/regression/predictions";
import type { ColumnSummary } from "../../models/regression/table-summary";
import type { Analysis } from "../analysis";
import { getRegressionFit } from "../regression/regression-draws";

/** What the controls of a formula model need. */
export interface FormulaView {
  formula: string;
  /** Whether only the data showed that a formula is needed, as censored cells do. */
  isImplied: boolean;
  /** An ordinal response's levels, ascending. */
  categories?: string[];
  /** The fixed factors, which `by` can name, with the baseline first. */
  factors: { name: string; levels: string[]; isCompared: boolean }[];
  /** The columns that `predict` can give values for. */
  predictors: ({ name: string } & ColumnSummary)[];
  randomTerms: { groupName: string; columnNames: string[]; unitCount: number }[];
}

export function getFormulaView(analysis: Analysis): FormulaView {
  const { data, levels, factors } = getRegressionFit(analysis);
  const { formula } = data.model;
  return {
    formula: formula.source,
    isImplied: analysis.spec.kind !== "regression",
    categories: data.categories,
    factors: formula.variables.flatMap(({ label }, index) =>
      levels[index] && formula.terms.flat().includes(index)
        ? [{ name: label, levels: levels[index], isCompared: factors.includes(index) }]
        : [],
    ),
    predictors: listPredictionColumns(data).map((name) => ({ name, ...(data.columns.get(name) as ColumnSummary) })),
    randomTerms: data.randomTerms.map((term) => ({
      groupName: term.groupName,
      columnNames: term.columns.map(({ name }) => name),
      unitCount: term.levels.length,
    })),
  };
}
