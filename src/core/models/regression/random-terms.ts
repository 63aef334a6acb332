import type { DataFrame, FactorColumn } from "../../data/data-frame";
import { combineFactors, recodeFactor, toFactor } from "../../data/frame-operations";
import { InputError } from "../../errors";
import {
  buildDesignBlock,
  type CodedColumn,
  codeColumns,
  countTermColumns,
  type VariableLevels,
} from "../../formula/coding";
import type { RandomTerm } from "../../formula/design";
import { evaluateVariable } from "../../formula/evaluate-variables";
import { type Formula, formatTermLabel, type RandomTermFormula } from "../../formula/formula";
import { LIMITS } from "../../limits";
import { extent, sum } from "../../math/arrays";
import { formatInteger, quoteText } from "../../text/text";

/** How a random term is built from rows. */
export interface RandomTermCoding {
  group: number[];
  groupName: string;
  levels: string[];
  /** The number of rows of each level. */
  rowCounts: number[];
  columns: CodedColumn[];
  isCorrelated: boolean;
}

export function evaluateGrouping({ variables }: Formula, group: number[], frame: DataFrame): FactorColumn {
  return combineFactors(group.map((index) => toFactor(evaluateVariable(variables[index], frame))));
}

function validateUnits(
  formula: Formula,
  term: RandomTermFormula,
  units: string[],
  variableLevels: VariableLevels,
): void {
  const name = formatTermLabel(formula, term.group);
  if (units.length === 1) {
    throw new InputError(
      `The grouping ${name} has only one level, ${quoteText(units[0])}, in the rows that are used. Drop its random term.`,
    );
  }
  if (new Set(units).size < units.length) {
    throw new InputError(
      `Two units of ${name} have the same name, because their labels contain colons. Replace the colons.`,
    );
  }
  const isFixedFactor = formula.terms.some(
    (fixed) =>
      fixed.length === term.group.length && fixed.every((index) => term.group.includes(index) && variableLevels[index]),
  );
  if (isFixedFactor && term.hasIntercept) {
    throw new InputError(
      `${name} is both a fixed factor and the grouping of a random intercept, which explain the same differences. Drop one of them.`,
    );
  }
  const columnCount = sum(countTermColumns(term, variableLevels)) + Number(term.hasIntercept);
  if (columnCount > LIMITS.randomTermColumns) {
    throw new InputError(
      `The random term of ${name} has ${formatInteger(columnCount)} effects for each unit, and the limit is ${LIMITS.randomTermColumns}. Drop slopes, or write a factor's levels as units: (1 | ${name}:factor).`,
    );
  }
}

/** With `hasSigma`, a grouping must have fewer units than `observationCount`. */
export function codeRandomTerms(
  formula: Formula,
  variableLevels: VariableLevels,
  frame: DataFrame,
  observationCount: number,
  hasSigma: boolean,
): RandomTermCoding[] {
  const effectKeys = new Set<string>();
  const codings = formula.randomTerms.map((term) => {
    const { group, isCorrelated } = term;
    const groupName = formatTermLabel(formula, group);
    const { levels, codes } = evaluateGrouping(formula, group, frame);
    validateUnits(formula, term, levels, variableLevels);
    if (hasSigma && levels.length === observationCount) {
      throw new InputError(
        `The grouping ${groupName} has only one row for each of its ${formatInteger(levels.length)} levels, so its variation cannot be told from the residual. Drop its random term.`,
      );
    }
    const columns = codeColumns(formula, term, variableLevels);
    for (const { name } of columns) {
      const key = `${[...group].sort().join()} ${name}`;
      if (effectKeys.has(key)) {
        throw new InputError(
          `Two random terms give each ${groupName} its own ${name}. Join them, as in (1 + x | ${groupName}), or write (0 + x | ${groupName}).`,
        );
      }
      effectKeys.add(key);
    }
    const rowCounts = levels.map(() => 0);
    for (const code of codes) rowCounts[code]++;
    return { group, groupName, levels, rowCounts, columns, isCorrelated };
  });
  const effectCount = sum(codings.map(({ levels, columns }) => levels.length * columns.length));
  if (effectCount > LIMITS.randomEffects) {
    const names = [...new Set(codings.map(({ groupName }) => groupName))].join(", ");
    throw new InputError(
      `The random terms of ${names} have ${formatInteger(effectCount)} effects, and the limit is ${formatInteger(LIMITS.randomEffects)}. Drop a term or a slope, or filter the rows.`,
    );
  }
  return codings;
}

export function buildRandomTerm(formula: Formula, coding: RandomTermCoding, frame: DataFrame): RandomTerm {
  const { group, groupName, levels, columns, isCorrelated } = coding;
  const { codes } = recodeFactor(evaluateGrouping(formula, group, frame), levels);
  return { ...buildDesignBlock(formula, columns, frame), groupName, levels, codes, isCorrelated };
}

export function requireVaryingSlopes({ groupName, columnNames, values, hasIntercept, codes }: RandomTerm): void {
  for (let column = Number(hasIntercept); column < columnNames.length; column++) {
    const [min, max] = extent(values.subarray(column * codes.length, (column + 1) * codes.length));
    if (min < max) continue;
    throw new InputError(
      `The slope ${columnNames[column]} of ${groupName} has the same value in every row. Drop it from the random term.`,
    );
  }
}
