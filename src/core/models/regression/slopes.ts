import { FUNCTIONS } from "../../expression/functions";
import { FAMILIES } from "../../families/families";
import { getColumnTerm, type VariableLevels } from "../../formula/coding";
import { type FormulaVariable, listVariableColumns } from "../../formula/variable";
import { LIMITS } from "../../limits";
import type { Estimand } from "../estimand";
import {
  createEstimandNames,
  createLinearValue,
  exponentiateValue,
  mapValues,
  type RegressionContext,
  subtractRows,
} from "./linear-estimand";
import { formatResponse, getMeanNoun, isMultiplicative } from "./marginal-means";
import { type Cell, countCells, encodeSetting, evaluateAtSetting, listCells, type Setting } from "./reference-grid";
import type { RegressionData } from "./regression-data";

/** What a slope is taken along: a numeric variable or, if a column is in several (x + I(x^2)), that column. */
export interface SlopeAxis {
  label: string;
  variables: number[];
  /** For a column: its mean, where the slope is taken, and the half-width of the central difference. */
  tangent?: { center: number; step: number };
  /** For the logarithm of a column: that column, and what doubling it adds. */
  logarithm?: { column: string; doublingStep: number };
}

export interface Slopes {
  axis: SlopeAxis;
  /** The factors whose combinations are `byCell`. */
  cellFactors: number[];
  estimands: Estimand[];
  /** What one unit adds or, with a link, multiplies by; averaged over the other factors. */
  overall?: Estimand;
  /** The same in each cell of the factors that the axis interacts with, and its difference from the first cell's. */
  byCell: { cell: Cell; effect: Estimand; difference?: Estimand }[];
  /** For the logit link: where the probability is one half. */
  midpoints: Estimand[];
}

/** I(x > 0) jumps, so it has no tangent. */
function isCondition({ expression }: FormulaVariable): boolean {
  return expression.type === "binary" && !"+-*/^".includes(expression.operator);
}

const LOGARITHMS = ["log", "log2", "log10"];

function getLogarithm({ expression }: FormulaVariable): SlopeAxis["logarithm"] {
  if (expression.type !== "call" || !LOGARITHMS.includes(expression.name) || expression.args[0].type !== "name")
    return undefined;
  return {
    column: expression.args[0].name,
    doublingStep: (FUNCTIONS.get(expression.name) as (value: number) => number)(2),
  };
}

/** The axes of the numeric variables in fixed terms, in the formula's order. */
export function listSlopeAxes(data: RegressionData): SlopeAxis[] {
  const { variables, terms } = data.model.formula;
  const numeric = [...variables.keys()].filter(
    (index) => !data.levels[index] && terms.some((term) => term.includes(index)),
  );
  const continuous = numeric.filter((index) => !isCondition(variables[index]));
  const axes = numeric.map((index): SlopeAxis => {
    const names = listVariableColumns(variables[index]);
    const sharing = continuous.filter((other) => listVariableColumns(variables[other]).includes(names[0]));
    const column = data.columns.get(names[0]);
    if (sharing.length < 2 || !sharing.includes(index) || column?.type !== "numeric")
      return { label: variables[index].label, variables: [index], logarithm: getLogarithm(variables[index]) };
    return {
      label: names[0],
      variables: sharing,
      tangent: { center: column.mean, step: 1e-5 * (column.max - column.min) },
    };
  });
  return [...new Map(axes.map((axis) => [axis.label, axis])).values()];
}

/** The factors in a term with `axis`. */
export function listModerators({ model, levels }: RegressionData, axis: SlopeAxis): number[] {
  const terms = model.formula.terms.filter((term) => term.some((index) => axis.variables.includes(index)));
  return [...new Set(terms.flat())].filter((index) => levels[index]).sort((a, b) => a - b);
}

/** Only the axis's own variables follow `value`: a step such as factor(x > 0) is no part of the slope. */
function encodeAt(
  data: RegressionData,
  { label, variables }: SlopeAxis,
  setting: Setting,
  value: number,
): Float64Array {
  const moved = new Map([...setting, [label, value]]);
  const overrides = variables.map((index): [number, number] => [
    index,
    evaluateAtSetting(data, index, moved) as number,
  ]);
  return encodeSetting(data, data.fixedColumns, setting, overrides);
}

function encodeSlope(data: RegressionData, axis: SlopeAxis, setting: Setting): Float64Array {
  const { center, step } = axis.tangent ?? { center: 0.5, step: 0.5 };
  const [low, high] = [center - step, center + step];
  return subtractRows(encodeAt(data, axis, setting, high), encodeAt(data, axis, setting, low)).map(
    (change) => change / (high - low),
  );
}

