import { computeDotProduct } from "../math/arrays";
import { factorCholesky, solveLowerTransposed } from "../math/cholesky";
import { mean, variance } from "../math/moments";
import { createRandomStream } from "../math/random";
import type { LogDensity } from "./log-density";

/** The map x = center + A w, under which w should be near standard normal. A is dense in the leading coordinates. */
export interface Preconditioner {
  center: Float64Array;
  /** The leading block of A, row-major. */
  matrix: Float64Array;
  /** The diagonal of A. Entries inside the leading block are unused. */
  scales: Float64Array;
}

/** `target` as a density of the preconditioned coordinates. */
export class PreconditionedDensity implements LogDensity {
  readonly dimension: number;
  readonly denseCount: number;
  readonly cost: number;
  readonly approximate: LogDensity["approximate"];
  private readonly targetPosition: Float64Array;
  private readonly targetGradient: Float64Array;
  private readonly preconditioner: Preconditioner;

  constructor(
    private readonly target: LogDensity,
    preconditioner: Preconditioner,
  ) {
    this.dimension = target.dimension;
    this.denseCount = target.denseCount;
    this.cost = target.cost;
    const { approximate } = target;
    this.approximate = approximate && ((position) => approximate(this.toTargetPosition(position)));
    this.targetPosition = new Float64Array(target.dimension);
    this.targetGradient = new Float64Array(target.dimension);
    const { center, matrix, scales } = preconditioner;
    this.preconditioner = { center: center.slice(), matrix: matrix.slice(), scales: scales.slice() };
  }

  /** The result is overwritten by the next call. */
  toTargetPosition(position: Float64Array): Float64Array {
    const { denseCount, targetPosition } = this;
    const { center, matrix, scales } = this.preconditioner;
    for (let row = 0; row < denseCount; row++) {
      let value = center[row];
      for (let k = 0; k < denseCount; k++) value += matrix[row * denseCount + k] * position[k];
      targetPosition[row] = value;
    }
    for (let i = denseCount; i < position.length; i++) targetPosition[i] = center[i] + scales[i] * position[i];
    return targetPosition;
  }

  evaluate(position: Float64Array, gradient?: Float64Array): number {
    const { denseCount, targetGradient } = this;
    const { matrix, scales } = this.preconditioner;
    const logDensity = this.target.evaluate(this.toTargetPosition(position), gradient && targetGradient);
    if (!gradient) return logDensity;
    for (let column = 0; column < denseCount; column++) {
      let value = 0;
      for (let k = 0; k < denseCount; k++) value += matrix[k * denseCount + column] * targetGradient[k];
      gradient[column] = value;
    }
    for (let i = denseCount; i < gradient.length; i++) gradient[i] = scales[i] * targetGradient[i];
    return logDensity;
  }

  /** Makes `position` the origin. */
  recenter(position: Float64Array): void {
    this.preconditioner.center.set(this.toTargetPosition(position));
  }

  /**
   * Rescales to the covariance of `draws`, shrunk toward the identity, and converts `position` to the new coordinates.
   * `draws` has one array for each coordinate.
   */
  adaptToDraws(draws: Float64Array[], position: Float64Array): void {
    const { denseCount } = this;
    const { matrix, scales } = this.preconditioner;
    const drawCount = draws[0].length;
    this.recenter(position);
    position.fill(0);
    const shrink = (estimate: number, target: number, priorCount: number): number =>
      (drawCount * estimate + priorCount * target) / (drawCount + priorCount);
    for (let i = denseCount; i < scales.length; i++) scales[i] *= Math.sqrt(shrink(variance(draws[i]), 1, 30));

    const deviations = draws.slice(0, denseCount).map((values) => {
      const center = mean(values);
      return values.map((value) => value - center);
    });
    const factor = new Float64Array(denseCount * denseCount);
    for (let row = 0; row < denseCount; row++) {
      for (let k = 0; k <= row; k++) {
        const covariance = computeDotProduct(deviations[row], deviations[k]) / drawCount;
        factor[row * denseCount + k] = shrink(covariance, +(k === row), 5 + 4 * denseCount);
      }
    }
    if (!factorCholesky(factor, denseCount)) return;
    for (let row = 0; row < denseCount; row++) {
      for (let column = 0; column < denseCount; column++) {
        let value = 0;
        for (let k = column; k < denseCount; k++)
          value += matrix[row * denseCount + k] * factor[k * denseCount + column];
        matrix[row * denseCount + column] = value;
      }
    }
  }
}

const DIFFERENCE_STEP = 1e-4;
const PROBE_COUNT = 4;
/** Bounds the scale in a direction where the density is flat or convex. */
const MIN_CURVATURE = 0.01;

/** The Laplace approximation at `mode`, from finite differences of the gradient. */
export function computeLaplacePreconditioner(density: LogDensity, mode: Float64Array): Preconditioner {
  const { dimension, denseCount } = density;
  const [modeGradient, gradient] = [new Float64Array(dimension), new Float64Array(dimension)];
  density.evaluate(mode, modeGradient);
  const multiplyByPrecision = (direction: Float64Array): Float64Array => {
    density.evaluate(
      mode.map((value, i) => value + DIFFERENCE_STEP * direction[i]),
      gradient,
    );
    return gradient.map((value, i) => (modeGradient[i] - value) / DIFFERENCE_STEP || 0);
  };
  const createUnitVector = (length: number, index: number): Float64Array =>
    new Float64Array(length).fill(1, index, index + 1);

  const precision = new Float64Array(denseCount * denseCount);
  for (let row = 0; row < denseCount; row++) {
    precision.set(multiplyByPrecision(createUnitVector(dimension, row)).subarray(0, denseCount), row * denseCount);
  }
  const factor = new Float64Array(precision.length);
  for (let ridge = MIN_CURVATURE; ridge < Infinity; ridge *= 4) {
    factor.set(precision);
    for (let i = 0; i < denseCount; i++) factor[i * (denseCount + 1)] += ridge;
    if (factorCholesky(factor, denseCount)) break;
  }
  const matrix = new Float64Array(precision.length);
  for (let column = 0; column < denseCount; column++) {
    const values = createUnitVector(denseCount, column);
    solveLowerTransposed(factor, denseCount, values);
    values.forEach((value, row) => (matrix[row * denseCount + column] = value));
  }

  // Hutchinson's estimator of the remaining diagonal, from random signs.
  const curvatures = new Float64Array(dimension);
  const { uniform } = createRandomStream(1, 0);
  for (let probe = 0; probe < PROBE_COUNT && denseCount < dimension; probe++) {
    const signs = curvatures.map((_, i) => (i < denseCount ? 0 : Math.sign(uniform() - 0.5)));
    multiplyByPrecision(signs).forEach((value, i) => (curvatures[i] += (value * signs[i]) / PROBE_COUNT));
  }
  return { center: mode, matrix, scales: curvatures.map((curvature) => 1 / Math.sqrt(Math.max(curvature, 0.5))) };
}
