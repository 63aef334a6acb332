import { collectLeafNodes, type Expression, parseExpression } from "../../expression/parse";
import { listPredictors, RESPONSE_INDEX } from "../../formula/formula";
import { getVariableColumn } from "../../formula/variable";
import type { RegressionModelSpec } from "../../spec/regression-spec";

type ColumnType = "numeric" | "auto" | "factor";

/** A column that is used in several ways is read as the first of these. */
const TYPE_PRECEDENCE: ColumnType[] = ["numeric", "auto", "factor"];

/** The columns that a model reads from its table, and how. The first belongs to the response. */
export function listModelColumns(
  model: RegressionModelSpec,
): { name: string; type: ColumnType; allowsCensored: boolean }[] {
  const { formula } = model;
  const types = new Map<string, ColumnType>();
  const addColumn = (name: string | undefined, type: ColumnType): void => {
    if (name === undefined) return;
    types.set(name, TYPE_PRECEDENCE.find((first) => first === type || first === types.get(name)) as ColumnType);
  };
  const addExpression = (expression: Expression): void => {
    for (const { name, type } of collectLeafNodes(expression)) addColumn(name, type === "text" ? "factor" : "numeric");
  };
  const predictors = listPredictors(formula);
  const groupings = formula.randomTerms.flatMap(({ group }) => group);
  formula.variables.forEach(({ expression, isFactor }, index) => {
    const isResponse = index === RESPONSE_INDEX;
    // A variable that was only subtracted is not read.
    if (!isResponse && !predictors.includes(index) && !groupings.includes(index)) return;
    if (expression.type !== "name") addExpression(expression);
    else if (isResponse) addColumn(expression.name, model.family === "ordinal" ? "auto" : "numeric");
    else addColumn(expression.name, predictors.includes(index) && !isFactor ? "auto" : "factor");
  });
  for (const name of [model.trials, model.exposure, model.weights]) addColumn(name, "numeric");
  addColumn(model.sigmaBy, "factor");
  for (const source of [model.leftCensored, model.rightCensored]) if (source) addExpression(parseExpression(source));
  const responseColumn = getVariableColumn(formula.variables[RESPONSE_INDEX]);
  return [...types].map(([name, type]) => ({ name, type, allowsCensored: name === responseColumn }));
}
