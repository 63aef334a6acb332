import { concatenateFrames } from "../../data/concatenate-frames";
import type { Column, DataFrame } from "../../data/data-frame";
import { selectRows } from "../../data/frame-operations";
import { InputError } from "../../errors";
import type { VariableLevels } from "../../formula/coding";
import { evaluateVariable } from "../../formula/evaluate-variables";
import { listPredictors, RESPONSE_INDEX } from "../../formula/formula";
import { extent, sortUnique, sum } from "../../math/arrays";
import { measureSpan, type ValueSpan } from "../../math/value-span";
import { sumOfSquares } from "../../math/moments";
import { computeWeightedMoments } from "../../math/weighted-moments";
import type { RegressionModelSpec } from "../../spec/regression-spec";
import { poolStatistics, type Statistics } from "../../data/statistics";
import { computeCrossProducts, type CrossProducts, mergeCrossProducts } from "./cross-products";
import { readObservations, removeZeroWeightRows, requireFiniteValues } from "./observations";
import { mergeSamples, SAMPLE_SIZE, sampleRows } from "./row-sample";
import { requireFewLevels } from "./validate-terms";

export type ColumnSummary =
  { type: "numeric"; mean: number; min: number; max: number } | { type: "factor"; levels: string[] };

/** All that the linear model needs of a table, and a bounded sample of its rows. Summaries of chunks merge. Plain data. */
export interface TableSummary {
  rowCount: number;
  /** The sum of the weights. */
  observationCount: number;
  columns: Map<string, ColumnSummary>;
  /** In order of first appearance. */
  levels: VariableLevels;
  /** Of the intercept, the fixed terms and the response. */
  products: CrossProducts;
  sample: DataFrame;
  /** The rows with each numeric column's minimum and maximum: a gross outlier is among them, though not in the sample. */
  extremeRows: DataFrame;
  /** Of the response in the data's units; for the ordinal family, of its 0-based level. */
  responseStatistics: Statistics;
  hasBinaryResponse: boolean;
  censoredCount: number;
}

/** The span of `values`, with the mean weighted. */
function measureWeightedSpan(values: Float64Array, weights?: Float64Array): ValueSpan {
  const span = measureSpan(values);
  return weights ? { ...span, mean: computeWeightedMoments(values, weights).mean } : span;
}

function sumSquaredDeviations(values: Float64Array, mean: number, weights?: Float64Array): number {
  return weights ? sum(values.map((value, row) => weights[row] * (value - mean) ** 2)) : sumOfSquares(values, mean, 1);
}

function selectExtremeRows(frame: DataFrame, spans: ValueSpan[]): DataFrame {
  return selectRows(frame, sortUnique(spans.flatMap(({ minIndex, maxIndex }) => [minIndex, maxIndex])));
}

