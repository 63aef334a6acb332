import type { Random } from "../../math/random";
import type { Step, TuningListener } from "../../samplers/chain";

/**
 * Samples the posterior of a `Design`. One stored draw holds, all for the columns as written:
 *
 * 1. the fixed coefficients;
 * 2. the family's parameters;
 * 3. for each random term, its standard deviations and, if it is correlated, its correlations (pairs i < j in row order);
 * 4. for each random term, its effects, level by level;
 * 5. the sampler's statistics.
 */
export interface RegressionSampler {
  /** For example "sigma", "sigma[L]", "nu", "shape", "cutpoint[1]". */
  familyParameterNames: string[];
  /** For example "divergent__", "energy__", "treedepth__". */
  statisticNames: string[];
  /** The estimated time of one step, which decides whether chains run on threads. */
  estimateStepMilliseconds(): number;
  /** The step is tuned before its first stored draw. */
  createStep(random: Random, chainIndex: number, onTuningStep?: TuningListener): Step;
}
