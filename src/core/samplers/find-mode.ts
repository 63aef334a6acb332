import { addScaled, computeDotProduct } from "../math/arrays";
import type { LogDensity } from "./log-density";

const HISTORY_LENGTH = 10;
const MAX_BACKTRACK_COUNT = 40;
/** A preconditioner needs the mode only to a small fraction of a standard deviation. */
const MIN_GAIN = 1e-5;

interface Correction {
  step: Float64Array;
  gradientDrop: Float64Array;
  curvature: number;
}

/** The two-loop recursion of L-BFGS (Nocedal and Wright 2006, algorithm 7.4). */
function computeAscentDirection(gradient: Float64Array, history: Correction[]): Float64Array {
  const direction = gradient.slice();
  const coefficients = history.toReversed().map(({ step, gradientDrop, curvature }) => {
    const coefficient = computeDotProduct(step, direction) / curvature;
    addScaled(direction, gradientDrop, -coefficient);
    return coefficient;
  });
  const last = history.at(-1);
  const scale = last
    ? last.curvature / computeDotProduct(last.gradientDrop, last.gradientDrop)
    : 1 / Math.max(1, Math.sqrt(computeDotProduct(gradient, gradient)));
  for (let i = 0; i < direction.length; i++) direction[i] *= scale;
  for (const { step, gradientDrop, curvature } of history) {
    addScaled(direction, step, coefficients.pop()! - computeDotProduct(gradientDrop, direction) / curvature);
  }
  return direction;
}

/** Moves `position` toward a local maximum by L-BFGS, and returns the gain in log density. */
export function findMode(density: LogDensity, position: Float64Array, maxIterationCount: number): number {
  let gradient = new Float64Array(position.length);
  const initialValue = density.evaluate(position, gradient);
  let value = initialValue;
  let history: Correction[] = [];
  for (let iteration = 0, stallCount = 0; iteration < maxIterationCount && stallCount < 3; iteration++) {
    const step = computeAscentDirection(gradient, history);
    const candidate = new Float64Array(position.length);
    const nextGradient = new Float64Array(position.length);
    let gain = NaN;
    for (let attempt = 0; ; attempt++) {
      for (let i = 0; i < step.length; i++) candidate[i] = position[i] + step[i];
      gain = density.evaluate(candidate, nextGradient) - value;
      if (
        gain >= 1e-4 * computeDotProduct(step, gradient) &&
        Number.isFinite(gain + computeDotProduct(nextGradient, nextGradient))
      )
        break;
      if (attempt === MAX_BACKTRACK_COUNT || !(computeDotProduct(step, gradient) > 1e-10)) return value - initialValue;
      for (let i = 0; i < step.length; i++) step[i] /= 3;
    }
    addScaled(gradient, nextGradient, -1);
    const curvature = computeDotProduct(step, gradient);
    history = curvature > 0 ? [...history.slice(1 - HISTORY_LENGTH), { step, gradientDrop: gradient, curvature }] : [];
    position.set(candidate);
    gradient = nextGradient;
    value += gain;
    stallCount = gain < MIN_GAIN ? stallCount + 1 : 0;
  }
  return value - initialValue;
}
