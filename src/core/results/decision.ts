import type { Analysis } from "./analysis";
import { computeThresholdEss, MIN_DRAWS } from "../diagnostics/convergence";
import { createSplitChainWorkspace, sortWorkspace } from "../diagnostics/workspace";
import type { Distribution } from "../distributions/distribution";
import type { Quantity } from "../draws/draws";
import { countLessOrEqual } from "../math/arrays";
import { computeSortedQuantile } from "../math/order-statistics";
import { formatExact, formatPercent, formatProbability, formatSignificant } from "../text/numbers";

/** What a quantity is compared with. */
export interface Rule {
  threshold: number;
  /** The values that are similar to the threshold. */
  similar?: [low: number, high: number];
  /** Whether distances are factors, as they are for a ratio. */
  byFactor: boolean;
}

/** A value that does not exist is NaN. */
export interface Decision {
  threshold: number;
  pAbove: number;
  pLower: number;
  pSimilar: number;
  pHigher: number;
  guaranteed: number;
  /** The Monte Carlo error of `pAbove`, where that comes from the draws. */
  mcse?: number;
}

/**
 * The quantities that `threshold` and `relevant` are about. For files of draws they are the requested columns, or else
 * the derived quantities, or else every parameter.
 */
export function getThresholdQuantities(analysis: Analysis): Set<Quantity> {
  return analysis.memoize(getThresholdQuantities, () => {
    const { spec, reported } = analysis;
    if (spec.kind !== "inspect") return new Set(reported.filter((q) => analysis.getEstimand(q)?.takesThreshold));
    const derived = reported.filter(({ role }) => role === "derived");
    if (spec.data.columns?.length) return new Set(reported.filter(({ role }) => role !== "derived"));
    return new Set(
      derived.length > 0
        ? derived
        : reported.filter(({ role = "parameter", name }) => role === "parameter" && name !== "lp__"),
    );
  });
}

export function createDecisionRule(threshold: number, relevant?: number): Rule {
  const similar: Rule["similar"] = relevant === undefined ? undefined : [threshold - relevant, threshold + relevant];
  return { threshold, similar, byFactor: false };
}

/** Undefined for a quantity that the request decides nothing about. */
export function getDecisionRule(analysis: Analysis, quantity: Quantity): Rule | undefined {
  const { threshold, relevant, relevantRatio: factor, perQuantity } = analysis.summary.decision;
  const custom = perQuantity.find((decision) => analysis.find(decision.quantity)?.name === quantity.name);
  if (custom) return createDecisionRule(custom.threshold, custom.relevant);
  if (analysis.getEstimand(quantity)?.isRatio) {
    return { threshold: 1, similar: factor === undefined ? undefined : [1 / factor, factor], byFactor: true };
  }
  // A model of data has 0 as its default threshold.
  const hasThreshold = analysis.model?.observations !== undefined || (threshold ?? relevant) !== undefined;
  const applies = hasThreshold && getThresholdQuantities(analysis).has(quantity);
  return applies ? createDecisionRule(threshold ?? 0, relevant) : undefined;
}

/** The quantities for which the request asks for a decision. */
export function listRequestedDecisions(analysis: Analysis): Quantity[] {
  const { threshold, relevant, relevantRatio, perQuantity } = analysis.summary.decision;
  const quantities = new Set([
    ...perQuantity.map(({ quantity }) => analysis.getQuantity(quantity)),
    ...((threshold ?? relevant) === undefined ? [] : getThresholdQuantities(analysis)),
    ...(relevantRatio === undefined ? [] : ["ratio", "slopeRatio"].flatMap((kind) => analysis.listByKind(kind))),
  ]);
  return [...quantities];
}

interface Marginal extends Pick<Distribution, "cdf" | "quantile"> {
  /** P(x < value), which differs from the cdf where draws tie. */
  below(value: number): number;
}

