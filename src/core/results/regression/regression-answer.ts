import { FAMILIES } from "../../families/families";
import { RESPONSE_INDEX } from "../../formula/formula";
import type { Estimand } from "../../models/estimand";
import type { RegressionFit } from "../../models/regression/regression-fit";
import { formatResponse, getMeanNoun, isMultiplicative } from "../../models/regression/marginal-means";
import { getMultipliedNoun, type Slopes } from "../../models/regression/slopes";
import { createIntervalFormatter, formatPercent, formatProbability } from "../../text/numbers";
import { capitalizeText, formatCount, formatInteger, formatList } from "../../text/text";
import type { Analysis } from "../analysis";
import { computeDecision } from "../decision";
import { type Estimate, getEstimate } from "../quantity-report";
import { formatRankingClause } from "../ranking-sentence";
import { formatColumnValue, formatConditions } from "./conditions";

/** The most slopes or shares that are spelled out. The table has the rest. */
const MAX_ITEMS = 3;
const MIN_STATED_SHARE = 0.0005;
/** An R² is qualified if chance alone would give more than this, and more than half of it. */
const MIN_CHANCE_SHARE = 0.02;

/** `conditions` precede `clause`, which starts with a word of ours, never with a column's name. */
function formatSentence(conditions: (string | false | undefined)[], clause: string): string {
  return `${capitalizeText([...conditions, clause].filter(Boolean).join(", "))}.`;
}

/** Writes the answer of a formula model in the data's terms. */
class AnswerWriter {
  private hasStatedLevel = false;

  constructor(
    private readonly analysis: Analysis,
    private readonly fit: RegressionFit,
  ) {}

  write(): string[] {
    const { slopes } = this.fit;
    const focus = slopes.filter(({ overall }) => overall);
    const moderated = slopes.filter(
      ({ overall, cellFactors }) => !overall && cellFactors.some((index) => this.fit.factors.includes(index)),
    );
    return [
      ...this.formatMeans(),
      ...[...focus, ...moderated.slice(0, MAX_ITEMS)].flatMap((slope) => this.formatSlopes(slope)),
      ...this.formatPredictions(),
      ...this.formatUnits(),
      ...this.formatExplainedVariance(),
    ];
  }

  private getEstimate({ name }: Estimand): Estimate {
    return getEstimate(this.analysis, this.analysis.getQuantity(name));
  }

  /** "0.4 (0.1 to 0.7)". The first interval of the answer states its probability. */
  private formatEstimate(estimand: Estimand, formatValue?: (value: number) => string): string {
    const { median, eti } = this.getEstimate(estimand);
    const format = formatValue ?? createIntervalFormatter(eti);
    // Shares near 0 or 1 all read "under 0.1%" or "over 99.9%".
    if (format(eti[0]) === format(eti[1])) return format(median);
    const level = this.hasStatedLevel ? "" : `${formatPercent(this.analysis.summary.level)} interval `;
    this.hasStatedLevel = true;
    return `${format(median)} (${level}${format(eti[0])} to ${format(eti[1])})`;
  }

  /** `words` name the sides below and above no effect. */
  private formatDirection({ name, isRatio = false }: Estimand, subject: string, words: [string, string]): string {
    const rule = { threshold: Number(isRatio), byFactor: isRatio };
    const { pAbove } = computeDecision(this.analysis, this.analysis.getQuantity(name), rule);
    return `The probability that ${subject} is ${words[Number(pAbove >= 0.5)]} is ${formatProbability(Math.max(pAbove, 1 - pAbove))}.`;
  }

  /** With a link, the mean at effects of 0 is not the mean over units. */
  private formatTypicalUnit(
    groupNames: string[] = this.fit.data.randomTerms.map(({ groupName }) => groupName),
  ): string | false {
    const hasLink = FAMILIES[this.fit.data.model.family].link !== "identity";
    return hasLink && groupNames.length > 0 && `for a typical ${formatList([...new Set(groupNames)])}`;
  }

