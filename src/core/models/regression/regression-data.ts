import type { DataFrame } from "../../data/data-frame";
import { InputError } from "../../errors";
import { FAMILIES } from "../../families/families";
import type { FamilyId } from "../../families/family";
import {
  buildDesignBlock,
  type CodedColumn,
  codeColumns,
  sortNumericLevels,
  type VariableLevels,
} from "../../formula/coding";
import type { Design, RandomTerm } from "../../formula/design";
import { RESPONSE_INDEX } from "../../formula/formula";
import { LIMITS } from "../../limits";
import { sum } from "../../math/arrays";
import type { RegressionModelSpec } from "../../spec/regression-spec";
import { formatCount, formatInteger, quoteText } from "../../text/text";
import { LeastSquaresSolver, type Projection } from "./least-squares";
import { type ObservationLabels, readObservations, removeZeroWeightRows } from "./observations";
import { buildRandomTerm, codeRandomTerms, type RandomTermCoding, requireVaryingSlopes } from "./random-terms";
import type { TableSummary } from "./table-summary";
import { createCollinearityError, requireWorkableMagnitude, validateTermSizes } from "./validate-terms";

/** How a design was built, so that it can be built for other rows. */
export interface DesignCoding extends ObservationLabels {
  model: RegressionModelSpec & { family: FamilyId };
  levels: VariableLevels;
  /** With each factor's first level as its baseline. The ordinal family's intercept is among them, and is fixed at 0. */
  fixedColumns: CodedColumn[];
  randomTerms: RandomTermCoding[];
}

/** A table, prepared for a formula model. Plain data. */
export interface RegressionData extends DesignCoding, Omit<TableSummary, "hasBinaryResponse"> {
  /** The lower Cholesky factor of XᵀX, row-major, and the means of X's columns. */
  choleskyFactor: Float64Array;
  columnMeans: Float64Array;
  /** The regression of the response on X. */
  leastSquares: Projection;
  /** For each random term, the mean over rows of zzᵀ, row-major. */
  randomTermMoments: Float64Array[];
  /** Whether this is the linear model, whose posterior is known and needs no `design`. */
  isExact: boolean;
  design?: Design;
}

function chooseFamily({ family }: RegressionModelSpec, { hasBinaryResponse, censoredCount }: TableSummary): FamilyId {
  return family ?? (hasBinaryResponse && censoredCount === 0 ? "bernoulli" : "normal");
}

/** Without `summary`, whether the model may be the linear one; with it, whether it is. */
export function isLinearModel(model: RegressionModelSpec, summary?: TableSummary): boolean {
  const family = summary ? chooseFamily(model, summary) : (model.family ?? "normal");
  const hasExtension = model.formula.randomTerms.length > 0 || model.sigmaBy !== undefined;
  return (family === "normal" || family === "lognormal") && !hasExtension && !summary?.censoredCount;
}

/** Applies `coding` to `frame`, which holds some or all of the rows that it was made from. */
export function buildDesign(coding: DesignCoding, frame: DataFrame): Design {
  const { model, fixedColumns, randomTerms } = coding;
  const columns = fixedColumns.slice(model.family === "ordinal" ? 1 : 0);
  return {
    ...readObservations(frame, model, coding),
    fixed: buildDesignBlock(model.formula, columns, frame),
    randomTerms: randomTerms.map((term) => buildRandomTerm(model.formula, term, frame)),
  };
}

function computeSecondMoments({ values, columnNames }: RandomTerm, { rowCount, weights }: Design): Float64Array {
  const size = columnNames.length;
  const totalWeight = weights ? sum(weights) : rowCount;
  return Float64Array.from({ length: size * size }, (_, entry) => {
    const [first, second] = [Math.floor(entry / size) * rowCount, (entry % size) * rowCount];
    let total = 0;
    for (let row = 0; row < rowCount; row++)
      total += values[first + row] * values[second + row] * (weights?.[row] ?? 1);
    return total / totalWeight;
  });
}

function validateObservations({ model, categories, sigmaLevels }: DesignCoding, summary: TableSummary): void {
  const family = FAMILIES[model.family];
  const response = quoteText(model.formula.variables[RESPONSE_INDEX].label);
  if (summary.censoredCount > 0 && !family.inputs.includes("censoring")) {
    throw new InputError(
      `${response} has censored values, which the ${family.label} model cannot use. Use the normal or log-normal model.`,
    );
  }
  if (summary.censoredCount === summary.observationCount) {
    throw new InputError(`Every value of ${response} is censored. The model needs some that were observed.`);
  }
  if (categories && (categories.length < 2 || categories.length > LIMITS.categories)) {
    throw new InputError(
      `${response} has ${formatCount(categories.length, "level")}, and the ordinal model takes 2 to ${LIMITS.categories}. Choose another model.`,
    );
  }
  if (sigmaLevels && sigmaLevels.length > LIMITS.groups) {
    throw new InputError(
      `${model.sigmaBy} has ${formatInteger(sigmaLevels.length)} levels, and the limit for separate standard deviations is ${LIMITS.groups}. Choose a column with fewer.`,
    );
  }
}

