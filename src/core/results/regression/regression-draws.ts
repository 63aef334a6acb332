import { InputError } from "../../errors";
import { computeEqualTailedInterval } from "../../distributions/distribution";
import { computeSortedEqualTailedInterval, computeSortedMedian, type Interval } from "../../math/order-statistics";
import { evaluateSource } from "../../models/estimand";
import type { ColumnGetter } from "../../models/regression/draw-layout";
import type { RegressionFit } from "../../models/regression/regression-fit";
import type { EstimandValue } from "../../models/regression/linear-estimand";
import type { Analysis } from "../analysis";
import { thinValues } from "../queries/plot-data";

/** Enough draws for a plotted interval, of which there can be hundreds. */
const PLOT_DRAWS = 2000;

export interface PlottedEstimate {
  median: number;
  eti: Interval;
}

export function getRegressionFit({ model }: Analysis): RegressionFit {
  if (!model?.regression) throw new InputError("This analysis has no formula.");
  return model.regression;
}

/** Sorts `draws` in place. */
export function summarizePlotDraws({ summary }: Analysis, draws: Float64Array): PlottedEstimate {
  draws.sort();
  return { median: computeSortedMedian(draws), eti: computeSortedEqualTailedInterval(draws, summary.level) };
}

/** Estimates a value that is not among the run's quantities: exactly, or else from thinned draws. */
export function createValueEstimator(analysis: Analysis): (value: EstimandValue) => PlottedEstimate {
  const { level } = analysis.summary;
  const columns: Float64Array[] = [];
  const getColumn: ColumnGetter = (column) =>
    (columns[column] ??= thinValues(analysis.getSampledColumn(column), PLOT_DRAWS));
  return ({ exact, source }) => {
    if (exact) return { median: exact.quantile(0.5), eti: computeEqualTailedInterval(exact, level) };
    const draws = evaluateSource(source, getColumn, () => new Float64Array(getColumn(0).length));
    return summarizePlotDraws(analysis, draws.slice());
  };
}
