import { InputError } from "../../errors";
import { INTERCEPT_NAME } from "../../formula/coding";
import { range } from "../../math/arrays";
import { factorCholesky, solveLower, solveLowerTransposed } from "../../math/cholesky";
import type { RegressionFit } from "../../models/regression/regression-fit";
import { createMeanGetter, fitDesign } from "../../models/regression/fitted-rows";
import { createEstimandNames } from "../../models/regression/linear-estimand";
import { hasNormalResiduals } from "../../models/regression/residual-checks";
import type { Analysis } from "../analysis";
import { getEstimate } from "../quantity-report";
import { getRegressionFit, type PlottedEstimate } from "../regression/regression-draws";

const MAX_UNITS = 300;

/** A row of a forest plot. `name` is the quantity's. */
export interface ForestRow extends PlottedEstimate {
  name: string;
  label: string;
}

function getForestRow(analysis: Analysis, name: string, label: string): ForestRow {
  const { median, eti } = getEstimate(analysis, analysis.getQuantity(name));
  return { name, label, median, eti };
}

/** The intercept is on another scale than the effects, so it is given only if it is the only coefficient. */
export function getCoefficientForest(analysis: Analysis): ForestRow[] {
  const rows = getRegressionFit(analysis).coefficients.map(({ name }) =>
    getForestRow(analysis, name, name.slice("b[".length, -1)),
  );
  return rows.filter(({ label }) => label !== INTERCEPT_NAME || rows.length === 1);
}

export interface UnitEffectsView {
  groupName: string;
  columnName: string;
  unitCount: number;
  /** By effect, ascending; evenly thinned if `unitCount` is larger. `raw` is NaN where the unit's rows do not give one. */
  units: (ForestRow & { raw: number; rowCount: number })[];
}

/**
 * Each unit's effects without shrinkage: least squares on its rows, after the other terms. For a random intercept that is
 * the unit's raw mean, as a deviation.
 */
function estimateRawEffects(analysis: Analysis, fit: RegressionFit, termIndex: number): (Float64Array | undefined)[] {
  const { design } = fit.data;
  if (!design || !hasNormalResiduals(fit.data)) return [];
  const { values, codes, levels, columnNames } = design.randomTerms[termIndex];
  const size = columnNames.length;
  const { predictor } = fitDesign(fit, design, analysis.getSampledColumn);
  const systems = levels.map(() => ({ matrix: new Float64Array(size * size), vector: new Float64Array(size) }));
  for (let row = 0; row < design.rowCount; row++) {
    const { matrix, vector } = systems[codes[row]];
    for (let i = 0; i < size; i++) {
      const weighted = (design.weights?.[row] ?? 1) * values[i * design.rowCount + row];
      vector[i] += weighted * (design.response[row] - predictor[row]);
      for (let j = 0; j <= i; j++) matrix[i * size + j] += weighted * values[j * design.rowCount + row];
    }
  }
  const getMean = createMeanGetter(fit, analysis.getSampledColumn);
  return systems.map(({ matrix, vector }, level) => {
    const squares = vector.map((_, i) => matrix[i * size + i]);
    if (!factorCholesky(matrix, size) || squares.some((square, i) => matrix[i * size + i] ** 2 < 1e-13 * square))
      return undefined;
    solveLower(matrix, size, vector);
    solveLowerTransposed(matrix, size, vector);
    return vector.map(
      (change, i) => change + getMean(fit.layout.randomTerms[termIndex].effectOffset + level * size + i),
    );
  });
}

/** `term` and `column` index the random terms of the `formula` query and their columns. */
export async function getUnitEffectsView(
  analysis: Analysis,
  { term, column }: { term: number; column: number },
): Promise<UnitEffectsView> {
  const fit = getRegressionFit(analysis);
  const columnName = fit.data.randomTerms[term]?.columns[column]?.name;
  if (columnName === undefined) throw new InputError(`The formula has no random term ${term} with a column ${column}.`);
  await analysis.diagnoseAll();
  const { groupName, levels, rowCounts } = fit.data.randomTerms[term];
  const rawEffects = estimateRawEffects(analysis, fit, term);
  const units = levels
    .map((level, index) => ({
      ...getForestRow(analysis, createEstimandNames("r", [groupName, level, columnName], "").name, level),
      raw: rawEffects[index]?.[column] ?? NaN,
      rowCount: rowCounts[index],
    }))
    .sort((a, b) => a.median - b.median);
  const count = Math.min(units.length, MAX_UNITS);
  return {
    groupName,
    columnName,
    unitCount: units.length,
    units: range(count).map((i) => units[Math.round((i * (units.length - 1)) / (count - 1))]),
  };
}
