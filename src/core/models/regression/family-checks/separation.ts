import { FAMILIES } from "../../../families/families";
import type { Finding } from "../../../finding";
import { getColumnTerm } from "../../../formula/coding";
import type { Design } from "../../../formula/design";
import { formatTermLabel, RESPONSE_INDEX, type Term } from "../../../formula/formula";
import { formatList } from "../../../text/text";
import type { ColumnGetter } from "../draw-layout";
import { fitDesign } from "../fitted-rows";
import type { RegressionContext } from "../linear-estimand";
import type { RegressionData } from "../regression-data";

// The data are separated if some change of the coefficients makes no row less likely, however far it goes
// (Albert and Anderson 1984). Each test here is sufficient for that, so none has false alarms.

/** Flags of a row: whether its response is above the least possible value, and below the greatest. */
const [ABOVE_MIN, BELOW_MAX] = [1, 2];
const MAX_LISTED_CELLS = 4;

function getResponseFlags(family: string, { response, trials, categories }: Design): Uint8Array {
  const max = categories ? categories.length - 1 : family === "bernoulli" ? 1 : Infinity;
  return Uint8Array.from(
    response,
    (value, row) => (value > 0 ? ABOVE_MIN : 0) | (value < (trials?.[row] ?? max) ? BELOW_MAX : 0),
  );
}

function getFixedColumn({ fixed, rowCount }: Design, name: string): Float64Array {
  const index = fixed.columnNames.indexOf(name);
  return fixed.values.subarray(index * rowCount, (index + 1) * rowCount);
}

/** The cells of a term of factors in which every response is at one end of its range. */
function listExtremeCells(data: RegressionData, design: Design, flags: Uint8Array, term: Term): string[] {
  const rowLevels = term.map((variable) =>
    new Array<string>(design.rowCount).fill((data.levels[variable] as string[])[0]),
  );
  for (const column of data.fixedColumns) {
    if (column.parts.length === 0 || !getColumnTerm(column).every((variable) => term.includes(variable))) continue;
    const values = getFixedColumn(design, column.name);
    for (const { variable, level } of column.parts) {
      const levels = rowLevels[term.indexOf(variable)];
      for (let row = 0; row < values.length; row++) if (values[row] !== 0) levels[row] = level as string;
    }
  }
  const flagsByCell = new Map<string, number>();
  flags.forEach((rowFlags, row) => {
    const cell = rowLevels.map((levels) => levels[row]).join(":");
    flagsByCell.set(cell, (flagsByCell.get(cell) ?? 0) | rowFlags);
  });
  return [...flagsByCell].flatMap(([cell, cellFlags]) => (cellFlags === (ABOVE_MIN | BELOW_MAX) ? [] : cell));
}

/** Whether a threshold of `scores` has every row that is above the minimum on one side, and the others at it or beyond. */
function hasSeparatingThreshold(scores: Float64Array, flags: Uint8Array): boolean {
  return [1, -1].some((sign) => {
    let [lowestAbove, highestBelow] = [Infinity, -Infinity];
    for (let row = 0; row < scores.length; row++) {
      if (flags[row] & ABOVE_MIN) lowestAbove = Math.min(lowestAbove, sign * scores[row]);
      if (flags[row] & BELOW_MAX) highestBelow = Math.max(highestBelow, sign * scores[row]);
    }
    return highestBelow <= lowestAbove && scores.some((score) => score !== scores[0]);
  });
}

function describeSeparation(context: RegressionContext, design: Design, getColumn: ColumnGetter): string | undefined {
  const { data } = context;
  const { formula, family } = data.model;
  const response = formula.variables[RESPONSE_INDEX].label;
  const flags = getResponseFlags(family, design);
  if (new Set(flags).size === 1 && flags[0] !== (ABOVE_MIN | BELOW_MAX))
    return `${response} is always at one end of its range`;
  for (const term of formula.terms.filter((variables) => variables.every((variable) => data.levels[variable]))) {
    const cells = listExtremeCells(data, design, flags, term);
    if (cells.length > 0)
      return `${response} is always at one end of its range where ${formatTermLabel(formula, term)} is ${formatList(cells, MAX_LISTED_CELLS)}`;
  }
  if (!formula.hasIntercept) return undefined;
  const name = design.fixed.columnNames.find((column) => hasSeparatingThreshold(getFixedColumn(design, column), flags));
  if (name !== undefined) return `${name} separates the values of ${response} without an exception`;
  return hasSeparatingThreshold(fitDesign(context, design, getColumn).fixedPredictor, flags)
    ? `The predictors together separate the values of ${response} without an exception`
    : undefined;
}

/** The `separation` finding of a model of outcomes, counts or ratings. */
export function checkSeparation(context: RegressionContext, getColumn: ColumnGetter): Finding | undefined {
  const { design, model } = context.data;
  const cause = design && FAMILIES[model.family].isDiscrete && describeSeparation(context, design, getColumn);
  if (!cause) return undefined;
  return {
    code: "separation",
    severity: "warning",
    message: `${cause}. The data bound that effect on one side only, so the prior decides the other end of its interval, and its mean. Report the end that is nearer to no effect.`,
  };
}
