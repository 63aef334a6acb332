import type { Column, DataFrame } from "../../data/data-frame";
import { InputError } from "../../errors";
import type { CodedColumn, VariableLevels } from "../../formula/coding";
import { evaluateVariable, normalizeNumeral } from "../../formula/evaluate-variables";
import { getVariableColumn, listVariableColumns } from "../../formula/variable";
import { LIMITS } from "../../limits";
import { mean } from "../../math/moments";
import { formatInteger, formatList } from "../../text/text";
import type { RegressionData } from "./regression-data";
import type { ColumnSummary } from "./table-summary";

// As in R's emmeans: what a setting leaves open is at its mean if it is a numeric column, and averaged in equal shares
// if it is a factor.

/** Values by the name of a column, or by the label of a variable. */
export type Setting = Map<string, number | string>;

/** A combination of factors' levels. */
export interface Cell {
  label: string;
  /** As sentences name it. A number alone would not say what it is: "cyl 6". */
  phrase: string;
  setting: Setting;
}

function listCombinations<T>(choices: T[][]): T[][] {
  return choices.reduce<T[][]>(
    (lists, values) => values.flatMap((value) => lists.map((list) => [...list, value])),
    [[]],
  );
}

/** A row for each combination of the levels that `setting` leaves open in `names`. */
function createGridFrame(data: RegressionData, names: string[], setting: Setting): DataFrame {
  const summaries = names.map((name) => data.columns.get(name) as ColumnSummary);
  const choices = summaries.map((summary, index): (number | string)[] => {
    const value = setting.get(names[index]);
    return value !== undefined ? [value] : summary.type === "numeric" ? [summary.mean] : summary.levels;
  });
  const rows = listCombinations(choices.map((values) => [...values.keys()]));
  const createColumn = (index: number): Column =>
    summaries[index].type === "numeric"
      ? { type: "numeric", values: new Float64Array(rows.length).fill(Number(choices[index][0])) }
      : { type: "factor", codes: Int32Array.from(rows, (row) => row[index]), levels: choices[index].map(String) };
  const columns = new Map(names.map((name, index) => [name, createColumn(index)]));
  return { rowCount: rows.length, columns, sourceLines: new Float64Array(rows.length) };
}

/** A numeric variable's value, or a factor's level, which is `undefined` if it is averaged over. */
export function evaluateAtSetting(data: RegressionData, index: number, setting: Setting): number | string | undefined {
  const variable = data.model.formula.variables[index];
  const isFactor = data.levels[index] !== null;
  const value = setting.get(variable.label);
  if (value !== undefined) return variable.isFactor ? normalizeNumeral(String(value)) : value;
  const names = listVariableColumns(variable);
  if (isFactor && (getVariableColumn(variable) !== undefined || !names.every((name) => setting.has(name))))
    return undefined;
  const column = evaluateVariable(variable, createGridFrame(data, names, setting));
  return column.type === "numeric" ? mean(column.values) : column.levels[0];
}

/**
 * The row of the design matrix for `setting`, except for the numeric variables in `overrides`, by index. A level that the
 * data do not have gives NaN.
 */
export function encodeSetting(
  data: RegressionData,
  columns: CodedColumn[],
  setting: Setting,
  overrides: [variable: number, value: number][] = [],
): Float64Array {
  const values = new Map<number, number | string | undefined>(overrides);
  const evaluatePart = ({ variable, level }: CodedColumn["parts"][number]): number => {
    if (!values.has(variable)) values.set(variable, evaluateAtSetting(data, variable, setting));
    const [value, levels] = [values.get(variable), data.levels[variable]];
    if (!levels) return value as number;
    if (value === undefined) return 1 / levels.length;
    return levels.includes(value as string) ? Number(value === level) : NaN;
  };
  return Float64Array.from(columns, ({ parts }) => parts.reduce((product, part) => product * evaluatePart(part), 1));
}

export function countCells(levels: VariableLevels, factors: number[]): number {
  return factors.reduce((count, index) => count * (levels[index] as string[]).length, 1);
}

/** The first factor varies fastest. Without factors there is one cell, with an empty label. */
export function listCells({ model }: RegressionData, levels: VariableLevels, factors: number[]): Cell[] {
  const labels = factors.map((index) => model.formula.variables[index].label);
  const cellCount = countCells(levels, factors);
  if (cellCount > LIMITS.groups) {
    throw new InputError(
      `${formatList(labels)} have ${formatInteger(cellCount)} combinations, and the limit on groups is ${LIMITS.groups}. Compare fewer factors.`,
    );
  }
  return listCombinations(factors.map((index) => levels[index] as string[])).map((combination) => ({
    label: combination.join(":"),
    phrase: combination.map((level, index) => (/\p{L}/u.test(level) ? level : `${labels[index]} ${level}`)).join(":"),
    setting: new Map(combination.map((level, index) => [labels[index], level])),
  }));
}
