import { computeMixing } from "../../../diagnostics/ess";
import { InputError } from "../../../errors";
import { addScaled, clamp, computeDotProduct, range, scaleVector } from "../../../math/arrays";
import type { Random } from "../../../math/random";
import type { TuningListener } from "../../../samplers/chain";
import { BlockSampler } from "./block-sampler";
import type { BlockStructure } from "./block-structure";
import type { ChainState } from "./chain-state";
import { buildJointBlock, countSweepOperations } from "./select-blocks";

export interface TunedChain {
  blocks: BlockSampler[];
  /** The sweeps over all blocks for each draw. */
  sweepCount: number;
}

const INITIAL_SWEEP_COUNT = 6;
const COORDINATE_SWEEP_COUNT = 8;
const WINDOW_SWEEP_COUNTS = [30, 60, 180, 180, 180];
const MIN_WINDOW_COUNT = 3;
const POWER_ITERATION_COUNT = 25;
/** The largest autocorrelation time, in draws, that is accepted for any linear combination of the effects. */
const MAX_AUTOCORRELATION_TIME = 6;
const MAX_SWEEP_COUNT = 20;
/** The autocorrelation time, in sweeps, that the updates of the variance parameters aim for. */
const TARGET_AUTOCORRELATION_TIME = 3;
const MAX_UPDATE_COUNT = 30;
/** Extra updates are taken while they cost little beside the rest of a run, and beside storing and diagnosing effects. */
const FREE_OPERATION_COUNT = 5000;
const FREE_OPERATIONS_PER_EFFECT = 12;
const MAX_FREE_UPDATE_COUNT = 8;

export function createExactFitError(): InputError {
  return new InputError(
    "The fixed and random effects reproduce the response almost exactly, so sigma cannot be estimated. " +
      "If the response is constant within each unit, keep one row for each unit and drop its random term.",
  );
}

/** Runs `sweepCount` sweeps, and returns the trace of each coordinate of each block. */
function runSweeps(
  blocks: BlockSampler[],
  sweepCount: number,
  method: "updateCoordinates" | "updateJointly",
  onSweep?: TuningListener,
): Float64Array[][] {
  const traces = blocks.map(({ point, updateCount }) =>
    Array.from(point, () => new Float64Array(sweepCount * updateCount)),
  );
  for (let sweep = 0; sweep < sweepCount; sweep++) {
    blocks.forEach((block, index) => {
      block.loadState();
      for (let update = 0; update < block.updateCount; update++) {
        block[method]();
        for (let i = 0; i < block.point.length; i++)
          traces[index][i][sweep * block.updateCount + update] = block.point[i];
      }
      if (blocks.length > 1) block.drawEffects(1);
    });
    onSweep?.();
  }
  return traces;
}

/**
 * The autocorrelation time, in sweeps, of the slowest linear combination of the effects at the current variance
 * parameters. A sweep without noise is an affine map, whose spectral radius is found by power iteration.
 */
function estimateSlowestTime(blocks: BlockSampler[], state: ChainState, random: Random): number {
  const { effects } = state;
  const origin = effects.slice();
  const mapEffects = (perturbation: Float64Array): Float64Array => {
    effects.set(origin);
    addScaled(effects, perturbation, 1);
    state.isTermModified.fill(true);
    for (const block of blocks) {
      block.loadState();
      block.drawEffects(0);
    }
    return effects.slice();
  };
  const computeNorm = (vector: Float64Array): number => Math.sqrt(computeDotProduct(vector, vector));
  const sigma = Math.exp(state.parameters[0]);
  const image = mapEffects(new Float64Array(effects.length));
  let perturbation: Float64Array = origin.map(() => random.uniform() - 0.5);
  let rate = 1;
  for (let iteration = 0; iteration < POWER_ITERATION_COUNT && rate > 0; iteration++) {
    scaleVector(perturbation, sigma / computeNorm(perturbation));
    perturbation = mapEffects(perturbation);
    addScaled(perturbation, image, -1);
    rate = computeNorm(perturbation) / sigma;
  }
  effects.set(origin);
  state.isTermModified.fill(true);
  return rate < 1 ? (1 + rate) / (1 - rate) : Infinity;
}

