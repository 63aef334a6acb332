import { InputError } from "../../errors";
import type { ResponseDistribution } from "../../families/family";
import { RESPONSE_INDEX } from "../../formula/formula";
import { clamp, extent, range, sortUnique, sum } from "../../math/arrays";
import { mean, variance } from "../../math/moments";
import type { Interval } from "../../math/order-statistics";
import { normalQuantile } from "../../math/special";
import { getRowDraws, type RowDraws, splitIntoBins, sumRows } from "../../models/regression/family-checks/row-draws";
import { formatResponse } from "../../models/regression/marginal-means";
import { formatInteger } from "../../text/text";
import type { Analysis } from "../analysis";
import { getRegressionFit } from "../regression/regression-draws";

const PAIR_COUNT = 20_000;
const MIN_DRAW_COUNT = 10;
const MIN_BIN_TRIALS = 5;
const MAX_BAR_COUNT = 20;

/** An observed share beside the model's. */
export interface PredictedShare {
  observed: number;
  predicted: number;
  /** Where the model expects `observed`, at the analysis's level, by a normal approximation. */
  interval: Interval;
}

/** Successes among trials, in up to 10 bins of the fixed terms' fitted probability, ascending. */
export interface CalibrationView {
  responseLabel: string;
  bins: (PredictedShare & { trialCount: number })[];
}

/** The shares of rows with each count, range of counts or category. */
export interface ResponseFrequenciesView {
  responseLabel: string;
  bars: (PredictedShare & { label: string })[];
}

/** `moments` has, for each draw, the mean and variance of the number of `size` that `observed` is an outcome of. */
function compareShares(
  { summary }: Analysis,
  observed: number,
  size: number,
  moments: { mean: number; variance: number }[],
): PredictedShare {
  const means = moments.map((moment) => moment.mean);
  const predicted = mean(means);
  const totalVariance = mean(moments.map((moment) => moment.variance)) + (variance(means) || 0);
  const radius = normalQuantile((1 + summary.level) / 2) * Math.sqrt(totalVariance);
  const [lower, upper] = [Math.round(predicted - radius), Math.round(predicted + radius)].map((end) =>
    clamp(end / size, 0, 1),
  );
  return { observed: observed / size, predicted: predicted / size, interval: [lower, upper] };
}

/** For each draw, each row's distribution. */
function listDistributions({ family, observations, draws }: RowDraws): ResponseDistribution[][] {
  return draws.map(({ predictor, familyParameters }) =>
    observations.map((observation, row) => family.getDistribution(observation, predictor[row], familyParameters)),
  );
}

export function getCalibration(analysis: Analysis): CalibrationView {
  const fit = getRegressionFit(analysis);
  const rowDraws = getRowDraws(fit, analysis.getSampledColumn, PAIR_COUNT, MIN_DRAW_COUNT);
  const { family, design, observations, weights, fixedPredictor } = rowDraws;
  if (family.link !== "logit")
    throw new InputError(`Calibration is for probabilities, which the ${family.label} model does not fit.`);
  const trials = weights.map((weight, row) => weight * observations[row].trials);
  const distributions = listDistributions(rowDraws);
  const bins = splitIntoBins(fixedPredictor, trials, MIN_BIN_TRIALS).map((rows) => {
    const sumWeighted = (getValue: (row: number) => number): number =>
      sum(rows.map((row) => weights[row] * getValue(row)));
    const moments = distributions.map((draw) => ({
      mean: sumWeighted((row) => draw[row].mean),
      variance: sumWeighted((row) => draw[row].variance),
    }));
    const trialCount = sumRows(trials, rows);
    return {
      ...compareShares(
        analysis,
        sumWeighted((row) => design.response[row]),
        trialCount,
        moments,
      ),
      trialCount,
    };
  });
  return { responseLabel: formatResponse(fit.data), bins };
}

/** The least count of each bar. Zero has a bar of its own, and the last bar has no upper end. */
function chooseBarStarts(response: Float64Array): number[] {
  const [min] = extent(response);
  const high = response.toSorted()[Math.ceil(0.99 * response.length) - 1];
  const width = Math.max(1, Math.ceil((high - min + 1) / (MAX_BAR_COUNT - 2)));
  const first = Math.max(min, 1);
  return sortUnique([0, ...range(Math.floor((high - first) / width) + 2).map((bar) => first + bar * width)]);
}

function formatBarLabel(start: number, nextStart?: number): string {
  if (nextStart === undefined) return `${formatInteger(start)} or more`;
  return nextStart === start + 1 ? formatInteger(start) : `${formatInteger(start)}–${formatInteger(nextStart - 1)}`;
}

export function getResponseFrequencies(analysis: Analysis): ResponseFrequenciesView {
  const fit = getRegressionFit(analysis);
  const { categories, model } = fit.data;
  const rowDraws = getRowDraws(fit, analysis.getSampledColumn, PAIR_COUNT / 4, MIN_DRAW_COUNT);
  const { family, design, weights } = rowDraws;
  if (!family.isDiscrete)
    throw new InputError(`Frequencies are for counts and categories, not for the ${family.label} model.`);
  const labels = categories ?? (family.id === "bernoulli" ? ["0", "1"] : undefined);
  const starts = labels ? range(labels.length) : chooseBarStarts(design.response);
  const distributions = listDistributions(rowDraws);
  const lowerCdfs = distributions.map(() => new Float64Array(design.rowCount));
  const bars = starts.map((start, bar) => {
    const end = (starts[bar + 1] ?? Infinity) - 1;
    const moments = distributions.map((draw, index) => {
      const moment = { mean: 0, variance: 0 };
      draw.forEach(({ cdf }, row) => {
        const probability = Math.max(cdf(end) - lowerCdfs[index][row], 0);
        lowerCdfs[index][row] += probability;
        moment.mean += weights[row] * probability;
        moment.variance += weights[row] * probability * Math.max(1 - probability, 0);
      });
      return moment;
    });
    const observed = sum(weights.filter((_, row) => design.response[row] >= start && design.response[row] <= end));
    return {
      label: labels?.[bar] ?? formatBarLabel(start, starts[bar + 1]),
      ...compareShares(analysis, observed, sum(weights), moments),
    };
  });
  return { responseLabel: model.formula.variables[RESPONSE_INDEX].label, bars };
}
