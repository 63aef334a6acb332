import type { DataFrame } from "../../data/data-frame";
import { selectRows, selectValues } from "../../data/frame-operations";
import { studentT } from "../../distributions/student-t";
import type { FamilyId } from "../../families/family";
import type { Finding } from "../../finding";
import { evaluateVariable, getNumericColumn } from "../../formula/evaluate-variables";
import { getVariableColumn } from "../../formula/variable";
import { addScaled, computeDotProduct, countLessOrEqual, maxBy, range, sum } from "../../math/arrays";
import { solveLower, solveLowerTransposed } from "../../math/cholesky";
import { computeMidranks } from "../../math/midranks";
import { covariance, mean, variance } from "../../math/moments";
import { computeGammaTails, normalCdf, normalQuantile } from "../../math/special";
import { formatSignificant } from "../../text/numbers";
import { formatCount, formatList } from "../../text/text";
import { createFamilyRemedy, suitsStudent } from "../checks/choose-family";
import type { ColumnGetter } from "./draw-layout";
import { chooseRegressionFamily } from "./family-remedy";
import { computeLeverages, fitRows, type FittedRows } from "./fitted-rows";
import type { RegressionContext } from "./linear-estimand";
import { getResidualDegrees } from "./linear-model";
import {
  ALPHA,
  createCurvatureMisfit,
  createPoorFitFinding,
  createSigmaRemedy,
  MAX_SPREAD_LEVELS,
  type Misfit,
} from "./misfit";
import type { RegressionData } from "./regression-data";
import { SAMPLE_SIZE, selectUnsampledExtremes } from "./row-sample";
import { listSlopeAxes } from "./slopes";

/** Smaller departures do not matter, however significant: a million rows always differ a little from the model. */
const MIN_EFFECT = { curvatureShare: 0.02, spreadRatio: 1.5, outlierShare: 0.01 };
/** A leverage that is estimated from draws may exceed 1 by chance. */
const MAX_ESTIMATED_LEVERAGE = 0.7;

interface Residuals extends FittedRows {
  frame: DataFrame;
  /** In units of each row's σ. */
  scaled: Float64Array;
  /** The same, divided by √(1 − leverage). NaN for a row that fits by construction. */
  studentized: Float64Array;
  degrees: number;
}

export function hasNormalResiduals({ model, censoredCount }: RegressionData): boolean {
  return (model.family === "normal" || model.family === "lognormal") && censoredCount === 0;
}

function computeResiduals(context: RegressionContext, frame: DataFrame, getColumn: ColumnGetter): Residuals {
  const rows = fitRows(context, frame, getColumn);
  const { design, predictor, familyParameters } = rows;
  const maxLeverage = context.data.isExact ? 1 : MAX_ESTIMATED_LEVERAGE;
  const freedoms = computeLeverages(context, rows, getColumn).map((leverage) => 1 - Math.min(leverage, maxLeverage));
  const scaled = predictor.map(
    (fitted, row) => (design.response[row] - fitted) / familyParameters[design.sigmaGroups?.codes[row] ?? 0],
  );
  const studentized = scaled.map((residual, row) => (freedoms[row] > 1e-9 ? residual / Math.sqrt(freedoms[row]) : NaN));
  return { ...rows, frame, scaled, studentized, degrees: sum(freedoms) };
}

/** The sample with each row repeated in proportion to its weight. */
function expandWeights({ sample, model }: RegressionData): DataFrame {
  if (model.weights === undefined) return sample;
  let total = 0;
  const cumulative = getNumericColumn(sample, model.weights).values.map((weight) => (total += weight));
  const size = Math.min(total, SAMPLE_SIZE);
  return selectRows(
    sample,
    range(size).map((i) => countLessOrEqual(cumulative, ((i + 0.5) * total) / size)),
  );
}

/** The centered square of `values`, less its projection on the fixed columns; `undefined` if they already hold it. */
function computeCurvatureContrast(
  data: RegressionData,
  { design }: Residuals,
  values: Float64Array,
): Float64Array | undefined {
  const { rowCount, fixed } = design;
  const center = mean(values);
  const contrast = values.map((value) => (value - center) ** 2);
  const squaredNorm = computeDotProduct(contrast, contrast);
  const columns = range(fixed.columnNames.length).map((column) =>
    fixed.values.subarray(column * rowCount, (column + 1) * rowCount),
  );
  // XᵀX of the sample is about that of the table, scaled. A second pass removes most of what the first leaves.
  for (let pass = 0; pass < 2; pass++) {
    const coefficients = Float64Array.from(
      columns,
      (column) => (computeDotProduct(column, contrast) * data.observationCount) / rowCount,
    );
    solveLower(data.choleskyFactor, columns.length, coefficients);
    solveLowerTransposed(data.choleskyFactor, columns.length, coefficients);
    columns.forEach((column, index) => addScaled(contrast, column, -coefficients[index]));
  }
  return computeDotProduct(contrast, contrast) > 1e-8 * squaredNorm ? contrast : undefined;
}

