import type { RegressionModelSpec } from "./regression-spec";
import type { AnalysisRequest, DecimalMark, GroupModelId, LabelCase, MethodId, Prior, Separator } from "./request";

// The request after parsing. Each part is the cache key of one stage: data, model, sampling, summary.

type FieldValue<Field extends keyof AnalysisRequest> = NonNullable<AnalysisRequest[Field]>;

/** How a text file is split into cells, where the user overrides what is detected. */
export interface DialectSpec {
  separator?: Separator;
  decimal?: DecimalMark;
  header?: number;
  encoding?: string;
}

/** A table, and the rows to take from it. */
export interface TableSpec extends DialectSpec {
  file: string;
  sheet?: string;
  before?: string;
  missing?: string[];
  labelCase?: LabelCase;
  percent?: FieldValue<"percent">;
  rows?: FieldValue<"rows">;
  where?: string;
}

/** A table whose rows have trials, exposures or frequencies. */
export interface WeightedTableSpec {
  kind: "weightedTable";
  table: TableSpec;
  column?: string;
  by?: string[];
  success?: string;
  /** The model whose domain each value must lie in. */
  family?: GroupModelId;
  trials?: string;
  exposure?: string;
  weights?: string;
}

/** The sources of one value per row, in groups. */
export type GroupDataSpec =
  | { kind: "table"; table: TableSpec; columns?: string[]; by?: string[]; minus?: string; success?: string }
  | WeightedTableSpec
  | { kind: "counts"; counts: FieldValue<"counts">; isRate: boolean }
  | { kind: "summaryTable"; table: TableSpec }
  | { kind: "summaries"; summaries: FieldValue<"summaries"> }
  | { kind: "values"; values: number[] }
  | { kind: "simulation"; simulation: FieldValue<"simulate">; seed: number };

/** What the user chooses for the normal and log-normal models. */
export interface NormalSettings {
  prior: Prior;
  method: MethodId;
  start?: number;
}

export const DEFAULT_NORMAL_SETTINGS: NormalSettings = { prior: { kind: "reference" }, method: "gibbs" };

export type LikelihoodSpec =
  | { family: "normal" | "lognormal"; settings: NormalSettings }
  | { family: Exclude<GroupModelId, "normal" | "lognormal">; settings?: never };

export interface GroupModelSpec {
  /** If absent, the data decide between Bernoulli and normal. */
  likelihood?: LikelihoodSpec;
  allowDependence: boolean;
  /** Groups share a chain's random stream, so their order fixes the draws. If empty, the order of the data. */
  firstGroup: string;
}

export interface DensityModelSpec {
  logDensity: string;
  params: FieldValue<"params">;
}

export interface SamplingSpec {
  chains: number;
  /** Rows after the burn-in. */
  draws: number;
  burnIn?: number;
  thin: number;
  seed: number;
}

/** Which quantities a model computes from its draws. */
export interface ComparisonSpec {
  baseline?: string;
  /** For a formula model: the factors whose marginal means are compared, and the values to predict at. */
  by?: string[];
  predict?: FieldValue<"predict">;
  allPairs?: boolean;
}

export interface DecisionSpec {
  threshold?: number;
  relevant?: number;
  relevantRatio?: number;
  maxSlowdown?: number;
  guarantee: number;
  perQuantity: FieldValue<"decisions">;
}

/** How finished draws are summarized. No change to it samples again. */
export interface SummarySpec {
  burnIn?: number;
  excludeChains: number[];
  level: number;
  comparison: ComparisonSpec;
  derive: FieldValue<"derive">;
  decision: DecisionSpec;
  loo?: boolean;
  bayesFactor?: { priorOdds: number };
}

interface ModelFitSpec<Kind, Data, Model> {
  kind: Kind;
  data: Data;
  model: Model;
  sampling: SamplingSpec;
  summary: SummarySpec;
}

export type GroupsSpec = ModelFitSpec<"groups", GroupDataSpec, GroupModelSpec>;
export type DensitySpec = ModelFitSpec<"density", TableSpec | undefined, DensityModelSpec>;
export type RegressionSpec = ModelFitSpec<"regression", TableSpec, RegressionModelSpec>;
export type FitSpec = GroupsSpec | DensitySpec | RegressionSpec;

export interface DrawsDataSpec extends DialectSpec {
  files: string[];
  indexBy?: FieldValue<"indexBy">;
  columns?: string[];
  rows?: FieldValue<"rows">;
}

export interface InspectSpec {
  kind: "inspect";
  data: DrawsDataSpec;
  summary: SummarySpec;
}

export type AnalysisSpec = FitSpec | InspectSpec;
