import { InputError } from "../../../errors";
import type { Family } from "../../../families/family";
import type { Design } from "../../../formula/design";
import { findMode } from "../../../samplers/find-mode";
import { computeLaplacePreconditioner, type Preconditioner } from "../../../samplers/preconditioner";
import { createSelfTuningChain } from "../../../samplers/self-tuning-chain";
import type { RegressionSampler } from "../regression-sampler";
import { computePriorSettings, type PriorSettings } from "./prior-settings";
import { RegressionDensity } from "./regression-density";

const MAX_EXPANSION_COUNT = 20;
const ITERATIONS_PER_EXPANSION = 30;
/** Relative to the standard deviation of the response. Below it, a sigma is rounding error. */
const MIN_SIGMA = 1e-10;

/** Alternates between climbing toward the mode and expanding the likelihood about the point reached. */
export function findPosteriorMode(density: RegressionDensity): Float64Array {
  const position = density.initialize();
  for (let expansion = 0; expansion < MAX_EXPANSION_COUNT; expansion++) {
    // Whitened coefficients of zero are a full Newton step.
    const newtonPosition = position.slice().fill(0, density.hyperparameterCount);
    const newtonGain = density.evaluate(newtonPosition) - density.evaluate(position);
    if (newtonGain > 0) position.set(newtonPosition);
    const gain = findMode(density, position, ITERATIONS_PER_EXPANSION);
    if (gain < 0.01 && !(newtonGain > 0.01)) break;
    density.expandAt(position);
  }
  return position;
}

/**
 * As sigma tends to 0 at a constant fit, each tied row multiplies the Student-t density by 1/σ, and each other row and
 * coefficient by at least σ. Returns the index of a sigma whose integral therefore diverges, or -1.
 */
function findSigmaWithTooManyTies({ response, weights, sigmaGroups, fixed, randomTerms }: Design): number {
  const groups = (sigmaGroups?.levels ?? [""]).map(() => ({
    counts: new Map<number, number>(),
    total: 0,
    maxCount: 0,
  }));
  response.forEach((value, row) => {
    const group = groups[sigmaGroups?.codes[row] ?? 0];
    const count = (group.counts.get(value) ?? 0) + (weights?.[row] ?? 1);
    group.counts.set(value, count);
    group.total += weights?.[row] ?? 1;
    group.maxCount = Math.max(group.maxCount, count);
  });
  const columnCount = [fixed, ...randomTerms].flatMap(({ columnNames }) => columnNames).length;
  return fixed.hasIntercept
    ? groups.findIndex(({ total, maxCount }) => maxCount > total - maxCount + columnCount + 1)
    : -1;
}

function prepareDensity(
  design: Design,
  family: Family,
  settings: PriorSettings,
): { density: RegressionDensity; preconditioner: Preconditioner } {
  const density = new RegressionDensity(design, family, settings);
  const mode = findPosteriorMode(density);
  const collapsedIndex = Math.max(
    mode.subarray(0, density.sigmaCount).findIndex((logSigma) => !(logSigma > Math.log(MIN_SIGMA))),
    family.id === "student" ? findSigmaWithTooManyTies(design) : -1,
  );
  if (collapsedIndex >= 0) {
    const name = family.getParameterNames(design)[collapsedIndex];
    const remedy = design.sigmaGroups
      ? "Use one sigma for all groups"
      : family.id === "student"
        ? "Use the normal model"
        : "Drop a term";
    throw new InputError(`${name} has no proper posterior, because the formula fits too many rows exactly. ${remedy}.`);
  }
  if (!Number.isFinite(density.evaluate(mode))) {
    throw new InputError(
      `The ${family.label} model's log density overflows on these data. Rescale the columns that have extreme values.`,
    );
  }
  density.enableApproximation(mode, design, family);
  return { density, preconditioner: computeLaplacePreconditioner(density, mode) };
}

/** Samples any family, with any fixed and random terms. The chains of one thread share the search for the mode. */
export function createGeneralSampler(design: Design, family: Family, settings?: PriorSettings): RegressionSampler {
  let prepared: ReturnType<typeof prepareDensity> | undefined;
  const columnCount = [design.fixed, ...design.randomTerms].flatMap(({ columnNames }) => columnNames).length;
  return {
    familyParameterNames: family.getParameterNames(design),
    statisticNames: ["divergent__", "energy__", "treedepth__"],
    estimateStepMilliseconds: () =>
      0.01 + 2e-6 * design.rowCount * (columnCount + 10) * (1 + design.randomTerms.length),
    createStep(random, _chainIndex, onTuningStep) {
      const { density, preconditioner } = (prepared ??= prepareDensity(
        design,
        family,
        settings ?? computePriorSettings(design, family),
      ));
      const chain = createSelfTuningChain(density, preconditioner, random, onTuningStep);
      return (row) => {
        const { isDivergent, energy, treeDepth } = chain.advance();
        const offset = density.writeDraw(chain.getPosition(), row);
        row[offset] = +isDivergent;
        row[offset + 1] = energy;
        row[offset + 2] = treeDepth;
      };
    },
  };
}
