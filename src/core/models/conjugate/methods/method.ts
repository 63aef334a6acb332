import type { Random } from "../../../math/random";
import type { PairStep } from "../../../samplers/grid";
import type { NormalPosterior } from "../priors/prior";

export interface ChainStart {
  /** Counted from 0. */
  chain: number;
  /** The user's starting variance. */
  variance?: number;
}

/** A way to draw from the normal model's posterior, under any prior. */
export interface Method {
  label: string;
  how: string;
  /** Whether each draw depends on the one before, so that there is a burn-in. */
  markov: boolean;
  sampler(posterior: NormalPosterior, random: Random, start: ChainStart): PairStep;
}
