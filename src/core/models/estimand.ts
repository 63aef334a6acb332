import type { Distribution } from "../distributions/distribution";
import { type ColumnCombination, combineColumns } from "../draws/combine-columns";

/** A quantity of a model, under its full name such as `mu[control]`. */
export interface Estimand {
  name: string;
  /** The name without its group. */
  kind: string;
  symbol: string;
  /** A short gloss for lists: "mean", "σ in B over that in A". */
  meaning: string;
  /** The quantity in the data's terms, as the subject of a sentence: "the mean of Speed in B". */
  subject: string;
  /** A sampler's column of the same name, or a function of the sampler's columns that fills `output` for one chain. */
  source: number | ColumnCombination | ((getColumn: (column: number) => Float64Array, output: Float64Array) => void);
  /** The index of its group. A comparison has that of the group compared with the baseline. */
  group?: number;
  /** For a comparison, the label of the group compared with the baseline. */
  comparedLabel?: string;
  /** For a comparison, the index of the group that it is compared with. */
  baselineGroup?: number;
  /** The name of the ratio that is given beside this difference. */
  companion?: string;
  /** A ratio is compared with 1, and its distances are factors. */
  isRatio?: boolean;
  /** Whether the request's `threshold` and `relevant` are in this quantity's units, and about it. */
  takesThreshold?: boolean;
  exact?: Distribution;
  /** A density to draw where there is no exact one. */
  approximateDensity?(x: number): number;
  /** How many of the mean and the sd exist. By default the exact marginal tells; without one, both do. */
  moments?: number;
  /** It is an increasing function of the estimand before it. */
  followsPrevious?: boolean;
}

/** The kept draws of a quantity, pooled over chains. */
export type DrawsGetter = (name: string) => Float64Array;

/** The distribution of a next value. One of counts has no density. */
export type Predictive = Pick<Distribution, "cdf" | "quantile"> & Partial<Pick<Distribution, "pdf">>;

export interface ModelDescription {
  /** Short parts of the line that says what was analysed: "Normal model", "reference prior", "Gibbs". */
  model?: string;
  prior?: string;
  method?: string;
  /** For the methods paragraph. Continues "The data were analysed with". */
  assumptions: string;
  /** For the methods paragraph. Continues "made by". */
  sampler: string;
}

/** The draws of `source`. A sampler's column is returned as it is; other draws are written to `allocateOutput()`. */
export function evaluateSource(
  source: Estimand["source"],
  getColumn: (column: number) => Float64Array,
  allocateOutput: () => Float64Array,
): Float64Array {
  if (typeof source === "number") return getColumn(source);
  const output = allocateOutput();
  if (typeof source === "function") source(getColumn, output);
  else combineColumns(source, getColumn, output);
  return output;
}

export function countFiniteMoments({ moments, exact }: Pick<Estimand, "moments" | "exact">): number {
  return moments ?? (!exact || !Number.isNaN(exact.sd) ? 2 : Number.isNaN(exact.mean) ? 0 : 1);
}
