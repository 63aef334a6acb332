import type { Quantity } from "../draws/draws";
import { createIntervalFormatter, formatPercent, formatProbability } from "../text/numbers";
import { capitalizeText, formatCount } from "../text/text";
import type { Analysis } from "./analysis";
import {
  computeDecision,
  formatDecisionSentence,
  getDecisionRule,
  listRequestedDecisions,
  type Rule,
} from "./decision";
import { formatRankingClause } from "./ranking-sentence";
import { formatInterval } from "./summary-table";
import { getEstimate } from "./quantity-report";
import { formatRegressionAnswer } from "./regression/regression-answer";
import { formatBenchmarkAnswer } from "./benchmark-answer";

/** A quantity in the data's own terms: "the mean of Speed". */
export function formatSubject(analysis: Analysis, quantity: Quantity): string {
  return analysis.getEstimand(quantity)?.subject ?? quantity.name;
}

/** The quantities that the answer is about. Chains from a file have none. */
export function getFocusQuantities(analysis: Analysis): Quantity[] {
  return analysis.model?.focus.map(({ name }) => analysis.getQuantity(name)) ?? [];
}

export function formatEstimateSentence(analysis: Analysis, quantity: Quantity): string {
  const { median, eti } = getEstimate(analysis, quantity);
  const format = createIntervalFormatter(eti);
  const subject = formatSubject(analysis, quantity);
  const start = subject === quantity.name ? subject : capitalizeText(subject);
  return `${start} is ${format(median)}, and lies between ${format(eti[0])} and ${format(eti[1])} with ${formatPercent(analysis.summary.level)} probability.`;
}

export function formatDecisionText(analysis: Analysis, quantity: Quantity, rule: Rule): string {
  const format = createIntervalFormatter(getEstimate(analysis, quantity).eti);
  const decision = computeDecision(analysis, quantity, rule);
  const { guarantee } = analysis.summary.decision;
  return formatDecisionSentence(formatSubject(analysis, quantity), rule, decision, guarantee, format);
}

/** The answer: a sentence for the location, for the comparison, or for the ranking of more groups. */
export function formatAnswer(analysis: Analysis): string[] {
  if (analysis.model?.regression) return formatRegressionAnswer(analysis, analysis.model.regression);
  const benchmarkAnswer = formatBenchmarkAnswer(analysis);
  if (benchmarkAnswer) return benchmarkAnswer;
  const ranking = formatRankingClause(analysis);
  if (ranking) return [`${capitalizeText(ranking)}.`];
  return getFocusQuantities(analysis).map((quantity) => {
    const sentence = formatEstimateSentence(analysis, quantity);
    const { comparedLabel, isRatio = false, companion } = analysis.getEstimand(quantity) ?? {};
    if (comparedLabel === undefined) return sentence;
    const { pAbove } = computeDecision(analysis, quantity, { threshold: isRatio ? 1 : 0, byFactor: isRatio });
    const side = pAbove >= 0.5 ? "higher" : "lower";
    const direction = `The probability that it is ${side} in ${comparedLabel} is ${formatProbability(Math.max(pAbove, 1 - pAbove))}.`;
    if (!companion) return `${sentence} ${direction}`;
    const { median, eti } = getEstimate(analysis, analysis.getQuantity(companion));
    return `${sentence} That is a ratio of ${createIntervalFormatter(eti)(median)} (${formatInterval(eti)}). ${direction}`;
  });
}

/** A sentence for each decision that the request asks for. Past `maxCount`, a last sentence counts the rest. */
export function formatRequestedDecisions(analysis: Analysis, maxCount: number = Infinity): string[] {
  const quantities = listRequestedDecisions(analysis);
  const sentences = quantities
    .slice(0, maxCount)
    .map((quantity) => formatDecisionText(analysis, quantity, getDecisionRule(analysis, quantity) as Rule));
  if (quantities.length <= maxCount) return sentences;
  const remaining = formatCount(quantities.length - maxCount, "more quantity", "more quantities");
  return [...sentences, `The Decision tab and the exports have the same for ${remaining}.`];
}
