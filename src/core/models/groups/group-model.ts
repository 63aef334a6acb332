import type { DataRequirements } from "../../data/group-observations";
import type { Random } from "../../math/random";
import type { Step } from "../../samplers/chain";
import type { NormalSettings } from "../../spec/analysis-spec";
import type { NormalPosterior } from "../conjugate/priors/prior";
import type { Group } from "./group-data";
import type { DrawsGetter, Estimand, Predictive } from "../estimand";

/** A parameter of one group, or one that all groups share. Its `meaning` is followed by "of Speed". */
export type Parameter = Pick<Estimand, "name" | "symbol" | "meaning" | "exact" | "moments" | "followsPrevious">;

export interface GroupPosterior {
  groups: Parameter[][];
  shared: Parameter[];
  markov: boolean;
  /** The step writes each group's parameters in turn, and then the shared ones. `chainIndex` counts from 0. */
  sampler(random: Random, chainIndex: number): Step;
  /** For a model that is the normal one on some scale, each group's posterior. */
  normal?: NormalPosterior[];
}

export interface ModelCheckFailure {
  /** Continues "The values". */
  problem: string;
  /** What follows for the answer. */
  consequence?: string;
  /** Where it bears on the remedy. `outliers` includes heavy tails. */
  kind?: "outliers" | "overdispersed" | "collapsed";
}

/** A model of independent groups is one file that implements this, and one line in `group-models.ts`. */
export interface GroupModel {
  label: string;
  needs: DataRequirements;
  /** The parameter that `diff` compares, and the one that the answer is about, in the data's units. */
  location: string;
  headline: string;
  /** Whether the location is a logarithm, so that a ratio is the exponential of a difference. */
  logarithmic?: boolean;
  hasBayesFactor?: boolean;
  /** Whether it resists outliers, so that its answer is set beside the normal model's. */
  isRobust?: boolean;
  /** How many moments a ratio has, with this baseline. */
  ratioMoments?(baseline: Group): number;
  describePrior(settings: NormalSettings): string;
  describeSampler(settings: NormalSettings): string;
  /** Returns a validation error for `group`, or undefined if it is valid. The caller prefixes the group label. */
  validateGroup(group: Group, settings: NormalSettings): string | undefined;
  fit(groups: Group[], settings: NormalSettings): GroupPosterior;
  /** `getDraws` takes a parameter's name without its group. */
  getPredictive(group: Group, parameters: Parameter[], getDraws: DrawsGetter): Predictive;
  /** How a group's data speak against the model. `alarmRate` is the false-alarm rate that this group may spend. */
  checkFit(group: Group, alarmRate: number, getDraws: DrawsGetter): ModelCheckFailure | undefined;
}
