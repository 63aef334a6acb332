import type { DataFrame } from "../../data/data-frame";
import type { Family, Observation } from "../../families/family";

/** The likelihood of each row of one data frame. */
export interface RowLikelihood {
  /** Writes the row's log-likelihood under each of one chain's draws, in the data's units and without its frequency. */
  computeLogLikelihood(row: number, getColumn: (column: number) => Float64Array, output: Float64Array): void;
  /** The power of the row's likelihood in the posterior. Defaults to 1. */
  getPower?(row: number): number;
}

/** What tells whether two runs predict the same observations. Each array has an entry for each row. */
export interface RowIdentity {
  /** 0 for a value that is not from a file. */
  lines: Float64Array;
  /** The index of the response's cell among the line's fields, or -1. */
  fields: Int32Array;
  /** In the data's units. */
  responses: Float64Array;
  weights?: Float64Array;
  censoring?: Int8Array;
  /** Whether the likelihood is a probability mass, and not a density. */
  isDiscrete: boolean;
}

/** Every row that a model was fitted to, in the order of the file. Plain data. */
export interface ObservedRows {
  frame: DataFrame;
  identity: RowIdentity;
}

/** Replaces each draw's linear predictor in `values` by the log-likelihood of `observation`. */
export function convertToLogLikelihood(
  family: Family,
  observation: Observation,
  parameterDraws: Float64Array[],
  values: Float64Array,
): void {
  const parameters = new Float64Array(parameterDraws.length);
  for (let draw = 0; draw < values.length; draw++) {
    for (let index = 0; index < parameters.length; index++) parameters[index] = parameterDraws[index][draw];
    values[draw] = family.computeLogLikelihood(observation, values[draw], parameters);
  }
}