/** Tukey's test for each numeric predictor and for the fitted values: would its square explain the residuals? */
function checkCurvature(data: RegressionData, residuals: Residuals): Misfit | undefined {
  const { formula } = data.model;
  const { scaled, degrees } = residuals;
  const variables = listSlopeAxes(data)
    .filter(({ tangent }) => !tangent)
    .map((axis) => formula.variables[axis.variables[0]]);
  const candidates = [...variables, undefined].flatMap((variable) => {
    const column = variable && evaluateVariable(variable, residuals.frame);
    const contrast = computeCurvatureContrast(
      data,
      residuals,
      column?.type === "numeric" ? column.values : residuals.fixedPredictor,
    );
    if (!contrast) return [];
    const share =
      computeDotProduct(contrast, scaled) ** 2 /
      computeDotProduct(contrast, contrast) /
      computeDotProduct(scaled, scaled);
    return [{ variable, share }];
  });
  if (degrees < 3) return undefined;
  const isSignificant = ({ share }: { share: number }): boolean =>
    2 * studentT(degrees - 1, 0, 1).cdf(-Math.sqrt((share * (degrees - 1)) / Math.max(1 - share, 0))) <
    ALPHA / candidates.length;
  const found = candidates.filter(
    (candidate) => candidate.share > MIN_EFFECT.curvatureShare && isSignificant(candidate),
  );
  if (found.length === 0) return undefined;
  // A predictor names the remedy, which the fitted values cannot.
  const { variable } = maxBy(found, (candidate) => candidate.share + Number(candidate.variable !== undefined));
  if (!variable)
    return { problem: "The residuals curve with the fitted values, so an interaction or a transformation is missing." };
  return createCurvatureMisfit(formula, variable, `The residuals curve with ${variable.label}`);
}

interface SpreadGroup {
  code: number;
  count: number;
  size: number;
  score: number;
}

/** Fligner and Killeen's normal scores of the absolute residuals, against each factor and against the fitted values. */
function checkSpread(data: RegressionData, residuals: Residuals): Misfit | undefined {
  const { formula, sigmaBy } = data.model;
  const rows = range(residuals.frame.rowCount).filter((row) => !Number.isNaN(residuals.studentized[row]));
  const sizes = selectValues(residuals.studentized, rows).map(Math.abs);
  const scores = computeMidranks(sizes).map((rank) => normalQuantile(0.5 + (rank + 0.5) / (rows.length + 1) / 2));
  const [meanScore, scoreVariance] = [mean(scores), variance(scores)];
  // The two residuals of a pair have one size, so rows count only as their degrees of freedom.
  const independentShare = Math.min(residuals.degrees / rows.length, 1);
  const factors = formula.variables.filter((_, index) => (data.levels[index]?.length ?? Infinity) <= MAX_SPREAD_LEVELS);
  const isSignificant = (chiSquare: number, degrees: number): boolean =>
    chiSquare > 0 &&
    computeGammaTails(degrees / 2, (independentShare * chiSquare) / 2)[1] < ALPHA / (factors.length + 1);
  /** The non-empty groups of rows, with their mean sizes and scores. */
  const summarizeGroups = (groupCount: number, getCode: (index: number) => number): SpreadGroup[] => {
    const groups = range(groupCount).map((code) => ({ code, count: 0, size: 0, score: 0 }));
    for (let i = 0; i < rows.length; i++) {
      const group = groups[getCode(i)];
      group.count++;
      group.size += (sizes[i] - group.size) / group.count;
      group.score += (scores[i] - group.score) / group.count;
    }
    return groups.filter(({ count }) => count > 0);
  };

  const fittedRanks = computeMidranks(selectValues(residuals.fixedPredictor, rows));
  const correlation = covariance(scores, fittedRanks) / Math.sqrt(scoreVariance * variance(fittedRanks));
  const thirds = summarizeGroups(3, (i) => {
    const position = fittedRanks[i] / rows.length - 0.5;
    return Math.abs(position) >= 1 / 6 ? 1 + Math.sign(position) : 1;
  });
  const [low, high] = [0, 2].map((third) => thirds.find(({ code }) => code === third)?.size ?? NaN);
  const hasTrend =
    isSignificant(correlation ** 2 * (rows.length - 1), 1) && Math.max(high / low, low / high) > MIN_EFFECT.spreadRatio;
  const trend = `The residuals spread ${formatSignificant(Math.max(high / low, low / high), 2)} times as widely at ${high > low ? "high" : "low"} fitted values as at ${high > low ? "low" : "high"} ones.`;
  const suggestedFamilies: FamilyId[] = hasTrend ? [high > low ? "lognormal" : "normal"] : [];

  for (const variable of factors) {
    const column = evaluateVariable(variable, residuals.frame);
    if (column.type !== "factor") continue;
    const groups = summarizeGroups(column.levels.length, (i) => column.codes[rows[i]]);
    const chiSquare = sum(groups.map(({ count, score }) => count * (score - meanScore) ** 2)) / scoreVariance;
    if (groups.length < 2 || !isSignificant(chiSquare, groups.length - 1)) continue;
    const [widest, narrowest] = [1, -1].map((sign) => maxBy(groups, ({ size }) => sign * size));
    if (!(widest.size > MIN_EFFECT.spreadRatio * narrowest.size)) continue;
    const name = sigmaBy === undefined ? getVariableColumn(variable) : undefined;
    return {
      problem: `${hasTrend ? `${trend} ` : ""}The spread of the residuals depends on ${variable.label}: it is widest in ${column.levels[widest.code]} and narrowest in ${column.levels[narrowest.code]}.`,
      remedy: name === undefined ? undefined : createSigmaRemedy(data.model, name),
      suggestedFamilies,
    };
  }
  return hasTrend ? { problem: trend, suggestedFamilies } : undefined;
}