  private formatMeans(): string[] {
    const { marginalMeans, factors, data } = this.fit;
    if (!marginalMeans) return [];
    const { means, comparisons, estimands } = marginalMeans;
    if (comparisons.length === 0) {
      const estimated = data.categories ? estimands.filter(({ kind }) => kind === "p") : means;
      return estimated.map((mean) =>
        formatSentence([this.formatTypicalUnit()], `${mean.subject} is ${this.formatEstimate(mean)}`),
      );
    }
    const isProbability = FAMILIES[data.model.family].meanName === "p";
    const conditions = [formatConditions(this.fit, factors, !isProbability), isProbability && this.formatTypicalUnit()];
    const ranking = formatRankingClause(this.analysis);
    this.hasStatedLevel ||= ranking !== undefined;
    if (ranking) return [formatSentence(conditions, ranking)];
    return comparisons.map(({ diff, ratio, oddsRatio }) => {
      const main = (isMultiplicative(data) ? ratio : data.categories ? oddsRatio : diff) as Estimand;
      const estimate = this.formatEstimate(main);
      const odds = isProbability ? `, an odds ratio of ${this.formatEstimate(oddsRatio as Estimand)}` : "";
      const sides: [string, string] = [`lower in ${main.comparedLabel}`, `higher in ${main.comparedLabel}`];
      return `${formatSentence(conditions, `${main.subject} is ${estimate}${odds}`)} ${this.formatDirection(main, "it", sides)}`;
    });
  }

  /** "each unit of Days adds 10.5 (7.1 to 13.9) to Reaction", and for log(dose) "each doubling of dose adds …". */
  private formatEffect({ axis }: Slopes, effect: Estimand): string {
    const { data } = this.fit;
    const { column, doublingStep: step = 1 } = axis.logarithm ?? {};
    const [noun, response] = [getMultipliedNoun(data), formatResponse(data)];
    const scale = (value: number): number => (noun ? value ** step : value * step);
    const { median, eti } = this.getEstimate(effect);
    const format = createIntervalFormatter([scale(eti[0]), scale(eti[1])]);
    const estimate = this.formatEstimate(effect, (value) => format(scale(value)));
    const predicate = noun
      ? `multiplies the ${noun} of ${response} by ${estimate}`
      : median < 0
        ? `changes ${response} by ${estimate}`
        : `adds ${estimate} to ${response}`;
    return `each ${column ? `doubling of ${column}` : `unit of ${axis.label}`} ${predicate}`;
  }

  private formatSlopes(slopes: Slopes): string[] {
    const { axis, overall, byCell, cellFactors, midpoints } = slopes;
    const column = this.fit.data.columns.get(axis.logarithm?.column ?? axis.label);
    const tangent =
      axis.tangent && column?.type === "numeric" && `near ${axis.label} = ${formatColumnValue(column.mean, column)}`;
    const sentences: string[] = [];
    if (overall) {
      const sentence = formatSentence(
        [tangent, formatConditions(this.fit, axis.variables, true)],
        this.formatEffect(slopes, overall),
      );
      sentences.push(`${sentence} ${this.formatDirection(overall, "the slope", ["negative", "positive"])}`);
    }
    const cellColumns = cellFactors.map((index) => this.fit.data.model.formula.variables[index].label);
    const conditions = [tangent, formatConditions(this.fit, axis.variables, true, cellColumns)];
    for (const { cell, effect, difference } of byCell.slice(0, MAX_ITEMS + 1)) {
      const sentence = formatSentence([`in ${cell.phrase}`, ...conditions], this.formatEffect(slopes, effect));
      const direction =
        difference &&
        this.formatDirection(difference, "this slope", [
          `below that in ${byCell[0].cell.phrase}`,
          `above that in ${byCell[0].cell.phrase}`,
        ]);
      sentences.push([sentence, direction].filter(Boolean).join(" "));
    }
    if (byCell.length > MAX_ITEMS + 1)
      sentences.push(`The table has the slopes of all ${formatInteger(byCell.length)} groups.`);
    const midpointConditions = [
      formatConditions(this.fit, axis.variables, false, cellColumns),
      this.formatTypicalUnit(),
    ];
    // A midpoint far outside the data says nothing about them.
    const isWithinData = (midpoint: Estimand): boolean => {
      const { median } = this.getEstimate(midpoint);
      return column?.type !== "numeric" || (median >= column.min && median <= column.max);
    };
    for (const midpoint of midpoints.filter(isWithinData).slice(0, MAX_ITEMS + 1)) {
      sentences.push(formatSentence(midpointConditions, `${midpoint.subject} is ${this.formatEstimate(midpoint)}`));
    }
    return sentences;
  }

