import type { FactorColumn } from "../../data/data-frame";
import { combineFactors, toFactor } from "../../data/frame-operations";
import { getVariableColumn, quoteColumnName } from "../../formula/variable";
import { extent, maxBy, sum } from "../../math/arrays";
import { formatCount, quoteText } from "../../text/text";
import type { Alternative, DesignIssue } from "./design-issue";
import {
  areCounts,
  type DesignTable,
  listTwoValues,
  type OtherColumn,
  selectFilledRows,
  splitWords,
} from "./design-table";

const FREQUENCY_NAME_PATTERN = /\bfreq(s|uency|uencies)?\b/;
const COUNT_NAME_PATTERN =
  /^(n|num|number|total|cases|people|persons|patients|respondents|students|weights?)$|\b(counts?|tally)\b/;
const OUTCOME_PATTERN =
  /^(yes|y|true|success\w*|admit\w*|accept\w*|surviv\w*|pass\w*|positive|convert\w*|cured|improved|recovered|died|dead|outcome|result|response)$/;
/** The share of all combinations of labels that a table of frequencies has rows for, by what its column is called. */
const MIN_FILL = { frequency: 0, count: 0.5, other: 0.75 };
const MAX_OUTCOME_COLUMNS = 2;

function classifyName(words: string): keyof typeof MIN_FILL {
  return FREQUENCY_NAME_PATTERN.test(words) ? "frequency" : COUNT_NAME_PATTERN.test(words) ? "count" : "other";
}

/**
 * Whether each combination of `factors` occurs once, and they are crossed. A factor that splits no combination of those
 * before it, such as a code beside its label, is ignored only if `allowsRedundant`.
 */
function isCrossTabulation(factors: FactorColumn[], minFill: number, allowsRedundant: boolean): boolean {
  const rowCount = factors[0].codes.length;
  let [combined, cellCount] = [factors[0], factors[0].levels.length];
  for (const factor of factors.slice(1)) {
    const next = combineFactors([combined, factor]);
    if (next.levels.length > combined.levels.length) cellCount *= factor.levels.length;
    else if (!allowsRedundant && factor.levels.length > 1) return false;
    if (rowCount < minFill * cellCount) return false;
    combined = next;
  }
  return combined.levels.length === rowCount;
}

/** The model's columns from `firstIndex` on, then the others but `excluded`, those with the fewest labels first. */
function listFactors({ frame, others }: DesignTable, firstIndex: number, excluded?: OtherColumn): FactorColumn[] {
  const otherFactors = others.filter((other) => other !== excluded).map(({ column }) => toFactor(column));
  return [
    ...[...frame.columns.values()].slice(firstIndex).map(toFactor),
    ...otherFactors.sort((a, b) => a.levels.length - b.levels.length),
  ];
}

/** Whether the response has few values, or steps through a range as the bins of a histogram do. */
function isTabulated({ response }: DesignTable): boolean {
  const distinct = Float64Array.from(new Set(response)).sort();
  if (2 * distinct.length <= response.length || distinct.length <= 2) return true;
  const [minStep] = extent(distinct.subarray(1).map((value, index) => value - distinct[index]));
  return distinct[distinct.length - 1] - distinct[0] <= 1.5 * minStep * distinct.length;
}

function holdsFrequencies(table: DesignTable, other: OtherColumn): boolean {
  const { column } = other;
  const kind = classifyName(other.words);
  if (column.type !== "numeric" || !areCounts(column.values) || !(extent(column.values)[1] > 1)) return false;
  const { rowCount } = table.frame;
  if (kind !== "frequency" && !isTabulated(table)) return false;
  if (kind === "other") {
    // Without a telling name, the counts must be many, unequal, and no numbering of the rows.
    const [[min, max], distinctCount] = [extent(column.values), new Set(column.values).size];
    const isNumbering = distinctCount === rowCount && max - min < rowCount;
    if (rowCount < 4 || !table.groups || isNumbering || 2 * distinctCount <= rowCount || max < 3 * min) return false;
  }
  return isCrossTabulation(listFactors(table, 0, other), MIN_FILL[kind], kind !== "other");
}

function describeTotal(title: string, counts: Float64Array): string {
  return `Each combination of the other columns occurs once, so ${title} looks like a column of frequencies: ${formatCount(counts.length, "row")} that stand for ${formatCount(sum(counts), "observation")}.`;
}

function isOutcome(other: OtherColumn): boolean {
  return [other.words, ...(listTwoValues(other) ?? []).map(splitWords)].some((words) => OUTCOME_PATTERN.test(words));
}

