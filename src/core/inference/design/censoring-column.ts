import { toFactor } from "../../data/frame-operations";
import { quoteColumnName } from "../../formula/variable";
import { quoteText } from "../../text/text";
import type { Alternative, DesignIssue } from "./design-issue";
import { type DesignTable, listTwoValues, type OtherColumn, splitWords } from "./design-table";

/** Tables use these for either value: in R's `MASS::gehan`, cens = 1 is an event. */
const CENSORING_NAME_PATTERN = /\b(cens|censor(ed|ing)?|cnsr)\b/;
const EVENT_NAME_PATTERN = /\b(f?status|fustat|event|dead|died|death|fail(ed|ure)?|relapsed?|observed|churn(ed)?)\b/;
const DETECTION_NAME_PATTERN = /\b(non ?detect(ed|s)?|bdl|bl?oq|blq|below (lod|loq|limit|detection))\b/;
const CENSORED_LABEL_PATTERN = /^(cens\w*|alive|living|lost\b.*|withdrawn|ongoing|running|suspended|no event)$/;
const EVENT_LABEL_PATTERN = /^(event|dead|died|death|deceased|fail\w*|relapse\w*|observed|uncensored|churn\w*)$/;
const TRUE_LABEL_PATTERN = /^(yes|y|true|t)$/;
const TIME_NAME_PATTERN = /time|surviv|duration|tenure|follow|\b(days|weeks|months|years|hours|cycles|life)\b/;

/** The index of the value that marks censored rows, as far as the labels say so themselves. */
function findCensoredLabel(labels: string[]): number | undefined {
  const [censored, event] = [CENSORED_LABEL_PATTERN, EVENT_LABEL_PATTERN].map((pattern) =>
    labels.findIndex((label) => pattern.test(splitWords(label))),
  );
  return censored >= 0 ? censored : event >= 0 ? 1 - event : undefined;
}

/** Whether some group has no uncensored row if `label` marks the censored ones. */
function censorsWholeGroup({ groups }: DesignTable, { column }: OtherColumn, label: string): boolean {
  const { codes, levels } = toFactor(column);
  const observedGroups = new Set(groups?.codes.filter((_, row) => levels[codes[row]] !== label));
  return observedGroups.size < (groups?.levels.length ?? 0);
}

function testCandidate(table: DesignTable, other: OtherColumn): DesignIssue | undefined {
  const [isAmbiguous, namesEvent, isLeft] = [CENSORING_NAME_PATTERN, EVENT_NAME_PATTERN, DETECTION_NAME_PATTERN].map(
    (pattern) => pattern.test(other.words),
  );
  const labels = isAmbiguous || namesEvent || isLeft ? listTwoValues(other) : undefined;
  if (!labels) return undefined;
  const response = table.model.formula.variables[0].label;
  const isNumeric = other.column.type === "numeric";
  const trueIndex = isNumeric ? 1 : labels.findIndex((label) => TRUE_LABEL_PATTERN.test(splitWords(label)));
  const labelledIndex = findCensoredLabel(labels);
  // A status may as well be married or single.
  const isFlag = trueIndex >= 0 || labelledIndex !== undefined || TIME_NAME_PATTERN.test(splitWords(response));
  if (!isFlag && !isAmbiguous) return undefined;

  const namedIndex = trueIndex < 0 ? undefined : isAmbiguous || isLeft ? trueIndex : 1 - trueIndex;
  const likelyIndex = labelledIndex ?? namedIndex ?? 0;
  const isCertain = labelledIndex !== undefined || (namedIndex !== undefined && !isAmbiguous);
  const alternatives = [likelyIndex, 1 - likelyIndex].map((index): Alternative => {
    const label = labels[index];
    const value = isNumeric ? label : quoteText(label);
    const literal = isNumeric ? label : label.includes('"') ? `'${label}'` : `"${label}"`;
    return {
      label: `${other.title} = ${value} is censored`,
      condition: `if ${other.title} = ${value} marks the censored rows`,
      change: {
        [isLeft ? "leftCensored" : "rightCensored"]: `${quoteColumnName(other.name)} == ${literal}`,
        // Times and concentrations are positive and skewed, and the normal model would put some below 0.
        model: "lognormal",
      },
      isUnlikely: (isCertain && index !== likelyIndex) || censorsWholeGroup(table, other, label),
    };
  });
  return {
    code: "censoring-column",
    column: other.name,
    evidence: `${other.title} looks like a censoring flag: in some rows ${response} would be only ${isLeft ? "an upper" : "a lower"} bound, but the model takes every value as exact.`,
    alternatives: alternatives.sort((a, b) => Number(a.isUnlikely) - Number(b.isUnlikely)),
  };
}

/** A two-valued column whose name says that some values of a positive response are bounds. */
export function detectCensoring(table: DesignTable): DesignIssue | undefined {
  const { family, leftCensored, rightCensored } = table.model;
  const isContinuous = family === "normal" || family === "lognormal" || family === "student";
  if (!isContinuous || (leftCensored ?? rightCensored) !== undefined || table.response.some((value) => value <= 0))
    return undefined;
  return table.others.map((other) => testCandidate(table, other)).find((issue) => issue !== undefined);
}
