import type { Analysis } from "../analysis";
import { beta } from "../../distributions/beta";
import { sortUnique, linspace, extent, range } from "../../math/arrays";
import { sortFiniteValues } from "../../math/sort";
import { computeContrast, DEFAULT_WIDTH, computeBayesFactor } from "../../inference/bayes-factor";
import { ALARMS } from "../../models/checks/findings";
import { findOutliers } from "../../models/checks/normal-fit";
import type { Data } from "../../models/groups/group-data";
import type { GroupFit } from "../../models/fitted-model";
import { assessRobustness } from "../robustness";
import { type BayesFactorResult, computeBayesFactorResult } from "../bayes-factor-result";
import type { GroupObservations } from "../../data/group-observations";
import type { Point } from "../../data/sufficient-statistics";
import {
  chooseBins,
  type Curve,
  computeDensityCurve,
  type Histogram,
  computeHistogram,
  mergeSpans,
  computePlotSpan,
  thinValues,
} from "./plot-data";

export interface FitView {
  /** How many values there are, and how many of them are plotted. */
  n: number;
  plotted: number;
  histogram: Histogram;
  /** What the model predicts: a density, or for counts a height for each bar. */
  predicted: Curve;
  isDiscrete: boolean;
  /** The sorted values against the predicted ones, with a pointwise 95% band. */
  quantiles: { expected: number[]; observed: number[]; low: number[]; high: number[] };
  /** By line, or by position if the values stand on no lines. */
  inOrder: Curve;
  outliers: Point[];
}

/** Every rank in the tails, where a misfit shows, and fewer between. */
function choosePlottedRanks(size: number): number[] {
  const tail = range(Math.min(size, 20));
  return sortUnique([...tail, ...linspace(0, size - 1, 50).map(Math.round), ...tail.map((rank) => size - 1 - rank)]);
}

function listOutliers(analysis: Analysis, { groups }: Data, group: number): Point[] {
  const { label, sample } = groups[group];
  const robustness = assessRobustness(analysis);
  if (robustness)
    return robustness.discounted.filter((row) => row.group === label).map(({ line, value }) => ({ line, value }));
  if (!sample || !analysis.model?.normal) return [];
  const { tally, logs } = sample;
  const found = findOutliers(logs ?? tally, ALARMS.fit / groups.length);
  // Each is given as it stands in the file, not as its logarithm.
  return logs ? found.map(({ line, value }) => ({ line, value: Number(Math.exp(value).toPrecision(12)) })) : found;
}

export function getFitView(analysis: Analysis, { group }: { group: number }): FitView {
  const { data, getPredictive } = analysis.model?.groups as GroupFit;
  const { n, sample } = data.groups[group];
  const [values, lines] = [(sample as GroupObservations).values, (sample as GroupObservations).lines].map((all) =>
    thinValues(all, 4000),
  );
  const { cdf, quantile, pdf } = getPredictive(group, analysis.getDraws);

  const found = chooseBins(values, true);
  // Whole-number measurements are not counts: they get a density, like the curve over them.
  const isEven = found.centres?.every(Number.isInteger) ?? true;
  const bins = !pdf ? found : { edges: isEven ? found.edges : linspace(...extent(found.edges), 13) };
  const { edges, centres } = bins;
  const getBarHeight = (bar: number): number =>
    (cdf(edges[bar + 1]) - cdf(edges[bar])) / (centres ? 1 : edges[bar + 1] - edges[bar]);
  const bars = range(edges.length - 1);
  const predicted = pdf
    ? computeDensityCurve({ pdf, quantile }, mergeSpans(extent(edges), computePlotSpan(quantile, 0.01)))
    : { xs: bars.map((bar) => (edges[bar] + edges[bar + 1]) / 2), ys: bars.map(getBarHeight) };

  const sorted = sortFiniteValues(values);
  const ranks = choosePlottedRanks(sorted.length);
  const predictOrderStatistics = (p: number): number[] =>
    ranks.map((rank) => quantile(beta(rank + 1, sorted.length - rank).quantile(p)));
  return {
    n,
    plotted: values.length,
    histogram: computeHistogram(values, bins),
    predicted,
    isDiscrete: !pdf,
    quantiles: {
      expected: predictOrderStatistics(0.5),
      observed: ranks.map((rank) => sorted[rank]),
      low: predictOrderStatistics(0.025),
      high: predictOrderStatistics(0.975),
    },
    inOrder: {
      xs: Array.from(lines, (line, index) => line || 1 + Math.floor((index * n) / lines.length)),
      ys: [...values],
    },
    outliers: listOutliers(analysis, data, group),
  };
}

export interface BayesFactorView extends BayesFactorResult {
  /** The averaged posterior apart from its spike. */
  slab: Curve;
  /** log₁₀ BF₁₀ against the prior's width, and the width that is used. */
  byWidth: Curve;
  width: number;
}

export function getBayesFactorView(analysis: Analysis): BayesFactorView {
  const { threshold = 0 } = analysis.summary.decision;
  const { submodels: weighed, effect } = computeBayesFactorResult(analysis);
  const { xs, ys } = computeDensityCurve(effect, mergeSpans(computePlotSpan(effect.quantile), [0, 0]));
  const contrast = computeContrast(analysis.model?.groups?.data as Data, threshold);
  const widths = linspace(0.05, 2, 40);
  return {
    ...weighed,
    slab: { xs: xs.map((x) => x + threshold), ys: ys.map((y) => y * weighed.pEffect) },
    byWidth: { xs: widths, ys: widths.map((width) => computeBayesFactor(contrast, width).logBf10 / Math.LN10) },
    width: DEFAULT_WIDTH,
  };
}
