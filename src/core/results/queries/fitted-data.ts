import type { DataFrame } from "../../data/data-frame";
import { combineFactors, recodeFactor, toFactor } from "../../data/frame-operations";
import { FAMILIES } from "../../families/families";
import { evaluateVariable, getNumericColumn } from "../../formula/evaluate-variables";
import { listVariableColumns } from "../../formula/variable";
import { linspace, range } from "../../math/arrays";
import type { RegressionFit } from "../../models/regression/regression-fit";
import { createExpectedValue, formatResponse, getMeanNoun } from "../../models/regression/marginal-means";
import { readObservations } from "../../models/regression/observations";
import { countCells, encodeSetting, listCells, type Setting } from "../../models/regression/reference-grid";
import { evaluateGrouping } from "../../models/regression/random-terms";
import { getPlottedRows } from "../../models/regression/row-sample";
import type { Analysis } from "../analysis";
import { formatConditions } from "../regression/conditions";
import { createValueEstimator, getRegressionFit, type PlottedEstimate } from "../regression/regression-draws";

export const CURVE_POINTS = 41;
export const MAX_SERIES = 8;
const MAX_JOINED_UNITS = 100;

/** The data, with the fitted lines or means and their intervals. */
export interface FittedDataView {
  /** What `along` can be: the numeric columns and the factors of the fixed terms. */
  choices: string[];
  /** Empty if the formula has no fixed term. */
  along: string;
  responseLabel: string;
  /** What is fitted, such as "mean" or "probability". */
  meaning: string;
  /** The grouping that `points.units` indexes. */
  unitName?: string;
  /** Along a factor, x is an index into these. */
  xLevels?: string[];
  /** For an ordinal response, y is an index into these, and the fit is the expected index. */
  yLevels?: string[];
  /** What the fit holds fixed: "at the mean of Bwt (2.7)". */
  conditions: string;
  /** A sample, if `rowCount` is larger; none if single rows show nothing. A count is divided by its trials or exposure. */
  points: { xs: number[]; ys: number[]; lines: number[]; series: number[]; censoring?: number[]; units?: number[] };
  rowCount: number;
  /** One for each combination of the factors that are told apart. */
  series: { label: string; xs: number[]; estimates: PlottedEstimate[] }[];
}

/** For each choice, its factors, or `undefined` for a numeric column. The default is first. */
function listAxisChoices({ data, factors, slopes }: RegressionFit): Map<string, number[] | undefined> {
  const { variables, terms } = data.model.formula;
  const choices = new Map<string, number[] | undefined>();
  if (factors.length > 0) choices.set(factors.map((index) => variables[index].label).join(":"), factors);
  const focus = slopes.find(({ overall }) => overall)?.axis.variables ?? [];
  for (const index of [...focus, ...terms.flat()]) {
    if (data.levels[index]) choices.set(variables[index].label, [index]);
    else
      for (const name of listVariableColumns(variables[index]))
        if (data.columns.get(name)?.type === "numeric") choices.set(name, undefined);
  }
  return choices;
}

/** The factors that get a series each: the compared ones, then those that interact, then others, while there are few. */
function selectSeriesFactors({ data, levels, factors }: RegressionFit, axisFactors: number[] | undefined): number[] {
  const { terms } = data.model.formula;
  const interacting = terms
    .filter((term) => term.length > 1 && (!axisFactors || term.some((index) => axisFactors.includes(index))))
    .flat();
  const selected: number[] = [];
  for (const index of new Set(axisFactors ? interacting : [...factors, ...interacting, ...terms.flat()])) {
    if (levels[index] && !axisFactors?.includes(index) && countCells(levels, [...selected, index]) <= MAX_SERIES)
      selected.push(index);
  }
  return selected;
}

/** Each row's index among the cells of `factors`. */
export function findCells({ data, levels }: RegressionFit, factors: number[], frame: DataFrame): number[] {
  if (factors.length === 0) return new Array<number>(frame.rowCount).fill(0);
  const cells = combineFactors(
    factors.map((index) => toFactor(evaluateVariable(data.model.formula.variables[index], frame))),
  );
  return [
    ...recodeFactor(
      cells,
      listCells(data, levels, factors).map(({ label }) => label),
    ).codes,
  ];
}

