import { getColumnTerm } from "../../formula/coding";
import { formatTermLabel, RESPONSE_INDEX, type Term } from "../../formula/formula";
import { addScaled, addSquares, computeDotProduct, range } from "../../math/arrays";
import { solveLower } from "../../math/cholesky";
import type { Estimand } from "../estimand";
import { addRandomTermVariance, type ColumnGetter, createLinearForm, evaluateLinearForm } from "./draw-layout";
import { createEstimandNames, type RegressionContext } from "./linear-estimand";
import type { RegressionData } from "./regression-data";

// Each draw's variance over rows is that of Xb, plus those of the random terms, plus σ² (Nakagawa and Schielzeth 2013;
// Johnson 2014; Gelman, Goodrich, Gabry and Vehtari 2019).

/**
 * Combinations c with Σ(cᵀb)² equal to the type II sum of squares of `term` in Xb: what it adds to the terms that do not
 * contain it. It depends neither on the order of terms nor on a baseline.
 */
export function listTermContrasts({ fixedColumns, choleskyFactor }: RegressionData, term: Term): Float64Array[] {
  const size = fixedColumns.length;
  const terms = fixedColumns.map(getColumnTerm);
  const containing = range(size).filter((column) => term.every((variable) => terms[column].includes(variable)));
  const termColumns = containing.filter((column) => terms[column].length === term.length);
  // Gram-Schmidt on the vectors L⁻¹e, each followed by the combination that it stands for.
  const basis: Float64Array[] = [];
  for (const column of [...containing.filter((other) => !termColumns.includes(other)), ...termColumns]) {
    const vector = new Float64Array(2 * size);
    vector[column] = vector[size + column] = 1;
    solveLower(choleskyFactor, size, vector);
    for (const earlier of basis) addScaled(vector, earlier, -computeDotProduct(vector, earlier, size));
    const norm = Math.sqrt(computeDotProduct(vector, vector, size));
    basis.push(vector.map((value) => value / norm));
  }
  return basis.slice(-termColumns.length).map((vector) => vector.subarray(size));
}

function divideInto(output: Float64Array, numerators: Float64Array, denominators: Float64Array): void {
  for (let i = 0; i < output.length; i++) output[i] = numerators[i] / denominators[i];
}

/** Each draw's Σ(cᵀb)²/n. */
function computeMeanSquares(
  { data, layout }: RegressionContext,
  contrasts: Float64Array[],
  getColumn: ColumnGetter,
): Float64Array {
  const totals = new Float64Array(getColumn(0).length);
  const values = totals.slice();
  for (const contrast of contrasts) {
    evaluateLinearForm(createLinearForm(layout, contrast), getColumn, values);
    addSquares(totals, values, data.observationCount);
  }
  return totals;
}

function computeFixedVariance(context: RegressionContext, getColumn: ColumnGetter): Float64Array {
  const { choleskyFactor, columnMeans, model } = context.data;
  const size = columnMeans.length;
  // ‖Xb‖² = ‖Lᵀb‖², of which the first component is the mean's if the first column is the intercept.
  const contrasts = range(size).map((column) => columnMeans.map((_, row) => choleskyFactor[row * size + column]));
  if (model.formula.hasIntercept) return computeMeanSquares(context, contrasts.slice(1), getColumn);
  const meanSquares = computeMeanSquares(context, contrasts, getColumn);
  const means = evaluateLinearForm(createLinearForm(context.layout, columnMeans), getColumn, meanSquares.slice());
  return meanSquares.map((meanSquare, i) => Math.max(meanSquare - means[i] ** 2, 0));
}

function computeRandomVariance(
  { data, layout }: RegressionContext,
  getColumn: ColumnGetter,
  groupName?: string,
): Float64Array {
  const variances = new Float64Array(getColumn(0).length);
  data.randomTerms.forEach((term, index) => {
    if ((groupName ?? term.groupName) !== term.groupName) return;
    addRandomTermVariance(layout.randomTerms[index], data.randomTermMoments[index], getColumn, variances);
  });
  return variances;
}

export interface VarianceShares {
  /** The share of the fixed terms together. */
  explained?: Estimand;
  /** Each fixed term's own share, if there are several. */
  terms: { label: string; estimand: Estimand }[];
  /** Each grouping's share of what the fixed terms leave. */
  groupings: { label: string; estimand: Estimand }[];
}

/** Only a normal residual with one σ has a variance to share. */
export function listVarianceShares(context: RegressionContext): VarianceShares {
  const { data, layout } = context;
  const { formula, family } = data.model;
  if ((family !== "normal" && family !== "lognormal") || data.sigmaLevels) return { terms: [], groupings: [] };

  const computeRemainingVariance = (getColumn: ColumnGetter): Float64Array => {
    const variances = computeRandomVariance(context, getColumn);
    addSquares(variances, getColumn(layout.familyParameters[0].column));
    return variances;
  };
  // The fixed variance costs p² for each draw, and every share needs it.
  const fixedVariances = new WeakMap<ColumnGetter, Float64Array>();
  const getFixedVariance = (getColumn: ColumnGetter): Float64Array => {
    if (!fixedVariances.has(getColumn)) fixedVariances.set(getColumn, computeFixedVariance(context, getColumn));
    return fixedVariances.get(getColumn) as Float64Array;
  };
  const createShareSource =
    (computeVariance: typeof getFixedVariance, includesFixed: boolean): Estimand["source"] =>
    (getColumn, output) => {
      const totals = computeRemainingVariance(getColumn);
      if (includesFixed) addScaled(totals, getFixedVariance(getColumn), 1);
      divideInto(output, computeVariance(getColumn), totals);
    };

  const variance = `variance of ${family === "lognormal" ? "the logarithm of " : ""}${formula.variables[RESPONSE_INDEX].label}`;
  const explained = {
    ...createEstimandNames(
      "R2",
      [],
      "share of the variance that the fixed terms explain",
      `the share of the ${variance} that the fixed terms explain`,
    ),
    symbol: "R²",
    source: createShareSource(getFixedVariance, true),
  };
  const terms = (formula.terms.length > 1 && formula.hasIntercept ? formula.terms : []).map((term) => {
    const label = formatTermLabel(formula, term);
    const contrasts = listTermContrasts(data, term);
    const names = createEstimandNames(
      "share",
      [label],
      `share of the variance that ${label} adds`,
      `the share of the ${variance} that ${label} adds to the other terms`,
    );
    return {
      label,
      estimand: {
        ...names,
        source: createShareSource((getColumn) => computeMeanSquares(context, contrasts, getColumn), true),
      },
    };
  });
  const groupings = [...new Set(data.randomTerms.map(({ groupName }) => groupName))].map((label) => {
    const names = createEstimandNames("icc", [label], `share of the remaining variance that is due to ${label}`);
    return {
      label,
      estimand: {
        ...names,
        source: createShareSource((getColumn) => computeRandomVariance(context, getColumn, label), false),
      },
    };
  });
  return { explained: formula.terms.length > 0 ? explained : undefined, terms, groupings };
}
