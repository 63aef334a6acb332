import type { DataFrame } from "../data/data-frame";
import type { Finding } from "../finding";
import type { ReadDiagnostics } from "../io/csv/read-table";
import type { Grid } from "../samplers/grid";
import type { ModelSampler } from "../samplers/sample-run";
import type { ComparisonSpec, NormalSettings } from "../spec/analysis-spec";
import type { ModelId, Prior } from "../spec/request";
import type { NormalPosterior } from "./conjugate/priors/prior";
import type { Statistics } from "../data/statistics";
import type { Data } from "./groups/group-data";
import type { DrawsGetter, Estimand, ModelDescription, Predictive } from "./estimand";
import type { RowLikelihood } from "./log-likelihood/row-likelihood";
import type { RegressionFit } from "./regression/regression-fit";

/** The observations that a model was fitted to. */
export interface Observations extends Statistics {
  /** Whether each observation is one row of the table. */
  areRows: boolean;
  /** How many of them are bounds. Absent if none is. */
  censoredCount?: number;
  /** The baseline first. Absent if the data are not grouped. */
  groups?: (Statistics & { label: string })[];
  table?: ReadDiagnostics;
  /** The values that simulated data were made from, by quantity. */
  truth?: Record<string, number>;
}

/** A model of one value per row, in independent groups. */
export interface GroupFit {
  /** Its groups start with the baseline. */
  data: Data;
  /** The kind of the estimands that locate each group, in the data's units. */
  headlineKind: string;
  /** The kinds of comparison with the baseline, that of the answer first. */
  comparisonKinds: string[];
  /** Each group's effective statistics, on the scale on which the model works. */
  statistics: Statistics[];
  isLogScale: boolean;
  getPredictive(group: number, getDraws: DrawsGetter): Predictive;
}

/** A model that is the normal one on some scale, with a choice of prior and method. */
export interface NormalFit {
  settings: NormalSettings;
  posteriors: NormalPosterior[];
  /** The baseline and the first other group under another prior, or undefined if that posterior is improper. */
  refitWithPrior(prior: Prior): FittedModel | undefined;
}

/** A posterior. Results, tabs and exports ask which of the optional parts it has, never which model it is. */
export interface FittedModel {
  /** For the report. */
  id?: ModelId;
  description: ModelDescription;
  isMarkov: boolean;
  /** In the order in which they are listed. */
  estimands: Estimand[];
  /** The estimands that the answer is about. */
  focus: Estimand[];
  /** Where the answer compares groups: the estimand that locates each, in the data's units. The baseline is first. */
  groupLocations?: { label: string; n?: number; estimand: Estimand }[];
  /** How the data speak against the model. */
  check?(getDraws: DrawsGetter, getSampledColumn: (column: number) => Float64Array): (Finding | undefined)[];
  observations?: Observations;
  groups?: GroupFit;
  normal?: NormalFit;
  regression?: RegressionFit;
  /** The joint density of its two estimands. */
  grid?: Grid;
  /** Whether `groups` can be tested with a Bayes factor. */
  hasBayesFactor?: boolean;
  /** For a model that resists outliers: the same data under the normal model. */
  fitNormalAlternative?(): FittedModel;
}

/** A model with its data. What is compared with what does not change its draws. */
export interface Model {
  sampler: ModelSampler;
  fit(comparison: ComparisonSpec): FittedModel;
  /** For a model of rows. `frame` holds some of those of its `ObservedRows`. */
  createRowLikelihood?(frame: DataFrame): RowLikelihood;
}