/** What an effect multiplies, or `undefined` if effects add. */
export function getMultipliedNoun(data: RegressionData): string | undefined {
  if (isMultiplicative(data)) return getMeanNoun(data);
  if (!FAMILIES[data.model.family].link.endsWith("logit")) return undefined;
  return data.categories ? "odds for a higher level" : "odds";
}

/**
 * Slopes along `axis`, for each cell of the factors that it interacts with (those in `factors`, if any are), and overall
 * if it `isFocus`. `coefficients` are the reported `b`, one of which may be the overall slope.
 */
export function listSlopes(
  context: RegressionContext,
  levels: VariableLevels,
  axis: SlopeAxis,
  factors: number[],
  isFocus: boolean,
  coefficients: Estimand[],
): Slopes {
  const { data } = context;
  const multipliedNoun = getMultipliedNoun(data);
  const response = formatResponse(data);
  const scale = multipliedNoun ? `the log ${multipliedNoun} of ${response}` : response;
  const estimands: Estimand[] = [];
  const addEffect = ({ label, phrase }: Cell, row: Float64Array, existingSlope?: Estimand): Estimand => {
    const where = label === "" ? "" : ` in ${phrase}`;
    const value = createLinearValue(context, row);
    const names = createEstimandNames(
      "slope",
      [axis.label, label],
      `slope of ${axis.label}${where}`,
      `the slope of ${scale} on ${axis.label}${where}`,
    );
    const slope = Object.assign(existingSlope ?? { ...names, ...value }, {
      subject: names.subject,
      takesThreshold: isFocus && label === "",
    });
    if (!existingSlope) estimands.push(slope);
    if (!multipliedNoun) return slope;
    const meaning = `factor by which one unit of ${axis.label} multiplies the ${multipliedNoun}`;
    const ratio = {
      ...createEstimandNames(
        "slopeRatio",
        [axis.label, label],
        meaning + where,
        `the ${meaning} of ${response}${where}`,
      ),
      ...exponentiateValue(value),
      isRatio: true,
      ...(data.model.family === "lognormal" && { moments: 0 }),
    };
    estimands.push(ratio);
    return ratio;
  };

  const moderators = listModerators(data, axis);
  const compared = moderators.filter((index) => factors.includes(index));
  const cellFactors = compared.length > 0 ? compared : moderators;
  const overallCell: Cell = { label: "", phrase: "", setting: new Map() };
  const cells =
    cellFactors.length > 0 && countCells(levels, cellFactors) <= LIMITS.groups
      ? listCells(data, levels, cellFactors)
      : [];

  const columns = data.fixedColumns.filter((column) =>
    getColumnTerm(column).some((index) => axis.variables.includes(index)),
  );
  const isCoefficient = columns.length === 1 && columns[0].parts.length === 1;
  const coefficient = isCoefficient ? coefficients.find(({ name }) => name === `b[${axis.label}]`) : undefined;
  const overall = isFocus
    ? addEffect(overallCell, encodeSlope(data, axis, overallCell.setting), coefficient)
    : undefined;

  const rows = cells.map(({ setting }) => encodeSlope(data, axis, setting));
  const byCell: Slopes["byCell"] = cells.map((cell, index) => ({ cell, effect: addEffect(cell, rows[index]) }));
  for (let index = 1; index < cells.length; index++) {
    const relation = `in ${cells[index].phrase} minus that in ${cells[0].phrase}`;
    const difference = {
      ...createEstimandNames(
        "slopeDiff",
        [axis.label, cells[index].label],
        `slope of ${axis.label} ${relation}`,
        `the slope of ${scale} on ${axis.label} ${relation}`,
      ),
      ...createLinearValue(context, subtractRows(rows[index], rows[0])),
    };
    estimands.push((byCell[index].difference = difference));
  }

  const hasMidpoint = isFocus && !axis.tangent && FAMILIES[data.model.family].link === "logit";
  const { column: midpointLabel = axis.label, doublingStep } = axis.logarithm ?? {};
  const toColumnValue = (value: number): number => (doublingStep ? 2 ** (value / doublingStep) : value);
  const midpoints = (hasMidpoint ? (cells.length > 0 ? cells : [overallCell]) : []).map(
    ({ label, phrase, setting }) => {
      const line = [encodeAt(data, axis, setting, 0), encodeSlope(data, axis, setting)].map((row) =>
        createLinearValue(context, row),
      );
      const meaning = `value of ${midpointLabel} at which the probability is one half${label === "" ? "" : ` in ${phrase}`}`;
      return {
        ...createEstimandNames("midpoint", [midpointLabel, label], meaning),
        ...mapValues(line, (intercept, slope) => toColumnValue(-intercept / slope)),
        moments: 0,
      };
    },
  );
  return { axis, cellFactors, estimands: [...estimands, ...midpoints], overall, byCell, midpoints };
}