/** The first grouping whose units are repeated measures: few, with several rows, and at most one for each of `positions`. */
function findRepeatedUnits(
  { data }: RegressionFit,
  frame: DataFrame,
  positions: string[],
): { name: string; codes: number[] } | undefined {
  for (const { group, groupName, levels } of data.randomTerms) {
    if (levels.length > MAX_JOINED_UNITS || levels.length >= frame.rowCount) continue;
    const codes = [...evaluateGrouping(data.model.formula, group, frame).codes];
    if (new Set(codes.map((code, row) => `${code} ${positions[row]}`)).size === codes.length)
      return { name: groupName, codes };
  }
  return undefined;
}

export function getFittedDataView(analysis: Analysis, params: { along?: string }): FittedDataView {
  const fit = getRegressionFit(analysis);
  const { data, levels } = fit;
  const choices = listAxisChoices(fit);
  const along = params.along !== undefined && choices.has(params.along) ? params.along : ([...choices.keys()][0] ?? "");
  const axisFactors = choices.size === 0 ? [] : choices.get(along);
  const seriesFactors = selectSeriesFactors(fit, axisFactors);
  const frame = getPlottedRows(data);
  const xs = axisFactors ? findCells(fit, axisFactors, frame) : [...getNumericColumn(frame, along).values];
  const pointSeries = findCells(fit, seriesFactors, frame);
  const axisCells = axisFactors && listCells(data, levels, axisFactors);

  const estimateValue = createValueEstimator(analysis);
  const series = listCells(data, levels, seriesFactors).map(({ label, setting }, index) => {
    // A line spans its own rows only, so that it shows no extrapolation.
    const seriesXs = xs.filter((_, row) => pointSeries[row] === index);
    const span = seriesXs.length > 0 ? seriesXs : xs;
    const gridXs = axisCells ? range(axisCells.length) : linspace(Math.min(...span), Math.max(...span), CURVE_POINTS);
    const getSetting = (x: number): Setting =>
      new Map([...setting, ...(axisCells?.[x].setting ?? [[along, x] as const])]);
    const estimates = gridXs.map((x) =>
      estimateValue(createExpectedValue(fit, encodeSetting(data, data.fixedColumns, getSetting(x)))),
    );
    return { label, xs: gridXs, estimates };
  });

  const { response, trials, exposure, censoring } = readObservations(frame, data.model, data);
  const { toDataScale } = FAMILIES[data.model.family];
  const ys = Array.from(response, (value, row) => toDataScale(value) / (trials?.[row] ?? 1) / (exposure?.[row] ?? 1));
  const isCategorical = data.model.family === "bernoulli" || data.categories !== undefined;
  // A frequency table has a row for each category, and 0 and 1 occur in almost any group.
  const hasPoints = !isCategorical || (data.model.weights === undefined && !(axisCells && !data.categories));
  const positions = xs.map((x, row) => `${x} ${pointSeries[row]}`);
  const units = isCategorical || new Set(xs).size < 2 ? undefined : findRepeatedUnits(fit, frame, positions);
  return {
    choices: [...choices.keys()],
    along,
    responseLabel: formatResponse(data) + (trials ? ` out of ${data.model.trials}` : ""),
    meaning: data.categories ? "mean level" : getMeanNoun(data),
    unitName: units?.name,
    xLevels: axisCells?.map(({ label }) => label),
    yLevels: data.categories,
    conditions: formatConditions(fit, [...(axisFactors ?? []), ...seriesFactors], false, [along]),
    points: hasPoints
      ? {
          xs,
          ys,
          lines: [...frame.sourceLines],
          series: pointSeries,
          censoring: censoring && [...censoring],
          units: units?.codes,
        }
      : { xs: [], ys: [], lines: [], series: [] },
    rowCount: data.rowCount,
    series,
  };
}