function buildSampledDesign(
  fixedCoding: DesignCoding,
  summary: TableSummary,
  allRows: DataFrame,
): DesignCoding & { design: Design } {
  const { model, levels, fixedColumns } = fixedCoding;
  const frame = removeZeroWeightRows(allRows, model);
  const hasSigma = FAMILIES[model.family].link === "identity";
  const randomTerms = codeRandomTerms(model.formula, levels, frame, summary.observationCount, hasSigma);
  const columnCount = fixedColumns.length + sum(randomTerms.map(({ columns }) => columns.length));
  if (frame.rowCount * columnCount > LIMITS.designValues) {
    throw new InputError(
      `This model holds ${formatCount(frame.rowCount, "row")} by ${formatCount(columnCount, "column")} in memory, and the limit is ${formatInteger(LIMITS.designValues)} numbers. Drop terms, or filter the rows.`,
    );
  }
  const design = buildDesign({ ...fixedCoding, randomTerms }, frame);
  const coding = {
    ...fixedCoding,
    randomTerms,
    categories: design.categories,
    sigmaLevels: design.sigmaGroups?.levels,
  };
  validateObservations(coding, summary);
  design.randomTerms.forEach(requireVaryingSlopes);
  return { ...coding, design };
}

/** Validates the model against the table. `frame` holds all rows, and is needed unless `isLinearModel(spec, summary)`. */
export function prepareRegressionData(
  spec: RegressionModelSpec,
  summary: TableSummary,
  frame?: DataFrame,
): RegressionData {
  const family = chooseFamily(spec, summary);
  const formula = { ...spec.formula, hasIntercept: spec.formula.hasIntercept || family === "ordinal" };
  const hasSigma = FAMILIES[family].link === "identity";
  const levels = sortNumericLevels(formula, summary.levels);
  validateTermSizes(formula, levels, summary.observationCount, hasSigma);

  const fixedColumns = codeColumns(formula, formula, levels);
  const response = { name: formula.variables[RESPONSE_INDEX].label, parts: [{ variable: RESPONSE_INDEX }] };
  const solver = new LeastSquaresSolver(summary.products, fixedColumns, [response]);
  [...fixedColumns, response].forEach(({ name }, index) => requireWorkableMagnitude(name, solver.getNorm(index)));
  if (solver.dependentIndex >= 0) {
    const ranges = [...summary.columns].flatMap(([name, column]) =>
      column.type === "numeric" ? [[name, column] as const] : [],
    );
    throw createCollinearityError(formula, levels, summary.products, new Map(ranges), fixedColumns, solver);
  }
  const leastSquares = solver.project(fixedColumns.length);
  if (hasSigma && leastSquares.isExact) {
    const isConstant = !(leastSquares.totalSumOfSquares > (1e-14 * solver.getNorm(fixedColumns.length)) ** 2);
    throw new InputError(
      isConstant
        ? `${quoteText(response.name)} has the same value in every row, so there is nothing to explain.`
        : `The terms give ${quoteText(response.name)} exactly, so there is no residual spread to estimate. Drop the term that it is computed from.`,
    );
  }

  const isExact = isLinearModel(spec, summary);
  const fixedCoding: DesignCoding = { model: { ...spec, formula, family }, levels, fixedColumns, randomTerms: [] };
  const coding = isExact
    ? { ...fixedCoding, design: undefined }
    : buildSampledDesign(fixedCoding, summary, frame as DataFrame);
  const { design } = coding;
  return {
    ...summary,
    ...coding,
    choleskyFactor: solver.getCholeskyFactor(),
    columnMeans: solver.means.slice(0, -1),
    leastSquares,
    randomTermMoments: design?.randomTerms.map((term) => computeSecondMoments(term, design)) ?? [],
    isExact,
  };
}

/** About how many numbers `data` holds. */
export function countRegressionValues({ sample, products, choleskyFactor, design }: RegressionData): number {
  const blocks = design ? [design.fixed, ...design.randomTerms] : [];
  const designCount = sum(blocks.map(({ values }) => values.length + (design as Design).rowCount));
  return sample.rowCount * (sample.columns.size + 1) + 2 * products.sums.length + choleskyFactor.length + designCount;
}