/** The largest autocorrelation time of `traces`, in updates. */
function estimateAutocorrelationTime(traces: Float64Array[]): number {
  const length = traces[0].length >> 1;
  const times = traces.map((trace) => {
    const { ess } = computeMixing({ values: trace.slice(), chains: 2, length });
    return (2 * length) / ess || length;
  });
  return Math.max(...times);
}

function selectUpdateCount(
  { structure, updateCount }: BlockSampler,
  traces: Float64Array[],
  isOnlyBlock: boolean,
): number {
  const time = estimateAutocorrelationTime(traces);
  const budget = FREE_OPERATION_COUNT + (isOnlyBlock ? FREE_OPERATIONS_PER_EFFECT * structure.effectIndices.length : 0);
  const freeCount = Math.min(budget / structure.operationCount, MAX_FREE_UPDATE_COUNT, Math.max(time, 2));
  // A short window overestimates the time when its reference was poor, so the count grows in steps.
  const requiredCount = Math.min(time / TARGET_AUTOCORRELATION_TIME, 4 * updateCount, MAX_UPDATE_COUNT);
  return Math.round(Math.max(freeCount, requiredCount, 1));
}

/** Fits each block's reference distribution and sets its `updateCount`, in successive windows until the count settles. */
function fitReferences(blocks: BlockSampler[], minSigma: number, onSweep?: TuningListener): void {
  let traces = runSweeps(blocks, COORDINATE_SWEEP_COUNT, "updateCoordinates", onSweep);
  blocks.forEach((block, index) => {
    block.ellipticalSampler.fitReference(traces[index]);
    block.updateCount = Math.ceil(block.point.length / 4);
  });
  for (const [windowIndex, sweepCount] of WINDOW_SWEEP_COUNTS.entries()) {
    traces = runSweeps(blocks, sweepCount, "updateJointly", onSweep);
    let isSettled = windowIndex + 1 >= MIN_WINDOW_COUNT;
    for (const [index, block] of blocks.entries()) {
      block.ellipticalSampler.fitReference(traces[index]);
      const updateCount = selectUpdateCount(block, traces[index], blocks.length === 1);
      if (updateCount > 2 * block.updateCount) isSettled = false;
      block.updateCount = updateCount;
    }
    if (isSettled) break;
  }
  if (traces[0][0].every((logSigma) => Math.exp(logSigma) < 3 * minSigma)) throw createExactFitError();
}

/** Moves `state` from a random start into the posterior, and fixes every setting of the chain's transition. */
export function tuneChain(
  state: ChainState,
  structures: BlockStructure[],
  minSigma: number,
  random: Random,
  onSweep?: TuningListener,
): TunedChain {
  const { products, parameters, parameterOffsets } = state;
  const logResidualSd = Math.log(products.corner[products.corner.length - 1] / products.observationCount) / 2;
  parameters.set(parameters.map(() => 2 * random.uniform() - 1));
  parameters[0] = logResidualSd + random.uniform();
  products.terms.forEach(({ columnCount }, index) => {
    for (const k of range(columnCount)) parameters[parameterOffsets[index] + k] += logResidualSd;
  });
  const startBlocks = (selected: BlockStructure[]): BlockSampler[] => {
    const blocks = selected.map((structure) => new BlockSampler(structure, state, minSigma, random));
    runSweeps(blocks, INITIAL_SWEEP_COUNT, "updateCoordinates", onSweep);
    return blocks;
  };

  let blocks = startBlocks(structures);
  let sweepCount = 1;
  if (blocks.length > 1) {
    const slowdown = estimateSlowestTime(blocks, state, random) / MAX_AUTOCORRELATION_TIME;
    // Sweeps mix slowly where few rows connect the terms, and there the joint factor tends to be sparse.
    const jointBlock = buildJointBlock(products, slowdown * countSweepOperations(products, structures));
    if (jointBlock) blocks = startBlocks([jointBlock]);
    else sweepCount = clamp(Math.ceil(slowdown), 1, MAX_SWEEP_COUNT);
  }
  fitReferences(blocks, minSigma, onSweep);
  return { blocks, sweepCount };
}
