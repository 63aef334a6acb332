import type { Estimand } from "../models/estimand";
import { createRowFormatter, formatExact, formatPercent, formatProbability } from "../text/numbers";
import { capitalizeText, formatInteger } from "../text/text";
import type { Analysis } from "./analysis";
import { computeDecision, getDecisionRule, type Rule } from "./decision";
import { getGroupRanks } from "./group-ranks";
import { getEstimate } from "./quantity-report";
import { formatInterval, type TextTable } from "./summary-table";

/** A short table for a paper. */
export interface ResultTable extends TextTable {
  title: string;
}

const COMPARISON_HEADINGS: Record<string, string> = { diff: "Difference", ratio: "Ratio", oddsRatio: "Odds ratio" };

/** The median and the interval, at one precision. */
export function formatEstimateCells(analysis: Analysis, name: string): [median: string, interval: string] {
  const { median, eti } = getEstimate(analysis, analysis.getQuantity(name));
  const format = createRowFormatter(eti);
  return [format(median), formatInterval(eti, format)];
}

function formatIntervalHeading({ summary }: Analysis): string {
  return `${formatPercent(summary.level)} interval`;
}

function createGroupTable(analysis: Analysis): ResultTable | undefined {
  const locations = analysis.model?.groupLocations;
  if (!locations) return undefined;
  const ranks = getGroupRanks(analysis);
  const hasSizes = locations[0].n !== undefined;
  const noun = capitalizeText(locations[0].estimand.meaning);
  return {
    title: "Groups",
    headings: ["Group", ...(hasSizes ? ["n"] : []), noun, formatIntervalHeading(analysis), "P(highest)"],
    rows: locations.map(({ label, n, estimand }, group) => [
      label,
      ...(n === undefined ? [] : [formatInteger(n)]),
      ...formatEstimateCells(analysis, estimand.name),
      formatProbability(ranks[group].pHighest),
    ]),
  };
}

function getComparisonRule(analysis: Analysis, { name, isRatio = false }: Estimand): Rule {
  return getDecisionRule(analysis, analysis.getQuantity(name)) ?? { threshold: Number(isRatio), byFactor: isRatio };
}

function createComparisonTable(analysis: Analysis): ResultTable | undefined {
  const { groupLocations, focus = [] } = analysis.model ?? {};
  if (!groupLocations || focus.length === 0) return undefined;
  const rules = focus.map((estimand) => getComparisonRule(analysis, estimand));
  const hasOneThreshold = rules.every(({ threshold }) => threshold === rules[0].threshold);
  const hasRelevance = rules.some(({ similar }) => similar);
  const companionKind = focus[0].companion && analysis.getEstimand(analysis.getQuantity(focus[0].companion))?.kind;
  const intervalHeading = formatIntervalHeading(analysis);
  return {
    title: "Comparisons",
    headings: [
      "Comparison",
      COMPARISON_HEADINGS[focus[0].kind],
      intervalHeading,
      `P(> ${hasOneThreshold ? formatExact(rules[0].threshold) : "its threshold"})`,
      ...(hasRelevance ? ["P(relevant)"] : []),
      ...(companionKind ? [COMPARISON_HEADINGS[companionKind], intervalHeading] : []),
    ],
    rows: focus.map(({ name, group = 0, baselineGroup = 0, isRatio, companion }, index) => {
      const { pAbove, pSimilar } = computeDecision(analysis, analysis.getQuantity(name), rules[index]);
      return [
        `${groupLocations[group].label} ${isRatio ? "/" : "−"} ${groupLocations[baselineGroup].label}`,
        ...formatEstimateCells(analysis, name),
        formatProbability(pAbove),
        ...(hasRelevance ? [formatProbability(1 - pSimilar)] : []),
        ...(companion ? formatEstimateCells(analysis, companion) : []),
      ];
    }),
  };
}

/** One table of the groups and one of their comparisons, or none if the answer compares no groups. */
export function createResultTables(analysis: Analysis): ResultTable[] {
  return [createGroupTable(analysis), createComparisonTable(analysis)].filter((table) => table !== undefined);
}
