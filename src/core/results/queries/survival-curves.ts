import { InputError } from "../../errors";
import { estimateSurvival, type SurvivalSteps } from "../../inference/kaplan-meier";
import { countLessOrEqual, extent, linspace, range, sortUnique } from "../../math/arrays";
import { mean } from "../../math/moments";
import { getRowDraws } from "../../models/regression/family-checks/row-draws";
import { formatResponse } from "../../models/regression/marginal-means";
import { countCells, listCells } from "../../models/regression/reference-grid";
import type { Analysis } from "../analysis";
import { getRegressionFit, type PlottedEstimate, summarizePlotDraws } from "../regression/regression-draws";
import { CURVE_POINTS, findCells, MAX_SERIES } from "./fitted-data";

/** A fitted curve averages over this many of its rows, spread evenly over the linear predictor. */
const REPRESENTATIVE_COUNT = 25;
const DRAW_COUNT = 200;

/** The probability of exceeding each value, as fitted and by Kaplan–Meier. Values are in the data's units. */
export interface SurvivalCurvesView {
  responseLabel: string;
  /** The curves rest on a sample of the rows if `rowCount` is larger than `sampledRowCount`. */
  rowCount: number;
  sampledRowCount: number;
  /** One for each compared group that has rows, or a single one with an empty label if there are many. */
  series: {
    label: string;
    kaplanMeier: SurvivalSteps;
    /** The right-censored values, with the height of `kaplanMeier` there. */
    censored: SurvivalSteps;
    fitted: { times: number[]; estimates: PlottedEstimate[] };
  }[];
}

export function getSurvivalCurves(analysis: Analysis): SurvivalCurvesView {
  const fit = getRegressionFit(analysis);
  const { data, levels } = fit;
  if (data.censoredCount === 0)
    throw new InputError("Survival curves need censored values, and this analysis has none.");
  const { family, design, observations, weights, fixedPredictor, draws } = getRowDraws(
    fit,
    analysis.getSampledColumn,
    0,
    DRAW_COUNT,
  );
  const factors = countCells(levels, fit.factors) <= MAX_SERIES ? fit.factors : [];
  const cellIndices = findCells(fit, factors, data.sample);
  const grid = linspace(...extent(design.response), CURVE_POINTS);

  const series = listCells(data, levels, factors).flatMap(({ label }, cell) => {
    const rows = range(design.rowCount)
      .filter((row) => cellIndices[row] === cell)
      .sort((a, b) => fixedPredictor[a] - fixedPredictor[b]);
    if (rows.length === 0) return [];
    const values = rows.map((row) => ({
      value: family.toDataScale(design.response[row]),
      censoring: observations[row].censoring,
      weight: weights[row],
    }));
    const kaplanMeier = estimateSurvival(values);
    const censoredTimes = sortUnique(values.filter(({ censoring }) => censoring > 0).map(({ value }) => value));
    const getHeight = (time: number): number =>
      kaplanMeier.survival[countLessOrEqual(kaplanMeier.times, time) - 1] ?? 1;

    let totalWeight = 0;
    const cumulativeWeights = rows.map((row) => (totalWeight += weights[row]));
    const count = totalWeight <= 2 * REPRESENTATIVE_COUNT ? Math.ceil(totalWeight) : REPRESENTATIVE_COUNT;
    const representatives = range(count).map(
      (i) => rows[countLessOrEqual(cumulativeWeights, ((i + 0.5) * totalWeight) / count)],
    );
    const distributions = draws.map(({ predictor, familyParameters }) =>
      representatives.map((row) => family.getDistribution(observations[row], predictor[row], familyParameters)),
    );
    const estimates = grid.map((value) =>
      summarizePlotDraws(
        analysis,
        Float64Array.from(distributions, (mixture) => 1 - mean(mixture.map(({ cdf }) => cdf(value)))),
      ),
    );
    const censored = { times: censoredTimes, survival: censoredTimes.map(getHeight) };
    return [{ label, kaplanMeier, censored, fitted: { times: grid.map(family.toDataScale), estimates } }];
  });
  return { responseLabel: formatResponse(data), rowCount: data.rowCount, sampledRowCount: design.rowCount, series };
}
