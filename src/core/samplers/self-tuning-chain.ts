import { addScaled, computeDotProduct, maxBy, range } from "../math/arrays";
import { mean, variance } from "../math/moments";
import type { Random } from "../math/random";
import type { TuningListener } from "./chain";
import { type LogDensity, PhasePoint, type Transition } from "./log-density";
import { Nuts } from "./nuts";
import { PreconditionedDensity, type Preconditioner } from "./preconditioner";
import { createRotationKernel, createSplitHmcKernel, type Kernel } from "./split-hmc";

/** A tuned Markov chain. Its kernel no longer changes. */
export interface MarkovChain {
  advance(): Transition;
  /** The current state, in the target's coordinates. It is overwritten by the next call of either method. */
  getPosition(): Float64Array;
}

const TARGET_ACCEPTANCE = 0.8;
const SPLIT_STEP_COUNTS = [0, 2, 3];
/** Below this cost of an evaluation, NUTS is fast enough, and explores the tails better. */
const MIN_SPLIT_COST = 5000;
const PILOT_LENGTH = 60;
const WINDOW_LENGTHS = [40, 80, 160];
const FINAL_WINDOW_LENGTH = 200;
/** Transitions are repeated between draws until the autocorrelation time is about this. */
const TARGET_AUTOCORRELATION_TIME = 2;
const MAX_REPEAT_COUNT = 8;
/** Repetition may raise the cost of a draw to this many operations. */
const MAX_REPEATED_COST = 2e6;
/** At this distance from the origin, the log density may exceed the standard normal's by `MAX_TAIL_EXCESS`. */
const PROBE_RADIUS = 4;
const MAX_TAIL_EXCESS = 3;
const ANTITHETIC_PAIR_COUNT = 16;

/** Moves the origin from the mode toward the mean, by one Newton step on the gradient's normal expectation. */
function centerOnMean(density: PreconditionedDensity, random: Random): void {
  const [shift, gradient] = [new Float64Array(density.dimension), new Float64Array(density.dimension)];
  for (let pair = 0; pair < ANTITHETIC_PAIR_COUNT; pair++) {
    const position = shift.map(() => random.normal());
    for (const sign of [1, -1]) {
      density.evaluate(
        position.map((value) => sign * value),
        gradient,
      );
      addScaled(shift, gradient, 0.5 / ANTITHETIC_PAIR_COUNT);
    }
  }
  if (shift.every((value) => Math.abs(value) < 1)) density.recenter(shift);
}

/** Searches the dense coordinates for a heavy tail: along each axis, then along the force that the normal leaves over. */
function hasHeavyTail(density: LogDensity): boolean {
  const { position, gradient } = new PhasePoint(density.dimension);
  const normalLogDensity = density.evaluate(position) - PROBE_RADIUS ** 2 / 2;
  const moveToAxis = (probe: number): Float64Array =>
    position.fill(0).fill(probe % 2 ? PROBE_RADIUS : -PROBE_RADIUS, probe >> 1, (probe >> 1) + 1);
  moveToAxis(maxBy(range(2 * density.denseCount), (probe) => density.evaluate(moveToAxis(probe)) || -Infinity));
  for (let iteration = 0; iteration < 6; iteration++) {
    if (density.evaluate(position, gradient) - normalLogDensity > MAX_TAIL_EXCESS) return true;
    const direction = position.map((value, i) => (i < density.denseCount ? 1.5 * value + gradient[i] : 0));
    addScaled(position.fill(0), direction, PROBE_RADIUS / Math.sqrt(computeDotProduct(direction, direction)));
  }
  return false;
}

/** An overdispersed start, pulled toward the origin until its density is not negligible. */
function drawInitialPoint(density: LogDensity, random: Random): PhasePoint {
  const point = new PhasePoint(density.dimension);
  const minLogDensity = density.evaluate(point.position) - 20 - 4 * density.dimension;
  for (let scale = 1; scale > 1e-9 && !(point.logDensity > minLogDensity); scale /= 2) {
    for (let i = 0; i < density.dimension; i++)
      point.position[i] = scale * (i < density.denseCount ? 2 : 1) * random.normal();
    point.evaluate(density);
  }
  return point;
}

interface Tuning {
  nuts: Nuts;
  point: PhasePoint;
  onTuningStep?: TuningListener;
}

