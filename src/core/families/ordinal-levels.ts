import { InputError } from "../errors";
import { formatList, quoteText } from "../text/text";

/** Common rating scales, ascending. Labels that `|` separates have the same rank. */
const SCALES = [
  "none,very low,low,medium|moderate|middle,high,very high",
  "none|absent|no,minimal|slight,mild,moderate,marked,severe,very severe",
  "strongly disagree,disagree,somewhat disagree|slightly disagree,neutral|undecided|neither agree nor disagree,somewhat agree|slightly agree,agree,strongly agree",
  "very dissatisfied,dissatisfied,somewhat dissatisfied,neutral|neither satisfied nor dissatisfied,somewhat satisfied,satisfied,very satisfied",
  "very unlikely,unlikely,somewhat unlikely,neutral,somewhat likely,likely,very likely",
  "very poor|very bad,poor|bad,fair|average|ok,good,very good,excellent",
  "never,rarely|seldom,sometimes|occasionally,often|frequently,very often|usually,always",
  "much worse,worse,same|unchanged|no change,better,much better",
  "small,medium,large",
  "no|false,yes|true",
].map((scale) => scale.split(",").map((synonyms) => synonyms.split("|")));

/** A code before a label, as in "2 - fair", or the number that a label is. */
function getLeadingNumber(label: string): number {
  return Number(/^[+-]?\d+(\.\d+)?(e[+-]?\d+)?(?![\d.,\p{L}])/u.exec(label)?.[0] ?? NaN);
}

function getScaleRank(scale: string[][], label: string): number {
  const normalized = label.toLowerCase().replace(/[\s_]+/g, " ");
  const rank = scale.findIndex((synonyms) => synonyms.includes(normalized));
  return rank < 0 ? NaN : rank;
}

/** `labels` in ascending order, by their numbers or a common scale. Throws if neither gives each its own rank. */
export function inferLevelOrder(labels: string[], responseLabel: string): string[] {
  const rankings = [
    labels.map(getLeadingNumber),
    ...SCALES.map((scale) => labels.map((label) => getScaleRank(scale, label))),
  ];
  const ranks = rankings.find((ranking) => new Set(ranking.filter(Number.isFinite)).size === labels.length);
  if (ranks) return [...labels.keys()].sort((a, b) => ranks[a] - ranks[b]).map((index) => labels[index]);
  const orders = new Map([labels, labels.toSorted()].map((order) => [order.join(" < "), order]));
  throw new InputError(
    `The ordinal model needs the order of the levels of ${quoteText(responseLabel)}: ${formatList(labels.map(quoteText), 10)}. List them from lowest to highest.`,
    labels.length > 10 ? [] : [...orders].map(([label, levels]) => ({ label, change: { levels } })),
  );
}
