import type { FactorColumn } from "../../data/data-frame";
import { combineFactors, toFactor } from "../../data/frame-operations";
import { buildDesignBlock, codeColumns, type VariableLevels } from "../../formula/coding";
import { evaluateVariable, getNumericColumn } from "../../formula/evaluate-variables";
import { listPredictors } from "../../formula/formula";
import { clamp, range, sum } from "../../math/arrays";
import { computeMidranks } from "../../math/midranks";
import { mean } from "../../math/moments";
import { computeSortedMad, computeSortedMedian } from "../../math/order-statistics";
import { normalQuantile } from "../../math/special";
import { listPairs } from "../../models/group-pairs";
import type { DesignTable } from "./design-table";
import { OrthogonalFit } from "./orthogonal-fit";
import { estimateRandomIntercept, type LinearProblem, removeClusterMeans } from "./random-intercept";

/** A linear model that approximates the checked one, so that a column is screened without any sampling. */
export interface WorkingModel extends LinearProblem {
  /** The comparisons that the answer is about, as weights of the predictors by index. */
  contrasts: Map<number, number>[];
  /** Whether they are differences or slopes, and not the one mean. */
  hasComparison: boolean;
  /** Applies the rows' weights and the model's random intercepts to a further column. */
  transform(values: Float64Array): Float64Array;
}

/** With up to this many groups every pair is compared, so that the order of the groups has no effect. */
const MAX_PAIRED_GROUPS = 30;
const ROBUST_RANGE_IN_MADS = 4;

export function centerValues(values: Float64Array): Float64Array {
  const center = mean(values);
  return values.map((value) => value - center);
}

/** An indicator for each level but the first. */
export function createIndicators({ codes, levels }: FactorColumn): Float64Array[] {
  const indicators = levels.map(() => new Float64Array(codes.length));
  for (let row = 0; row < codes.length; row++) indicators[codes[row]][row] = 1;
  return indicators.slice(1);
}

/** The response on a scale where its variance is about constant, given `sizes`: the trials or exposures. */
function transformResponse({ model, response }: DesignTable, sizes?: Float64Array): Float64Array {
  switch (model.family) {
    case "lognormal":
      return response.map(Math.log);
    case "binomial":
      return response.map((value, row) => value / (sizes?.[row] || 1));
    case "poisson":
    case "negbinomial":
      return response.map((value, row) => Math.sqrt(value / (sizes?.[row] ?? 1)));
    case "student": {
      const sorted = response.toSorted();
      const [center, limit] = [computeSortedMedian(sorted), ROBUST_RANGE_IN_MADS * computeSortedMad(sorted)];
      return limit > 0 ? response.map((value) => clamp(value, center - limit, center + limit)) : response;
    }
    default:
      return response;
  }
}

export function listPredictorLevels({ model: { formula }, frame }: DesignTable): VariableLevels {
  const predictors = listPredictors(formula);
  return formula.variables.map((variable, index) => {
    const column = predictors.includes(index) ? evaluateVariable(variable, frame) : undefined;
    return column?.type === "factor" ? column.levels : null;
  });
}

/** The intercept, the columns that the answer is about, then the rest. */
function listPredictorColumns(table: DesignTable): { columns: Float64Array[]; focusCount: number } {
  const { model, frame, groups } = table;
  const { formula, focusVariables } = model;
  const { rowCount } = frame;
  const coded = codeColumns(formula, formula, listPredictorLevels(table)).filter(({ parts }) => parts.length > 0);
  const isFocus = coded.map(({ parts }) => parts.every(({ variable }) => focusVariables.includes(variable)));
  const buildColumns = (ofFocus: boolean): Float64Array[] => {
    const selected = coded.filter((_, index) => isFocus[index] === ofFocus);
    const { values } = buildDesignBlock(formula, selected, frame);
    return selected.map((_, index) => centerValues(values.slice(index * rowCount, (index + 1) * rowCount)));
  };
  const focus = groups ? createIndicators(groups) : buildColumns(true);
  return { columns: [new Float64Array(rowCount).fill(1), ...focus, ...buildColumns(false)], focusCount: focus.length };
}

function listContrasts({ groups }: DesignTable, focusCount: number): Map<number, number>[] {
  if (focusCount === 0) return [new Map([[0, 1]])];
  if (!groups) return range(focusCount).map((index) => new Map([[index + 1, 1]]));
  return listPairs(focusCount + 1, focusCount < MAX_PAIRED_GROUPS).map(([group, base]) =>
    new Map(base === 0 ? [] : [[base, -1]]).set(group, 1),
  );
}

function createProblem(predictors: Float64Array[], response: Float64Array, observationCount: number): LinearProblem {
  const fit = new OrthogonalFit(response);
  for (const column of predictors) fit.addColumn(column);
  return { predictors, response, observationCount, fit };
}

const workingModels = new WeakMap<DesignTable, WorkingModel>();

function createWorkingModel(table: DesignTable): WorkingModel {
  const { model, frame } = table;
  const [sizes, frequencies] = [model.trials ?? model.exposure, model.weights].map((name) =>
    name === undefined ? undefined : getNumericColumn(frame, name).values,
  );
  const scales = table.response.map((_, row) => Math.sqrt((sizes?.[row] ?? 1) * (frequencies?.[row] ?? 1)));
  const steps: WorkingModel["transform"][] =
    sizes || frequencies ? [(values) => values.map((x, row) => x * scales[row])] : [];
  const transform = (values: Float64Array): Float64Array => steps.reduce((result, step) => step(result), values);
  const { columns, focusCount } = listPredictorColumns(table);
  const response = centerValues(transformResponse(table, sizes));
  const observationCount = frequencies ? sum(frequencies) : frame.rowCount;
  let problem = createProblem(columns.map(transform), transform(response), observationCount);

  // Whitening by one grouping after another is exact for one, and close for more.
  for (const { group } of model.formula.randomTerms) {
    const clusters = combineFactors(
      group.map((index) => toFactor(evaluateVariable(model.formula.variables[index], frame))),
    );
    const [intercept] = problem.predictors;
    const { varianceRatio } = estimateRandomIntercept(problem, clusters);
    steps.push((values) => removeClusterMeans(values, clusters, intercept, varianceRatio));
    problem = createProblem(columns.map(transform), transform(response), observationCount);
  }
  return { ...problem, contrasts: listContrasts(table, focusCount), hasComparison: focusCount > 0, transform };
}

/**
 * The same regression of the residuals' normal scores. One extreme value in a small cluster passes an F test of the
 * residuals themselves, so a column must pass this one too. Ranks cannot stand for rows that have frequencies.
 */
export function rankResiduals(problem: LinearProblem): LinearProblem {
  const { fit, observationCount } = problem;
  if (observationCount !== fit.residuals.length) return problem;
  const scores = computeMidranks(fit.residuals).map((rank) => normalQuantile(rank / observationCount));
  return { ...problem, response: scores, fit: fit.withResponse(scores) };
}

export function getWorkingModel(table: DesignTable): WorkingModel {
  const model = workingModels.get(table) ?? createWorkingModel(table);
  workingModels.set(table, model);
  return model;
}
