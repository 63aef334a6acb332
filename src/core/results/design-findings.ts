import type { Finding } from "../finding";
import { normalizeNumeral } from "../formula/evaluate-variables";
import type { Alternative, DesignIssue } from "../inference/design/design-issue";
import { maxBy } from "../math/arrays";
import type { Interval } from "../math/order-statistics";
import type { Estimand } from "../models/estimand";
import { createIntervalFormatter, formatPercent, formatSignificant } from "../text/numbers";
import { capitalizeText, formatInteger, quoteText } from "../text/text";
import type { Analysis } from "./analysis";
import { getEstimate } from "./quantity-report";

/** An alternative with the analysis that its remedy gives. Without one, the remedy first asks a question. */
export interface FittedAlternative extends Alternative {
  analysis?: Analysis;
}

interface Answer {
  estimand: Estimand;
  median: number;
  eti: Interval;
  /** −1 or 1 if the interval lies below or above the threshold, otherwise 0. */
  side: number;
}

/** An answer of an alternative, and the current model's for the same groups. */
interface AnswerPair {
  before?: Answer;
  after: Answer;
  changesConclusion: boolean;
}

/** The screening approximates the model. A fitted alternative must show at least this much of the change. */
const MIN_CONFIRMED = { widthRatio: 1.1, shiftInWidths: 0.2 };

function createAnswer(analysis: Analysis, estimand: Estimand, threshold: number | undefined): Answer {
  const { median, eti } = getEstimate(analysis, analysis.getQuantity(estimand.name));
  const { groups, regression } = analysis.model ?? {};
  const isLocation = estimand.comparedLabel === undefined && (groups ?? regression?.marginalMeans) !== undefined;
  const isDifference =
    analysis.request.minus !== undefined || regression?.data.model.formula.variables[0].expression.type === "binary";
  // One mean is compared with a threshold only if the user gave one, or if it is a mean difference.
  const hasDefault = !isLocation || isDifference;
  const limit = estimand.isRatio ? 1 : (threshold ?? (hasDefault ? 0 : NaN));
  return { estimand, median, eti, side: eti[0] > limit ? 1 : eti[1] < limit ? -1 : 0 };
}

/** The answers by the labels of the groups that they compare. */
function indexAnswers(analysis: Analysis, threshold: number | undefined): Map<string, Answer> {
  const { focus = [], groupLocations } = analysis.model ?? {};
  const getLabel = (group?: number): string | undefined =>
    groupLocations?.[group ?? -1]?.label.split(":").map(normalizeNumeral).join(":");
  return new Map(
    focus.map((estimand) => [
      JSON.stringify([getLabel(estimand.group), getLabel(estimand.baselineGroup)]),
      createAnswer(analysis, estimand, threshold),
    ]),
  );
}

function pairAnswers(current: Analysis, adjusted: Analysis, { changesUnits }: DesignIssue): AnswerPair[] {
  const threshold = changesUnits ? undefined : current.summary.decision.threshold;
  const previous = indexAnswers(current, threshold);
  return [...indexAnswers(adjusted, threshold)].map(([key, after]) => {
    const before = previous.get(key);
    return { before, after, changesConclusion: before !== undefined && before.side !== after.side };
  });
}

const toScale = ({ estimand }: Answer, value: number): number => (estimand.isRatio ? Math.log(value) : value);
const getWidth = (answer: Answer): number => toScale(answer, answer.eti[1]) - toScale(answer, answer.eti[0]);

/** NaN unless both answers are on one scale. */
function measureChange({ before, after }: AnswerPair): { widthRatio: number; shiftInWidths: number } {
  if (!before || !before.estimand.isRatio !== !after.estimand.isRatio) return { widthRatio: NaN, shiftInWidths: NaN };
  const shift = Math.abs(toScale(after, after.median) - toScale(before, before.median));
  return { widthRatio: getWidth(after) / getWidth(before), shiftInWidths: shift / getWidth(before) };
}

/** How far `pair` shows what the issue is about. Under 1, it does not confirm the issue. */
function scoreChange({ code }: DesignIssue, pair: AnswerPair): number {
  const { widthRatio, shiftInWidths } = measureChange(pair);
  const { after } = pair;
  if (code === "confounder" && shiftInWidths >= 0) return shiftInWidths / MIN_CONFIRMED.shiftInWidths;
  if (code === "clustered-rows" && widthRatio > 0)
    return Math.abs(Math.log(widthRatio) / Math.log(MIN_CONFIRMED.widthRatio));
  return 1 + Math.abs(toScale(after, after.median)) / getWidth(after);
}