/** The lines whose studentized residuals pass a Bonferroni test, furthest first, if they matter to σ. */
export function findOutlierLines(
  context: RegressionContext,
  getColumn: ColumnGetter,
  sampleResiduals: Residuals = computeResiduals(context, context.data.sample, getColumn),
): number[] {
  const { data } = context;
  const degrees = getResidualDegrees(data);
  // Only the linear model's residual can be judged against a σ without it.
  const computeTail = (size: number): number =>
    data.isExact
      ? studentT(degrees - 1, 0, 1).cdf(-size * Math.sqrt((degrees - 1) / Math.max(degrees - size * size, 0)))
      : normalCdf(-size);
  if (degrees < 3) return [];
  const extremes = selectUnsampledExtremes(data);
  const parts = [sampleResiduals, ...(extremes.rowCount > 0 ? [computeResiduals(context, extremes, getColumn)] : [])];
  const candidates = parts.flatMap(({ studentized, scaled, frame, design }) =>
    range(frame.rowCount)
      .filter((row) => Math.abs(studentized[row]) > 1.5)
      .map((row) => ({
        line: frame.sourceLines[row],
        size: Math.abs(studentized[row]),
        squares: (design.weights?.[row] ?? 1) * Math.max(scaled[row] ** 2, studentized[row] ** 2),
      })),
  );
  candidates.sort((a, b) => b.size - a.size);
  const count = candidates.findIndex(({ size }) => !(2 * computeTail(size) < ALPHA / data.observationCount));
  const outliers = count < 0 ? candidates : candidates.slice(0, count);
  const share = sum(outliers.map(({ squares }) => squares)) / degrees;
  return share > MIN_EFFECT.outlierShare ? outliers.map(({ line }) => line) : [];
}

/** The `poor-fit` finding of a model with normal residuals: curvature, unequal spread and outliers. */
export function checkResiduals(context: RegressionContext, getColumn: ColumnGetter): Finding | undefined {
  const { data } = context;
  const residuals = computeResiduals(context, expandWeights(data), getColumn);
  const lines = findOutlierLines(context, getColumn, residuals.frame === data.sample ? residuals : undefined);
  const outliers: Misfit | undefined =
    lines.length === 0
      ? undefined
      : {
          problem: `${formatCount(lines.length, "row lies", "rows lie")} far beyond what normal residuals show (line${lines.length > 1 ? "s" : ""} ${formatList(lines.map(String))}).`,
          remedy:
            data.model.family === "normal" && suitsStudent([residuals.scaled])
              ? createFamilyRemedy("student")
              : undefined,
          suggestedFamilies: ["lognormal", "normal"],
        };
  const misfits = [checkCurvature(data, residuals), checkSpread(data, residuals), outliers];
  return createPoorFitFinding(
    misfits,
    () => chooseRegressionFamily(data, residuals.frame, residuals.predictor),
    lines[0],
  );
}
