import { InputError } from "../../errors";
import { evaluateExpression, type EvaluationScope, type Value } from "../../expression/evaluate";
import {
  getChildNodes,
  type Expression,
  createExpressionError,
  collectLeafNodes,
  parseExpression,
} from "../../expression/parse";
import { sum } from "../../math/arrays";
import type { DensityModelSpec } from "../../spec/analysis-spec";
import type { AnalysisRequest } from "../../spec/request";

/** A log density that the user typed, with the rows that it sums over. Plain data, for any thread to evaluate. */
export interface CustomDensity {
  expression: Expression;
  params: NonNullable<AnalysisRequest["params"]>;
  columns: Map<string, Float64Array>;
}

/**
 * Parses a request's log density. The columns that it names are left empty, to be read.
 * A parameter, or one of the file's `columnNames`, wins over a constant such as `pi`.
 */
export function parseCustomDensity(
  { logDensity = "", params = [], file }: Pick<AnalysisRequest, "logDensity" | "params" | "file">,
  columnNames: string[] = [],
): CustomDensity {
  const names = params.map(({ name }) => name);
  const expression = parseExpression(logDensity, true, [...names, ...columnNames]);
  if (params.length !== 2 || params[0].name === params[1].name) {
    throw new InputError(
      "A log density needs exactly two parameters, each with its own name and range, such as a=-5,5.",
    );
  }
  const backwards = params.find(({ low, high }) => !(low < high));
  if (backwards) throw new InputError(`The range of ${backwards.name} must run from a lower to a higher number.`);
  const vast = params.find(({ low, high }) => high - low > 1e150);
  if (vast)
    throw new InputError(`The range of ${vast.name} is too wide to lay a grid on. Narrow it, or change its units.`);
  const columns = new Map<string, Float64Array>();
  const visit = (node: Expression, inSum: boolean): void => {
    if (node.type === "text")
      throw createExpressionError(
        logDensity,
        node.offset,
        "a log density cannot compare text. Filter the rows instead.",
      );
    if (node.type === "name" && !names.includes(node.name)) {
      const hint = file === undefined ? "" : " A column can be used only inside sum(...).";
      if (!inSum || file === undefined)
        throw createExpressionError(
          logDensity,
          node.offset,
          `${node.name} is neither ${names[0]} nor ${names[1]}.${hint}`,
        );
      columns.set(node.name, new Float64Array(0));
    }
    if (node.type === "sum" && !hasColumn(node.term, names)) {
      throw new InputError("sum(...) adds over the rows of a file, so the expression inside it must name a column.");
    }
    for (const child of getChildNodes(node)) visit(child, inSum || node.type === "sum");
  };
  visit(expression, false);
  return { expression, params, columns };
}

/** The names under `sum(...)` that must be columns. */
export function listSummedNames({ logDensity, params }: DensityModelSpec): string[] {
  const parameterNames = params.map(({ name }) => name);
  const findSums = (node: Expression): Expression[] =>
    node.type === "sum" ? [node] : getChildNodes(node).flatMap(findSums);
  const leaves = findSums(parseExpression(logDensity, true, parameterNames)).flatMap(collectLeafNodes);
  return leaves.map(({ name }) => name).filter((name) => !parameterNames.includes(name));
}

function hasColumn(node: Expression, params: string[]): boolean {
  return node.type === "name"
    ? !params.includes(node.name)
    : getChildNodes(node).some((child) => hasColumn(child, params));
}

/** The log density along one line of a grid: at `x`, for each of `ys`. */
export function evaluateLogDensityLine(
  { expression, params, columns }: CustomDensity,
  x: number,
  ys: Float64Array,
): Float64Array {
  const [first] = columns.values();
  const rows = first?.length ?? 0;
  const createScope = (y: Value, column: (values: Float64Array) => Value): EvaluationScope => ({
    getValue: (name) =>
      name === params[0].name ? x : name === params[1].name ? y : column(columns.get(name) as Float64Array),
  });
  // The interpreter works on arrays, so the longer of the two, rows or grid points, becomes the array.
  const sumOverRows = (term: Expression): Float64Array => {
    if (rows > ys.length) {
      const getWholeColumn = (values: Float64Array): Value => values;
      return ys.map((y) => sum(evaluateExpression(term, createScope(y, getWholeColumn)) as Float64Array));
    }
    const totals = new Float64Array(ys.length);
    for (let row = 0; row < rows; row++) {
      const scope = createScope(ys, (values) => values[row]);
      const value = evaluateExpression(term, scope);
      for (let i = 0; i < totals.length; i++) totals[i] += typeof value === "number" ? value : value[i];
    }
    return totals;
  };
  const result = evaluateExpression(expression, { ...createScope(ys, () => NaN), sum: sumOverRows });
  return typeof result === "number" ? new Float64Array(ys.length).fill(result) : result;
}
