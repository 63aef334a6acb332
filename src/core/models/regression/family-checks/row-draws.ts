import { selectValues } from "../../../data/frame-operations";
import { type Family, getObservation, type Observation } from "../../../families/family";
import { FAMILIES } from "../../../families/families";
import type { Design } from "../../../formula/design";
import { clamp, computeDotProduct, range, sum } from "../../../math/arrays";
import type { ColumnGetter } from "../draw-layout";
import { evaluateDesign, fitDesign, type FittedRows } from "../fitted-rows";
import type { RegressionContext } from "../linear-estimand";
import { buildDesign } from "../regression-data";

/** The rows that are kept for checks and plots, under evenly spaced posterior draws. */
export interface RowDraws {
  family: Family;
  design: Design;
  observations: Observation[];
  weights: Float64Array;
  /** The posterior mean of the linear predictor without the units' effects. */
  fixedPredictor: Float64Array;
  draws: FittedRows[];
}

/** Takes as many draws as make about `pairCount` pairs of a row and a draw, from `minDrawCount` up to 200. */
export function getRowDraws(
  context: RegressionContext,
  getColumn: ColumnGetter,
  pairCount: number,
  minDrawCount: number,
): RowDraws {
  const { data } = context;
  const design = buildDesign(data, data.sample);
  const keptCount = getColumn(0).length;
  const drawCount = Math.min(clamp(Math.round(pairCount / design.rowCount), minDrawCount, 200), keptCount);
  const weights = design.weights ?? new Float64Array(design.rowCount).fill(1);
  // A sample of weighted rows holds only as much information as its effective size (Kish 1965).
  const scale = design.rowCount < data.rowCount ? sum(weights) / computeDotProduct(weights, weights) : 1;
  const indices = range(drawCount).map((draw) => Math.floor(((draw + 0.5) * keptCount) / drawCount));
  const thinnedColumns: Float64Array[] = [];
  const getThinnedColumn = (column: number): Float64Array =>
    (thinnedColumns[column] ??= selectValues(getColumn(column), indices));
  return {
    family: FAMILIES[data.model.family],
    design,
    observations: range(design.rowCount).map((row) => getObservation(design, row)),
    weights: weights.map((weight) => scale * weight),
    fixedPredictor: fitDesign(context, design, getColumn).fixedPredictor,
    draws: indices.map((_, draw) => evaluateDesign(context, design, (column) => getThinnedColumn(column)[draw])),
  };
}

/**
 * Splits the rows, in the order of `values`, into at most 10 bins of about equal total `sizes`, each of at least
 * `minSize` if there is more than one. Equal values share a bin.
 */
export function splitIntoBins(values: Float64Array, sizes: Float64Array, minSize: number): number[][] {
  const order = range(values.length).sort((a, b) => values[a] - values[b]);
  let remainingSize = sum(sizes);
  const targetSize = Math.max(minSize, remainingSize / 10);
  const bins: number[][] = [[]];
  let binSize = 0;
  order.forEach((row, rank) => {
    const isFull = binSize >= targetSize && remainingSize >= Math.max(minSize, targetSize / 2);
    if (isFull && values[row] > values[order[rank - 1]]) {
      bins.push([]);
      binSize = 0;
    }
    bins[bins.length - 1].push(row);
    binSize += sizes[row];
    remainingSize -= sizes[row];
  });
  return bins;
}

export function sumRows(values: ArrayLike<number>, rows: number[]): number {
  return sum(rows.map((row) => values[row]));
}
