import { FAMILIES } from "../../families/families";
import { addScaled, range } from "../../math/arrays";
import { addFourColumns } from "../../math/column-products";
import type { RegressionData } from "./regression-data";

/** A linear combination of the sampler's columns: the weights by column index. */
export type LinearForm = Map<number, number>;

/** It may overwrite and return `buffer`, which is an earlier result. */
export type ColumnGetter = (column: number, buffer?: Float64Array) => Float64Array;

/** The indices of the sampler's columns, in the order that `RegressionSampler` states. */
export interface DrawLayout {
  /** For each of `fixedColumns`. The ordinal family's intercept is not sampled, and has -1. */
  coefficients: number[];
  familyParameters: { name: string; column: number }[];
  randomTerms: {
    sds: number[];
    correlations: { first: number; second: number; column: number }[];
    /** A level's effects start at `effectOffset + level · sds.length`. */
    effectOffset: number;
  }[];
  /** The number of columns before the sampler's statistics. */
  parameterCount: number;
}

export function createDrawLayout(data: RegressionData): DrawLayout {
  const { model, fixedColumns, categories, sigmaLevels } = data;
  let count = model.family === "ordinal" ? -1 : 0;
  const allocate = (size: number): number[] => range(size).map(() => count++);
  const coefficients = allocate(fixedColumns.length);
  const sigmaGroups = sigmaLevels && { levels: sigmaLevels, codes: new Int32Array(0) };
  const familyParameters = FAMILIES[model.family]
    .getParameterNames({ rowCount: 0, response: new Float64Array(0), categories, sigmaGroups })
    .map((name) => ({ name, column: count++ }));
  const spreads = data.randomTerms.map(({ columns, isCorrelated }) => ({
    sds: allocate(columns.length),
    correlations: range(isCorrelated ? columns.length : 0).flatMap((first) =>
      range(columns.length)
        .slice(first + 1)
        .map((second) => ({ first, second, column: count++ })),
    ),
  }));
  const randomTerms = spreads.map((spread, index) => {
    const effectOffset = count;
    count += data.randomTerms[index].levels.length * spread.sds.length;
    return { ...spread, effectOffset };
  });
  return { coefficients, familyParameters, randomTerms, parameterCount: count };
}

/** `combination` has a weight for each of `fixedColumns`. */
export function createLinearForm({ coefficients }: DrawLayout, combination: Float64Array): LinearForm {
  const entries = coefficients.map((column, index): [number, number] => [column, combination[index]]);
  return new Map(entries.filter(([column, weight]) => column >= 0 && weight !== 0));
}

export function evaluateLinearForm(form: LinearForm, getColumn: ColumnGetter, output: Float64Array): Float64Array {
  output.fill(0);
  const columns = [...form.keys()].map((column) => getColumn(column));
  const weights = Float64Array.from(form.values());
  for (let first = 0; first < columns.length; first += 4) addFourColumns(output, columns, first, weights, first);
  return output;
}

/** Adds to `output` each draw's tr(Σ·`moments`), where Σ is the covariance of a random term's effects. */
export function addRandomTermVariance(
  { sds, correlations }: DrawLayout["randomTerms"][number],
  moments: Float64Array,
  getColumn: ColumnGetter,
  output: Float64Array,
): void {
  const sdDraws = sds.map((column) => getColumn(column));
  sdDraws.forEach((draws, index) =>
    addScaled(
      output,
      draws.map((sd) => sd * sd),
      moments[index * (sds.length + 1)],
    ),
  );
  for (const { first, second, column } of correlations) {
    const covariances = getColumn(column).map((correlation, i) => correlation * sdDraws[first][i] * sdDraws[second][i]);
    addScaled(output, covariances, 2 * moments[first * sds.length + second]);
  }
}
