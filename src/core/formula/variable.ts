import { collectLeafNodes, type Expression, parseExpression, PositionedError } from "../expression/parse";
import { createFormulaError, PLAIN_NAME_PATTERN, type Token } from "./scan-formula";

/** What a formula's terms are products of: a column, `factor(...)` or an expression of columns. */
export interface FormulaVariable {
  /** As it stands in a quantity's name: "x" for `x` and `factor(x)`, "I(x^2)" for `I(x ^ 2)`. */
  label: string;
  /** As it can be written in a formula. */
  text: string;
  expression: Expression;
  /** Whether it is wrapped in `factor(...)`. A text column is a factor without that. */
  isFactor: boolean;
}

/** Functions of R's formulas that ours do not have. */
const UNSUPPORTED_FUNCTIONS = new Map([
  ["poly", "Write each power, as in x + I(x^2)."],
  ["scale", "Use the column itself: the answer does not depend on its center or units."],
  ["offset", "Give the column as the exposure."],
  ["cbind", "Name the column of successes here, and give the column of trials as the trials."],
  ["Surv", "Name the column of times here, and give the right-censored rows as an expression."],
  ["relevel", "Give the level as the baseline."],
  ["Error", "Write a random term, as in (1 | subject)."],
]);

const WHOLE_NAME_PATTERN = new RegExp(`^${PLAIN_NAME_PATTERN.source}$`, "u");

export function quoteColumnName(name: string): string {
  return WHOLE_NAME_PATTERN.test(name) ? name : `\`${name}\``;
}

function removeBlanks(text: string): string {
  return text.replace(/("[^"]*"|'[^']*'|`[^`]*`)|\s+/g, "$1");
}

export function parseVariable(source: string, { type, text, position }: Token): FormulaVariable {
  if (type === "name") {
    const name = text.trim().normalize();
    const expression: Expression = { type: "name", name, offset: 0 };
    return { label: name, text: quoteColumnName(name), expression, isFactor: false };
  }
  const argumentOffset = text.indexOf("(") + 1;
  const functionName = text.slice(0, argumentOffset - 1).trim();
  const hint = UNSUPPORTED_FUNCTIONS.get(functionName);
  if (hint) throw createFormulaError(source, position, `${functionName}(...) is not supported. ${hint}`);

  const isFactor = functionName === "factor" || functionName === "as.factor";
  const isWrapper = isFactor || functionName === "I";
  const body = isWrapper ? text.slice(argumentOffset, -1) : text;
  let expression: Expression;
  try {
    expression = parseExpression(body);
  } catch (error) {
    if (!(error instanceof PositionedError)) throw error;
    throw createFormulaError(source, position + (isWrapper ? argumentOffset : 0) + error.position, error.problem);
  }
  if (collectLeafNodes(expression).length === 0) throw createFormulaError(source, position, "this uses no column.");
  const label = removeBlanks(isFactor ? body : text)
    .replaceAll("`", "")
    .normalize();
  return {
    label,
    text: isFactor ? `factor(${removeBlanks(body)})` : removeBlanks(text).normalize(),
    expression,
    isFactor,
  };
}

export function listVariableColumns({ expression }: FormulaVariable): string[] {
  return [...new Set(collectLeafNodes(expression).map(({ name }) => name))];
}

/** The column, if `variable` is one, or `factor` of one. */
export function getVariableColumn({ expression }: FormulaVariable): string | undefined {
  return expression.type === "name" ? expression.name : undefined;
}
