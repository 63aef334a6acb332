import type { DataFrame } from "../../data/data-frame";
import type { Design, DesignBlock } from "../../formula/design";
import { addScaled } from "../../math/arrays";
import { mean, variance } from "../../math/moments";
import type { ColumnGetter } from "./draw-layout";
import type { RegressionContext } from "./linear-estimand";
import { computeRowLeverages, getResidualDegrees } from "./linear-model";
import { buildDesign } from "./regression-data";

/** The draws from which the posterior variance of a row's linear predictor is estimated. */
const LEVERAGE_DRAWS = 200;

/** The model at its posterior mean, on some of its rows. */
export interface FittedRows {
  design: Design;
  /** The linear predictor without the units' effects, and with them. */
  fixedPredictor: Float64Array;
  predictor: Float64Array;
  familyParameters: number[];
}

/** A column of X or Z. In a row it multiplies the sampler's column `offset + stride * codes[row]`. */
interface DesignColumn {
  values: Float64Array;
  offset: number;
  stride: number;
  codes: Int32Array;
}

/** The columns of X, then those of Z. */
export function listDesignColumns(
  { layout }: RegressionContext,
  { rowCount, fixed, randomTerms }: Design,
): DesignColumn[] {
  const zeros = new Int32Array(rowCount);
  const listColumns = (block: DesignBlock, offset: number, codes?: Int32Array): DesignColumn[] =>
    block.columnNames.map((_, column) => ({
      values: block.values.subarray(column * rowCount, (column + 1) * rowCount),
      offset: offset + column,
      stride: codes ? block.columnNames.length : 0,
      codes: codes ?? zeros,
    }));
  return [
    ...listColumns(fixed, 0),
    ...randomTerms.flatMap((term, index) => listColumns(term, layout.randomTerms[index].effectOffset, term.codes)),
  ];
}

/** `load`'s result for each of the sampler's columns that `designColumns` multiply, by its index. */
function loadSamplerColumns<T>(designColumns: DesignColumn[], load: (column: number) => T): T[] {
  const results: T[] = [];
  for (const { offset, stride, codes } of designColumns) {
    for (let row = 0; row < (stride === 0 ? 1 : codes.length); row++)
      results[offset + stride * codes[row]] ??= load(offset + stride * codes[row]);
  }
  return results;
}

function addColumnTerm(
  { values, offset, stride, codes }: DesignColumn,
  means: number[],
  predictor: Float64Array,
): void {
  for (let row = 0; row < values.length; row++) predictor[row] += values[row] * means[offset + stride * codes[row]];
}

interface ColumnDigest {
  mean: number;
  thinned: Float64Array;
}

/** A getter copies a column at each call, and a model can have thousands. */
const digestsByGetter = new WeakMap<ColumnGetter, { digests: ColumnDigest[]; buffer?: Float64Array }>();

function getColumnDigest(getColumn: ColumnGetter, column: number): ColumnDigest {
  const cache = digestsByGetter.get(getColumn) ?? { digests: [] };
  digestsByGetter.set(getColumn, cache);
  const { digests } = cache;
  if (digests[column]) return digests[column];
  const draws = (cache.buffer = getColumn(column, cache.buffer));
  const thinned = new Float64Array(LEVERAGE_DRAWS);
  for (let i = 0; i < LEVERAGE_DRAWS; i++) thinned[i] = draws[Math.floor((i * draws.length) / LEVERAGE_DRAWS)];
  return (digests[column] = { mean: mean(draws), thinned });
}

/** The posterior mean of a sampler's column. The linear model's is exact, with the residual standard error for σ. */
export function createMeanGetter({ data }: RegressionContext, getColumn: ColumnGetter): (column: number) => number {
  const { coefficients, residualSumOfSquares } = data.leastSquares;
  const means = data.isExact ? [...coefficients, Math.sqrt(residualSumOfSquares / getResidualDegrees(data))] : [];
  return (column) => means[column] ?? getColumnDigest(getColumn, column).mean;
}

/** The model where each of the sampler's columns has the value that `getValue` gives. */
export function evaluateDesign(
  context: RegressionContext,
  design: Design,
  getValue: (column: number) => number,
): FittedRows {
  const columns = listDesignColumns(context, design);
  const means = loadSamplerColumns(columns, getValue);
  const fixedCount = design.fixed.columnNames.length;
  const fixedPredictor = new Float64Array(design.rowCount);
  for (const { values, offset } of columns.slice(0, fixedCount)) addScaled(fixedPredictor, values, means[offset]);
  const predictor = fixedPredictor.slice();
  for (const column of columns.slice(fixedCount)) addColumnTerm(column, means, predictor);
  return {
    design,
    fixedPredictor,
    predictor,
    familyParameters: context.layout.familyParameters.map(({ column }) => getValue(column)),
  };
}

export function fitDesign(context: RegressionContext, design: Design, getColumn: ColumnGetter): FittedRows {
  return evaluateDesign(context, design, createMeanGetter(context, getColumn));
}

export function fitRows(context: RegressionContext, frame: DataFrame, getColumn: ColumnGetter): FittedRows {
  return fitDesign(context, buildDesign(context.data, frame), getColumn);
}

/** Each row's leverage: the posterior variance of its linear predictor over σ². For a normal residual only. */
export function computeLeverages(
  context: RegressionContext,
  { design, familyParameters }: FittedRows,
  getColumn: ColumnGetter,
): Float64Array {
  const { data } = context;
  if (data.isExact) return computeRowLeverages(data, design);
  const columns = listDesignColumns(context, design);
  const thinnedColumns = loadSamplerColumns(columns, (column) => getColumnDigest(getColumn, column).thinned);
  const predictorDraws = new Float64Array(LEVERAGE_DRAWS);
  return new Float64Array(design.rowCount).map((_, row) => {
    predictorDraws.fill(0);
    for (const { values, offset, stride, codes } of columns) {
      if (values[row] !== 0) addScaled(predictorDraws, thinnedColumns[offset + stride * codes[row]], values[row]);
    }
    return variance(predictorDraws) / familyParameters[design.sigmaGroups?.codes[row] ?? 0] ** 2;
  });
}
