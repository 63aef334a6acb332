import type { DataFrame } from "../../data/data-frame";
import { selectValues } from "../../data/frame-operations";
import type { FamilyId } from "../../families/family";
import { FAMILIES } from "../../families/families";
import { evaluateVariable } from "../../formula/evaluate-variables";
import { RESPONSE_INDEX } from "../../formula/formula";
import { extent } from "../../math/arrays";
import { chooseFamily, type FamilyRemedy } from "../checks/choose-family";
import { splitIntoBins } from "./family-checks/row-draws";
import type { RegressionData } from "./regression-data";

const MIN_BIN_SIZE = 8;

/** The family to offer for a formula model. Rows of `frame` with a similar fitted `predictor` stand for one group. */
export function chooseRegressionFamily(
  { model, columns, censoredCount }: RegressionData,
  frame: DataFrame,
  predictor: Float64Array,
): FamilyRemedy | undefined {
  const variable = model.formula.variables[RESPONSE_INDEX];
  const response = evaluateVariable({ ...variable, isFactor: false }, frame);
  if (response.type !== "numeric") return undefined;
  const summary = columns.get(variable.label);
  // Only a plain column's range is known beyond the sampled rows.
  const range: [number, number] = summary?.type === "numeric" ? [summary.min, summary.max] : extent(response.values);
  const bins = splitIntoBins(predictor, new Float64Array(predictor.length).fill(1), MIN_BIN_SIZE);
  const isAvailable = (family: FamilyId): boolean =>
    censoredCount === 0 || FAMILIES[family].inputs.includes("censoring");
  const values = bins.map((rows) => selectValues(response.values, rows));
  return chooseFamily({ current: model.family, values, range, sharesSpread: true, isAvailable });
}
