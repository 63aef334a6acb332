import type { Analysis } from "../analysis";
import type { Distribution } from "../../distributions/distribution";
import { linspace, extent } from "../../math/arrays";
import type { Statistics } from "../../data/statistics";
import type { Marginals, NormalPosterior } from "../../models/conjugate/priors/prior";
import { getPriorFamily } from "../../models/conjugate/priors/priors";
import { reconstructGibbsChain, type GibbsStep } from "../gibbs-steps";
import { compareMethods, sampleWithEachMethod } from "../methods-comparison";
import { computeSensitivity } from "../sensitivity";
import type { TextTable } from "../summary-table";
import type { Prior } from "../../spec/request";
import { computeJointMap, type JointMap } from "./joint";
import {
  type Curve,
  computeDensityCurve,
  downsampleTrace,
  type Histogram,
  computeHistogram,
  mergeSpans,
  computePlotSpan,
} from "./plot-data";

// The normal model's workings: its priors, its methods and Gibbs by steps.

function computeFullDensityCurve(distribution: Distribution): Curve {
  return computeDensityCurve(distribution, computePlotSpan(distribution.quantile));
}

const createBinsForCurve = ({ xs }: Curve): { edges: number[] } => ({ edges: linspace(...extent(xs), 33) });

export interface MethodsView {
  table: TextTable;
  /** For μ and σ²: the exact density, and each method's histogram. */
  panels: { symbol: string; exact: Curve; histograms: Histogram[] }[];
}

export function getMethodsView(analysis: Analysis, { group }: { group: number }): MethodsView {
  const runs = sampleWithEachMethod(analysis, group);
  const posterior = analysis.model?.normal?.posteriors[group] as NormalPosterior;
  const panels = (
    [
      ["mu", "μ"],
      ["sigma2", "σ²"],
    ] as const
  ).map(([name, symbol]) => {
    const exact = computeFullDensityCurve(posterior[name]);
    return {
      symbol,
      exact,
      histograms: runs.map((run) =>
        computeHistogram(run.getPooledDraws(run.getQuantity(name)), createBinsForCurve(exact)),
      ),
    };
  });
  return { table: compareMethods(analysis, group).table, panels };
}

export function getSensitivityTable(analysis: Analysis): TextTable {
  return computeSensitivity(analysis).table;
}

export interface PriorAndPosterior {
  /** Absent if the prior is improper. */
  prior?: Curve;
  posterior: Curve;
}

/** Needs no draws, so a view can follow a slider without asking for a run. */
export function computePriorAndPosterior(
  data: Statistics,
  prior: Prior,
  names: (keyof Marginals)[],
): PriorAndPosterior[] {
  const family = getPriorFamily(prior);
  const [before, after] = [family.marginals?.(prior), family.posterior(data, prior)];
  return names.map((name) => {
    const [low, high] = computePlotSpan(after[name].quantile);
    if (!before) return { posterior: computeDensityCurve(after[name], [low, high]) };
    // A vague prior is shown only as far as leaves the posterior visible.
    const [from, to] = mergeSpans([low, high], computePlotSpan(before[name].quantile, 0.02));
    const reach = 6 * (high - low);
    const near = before[name].mode;
    const span = mergeSpans([Math.max(from, low - reach), Math.min(to, high + reach)], [near, near]);
    return { prior: computeDensityCurve(before[name], span), posterior: computeDensityCurve(after[name], span) };
  });
}

const PATH_STEPS = 40;

export interface StepsView {
  map: JointMap;
  /** Half-steps in the whole chain, and the one that is shown. */
  total: number;
  half: number;
  step: GibbsStep;
  conditional: Curve;
  /** The last turns of the zig-zag. */
  path: Curve;
  traces: [mu: Curve, sigma2: Curve];
  burnIn: number;
  /** μ's draws after the burn-in so far, under its marginal. */
  settling: { kept: number; histogram: Histogram; exact: Curve };
}

export function getStepsView(analysis: Analysis, query: { group: number; chain: number; half: number }): StepsView {
  const { start, mus, variances, getStep } = reconstructGibbsChain(analysis, query.group, query.chain);
  const map = computeJointMap(analysis, query.group);
  const half = Math.min(query.half, 2 * mus.length - 1);
  const { step, conditional } = getStep(half);
  const toDisplayY = map.logY ? Math.log10 : Number;
  const path: Curve = { xs: [], ys: [] };
  for (let halfStep = Math.max(0, half - PATH_STEPS); halfStep <= half; halfStep++) {
    const varianceRow = (halfStep - 1) >> 1;
    path.xs.push(mus[halfStep >> 1]);
    path.ys.push(toDisplayY(varianceRow < 0 ? start : variances[varianceRow]));
  }
  const [muRows, varianceRows] = [(half >> 1) + 1, (half + 1) >> 1];
  const varianceTrace = downsampleTrace(variances.subarray(0, varianceRows), 0, varianceRows, 300);
  const burnIn = analysis.summary.burnIn ?? analysis.draws.chains[query.chain].burnIn;
  const kept = mus.subarray(burnIn, Math.max(burnIn, muRows));
  const exact = computeFullDensityCurve((analysis.model?.normal?.posteriors[query.group] as NormalPosterior).mu);
  return {
    map,
    total: 2 * mus.length,
    half,
    step,
    conditional: computeDensityCurve(
      conditional,
      mergeSpans(computePlotSpan(conditional.quantile), [step.value, step.value]),
    ),
    path,
    traces: [
      downsampleTrace(mus.subarray(0, muRows), 0, muRows, 300),
      { xs: [0, ...varianceTrace.xs], ys: [start, ...varianceTrace.ys].map(toDisplayY) },
    ],
    burnIn,
    settling: { kept: kept.length, histogram: computeHistogram(kept, createBinsForCurve(exact)), exact },
  };
}
