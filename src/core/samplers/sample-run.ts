import { allocateColumns, type Chain, checkDrawLimits, type Draws, type Quantity } from "../draws/draws";
import { findHamiltonianColumns } from "../draws/sampler-columns";
import { InputError } from "../errors";
import { LIMITS } from "../limits";
import { range } from "../math/arrays";
import { createRandomStream, type Random } from "../math/random";
import type { SamplingSpec } from "../spec/analysis-spec";
import { formatInteger } from "../text/text";
import { fillRows, type Step, type TuningListener } from "./chain";

/** All that drawing chains needs to know of a model. */
export interface ModelSampler {
  /** What a step writes, in order. The sampler's own statistics have the role "sampler". */
  columns: Omit<Quantity, "column">[];
  /** Whether each draw depends on the one before, so that there is a burn-in. */
  isMarkov: boolean;
  /** A rough estimate, which decides whether threads are worth starting. */
  stepMilliseconds: number;
  /** Whether a chain needs no tuning, and so costs next to nothing to start. */
  hasClosedFormSteps?: boolean;
  maxTreeDepth?: number;
  createStep(random: Random, chainIndex: number, onTuningStep?: TuningListener): Step;
}

export const DEFAULT_BURN_IN = 500;
const PROGRESS_INTERVAL_MS = 20;
const PRIMING_ROWS = 20;
/** With more, the groups of one chain already differ in their functions. */
const MAX_PRIMED_COLUMNS = 40;

/** The rows of each chain, burn-in included. */
export function getRunLength({ burnIn, draws }: SamplingSpec, isMarkov: boolean): number {
  return (burnIn ?? (isMarkov ? DEFAULT_BURN_IN : 0)) + draws;
}

/** `quantityCount` includes the quantities that are computed from the sampler's columns. */
export function checkSamplingLimits({ isMarkov }: ModelSampler, sampling: SamplingSpec, quantityCount: number): void {
  const drawCount = getRunLength(sampling, isMarkov) * sampling.chains;
  checkDrawLimits(drawCount, quantityCount, "Ask for fewer draws or chains.");
  const stepCount = drawCount * sampling.thin * Math.ceil(quantityCount / 8);
  if (stepCount <= LIMITS.samplerSteps) return;
  throw new InputError(
    `These draws would take ${formatInteger(stepCount)} steps, and the limit is ${formatInteger(LIMITS.samplerSteps)}. Thin less, or ask for fewer draws.`,
  );
}

/** Empty chains, in memory that other threads can fill. */
export function allocateDraws(sampler: ModelSampler, sampling: SamplingSpec): Draws {
  const { columns, isMarkov, maxTreeDepth } = sampler;
  const rows = getRunLength(sampling, isMarkov);
  const quantities = columns.map(({ name, role, followsPrevious, variable, indices, hidden }, column): Quantity => {
    return { name, column, role, followsPrevious, variable, indices, hidden };
  });
  const burnIn = isMarkov ? DEFAULT_BURN_IN : 0;
  return {
    quantities,
    chains: range(sampling.chains).map(() => ({ ...allocateColumns(columns.length, rows), rows, burnIn })),
    hamiltonian: findHamiltonianColumns(quantities, maxTreeDepth),
  };
}

let isPrimed = false;

/**
 * Takes a few steps that are then overwritten, so that the compiler expects each chain to have its own functions.
 * Otherwise it compiles for the first chain and again for the rest, which is 7% of a small analysis.
 */
function primeCompiler({ columns, createStep }: ModelSampler, chain: Chain): void {
  isPrimed = true;
  const step = createStep(createRandomStream(0, 1), 0);
  fillRows(step, new Float64Array(columns.length), chain, 1, 0, Math.min(PRIMING_ROWS, chain.rows));
}

/** Draws one chain, counted from 0. It has its own stream, so it is the same whichever thread draws it. */
export function sampleChain(
  sampler: ModelSampler,
  { seed, thin }: SamplingSpec,
  chain: Chain,
  chainIndex: number,
  reportProgress?: (fraction: number) => void,
): void {
  const { columns, createStep, stepMilliseconds, hasClosedFormSteps } = sampler;
  if (hasClosedFormSteps && !isPrimed && columns.length <= MAX_PRIMED_COLUMNS) primeCompiler(sampler, chain);
  let tuningCount = 0;
  const reportRow = (row: number): void =>
    reportProgress?.((tuningCount + row * thin) / (tuningCount + chain.rows * thin));
  const step = createStep(createRandomStream(seed, chainIndex + 1), chainIndex, () => {
    tuningCount++;
    reportRow(0);
  });
  const state = new Float64Array(columns.length);
  const batchRows = Math.ceil(PROGRESS_INTERVAL_MS / (stepMilliseconds * thin));
  for (let row = 0; row < chain.rows; row += batchRows) {
    reportRow(row);
    fillRows(step, state, chain, thin, row, Math.min(row + batchRows, chain.rows));
  }
}

/** Draws every chain on this thread. */
export function sampleAllChains(sampler: ModelSampler, sampling: SamplingSpec): Draws {
  const draws = allocateDraws(sampler, sampling);
  draws.chains.forEach((chain, index) => sampleChain(sampler, sampling, chain, index));
  return draws;
}
