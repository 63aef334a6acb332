import type { Analysis } from "../analysis";
import { computeAutocovariances } from "../../diagnostics/autocovariance";
import { type ChainSelection, getChainDraws, selectKeptDraws } from "../../draws/draws";
import { clamp, extent } from "../../math/arrays";
import { mean } from "../../math/moments";
import type { Interval } from "../../math/order-statistics";
import { formatDecisionText, formatSubject } from "../answer";
import { computeDecision, type Decision, type Rule, createDecisionRule, getDecisionRule } from "../decision";
import { describeQuantity, getEstimate, type QuantityReport } from "../quantity-report";
import {
  type Curve,
  sampleCurve,
  downsampleTrace,
  type Histogram,
  computeHistogram,
  estimateKernelDensity,
  mergeSpans,
} from "./plot-data";

export interface Named {
  name: string;
}

/** A line of one chain, which is counted from 0. */
export interface ChainCurve extends Curve {
  chain: number;
}

/** `also` adds a chain even if it is left out, for the view of that chain. */
type OfChains = Named & { also?: number };

function getDisplayedChains({ cut, draws, request }: Analysis, also?: number): ChainSelection {
  if (also === undefined || cut.some(({ index }) => index === also)) return cut;
  return [...cut, { index: also, burnIn: request.burnIn ?? draws.chains[also].burnIn }];
}

export interface Trace {
  lines: ChainCurve[];
  /** The longest chain's rows. */
  rows: number;
  /** The kept draws in the window set the height, so that a wild start does not flatten them. */
  height: Interval;
}

export function getTrace(
  analysis: Analysis,
  { name, also, window, pixels }: OfChains & { window?: Interval; pixels: number },
): Trace {
  const quantity = analysis.getQuantity(name);
  const cut = getDisplayedChains(analysis, also);
  const chains = cut.map(({ index }) => getChainDraws(analysis.draws.chains[index], quantity));
  const rows = Math.max(...chains.map(({ length }) => length));
  const [from, to] = window ?? [0, rows];
  // With many chains each gets fewer points, so that the chart stays quick.
  const perChain = Math.max(20, Math.min(pixels, Math.ceil(2400 / chains.length)));
  const lines = chains.map((values, position) => ({
    chain: cut[position].index,
    ...downsampleTrace(values, from, to, perChain),
  }));
  const kept = mergeSpans(
    ...lines.map(({ xs, ys }, position) => extent(ys.filter((_, i) => xs[i] > cut[position].burnIn))),
  );
  return { lines, rows, height: kept[0] <= kept[1] ? kept : mergeSpans(...lines.map(({ ys }) => extent(ys))) };
}

export interface MarginalView {
  histogram: Histogram;
  /** The exact density or, failing that, an estimate of it. Discrete values have none. */
  density?: Curve;
  isExact: boolean;
  median: number;
  interval: Interval;
  /** The value that simulated data were made from. */
  truth?: number;
}

export function getMarginalView(analysis: Analysis, { name }: Named): MarginalView {
  const quantity = analysis.getQuantity(name);
  const estimand = analysis.getEstimand(quantity);
  const values = analysis.getPooledDraws(quantity);
  const histogram = computeHistogram(values);
  const span = extent(histogram.edges);
  const pdf = estimand?.exact?.pdf ?? estimand?.approximateDensity;
  const { median, eti } = getEstimate(analysis, quantity);
  // A convolution costs an integral at each point.
  const density = histogram.centres
    ? undefined
    : pdf
      ? sampleCurve(pdf, span, 97)
      : values.length >= 50
        ? estimateKernelDensity(values, span)
        : undefined;
  return {
    histogram,
    density,
    isExact: pdf !== undefined,
    median,
    interval: eti,
    truth: analysis.model?.observations?.truth?.[name],
  };
}

export interface Autocorrelation {
  lines: ChainCurve[];
  /** Independent draws stay within this of 0, 19 times in 20. */
  noise: number;
}

export function getAutocorrelation(analysis: Analysis, { name, also }: OfChains): Autocorrelation {
  const quantity = analysis.getQuantity(name);
  const cut = getDisplayedChains(analysis, also);
  const kept = selectKeptDraws(analysis.draws, cut, quantity);
  const length = Math.max(...kept.map((chain) => chain.length));
  const memory = analysis.keptCount / analysis.getSummary(quantity).essBulk || 1;
  const lastLag = Math.min(clamp(10 * Math.ceil(0.3 * memory), 30, 200), length >> 1);
  const lines = kept.flatMap((chain, position) => {
    const [low, high] = extent(chain);
    if (!(high > low) || chain.length < 2 || !chain.every(Number.isFinite)) return [];
    const covariances = computeAutocovariances(chain, mean(chain), high - low, Math.min(lastLag, chain.length - 1));
    const ys = covariances.map((covariance) => covariance / covariances[0]);
    return [{ chain: cut[position].index, xs: [...ys.keys()], ys }];
  });
  return { lines, noise: 1.96 / Math.sqrt(length) };
}

export function getQuantityFigures(
  analysis: Analysis,
  { name }: Named,
): { report: QuantityReport; subject: string; symbol: string } {
  const quantity = analysis.getQuantity(name);
  return {
    report: describeQuantity(analysis, quantity),
    subject: formatSubject(analysis, quantity),
    symbol: analysis.getEstimand(quantity)?.symbol ?? name,
  };
}

export interface DecisionView {
  rule: Rule;
  decision: Decision;
  sentence: string;
  /** Whether the request's own threshold and relevant distance are about this quantity. */
  isFocus: boolean;
}

export function getDecisionView(analysis: Analysis, { name }: Named): DecisionView {
  const quantity = analysis.getQuantity(name);
  const rule = getDecisionRule(analysis, quantity) ?? createDecisionRule(0);
  return {
    rule,
    decision: computeDecision(analysis, quantity, rule),
    sentence: formatDecisionText(analysis, quantity, rule),
    isFocus: analysis.getEstimand(quantity)?.takesThreshold ?? false,
  };
}
