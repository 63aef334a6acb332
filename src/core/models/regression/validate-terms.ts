import { InputError } from "../../errors";
import {
  type CodedColumn,
  codeColumns,
  countTermColumns,
  getColumnTerm,
  type VariableLevels,
} from "../../formula/coding";
import { type Formula, formatTermLabel, type Term } from "../../formula/formula";
import { LIMITS } from "../../limits";
import { maxBy, range, sum } from "../../math/arrays";
import { formatCount, formatInteger, formatList, quoteText } from "../../text/text";
import { type CrossProducts, getColumnKey } from "./cross-products";
import type { LeastSquaresSolver } from "./least-squares";

// Refusals of fixed terms. Each names the term and the remedy.

/** Past this ratio of a column's minimum to its range, the offset is the likely cause of a collinear interaction. */
const MAX_RELATIVE_OFFSET = 1e6;

/** The squares of the values, and the products of those, must fit in a double. */
const MAX_MAGNITUDE = 1e70;

function formatIdentifierRemedy({ variables }: Formula, index: number): string {
  const { text, label, isFactor } = variables[index];
  const asNumber = isFactor ? ` If it is a measurement, write it without factor(...).` : "";
  return `If rows with the same ${label} belong together, write (1 | ${text}); otherwise drop the term.${asNumber}`;
}

function findLargestTerm(formula: Formula, columnCounts: number[]): string {
  const index = maxBy(range(columnCounts.length), (termIndex) => columnCounts[termIndex]);
  return `${formatTermLabel(formula, formula.terms[index])}, which has ${formatInteger(columnCounts[index])}`;
}

/** Also applies to a part of the table, so that a large one is refused at its first chunk. */
export function requireFewLevels(formula: Formula, levels: VariableLevels): void {
  const index = levels.findIndex((variableLevels) => (variableLevels?.length ?? 0) > LIMITS.coefficients);
  if (index >= 0) {
    throw new InputError(
      `The factor ${formula.variables[index].label} has over ${LIMITS.coefficients} levels, which is the limit, and may be an identifier. ${formatIdentifierRemedy(formula, index)}`,
    );
  }
  const columnCounts = countTermColumns(formula, levels);
  if (sum(columnCounts) + Number(formula.hasIntercept) > LIMITS.coefficients) {
    throw new InputError(
      `The formula has over ${LIMITS.coefficients} coefficients, which is the limit. Drop terms, such as ${findLargestTerm(formula, columnCounts)} or more.`,
    );
  }
}

/** With `hasSigma`, one observation more than there are coefficients is needed, to estimate it. */
export function validateTermSizes(
  formula: Formula,
  levels: VariableLevels,
  observationCount: number,
  hasSigma: boolean,
): void {
  levels.forEach((variableLevels, index) => {
    const { label } = formula.variables[index];
    if (variableLevels?.length === 1) {
      throw new InputError(
        `The factor ${label} has only one level, ${quoteText(variableLevels[0])}, in the rows that are used. Drop the term ${label}.`,
      );
    }
    if (hasSigma && variableLevels?.length === observationCount) {
      throw new InputError(
        `The factor ${label} has a different level in each of the ${formatCount(observationCount, "row")}, like an identifier, so it explains nothing. Drop the term ${label}.`,
      );
    }
  });
  const columnCounts = countTermColumns(formula, levels);
  const coefficientCount = sum(columnCounts) + Number(formula.hasIntercept);
  const requiredCount = coefficientCount + Number(hasSigma);
  if (observationCount >= requiredCount) return;
  const remedy =
    columnCounts.length > 0 ? `Drop terms, such as ${findLargestTerm(formula, columnCounts)}.` : "Give more rows.";
  throw new InputError(
    `The formula has ${formatCount(coefficientCount, "coefficient")}, which takes at least ${formatCount(requiredCount, "row")}, and the table has ${formatInteger(observationCount)}. ${remedy}`,
  );
}

export function requireWorkableMagnitude(name: string, norm: number): void {
  if (norm === 0 || (norm > 1 / MAX_MAGNITUDE && norm < MAX_MAGNITUDE)) return;
  throw new InputError(
    `The values of ${name} are too ${norm < 1 ? "small" : "large"}: the limits are 1e-70 and 1e70. Change their units.`,
  );
}

/** The levels of a combination that no row has, as "wool = A and tension = H". */
function findEmptyCell(
  formula: Formula,
  term: Term,
  levels: VariableLevels,
  products: CrossProducts,
): string | undefined {
  const factors = term.filter((index) => levels[index]);
  if (factors.length < 2) return undefined;
  // Without its margins, an interaction has a column for every cell.
  const cells = codeColumns(formula, { hasIntercept: false, terms: [term] }, levels);
  const cell = cells.find(({ parts }) => !products.columnIndices.has(getColumnKey(parts)));
  const parts = cell?.parts.filter(({ level }) => level !== undefined);
  return parts && formatList(parts.map(({ variable, level }) => `${formula.variables[variable].label} = ${level}`));
}

export function createCollinearityError(
  formula: Formula,
  levels: VariableLevels,
  products: CrossProducts,
  ranges: Map<string, { min: number; max: number }>,
  columns: CodedColumn[],
  solver: LeastSquaresSolver,
): InputError {
  const index = solver.dependentIndex;
  const term = getColumnTerm(columns[index]);
  const label = formatTermLabel(formula, term);
  const emptyCell = findEmptyCell(formula, term, levels, products);
  if (emptyCell) {
    return new InputError(
      `No row has ${emptyCell}, so the interaction ${label} cannot be estimated. Drop the term ${label} (write + for *), or leave out the rows of one of those levels.`,
    );
  }
  for (const { label: name, text } of term.length > 1 ? term.map((variable) => formula.variables[variable]) : []) {
    const column = ranges.get(name);
    if (!column || !(column.max > column.min)) continue;
    if (Math.abs(column.min) < MAX_RELATIVE_OFFSET * (column.max - column.min)) continue;
    return new InputError(
      `${name} is so far from 0 for its range that the interaction ${label} is lost in rounding. Write I(${text} ${column.min < 0 ? "+" : "-"} ${Math.abs(column.min)}) in its place.`,
    );
  }
  const { coefficients } = solver.project(index);
  const contributors = columns.filter(
    ({ parts }, other) =>
      other < index &&
      parts.length > 0 &&
      Math.abs(coefficients[other]) * solver.getNorm(other) > 1e-6 * solver.getNorm(index),
  );
  const otherLabels = [...new Set(contributors.map((column) => formatTermLabel(formula, getColumnTerm(column))))];
  if (otherLabels.length === 0) {
    const isWholeTerm = columns[index].name === label;
    return new InputError(
      `${isWholeTerm ? "The term" : "The column"} ${columns[index].name} has the same value in every row, so its effect cannot be estimated. Drop the term ${label}.`,
    );
  }
  if (otherLabels.every((other) => other === label)) {
    return new InputError(
      `The columns of ${label} add up to the intercept. Write ${label.replaceAll(":", " * ")}, or 0 + ${label}.`,
    );
  }
  const isFactor = term.length === 1 && levels[term[0]] !== null;
  const alternative = isFactor
    ? ` If its levels are units within the others, write (1 | ${formula.variables[term[0]].text}) instead.`
    : "";
  return new InputError(
    `The term ${label} is collinear with ${formatList(otherLabels.filter((other) => other !== label))}: the data cannot tell their effects apart. Drop the term ${label}.${alternative}`,
  );
}
