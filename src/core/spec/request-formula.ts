import type { AnalysisRequest } from "./request";
import type { RequestChange } from "./request-change";
import { findNameIndex } from "../text/text";
import { type Formula, parseFormula, RESPONSE_INDEX } from "../formula/formula";
import { type ColumnRoles, formatRoleFormula, inferColumnRoles } from "../formula/roles";
import { type FormulaVariable, getVariableColumn, listVariableColumns, quoteColumnName } from "../formula/variable";

// Changes of a request between columns and a formula, and from one formula to another.

/** A table's column. `reference` is its name in a request. */
export interface TableColumn {
  reference: string;
  title: string;
  numeric: boolean;
}

export interface LabeledColumn extends TableColumn {
  /** The distinct values among its first rows, if there are few. */
  labels?: string[];
}

/** Whether `column` holds more than two labels, so that only the ordinal model can have it as the response. */
export function isRatingColumn({ numeric, labels = [] }: LabeledColumn): boolean {
  return !numeric && labels.length > 2;
}

/** Fields that describe the response, and lose their meaning with it. */
export const RESET_RESPONSE_FIELDS: RequestChange = {
  trials: undefined,
  exposure: undefined,
  leftCensored: undefined,
  rightCensored: undefined,
  levels: undefined,
  success: undefined,
};

/** `name` is a reference, a title in any letter case, or a one-based position. */
export function findTableColumn<T extends TableColumn>(columns: T[], name: string | undefined): T | undefined {
  if (name === undefined) return undefined;
  const titles = columns.map(({ title }) => title);
  return (
    columns.find(({ reference }) => reference === name) ??
    columns[findNameIndex(titles, name)] ??
    columns[Number(name) - 1]
  );
}

export function formatColumnVariable({ reference, numeric }: TableColumn, isFactor: boolean = false): string {
  return isFactor && numeric ? `factor(${quoteColumnName(reference)})` : quoteColumnName(reference);
}

export function parseRoleVariable(text: string): FormulaVariable {
  return parseFormula(`${text} ~ 1`).variables[RESPONSE_INDEX];
}

/** Whether `variable` has groups, and not a slope. */
export function isFactorVariable(variable: FormulaVariable, columns: TableColumn[]): boolean {
  return variable.isFactor || findTableColumn(columns, getVariableColumn(variable))?.numeric === false;
}

/** The formula of `request`, or the one that states its response and groups. `response` is the default column. */
export function getRequestFormula(request: AnalysisRequest, columns: TableColumn[], response?: string): string {
  if (request.formula !== undefined) return request.formula;
  const formatName = (name: string, isFactor?: boolean): string =>
    formatColumnVariable(findTableColumn(columns, name) ?? { reference: name, title: name, numeric: true }, isFactor);
  const values = formatName(request.columns?.at(-1) ?? response ?? "y");
  return formatRoleFormula({
    response: request.minus === undefined ? values : `I(${values} - ${formatName(request.minus)})`,
    compare: [...new Set(request.by?.map((name) => formatName(name, true)))],
    adjustFor: [],
    belongTo: [],
  });
}

function listFixedVariables({ variables, terms }: Formula): FormulaVariable[] {
  return variables.filter((_, index) => terms.some((term) => term.includes(index)));
}

function findFixedVariable(formula: Formula, name: string): FormulaVariable | undefined {
  const variables = listFixedVariables(formula);
  const findIndex = (key: "label" | "text"): number =>
    findNameIndex(
      variables.map((variable) => variable[key]),
      name,
    );
  return variables[findIndex("label")] ?? variables[findIndex("text")];
}

/** The variables that the answer is about: those in `by`, or else the first. */
function listFocusVariables(formula: Formula, by: string[] = []): FormulaVariable[] {
  const requested = by.map((name) => findFixedVariable(formula, name)).filter((variable) => variable !== undefined);
  return requested.length > 0 ? requested : listFixedVariables(formula).slice(0, 1);
}

export function inferRequestRoles(formula: Formula, by?: string[]): ColumnRoles | undefined {
  const labels = listFocusVariables(formula, by).map(({ label }) => label);
  return inferColumnRoles(formula, labels);
}

