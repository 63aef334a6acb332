import { InputError } from "../errors";
import { type Formula, parseFormula } from "../formula/formula";
import { quoteColumnName } from "../formula/variable";
import { DEFAULT_NORMAL_SETTINGS, type GroupsSpec, type TableSpec } from "./analysis-spec";
import type { ImpliedColumns, RegressionModelSpec } from "./regression-spec";
import { isGiven, type RequestReader } from "./request-reader";

/** A mean for each combination of the `by` columns. The table decides an absent response, which stands as y until then. */
export function createImpliedFormula({ response = "y", by }: ImpliedColumns): Formula {
  const factors = [...new Set(by)].map((name) => `factor(${quoteColumnName(name)})`);
  return parseFormula(`${quoteColumnName(response)} ~ ${factors.join(" * ") || "1"}`);
}

/** The columns of a request that has no formula, if its model exists only as a formula model. */
export function readImpliedColumns(reader: RequestReader): ImpliedColumns | undefined {
  const { file, model, levels, leftCensored, rightCensored, columns = [], by = [] } = reader.request;
  const isCensored = (leftCensored ?? rightCensored) !== undefined;
  const needsFormula =
    model === undefined
      ? isCensored || isGiven(levels)
      : model === "negbinomial" || model === "ordinal" || (isCensored && (model === "normal" || model === "lognormal"));
  if (!needsFormula) {
    reader.reject(["leftCensored", "rightCensored", "levels"], `does not go with the ${model} model`);
    return undefined;
  }
  const subject = isCensored ? "Censoring" : `The ${model ?? "ordinal"} model`;
  if (file === undefined) throw new InputError(`${subject} needs a table of data. Give a file.`);
  if (columns.length > 1) {
    throw new InputError(
      `${subject} takes one column of values. Stack the columns, and name their groups with ${reader.getLabel("by")}.`,
    );
  }
  return { response: reader.take("columns")?.[0], by };
}

/** The model of `spec` for a column that turns out to have censored cells, if its options allow one. */
export function createCensoredModel({
  data,
  model: { likelihood },
}: GroupsSpec): { table: TableSpec; model: RegressionModelSpec } | undefined {
  if (data.kind !== "table" && data.kind !== "weightedTable") return undefined;
  const columns = data.kind === "table" ? (data.columns ?? []) : [data.column];
  const settings = likelihood && "settings" in likelihood ? likelihood.settings : undefined;
  const hasDefaults = !likelihood || JSON.stringify(settings) === JSON.stringify(DEFAULT_NORMAL_SETTINGS);
  if (!hasDefaults || columns.length > 1 || (data.kind === "table" && data.minus !== undefined)) return undefined;
  const implied = { response: columns[0], by: data.by ?? [] };
  const weights = data.kind === "weightedTable" ? data.weights : undefined;
  return {
    table: data.table,
    model: { formula: createImpliedFormula(implied), implied, family: likelihood?.family ?? "normal", weights },
  };
}
