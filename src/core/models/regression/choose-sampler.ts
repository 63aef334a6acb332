import { FAMILIES } from "../../families/families";
import type { Design } from "../../formula/design";
import { MAX_TREE_DEPTH } from "../../samplers/nuts";
import { createGeneralSampler } from "./general/general-sampler";
import { createLinearSampler } from "./linear-model";
import { createMixedSampler } from "./mixed/mixed-sampler";
import type { RegressionData } from "./regression-data";
import type { RegressionSampler } from "./regression-sampler";

/** What is known of a sampler without running it. Plain data. */
export interface SamplerSummary {
  /** For the methods paragraph. Continues "made by". */
  description: string;
  statisticNames: string[];
  stepMilliseconds: number;
  maxTreeDepth?: number;
}

interface SamplerChoice {
  sampler: RegressionSampler;
  description: string;
  maxTreeDepth?: number;
}

function createSampler(data: RegressionData): SamplerChoice {
  if (data.isExact)
    return { sampler: createLinearSampler(data), description: "independent sampling from the exact posterior" };
  const design = data.design as Design;
  const { family } = data.model;
  if ((family === "normal" || family === "lognormal") && !design.censoring && !design.sigmaGroups) {
    return { sampler: createMixedSampler(design), description: "a blocked Gibbs sampler for normal mixed models" };
  }
  const sampler = createGeneralSampler(design, FAMILIES[family]);
  return {
    sampler,
    description: "Markov chain Monte Carlo, preconditioned at the posterior mode",
    maxTreeDepth: MAX_TREE_DEPTH,
  };
}

const choices = new WeakMap<RegressionData, SamplerChoice>();

/** Cached, since a thread's chains share the sampler's setup. */
export function chooseSampler(data: RegressionData): SamplerChoice {
  const choice = choices.get(data) ?? createSampler(data);
  choices.set(data, choice);
  return choice;
}

export function summarizeSampler(data: RegressionData): SamplerSummary {
  const { sampler, description, maxTreeDepth } = chooseSampler(data);
  return {
    description,
    maxTreeDepth,
    statisticNames: sampler.statisticNames,
    stepMilliseconds: sampler.estimateStepMilliseconds(),
  };
}