  private formatPredictions(): string[] {
    const { data, predictions } = this.fit;
    return predictions.map(({ setting, extrapolated, newGroupings, mean, nextValue }) => {
      const given = [...setting].map(([name, value]) => `${name} = ${value}`);
      const conditions = [
        given.length > 0 && `at ${formatList(given, Infinity)}`,
        formatConditions(this.fit, [], false, [...setting.keys()]),
      ];
      conditions.push(this.formatTypicalUnit(newGroupings));
      const clauses = [`the ${getMeanNoun(data)} of ${formatResponse(data)} is ${this.formatEstimate(mean)}`];
      if (nextValue) {
        const { eti } = this.getEstimate(nextValue);
        const [low, high] = eti.map(
          FAMILIES[data.model.family].isDiscrete ? formatInteger : createIntervalFormatter(eti),
        );
        const unit = newGroupings.length > 0 ? ` from a new ${formatList(newGroupings)}` : "";
        const probability = `${FAMILIES[data.model.family].isDiscrete ? "at least " : ""}${formatPercent(this.analysis.summary.level)}`;
        clauses.push(`and a new value${unit} lies between ${low} and ${high} with ${probability} probability`);
      }
      const warning =
        extrapolated.length > 0 ? ` This extrapolates beyond the data's range of ${formatList(extrapolated)}.` : "";
      return formatSentence(conditions, clauses.join(", ")) + warning;
    });
  }

  private formatUnits(): string[] {
    const { data, shares } = this.fit;
    const unitCounts = new Map(data.randomTerms.map(({ groupName, levels }) => [groupName, levels.length]));
    const variance = data.model.formula.terms.length > 0 ? "remaining variance" : "variance";
    return [...unitCounts].map(([groupName, unitCount]) => {
      const share = shares.groupings.find(({ label }) => label === groupName)?.estimand;
      const clause = share
        ? `, which account for ${this.formatEstimate(share, formatProbability)} of the ${variance}`
        : "";
      return `The ${formatCount(data.rowCount, "row")} fall in ${formatInteger(unitCount)} levels of ${groupName}${clause}.`;
    });
  }

  private formatExplainedVariance(): string[] {
    const { data, shares } = this.fit;
    if (!shares.explained) return [];
    const { formula, family } = data.model;
    const response = `${family === "lognormal" ? "the logarithm of " : ""}${formula.variables[RESPONSE_INDEX].label}`;
    const terms = data.randomTerms.length > 0 ? "fixed terms explain" : "model explains";
    const sentence = `The ${terms} ${this.formatEstimate(shares.explained, formatProbability)} of the variance of ${response} (R²).`;
    // Each coefficient adds σ²/n to the variance of Xb once through its estimate, and once through its uncertainty.
    const slopeCount = data.fixedColumns.length - 1;
    const chanceShare = (2 * slopeCount) / (data.observationCount + slopeCount);
    if (
      slopeCount > 1 &&
      data.isExact &&
      chanceShare > Math.max(MIN_CHANCE_SHARE, this.getEstimate(shares.explained).median / 2)
    ) {
      return [
        `${sentence} With ${formatCount(slopeCount + 1, "coefficient")}, unrelated columns would give about ${formatProbability(chanceShare)}.`,
      ];
    }
    const largest = shares.terms
      .map(({ label, estimand }) => ({ label, share: this.getEstimate(estimand).median }))
      .filter(({ share }) => share >= MIN_STATED_SHARE)
      .sort((a, b) => b.share - a.share)
      .slice(0, MAX_ITEMS)
      .map(({ label, share }, index) => `${label} ${index === 0 ? "adds " : ""}${formatProbability(share)}`);
    return [largest.length > 0 ? `${sentence} Given the other terms, ${formatList(largest)}.` : sentence];
  }
}

export function formatRegressionAnswer(analysis: Analysis, fit: RegressionFit): string[] {
  return new AnswerWriter(analysis, fit).write();
}