/** Runs `length` transitions while a Robbins–Monro recursion tunes the step size. Returns each coordinate's draws. */
function runAdaptationWindow({ nuts, point, onTuningStep }: Tuning, length: number): Float64Array[] {
  const draws = Array.from(point.position, () => new Float64Array(length));
  for (let iteration = 0; iteration < length; iteration++) {
    nuts.stepSize *= Math.exp((3 * (nuts.advance(point).acceptance - TARGET_ACCEPTANCE)) / (iteration + 3) ** 0.75);
    point.position.forEach((value, i) => (draws[i][iteration] = value));
    onTuningStep?.();
  }
  return draws;
}

/** The rejection rate of `kernel`, or `undefined` as soon as it cannot reach `TARGET_ACCEPTANCE`. */
function measureRejectionRate(kernel: Kernel, { point, onTuningStep }: Tuning): number | undefined {
  let rate = 0;
  for (let iteration = 0; iteration < PILOT_LENGTH; iteration++) {
    rate += (1 - kernel(point).acceptance) / PILOT_LENGTH;
    onTuningStep?.();
    if (!(rate < 1 - TARGET_ACCEPTANCE)) return undefined;
  }
  return rate;
}

/** The cheapest split kernel that is accepted often enough, if the density is that near to normal. */
function selectSplitKernel(density: LogDensity, tuning: Tuning, random: Random): (() => Transition) | undefined {
  const { nuts, point } = tuning;
  if (density.cost < MIN_SPLIT_COST || hasHeavyTail(density)) return undefined;
  for (const stepCount of SPLIT_STEP_COUNTS) {
    const kernel =
      stepCount === 0 ? createRotationKernel(density, random) : createSplitHmcKernel(density, random, stepCount);
    const rejectionRate = measureRejectionRate(kernel, tuning);
    point.evaluate(density);
    if (rejectionRate === undefined) continue;
    // Occasional NUTS transitions reach tails that are heavier than normal, and detect divergences.
    const nutsProbability = 0.002 + rejectionRate ** 2;
    return () => {
      if (random.uniform() > nutsProbability) return kernel(point);
      if (stepCount === 0) point.evaluate(density);
      return nuts.advance(point);
    };
  }
  return undefined;
}

/** By the method of batch means. */
function estimateAutocorrelationTime(values: Float64Array): number {
  const batchLength = 20;
  const means = range(values.length - batchLength + 1).map((start) =>
    mean(values.subarray(start, start + batchLength)),
  );
  return (batchLength * variance(means)) / variance(values);
}

function adaptNuts(density: PreconditionedDensity, tuning: Tuning): () => Transition {
  const { nuts, point } = tuning;
  for (const length of WINDOW_LENGTHS) {
    density.adaptToDraws(runAdaptationWindow(tuning, length), point.position);
    point.evaluate(density);
  }
  const initialEvaluationCount = nuts.evaluationCount;
  const draws = runAdaptationWindow(tuning, FINAL_WINDOW_LENGTH).slice(0, density.denseCount);
  const transitionCost = (density.cost * (nuts.evaluationCount - initialEvaluationCount)) / FINAL_WINDOW_LENGTH;
  const neededCount = Math.max(...draws.map(estimateAutocorrelationTime)) / TARGET_AUTOCORRELATION_TIME;
  const repeatCount = Math.min(neededCount, MAX_REPEAT_COUNT, MAX_REPEATED_COST / transitionCost);
  return () => {
    let transition = nuts.advance(point);
    for (let count = 2; count <= repeatCount; count++) {
      const next = nuts.advance(point);
      transition = { ...next, isDivergent: next.isDivergent || transition.isDivergent };
    }
    return transition;
  };
}

/** Starts and tunes a chain on `target`, given a normal approximation to it. */
export function createSelfTuningChain(
  target: LogDensity,
  preconditioner: Preconditioner,
  random: Random,
  onTuningStep?: TuningListener,
): MarkovChain {
  const density = new PreconditionedDensity(target, preconditioner);
  centerOnMean(density, random);
  const point = drawInitialPoint(density, random);
  const tuning = { nuts: new Nuts(density, random), point, onTuningStep };
  runAdaptationWindow(tuning, 15);
  return {
    advance: selectSplitKernel(density, tuning, random) ?? adaptNuts(density, tuning),
    getPosition: () => density.toTargetPosition(point.position),
  };
}