function formatEstimate({ median, eti }: Pick<Answer, "median" | "eti">, level?: number): string {
  const format = createIntervalFormatter(eti);
  const prefix = level === undefined ? "" : `${formatPercent(level)} interval `;
  return `${format(median)} (${prefix}${format(eti[0])} to ${format(eti[1])})`;
}

/** Labels of another column stand in quotation marks, so that an exported page can leave them out. */
function quoteGroupLabels({ model }: Analysis, { subject, group, baselineGroup }: Estimand): string {
  const [label, baseLabel] = [group, baselineGroup].map((index) => model?.groupLocations?.[index ?? 0].label ?? "");
  const formatSuffix = (format: (text: string) => string): string =>
    `${format(label)} minus that in ${format(baseLabel)}`;
  return subject.slice(0, -formatSuffix(String).length) + formatSuffix(quoteText);
}

/** "the mean of mpg in 0 minus that in 1 is 0.0 (95% interval −3.1 to 3.2)". */
function formatAnswerClause(adjusted: Analysis, { after }: AnswerPair, quotesLabels: boolean): string {
  const { companion } = after.estimand;
  const subject = quotesLabels ? quoteGroupLabels(adjusted, after.estimand) : after.estimand.subject;
  const clause = `${subject} is ${formatEstimate(after, adjusted.summary.level)}`;
  if (!companion) return clause;
  const ratio = getEstimate(adjusted, adjusted.getQuantity(companion));
  return `${clause}, ${companion.startsWith("odds") ? "an odds ratio" : "a ratio"} of ${formatEstimate(ratio)}`;
}

function formatWidthChange(pair: AnswerPair): string {
  const { widthRatio } = measureChange(pair);
  return widthRatio > 0 ? `That interval is ${formatSignificant(widthRatio, 2)} times as wide.` : "";
}

/**
 * The finding for `issue`, and the sentences for the headline if the conclusion changes. `current` and the alternatives
 * are fitted to the same rows. Returns `undefined` if the alternative does not confirm the screening.
 */
export function createDesignFinding(
  issue: DesignIssue,
  current: Analysis,
  alternatives: FittedAlternative[],
  isSample: boolean,
): { finding: Finding; answers: string[] } | undefined {
  const outcomes = alternatives.flatMap(({ analysis, condition, isUnlikely, changesGroups = false }) => {
    const pairs = analysis ? pairAnswers(current, analysis, issue) : [];
    if (!analysis || pairs.length === 0) return [];
    const changed = pairs.filter(({ changesConclusion }) => changesConclusion);
    const pair = maxBy(changed.length > 0 ? changed : pairs, (candidate) => scoreChange(issue, candidate));
    const [skippedCount, currentSkippedCount] = [analysis, current].map(
      ({ model }) => model?.observations?.table?.skipped ?? 0,
    );
    const scope = isSample
      ? `in a sample of ${formatInteger(current.model?.observations?.table?.takenRows ?? 0)} rows, `
      : skippedCount > currentSkippedCount
        ? `without ${formatInteger(skippedCount - currentSkippedCount)} of the rows, which lack a value, `
        : "";
    const sentence = `${capitalizeText(condition)}, ${scope}${formatAnswerClause(analysis, pair, changesGroups)}.`;
    const unadjusted = isSample && pair.before ? `The current model gives ${formatEstimate(pair.before)} there.` : "";
    const isConfirmed = pairs.some((candidate) => scoreChange(issue, candidate) >= 1);
    return [
      {
        sentence,
        unadjusted,
        pair,
        isConfirmed,
        changesConclusion: changesGroups || (pair.changesConclusion && !isUnlikely),
      },
    ];
  });
  const isConfounder = issue.code === "confounder";
  if (outcomes.length > 0 ? !outcomes.some(({ isConfirmed }) => isConfirmed) : isConfounder) return undefined;

  const answers = outcomes.filter(({ changesConclusion }) => changesConclusion).map(({ sentence }) => sentence);
  const sentences = [
    issue.evidence,
    ...outcomes.map(({ sentence }) => sentence),
    issue.code === "clustered-rows" && outcomes[0] && formatWidthChange(outcomes[0].pair),
    outcomes[0]?.unadjusted,
    answers.length > 0 && "This changes the conclusion.",
    issue.advice,
  ];
  const [remedy, ...otherRemedies] = alternatives.map(({ label, change }) => ({ label, change }));
  const finding: Finding = {
    code: issue.code,
    severity: answers.length > 0 && !isConfounder ? "error" : "warning",
    message: sentences.filter(Boolean).join(" "),
    remedy,
    otherRemedies: otherRemedies.length > 0 ? otherRemedies : undefined,
  };
  return { finding, answers };
}