export function computeDecision(analysis: Analysis, quantity: Quantity, rule: Rule): Decision {
  const { guarantee } = analysis.summary.decision;
  const exact = analysis.getEstimand(quantity)?.exact;
  if (exact) return evaluateRule({ cdf: exact.cdf, below: exact.cdf, quantile: exact.quantile }, rule, guarantee);
  const kept = analysis.getKeptDraws(quantity);
  const { obstacle } = analysis.getSummary(quantity);
  if (obstacle === "no-draws" || obstacle === "not-a-number") {
    return evaluateRule({ cdf: () => NaN, below: () => NaN, quantile: () => NaN }, rule, guarantee);
  }
  const pool = sortWorkspace(createSplitChainWorkspace(kept));
  const { sorted } = pool;
  const decision = evaluateRule(
    {
      cdf: (value) => countLessOrEqual(sorted, value) / sorted.length,
      below: (value) =>
        (sorted.includes(value) ? sorted.indexOf(value) : countLessOrEqual(sorted, value)) / sorted.length,
      quantile: (p) => computeSortedQuantile(sorted, p),
    },
    rule,
    guarantee,
  );
  const { pAbove } = decision;
  if (!(pAbove > 0 && pAbove < 1) || pool.series.length < MIN_DRAWS / 2) return decision;
  return { ...decision, mcse: Math.sqrt((pAbove * (1 - pAbove)) / computeThresholdEss(pool, rule.threshold)) };
}

function evaluateRule({ cdf, below, quantile }: Marginal, { threshold, similar }: Rule, guarantee: number): Decision {
  const pAbove = 1 - cdf(threshold);
  const isAbove = pAbove > 0.5;
  const passed = quantile(isAbove ? 1 - guarantee : guarantee);
  const [pLower, notHigher] = similar ? [below(similar[0]), cdf(similar[1])] : [NaN, NaN];
  return {
    threshold,
    pAbove,
    pLower,
    pSimilar: notHigher - pLower,
    pHigher: 1 - notHigher,
    guaranteed: (isAbove ? passed >= threshold : passed <= threshold) ? passed : NaN,
  };
}

/** The bounds as the user would work them out: without the rounding error of a sum, or the endless digits of 1/F. */
function formatBounds([low, high]: [number, number], byFactor: boolean): string[] {
  const getDecade = (value: number): number => Math.floor(Math.log10(Math.abs(value)));
  const roundToDigits = (value: number, digits: number): number =>
    digits >= 1 ? Number(value.toPrecision(Math.min(digits, 15))) : 0;
  if (byFactor) return [roundToDigits(low, Math.max(4, 2 - getDecade(high - 1))), high].map(formatExact);
  const largest = getDecade(Math.max(-low, high));
  return [low, high].map((bound) =>
    formatExact(Number.isFinite(bound) ? roundToDigits(bound, 15 - largest + getDecade(bound)) : bound),
  );
}

/** `subject` reads on from "that": "the mean of Speed". */
export function formatDecisionSentence(
  subject: string,
  { threshold, similar, byFactor }: Rule,
  { pAbove, pLower, pSimilar, pHigher, guaranteed, mcse }: Decision,
  guarantee: number,
  format: (value: number) => string,
): string {
  if (Number.isNaN(pAbove)) return `Nothing can be decided about ${subject}: its draws are missing or not numbers.`;
  const error = mcse ? ` (Monte Carlo error ${formatSignificant(100 * mcse, 1)} points)` : "";
  const [low, high] = similar ? formatBounds(similar, byFactor) : [];
  return [
    `The probability that ${subject} is above ${formatExact(threshold)} is ${formatProbability(pAbove)}${error}.`,
    similar &&
      `It is relevantly lower (below ${low}) with probability ${formatProbability(pLower)}, similar with ${formatProbability(pSimilar)}, and relevantly higher (above ${high}) with ${formatProbability(pHigher)}.`,
    Number.isNaN(guaranteed)
      ? `Neither side of ${formatExact(threshold)} reaches ${formatPercent(guarantee)} probability.`
      : `With ${formatPercent(guarantee)} probability it is at ${pAbove > 0.5 ? "least" : "most"} ${format(guaranteed)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
