import type { Column, DataFrame, NumericColumn } from "../../data/data-frame";
import { recodeFactor, selectRows, toFactor } from "../../data/frame-operations";
import { InputError } from "../../errors";
import { parseExpression } from "../../expression/parse";
import { FAMILIES } from "../../families/families";
import type { Observations } from "../../families/family";
import { inferLevelOrder } from "../../families/ordinal-levels";
import { evaluateOnRows, evaluateVariable, getNumericColumn, normalizeNumeral } from "../../formula/evaluate-variables";
import { RESPONSE_INDEX } from "../../formula/formula";
import { LineError } from "../../io/source";
import { range } from "../../math/arrays";
import type { RegressionModelSpec } from "../../spec/regression-spec";
import { formatExact } from "../../text/numbers";
import { findNameIndex, formatList, quoteText } from "../../text/text";

function createRowError({ sourceLines }: DataFrame, row: number, problem: string): LineError {
  return new LineError("The table", sourceLines[row], problem);
}

/** The labels that are not known from one chunk or a sample of rows. */
export interface ObservationLabels {
  categories?: string[];
  sigmaLevels?: string[];
}

/** `getRequirement` returns what a value violates, completing "The model needs …", or `undefined`. */
function validateRows(
  frame: DataFrame,
  label: string,
  values: Float64Array,
  getRequirement: (value: number, row: number) => string | undefined,
): void {
  for (let row = 0; row < values.length; row++) {
    const requirement = getRequirement(values[row], row);
    if (requirement === undefined) continue;
    const problem = `${label} is ${formatExact(values[row])}. The model needs ${requirement}.`;
    throw createRowError(frame, row, problem);
  }
}

/** For computed values, such as log(x). */
export function requireFiniteValues(frame: DataFrame, label: string, values: Float64Array): void {
  const row = values.findIndex((value) => !Number.isFinite(value));
  if (row < 0) return;
  const problem = `${label} is ${Number.isNaN(values[row]) ? "undefined" : "infinite"}. Leave such rows out with a filter, or change the term.`;
  throw createRowError(frame, row, problem);
}

function readCounts(frame: DataFrame, name: string): Float64Array {
  const { values } = getNumericColumn(frame, name);
  validateRows(frame, name, values, (value) =>
    Number.isInteger(value) && value >= 0 ? undefined : "whole numbers of 0 or more there",
  );
  return values;
}

/** A row of weight 0 does not exist, and neither does a level that has only such rows. */
export function removeZeroWeightRows(frame: DataFrame, { weights }: RegressionModelSpec): DataFrame {
  const values = weights === undefined ? undefined : readCounts(frame, weights);
  return values?.includes(0)
    ? selectRows(
        frame,
        range(frame.rowCount).filter((row) => values[row] > 0),
      )
    : frame;
}

function readCensoring(frame: DataFrame, model: RegressionModelSpec, cells?: Int8Array): Int8Array | undefined {
  let censoring = cells;
  for (const [source, side] of [
    [model.leftCensored, -1],
    [model.rightCensored, 1],
  ] as const) {
    if (source === undefined) continue;
    const flags = evaluateOnRows(parseExpression(source), frame);
    requireFiniteValues(frame, source, flags);
    censoring = (censoring ?? new Int8Array(frame.rowCount)).map((previous, row) => {
      if (flags[row] === 0) return previous;
      if (previous === -side)
        throw createRowError(frame, row, "the value is both left-censored and right-censored. Choose one.");
      return side;
    });
  }
  return censoring?.some((side) => side !== 0) ? censoring : undefined;
}

/** A requested level that no row has is still a category. */
function orderCategories(response: Column, responseLabel: string, requested?: string[]): string[] {
  const { levels } = toFactor(response);
  if (!requested?.length) return inferLevelOrder(levels, responseLabel);
  const ordered = requested.map((label) => {
    const normalized = response.type === "numeric" ? normalizeNumeral(label) : label;
    return levels[findNameIndex(levels, normalized)] ?? normalized;
  });
  const unlisted = levels.filter((level) => !ordered.includes(level));
  if (unlisted.length === 0) return [...new Set(ordered)];
  throw new InputError(
    `The order of levels lacks ${formatList(unlisted.map(quoteText))}, which the response has. List every level.`,
  );
}

function readResponse(
  frame: DataFrame,
  model: RegressionModelSpec,
  labels: ObservationLabels,
  trials?: Float64Array,
): NumericColumn & Pick<Observations, "categories"> {
  const variable = model.formula.variables[RESPONSE_INDEX];
  const column = evaluateVariable({ ...variable, isFactor: false }, frame);
  if (variable.expression.type !== "name") requireFiniteValues(frame, variable.label, (column as NumericColumn).values);
  if (model.family === "ordinal") {
    const categories = labels.categories ?? orderCategories(column, variable.label, model.levels);
    return { type: "numeric", values: Float64Array.from(recodeFactor(toFactor(column), categories).codes), categories };
  }
  const { values, censoring } = column as NumericColumn;
  if (model.family && model.family !== "normal") {
    const family = FAMILIES[model.family];
    validateRows(frame, variable.label, values, (value, row) => family.validateResponse(value, trials?.[row] ?? 1));
  }
  return { type: "numeric", values: model.family === "lognormal" ? values.map(Math.log) : values, censoring };
}

/** The response and the columns that qualify it. Throws a `LineError` for a value that the family cannot have. */
export function readObservations(
  frame: DataFrame,
  model: RegressionModelSpec,
  labels: ObservationLabels = {},
): Observations {
  const trials = model.trials === undefined ? undefined : readCounts(frame, model.trials);
  const exposure = model.exposure === undefined ? undefined : getNumericColumn(frame, model.exposure).values;
  if (exposure)
    validateRows(frame, model.exposure as string, exposure, (value) => (value > 0 ? undefined : "exposures above 0"));
  const { values, censoring, categories } = readResponse(frame, model, labels, trials);
  const sigmaFactor = model.sigmaBy === undefined ? undefined : toFactor(frame.columns.get(model.sigmaBy) as Column);
  return {
    rowCount: frame.rowCount,
    response: values,
    weights: model.weights === undefined ? undefined : getNumericColumn(frame, model.weights).values,
    trials,
    exposure,
    censoring: readCensoring(frame, model, censoring),
    sigmaGroups: sigmaFactor && recodeFactor(sigmaFactor, labels.sigmaLevels ?? sigmaFactor.levels),
    categories,
  };
}
