import { parseFormula } from "../../formula/formula";
import { quoteColumnName } from "../../formula/variable";
import { findColumn, getColumnReference } from "../../io/csv/structure/columns";
import type { Layout } from "../../io/csv/structure/layout";
import type { FittedModel } from "../../models/fitted-model";
import type { AnalysisRequest } from "../../spec/request";
import type { CheckedModel } from "./design-table";

function convertGroupModel(
  request: AnalysisRequest,
  { groups }: FittedModel,
  layout: Layout,
): CheckedModel | undefined {
  const { columns = [], by = [], minus, trials, exposure, weights, where } = request;
  // No formula has a group in each column.
  if (!groups || columns.length > 1) return undefined;
  const source = layout.columns.find(({ field }) => field === groups.data.groups[0].field);
  if (!source) return undefined;
  const column = quoteColumnName(getColumnReference(layout, source));
  const response = minus === undefined ? column : `I(${column} - ${quoteColumnName(minus)})`;
  const factors = [...new Set(by)].map((name) =>
    findColumn(layout, name, "").numeric ? `factor(${quoteColumnName(name)})` : quoteColumnName(name),
  );
  return {
    formula: parseFormula(`${response} ~ ${factors.join(" * ") || "1"}`),
    family: groups.data.model,
    hasFormula: false,
    focusVariables: factors.map((_, index) => index + 1),
    trials,
    exposure,
    weights,
    where,
  };
}

/** The model of a table as the design check sees it, if a formula can express it. */
export function createCheckedModel(
  request: AnalysisRequest,
  fitted: FittedModel,
  layout: Layout,
): CheckedModel | undefined {
  // Benchmark results have no other columns of the user's.
  if (layout.hints.origin?.kind === "benchmark") return undefined;
  if (!fitted.regression) return convertGroupModel(request, fitted, layout);
  const { data, factors, slopes } = fitted.regression;
  return {
    ...data.model,
    hasFormula: request.formula !== undefined,
    focusVariables: slopes.find(({ overall }) => overall)?.axis.variables ?? factors,
    categories: data.categories,
    where: request.where,
  };
}