/** With `by`, the outcome is compared between that column's groups, and no longer between the present ones. */
function createOutcomeAlternative(
  { model }: DesignTable,
  weights: string,
  outcome: OtherColumn,
  by?: OtherColumn,
): Alternative {
  const labels = listTwoValues(outcome) as [string, string];
  const success = labels.find((label) => OUTCOME_PATTERN.test(splitWords(label))) ?? labels[1];
  const { source } = model.formula;
  const response = model.hasFormula
    ? { formula: `${quoteColumnName(outcome.name)} ${source.slice(source.indexOf("~"))}` }
    : { columns: [outcome.name], ...(by && { by: [by.name] }) };
  return {
    label: `Analyse ${outcome.title}${by ? ` by ${by.title}` : ""}, weighted by ${weights}`,
    condition: `with ${weights} as the frequencies and ${quoteText(success)} counting as 1`,
    change: { ...response, weights, success, model: undefined },
    changesGroups: by !== undefined,
  };
}

/** The one column that makes the groups, if it looks like the outcome itself. */
function findGroupingOutcome({ model, frame, groups }: DesignTable): OtherColumn | undefined {
  if (!groups || model.hasFormula || frame.columns.size !== 2) return undefined;
  const [, name] = frame.columns.keys();
  const grouping = { name, title: name, words: splitWords(name), column: groups };
  return groups.levels.length === 2 && isOutcome(grouping) ? grouping : undefined;
}

function listOutcomeAlternatives(table: DesignTable, weights: string, outcomes: OtherColumn[]): Alternative[] {
  const named = outcomes.find(isOutcome);
  if (named) return [createOutcomeAlternative(table, weights, named)];
  const grouping = findGroupingOutcome(table);
  if (!grouping || table.others.length === 0)
    return outcomes.slice(0, MAX_OUTCOME_COLUMNS).map((outcome) => createOutcomeAlternative(table, weights, outcome));
  const by = maxBy(table.others, ({ column }) => -toFactor(column).levels.length);
  return [createOutcomeAlternative(table, weights, grouping, by)];
}

/** The response is the frequencies, and the outcome another column. */
function detectFrequencyResponse(table: DesignTable): DesignIssue | undefined {
  const { model, response, others } = table;
  const name = getVariableColumn(model.formula.variables[0]);
  // A model of counts on a table of frequencies is a log-linear model, and is meant.
  if (name === undefined || !["normal", "student", "lognormal"].includes(model.family)) return undefined;
  const kind = classifyName(splitWords(name).replace(/^weights?$/, ""));
  const outcomes = others.filter((other) => listTwoValues(other) && selectFilledRows(table, other));
  const hasNamedOutcome = outcomes.some(isOutcome) || (others.length > 0 && findGroupingOutcome(table) !== undefined);
  if (kind !== "frequency" && !hasNamedOutcome && (kind === "other" || outcomes.length === 0)) return undefined;
  const [min, max] = extent(response);
  if (!areCounts(response) || (kind === "other" && max < 3 * min)) return undefined;
  const factors = listFactors(table, 1);
  const isCrossed = factors.every(({ levels }) => levels.length < response.length);
  if (!isCrossed || !isCrossTabulation(factors, MIN_FILL[kind], kind !== "other")) return undefined;
  const alternatives = listOutcomeAlternatives(table, name, outcomes);
  return {
    code: "frequency-column",
    column: name,
    evidence: `${describeTotal(name, response)} Its mean says how large the cells are, and nothing about an outcome.`,
    advice: alternatives.length > 0 ? undefined : `Analyse another column, with ${name} as the weights.`,
    alternatives,
    changesUnits: true,
  };
}

/** A column that says how many times each row stands. It may be the response. */
export function detectFrequencies(table: DesignTable): DesignIssue | undefined {
  const { weights, trials, exposure } = table.model;
  if ((weights ?? trials ?? exposure) !== undefined) return undefined;
  const other = table.others.find((candidate) => holdsFrequencies(table, candidate));
  if (other?.column.type !== "numeric") return detectFrequencyResponse(table);
  return {
    code: "frequency-column",
    column: other.name,
    evidence: `${describeTotal(other.title, other.column.values)} The model counts each row once.`,
    alternatives: [
      {
        label: `Weight the rows by ${other.title}`,
        condition: `weighted by ${other.title}`,
        change: { weights: other.name },
      },
    ],
  };
}