/** The `by` that makes `roles.compare` the subject of the answer. A formula's first term needs none. */
export function getRolesBy({ compare }: ColumnRoles, columns: TableColumn[]): string[] | undefined {
  const variables = compare.map(parseRoleVariable);
  const isCrossed = variables.length > 1 && variables.every((variable) => isFactorVariable(variable, columns));
  return isCrossed ? variables.map(({ label }) => label) : undefined;
}

/** The part of `request.by` that is still a factor in the typed `formula`. */
export function retainComparedFactors(request: AnalysisRequest, formula: Formula, columns: TableColumn[]): string[] {
  if (request.formula === undefined && request.by?.length === 1) return [];
  return (request.by ?? []).filter((name) => {
    const variable = findFixedVariable(formula, name);
    return variable && isFactorVariable(variable, columns);
  });
}

const joinTexts = (variables: FormulaVariable[]): string => variables.map(({ text }) => text).join();

/** Keeps each setting of `request` that means the same under `next`, and removes the others. */
function carrySettings(request: AnalysisRequest, previous: Formula, next: Formula, by?: string[]): RequestChange {
  const [oldResponse, newResponse] = [previous, next].map(({ variables }) => variables[RESPONSE_INDEX]);
  const hasSameFocus = joinTexts(listFocusVariables(previous, request.by)) === joinTexts(listFocusVariables(next, by));
  const hasSameQuestion = hasSameFocus && oldResponse.text === newResponse.text;
  const hasSameColumn = listVariableColumns(oldResponse).join() === listVariableColumns(newResponse).join();
  const losesVariable = previous.variables
    .slice(RESPONSE_INDEX + 1)
    .some(({ text }) => next.variables.every((variable) => variable.text !== text));
  const { baseline, threshold, relevant, relevantRatio, success, predict } = request;
  // A baseline in the form factor=level may belong to a factor that is not compared.
  const keepsBaseline = hasSameFocus && next.terms.length > 0 && !(losesVariable && baseline?.includes("="));
  return {
    ...(hasSameColumn ? { success } : RESET_RESPONSE_FIELDS),
    ...(!hasSameColumn && request.model === "binomial" && { model: undefined }),
    baseline: keepsBaseline ? baseline : undefined,
    threshold: hasSameQuestion ? threshold : undefined,
    relevant: hasSameQuestion ? relevant : undefined,
    relevantRatio: hasSameQuestion ? relevantRatio : undefined,
    predict: losesVariable ? undefined : predict,
    decisions: undefined,
    derive: undefined,
  };
}

/** Gives `request`, whose model `previous` states, the formula `next`. */
export function createFormulaChange(
  request: AnalysisRequest,
  previous: Formula,
  next: Formula,
  by?: string[],
): RequestChange {
  return {
    ...carrySettings(request, previous, next, by),
    formula: next.source,
    by: by?.length ? by : undefined,
    columns: undefined,
    minus: undefined,
  };
}

/** The response's column or difference of columns. Any other expression gives its first column. */
function getResponseColumns(response: FormulaVariable): Pick<AnalysisRequest, "columns" | "minus"> {
  const { expression } = response;
  if (expression.type === "binary" && expression.operator === "-") {
    const { left, right } = expression;
    if (left.type === "name" && right.type === "name") return { columns: [left.name], minus: right.name };
  }
  return { columns: listVariableColumns(response).slice(0, 1) };
}

/** Replaces the `formula` of `request` by its response, grouped by its compared factors. */
export function createColumnsChange(request: AnalysisRequest, formula: Formula, columns: TableColumn[]): RequestChange {
  const factors = listFocusVariables(formula, request.by).filter((variable) => isFactorVariable(variable, columns));
  const by = factors.map(getVariableColumn).filter((name) => name !== undefined);
  const fields = { ...getResponseColumns(formula.variables[RESPONSE_INDEX]), by: by.length > 0 ? by : undefined };
  const next = parseFormula(getRequestFormula({ ...request, ...fields, formula: undefined }, columns));
  return { ...carrySettings(request, formula, next, by), ...fields, formula: undefined, predict: undefined };
}
