import type { Column, DataFrame, FactorColumn, NumericColumn } from "../data/data-frame";
import { recodeFactor, selectValues, toFactor } from "../data/frame-operations";
import { InputError } from "../errors";
import { evaluateExpression, evaluateTextTest } from "../expression/evaluate";
import type { Expression } from "../expression/parse";
import { quoteText } from "../text/text";
import type { FormulaVariable } from "./variable";

export function getNumericColumn(frame: DataFrame, name: string): NumericColumn {
  const column = frame.columns.get(name) as Column;
  if (column.type === "numeric") return column;
  throw new InputError(
    `Column ${quoteText(name)} holds text, such as ${quoteText(column.levels[0])}, where numbers are needed.`,
  );
}

/** `expression` must use at least one column of `frame`. */
export function evaluateOnRows(expression: Expression, frame: DataFrame): Float64Array {
  return evaluateExpression(expression, {
    getValue: (name) => getNumericColumn(frame, name).values,
    textTest(test) {
      const { levels, codes }: FactorColumn = toFactor(frame.columns.get(test.name) as Column);
      const results = Float64Array.from(levels, (level) => evaluateTextTest(test, level));
      return selectValues(results, codes);
    },
  }) as Float64Array;
}

/** Up to 15 digits, so that no two identifiers round to the same double. */
const NUMERAL_PATTERN = /^[+-]?(?=.{1,15}$)(\d+\.?\d*|\.\d+)$/;

/** "2.0" and "2" are one level of `factor(x)`. */
export function normalizeNumeral(label: string): string {
  return NUMERAL_PATTERN.test(label) ? String(Number(label)) : label;
}

/** The value of `variable` in each row. A factor's levels are in order of first appearance in `frame`. */
export function evaluateVariable({ expression, isFactor }: FormulaVariable, frame: DataFrame): Column {
  const column: Column =
    expression.type === "name"
      ? (frame.columns.get(expression.name) as Column)
      : { type: "numeric", values: evaluateOnRows(expression, frame) };
  if (!isFactor) return column;
  const { codes, levels } = toFactor(column);
  const labels = levels.map(normalizeNumeral);
  return recodeFactor({ type: "factor", codes, levels: labels }, [...new Set(labels)]);
}