/** Returns `undefined` if there are no rows. */
export function summarizeFrame(
  allRows: DataFrame,
  model: RegressionModelSpec,
  sampleSize: number = SAMPLE_SIZE,
): TableSummary | undefined {
  const { formula } = model;
  const frame = removeZeroWeightRows(allRows, model);
  if (frame.rowCount === 0) return undefined;
  const { response, weights, censoring } = readObservations(frame, model);
  const variables: Column[] = [{ type: "numeric", values: response }];
  for (const index of listPredictors(formula)) {
    const variable = formula.variables[index];
    if (variable.expression.type !== "name") {
      const numbers = evaluateVariable({ ...variable, isFactor: false }, frame);
      if (numbers.type === "numeric") requireFiniteValues(frame, variable.label, numbers.values);
      variables[index] = numbers;
    }
    if (variable.isFactor || !variables[index]) variables[index] = evaluateVariable(variable, frame);
  }
  const levels = formula.variables.map((_, index) =>
    variables[index]?.type === "factor" ? variables[index].levels : null,
  );
  requireFewLevels(formula, levels);
  const observationCount = weights ? sum(weights) : frame.rowCount;
  const spans = new Map<Float64Array, ValueSpan>();
  const summarizeColumn = (column: Column): ColumnSummary => {
    if (column.type === "factor") return { type: "factor", levels: [...column.levels] };
    const span = measureWeightedSpan(column.values, weights);
    spans.set(column.values, span);
    return { type: "numeric", mean: span.mean, min: column.values[span.minIndex], max: column.values[span.maxIndex] };
  };
  const columns = new Map([...frame.columns].map(([name, column]) => [name, summarizeColumn(column)]));
  const responseValues = model.family === "lognormal" ? response.map(Math.exp) : response;
  const { mean } = spans.get(responseValues) ?? measureWeightedSpan(responseValues, weights);
  return {
    rowCount: frame.rowCount,
    observationCount,
    columns,
    levels,
    products: computeCrossProducts([[], ...formula.terms, [RESPONSE_INDEX]], variables, frame.rowCount, weights),
    sample: sampleRows(frame, sampleSize),
    extremeRows: selectExtremeRows(frame, [...spans.values()]),
    responseStatistics: {
      n: observationCount,
      mean,
      sumSquaredDeviations: sumSquaredDeviations(responseValues, mean, weights),
    },
    hasBinaryResponse: response.every((value) => value === 0 || value === 1),
    censoredCount: censoring?.reduce((count, side, row) => count + Math.abs(side) * (weights?.[row] ?? 1), 0) ?? 0,
  };
}

function mergeLevels(lists: string[][]): string[] {
  return [...new Set(lists.flat())];
}

function mergeColumnSummaries(name: string, summaries: TableSummary[], observationCount: number): ColumnSummary {
  const columns = summaries.map((summary) => summary.columns.get(name) as ColumnSummary);
  const numeric = columns.filter((column) => column.type === "numeric");
  if (numeric.length === 0)
    return {
      type: "factor",
      levels: mergeLevels(columns.map((column) => (column.type === "factor" ? column.levels : []))),
    };
  const [min, max] = extent(numeric.flatMap((column) => [column.min, column.max]));
  const mean =
    min +
    sum(numeric.map((column, index) => (column.mean - min) * summaries[index].observationCount)) / observationCount;
  return { type: "numeric", mean, min, max };
}

/** `allParts` are the summaries of a table's chunks, in order, each with the number of lines before it. They are consumed. */
export function mergeTableSummaries(
  allParts: { value?: TableSummary; lineOffset: number }[],
  { formula }: RegressionModelSpec,
): TableSummary {
  const parts = allParts.flatMap(({ value, lineOffset }) => (value ? [{ ...value, lineOffset }] : []));
  if (parts.length === 0)
    throw new InputError("Every row that has a value in each of the model's columns has a weight of 0.");
  const [first, ...others] = parts;
  const levels = first.levels.map(
    (firstLevels, index) => firstLevels && mergeLevels(parts.map((part) => part.levels[index] as string[])),
  );
  requireFewLevels(formula, levels);
  for (const { products } of others) mergeCrossProducts(first.products, products);
  const observationCount = sum(parts.map((part) => part.observationCount));
  const extremes = concatenateFrames(parts.map(({ extremeRows, lineOffset }) => ({ value: extremeRows, lineOffset })));
  const spans = [...extremes.columns.values()].flatMap((column) =>
    column.type === "numeric" ? measureSpan(column.values) : [],
  );
  return {
    rowCount: sum(parts.map((part) => part.rowCount)),
    observationCount,
    columns: new Map(
      [...first.columns.keys()].map((name) => [name, mergeColumnSummaries(name, parts, observationCount)]),
    ),
    levels,
    products: first.products,
    sample: mergeSamples(parts),
    extremeRows: selectExtremeRows(extremes, spans),
    responseStatistics: poolStatistics(parts.map((part) => part.responseStatistics)),
    hasBinaryResponse: parts.every((part) => part.hasBinaryResponse),
    censoredCount: sum(parts.map((part) => part.censoredCount)),
  };
}
