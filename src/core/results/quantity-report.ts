import type { Analysis } from "./analysis";
import { MIN_DRAWS } from "../diagnostics/convergence";
import type { Summary } from "../diagnostics/summary";
import { type Distribution, computeEqualTailedInterval, computeShortestInterval } from "../distributions/distribution";
import type { Quantity } from "../draws/draws";
import type { Interval } from "../math/order-statistics";
import { countFiniteMoments } from "../models/estimand";
import { type Decision, computeDecision, getDecisionRule } from "./decision";

export interface Estimate {
  mean: number;
  sd: number;
  median: number;
  eti: Interval;
  hdi: Interval;
}

export interface ExactSummary extends Estimate {
  mode: number;
}

export type DrawsSummary = Omit<Summary, "obstacle" | "stuck" | "multimodal">;

/** A value that does not exist is NaN here, and so null in JSON. */
export interface QuantityReport {
  name: string;
  exact: ExactSummary | null;
  draws: DrawsSummary;
  decision?: Decision;
  /** Why a value does not exist, by its field's name. */
  reasons?: Partial<Record<keyof (DrawsSummary & ExactSummary), string>>;
}

const exactSummaries = new WeakMap<Distribution, { level: number; summary: ExactSummary }>();

/** Remembered, since a moving burn-in marker asks again and again. */
export function getExactSummary(exact: Distribution, level: number): ExactSummary {
  const cached = exactSummaries.get(exact);
  if (cached?.level === level) return cached.summary;
  const { mean, sd, mode } = exact;
  const median = exact.shape === "symmetric" ? mode : exact.quantile(0.5);
  const eti = computeEqualTailedInterval(exact, level);
  const summary = {
    mean,
    sd,
    median,
    mode,
    eti,
    hdi: exact.shape === "symmetric" ? eti : computeShortestInterval(exact, level),
  };
  exactSummaries.set(exact, { level, summary });
  return summary;
}

const OBSTACLES: Record<NonNullable<Summary["obstacle"]>, string> = {
  "no-draws": "There are no kept draws.",
  "not-a-number": "Some draws are not a number.",
  infinite: "Some draws are infinite.",
  constant: "It has one value in all draws, so there is no mixing to judge.",
  "too-few-draws": `A chain has fewer than ${MIN_DRAWS} kept draws.`,
};
const TIED = "So many draws are equal that this is not defined. That is usual for a discrete quantity.";

function explainMissingValues(
  { exact, draws }: QuantityReport,
  { obstacle }: Summary,
  moments: number,
): QuantityReport["reasons"] {
  const reasons: QuantityReport["reasons"] = {};
  for (const field of ["mean", "sd", "median", "rhat", "essBulk", "essTail", "mcseMean"] as const) {
    if (!Number.isFinite(draws[field])) reasons[field] = obstacle ? OBSTACLES[obstacle] : TIED;
  }
  if (reasons.median) reasons.eti = reasons.hdi = reasons.median;
  const describeHeavyTails = (what: string): string => `The posterior's tails are so heavy that it has no ${what}.`;
  if (moments < 1) reasons.mean = `${describeHeavyTails("mean")} Use the median.`;
  if (moments < 2) reasons.sd = reasons.mcseMean = `${describeHeavyTails("standard deviation")} Use the interval.`;
  if (exact && Number.isNaN(exact.mode)) reasons.mode = "The density has no peak: it grows without limit at a bound.";
  return Object.keys(reasons).length > 0 ? reasons : undefined;
}

/** Everything but the decision, which may cost a sort. */
export function describeQuantity(analysis: Analysis, quantity: Quantity): QuantityReport {
  const estimand = analysis.getEstimand(quantity);
  const summary = analysis.getSummary(quantity);
  const { mean, sd, median, eti, hdi, rhat, essBulk, essTail, mcseMean } = summary;
  const moments = estimand ? countFiniteMoments(estimand) : 2;
  const report: QuantityReport = {
    name: quantity.name,
    exact: estimand?.exact ? getExactSummary(estimand.exact, analysis.summary.level) : null,
    draws: {
      mean: moments < 1 ? NaN : mean,
      sd: moments < 2 ? NaN : sd,
      median,
      eti,
      hdi,
      rhat,
      essBulk,
      essTail,
      mcseMean: moments < 2 ? NaN : mcseMean,
    },
  };
  report.reasons = explainMissingValues(report, summary, moments);
  return report;
}

export function reportQuantity(analysis: Analysis, quantity: Quantity): QuantityReport {
  const rule = getDecisionRule(analysis, quantity);
  return { ...describeQuantity(analysis, quantity), decision: rule && computeDecision(analysis, quantity, rule) };
}

/** The exact figures where there are any, else those of the draws. */
export function getEstimate(analysis: Analysis, quantity: Quantity): Estimate {
  const exact = analysis.getEstimand(quantity)?.exact;
  return exact ? getExactSummary(exact, analysis.summary.level) : describeQuantity(analysis, quantity).draws;
}
