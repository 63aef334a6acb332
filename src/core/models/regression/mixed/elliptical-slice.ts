import { clamp, computeDotProduct, range, scaleVector } from "../../../math/arrays";
import type { BulkNormalGenerator } from "../../../math/bulk-normals";
import { factorCholesky, multiplyLower, solveLower } from "../../../math/cholesky";
import { covariance, mean, variance } from "../../../math/moments";

export interface SliceTarget {
  computeLogDensity(point: Float64Array): number;
}

/** A narrow posterior of log scales and angles is nearly normal: the reference's degrees of freedom are this / variance. */
const DEGREES_PER_PRECISION = 0.25;
const MIN_DEGREES_OF_FREEDOM = 6;
const MAX_DEGREES_OF_FREEDOM = 24;
/** How far above the mean of a log scale its transform changes from a square root to a logarithm. */
const LOG_KNEE_OFFSET = 1.5;
const MAX_SHRINK_COUNT = 60;

/**
 * Generalized elliptical slice sampling (Nishihara, Murray and Adams 2014), with a multivariate t reference. Where that
 * is close to the target, an update takes little over one evaluation and is almost uncorrelated with the last.
 *
 * The logarithm of a scale that may be zero has a long left tail, which no t distribution fits. For a coordinate with
 * `isLogScale` the reference therefore describes log(1 + √(scale / knee)).
 */
export class EllipticalSliceSampler {
  private readonly dimension: number;
  private readonly logKnees: Float64Array;
  private readonly center: Float64Array;
  /** The lower Cholesky factor of the reference's scale matrix. */
  private readonly factor: Float64Array;
  private readonly whitened: Float64Array;
  private readonly direction: Float64Array;
  private readonly candidate: Float64Array;
  /** Normal variates whose sum of squares is the χ² variate of the reference's mixing scale. */
  private noise = new Float64Array(0);
  private degreesOfFreedom = MIN_DEGREES_OF_FREEDOM;

  constructor(
    private readonly isLogScale: boolean[],
    private readonly normals: BulkNormalGenerator,
  ) {
    const dimension = (this.dimension = isLogScale.length);
    this.logKnees = new Float64Array(dimension);
    this.center = new Float64Array(dimension);
    this.factor = new Float64Array(dimension * dimension);
    this.whitened = new Float64Array(dimension);
    this.direction = new Float64Array(dimension);
    this.candidate = new Float64Array(dimension);
  }

  /** Fits the reference to `traces`, one for each coordinate. Correlations are shrunk more, the shorter they are. */
  fitReference(traces: Float64Array[]): void {
    const { dimension, center, factor } = this;
    this.logKnees.set(traces.map((trace) => mean(trace) + LOG_KNEE_OFFSET));
    const transformed = traces.map((trace, i) =>
      this.isLogScale[i] ? trace.map((value) => Math.log1p(Math.exp((value - this.logKnees[i]) / 2))) : trace,
    );
    const degrees = DEGREES_PER_PRECISION / Math.max(...traces.map((trace) => variance(trace)));
    this.degreesOfFreedom = Math.round(clamp(degrees, MIN_DEGREES_OF_FREEDOM, MAX_DEGREES_OF_FREEDOM));
    this.noise = new Float64Array(this.degreesOfFreedom + dimension);
    const correlationWeight = traces[0].length / (traces[0].length + 3 * dimension);
    transformed.forEach((trace, i) => {
      center[i] = mean(trace);
      for (const j of range(i)) factor[i * dimension + j] = correlationWeight * covariance(trace, transformed[j]);
      factor[i * dimension + i] = covariance(trace, trace) + Number.EPSILON;
    });
    factorCholesky(factor, dimension);
  }

  /** Moves `point`, whose log density is `logDensity`. The target's last evaluation is there, and is returned. */
  updatePoint(target: SliceTarget, point: Float64Array, logDensity: number): number {
    const { normals, noise, whitened, direction, candidate } = this;
    const threshold = logDensity + this.whitenPoint(point) + Math.log(normals.drawUniform());
    normals.fillArray(noise);
    normals.fillArray(direction);
    scaleVector(direction, Math.sqrt(this.computeSpread(whitened) / computeDotProduct(noise, noise)));
    let angle = 2 * Math.PI * normals.drawUniform();
    let minAngle = angle - 2 * Math.PI;
    let maxAngle = angle;
    for (let shrinkCount = 0; shrinkCount < MAX_SHRINK_COUNT; shrinkCount++) {
      const logWeight = this.computeCandidate(angle);
      const candidateLogDensity = logWeight > -Infinity ? target.computeLogDensity(candidate) : -Infinity;
      if (candidateLogDensity + logWeight > threshold) {
        point.set(candidate);
        return candidateLogDensity;
      }
      if (angle < 0) minAngle = angle;
      else maxAngle = angle;
      angle = minAngle + (maxAngle - minAngle) * normals.drawUniform();
    }
    return target.computeLogDensity(point);
  }

  private computeSpread(whitened: Float64Array): number {
    return this.degreesOfFreedom + computeDotProduct(whitened, whitened);
  }

  /** Minus the reference's log density in the target's coordinates, up to a constant. */
  private computeLogWeight(spread: number, jacobian: number): number {
    return ((this.degreesOfFreedom + this.dimension) / 2) * Math.log(spread) + Math.log(jacobian);
  }

  /** Writes `point` to `whitened`, and returns its log weight. */
  private whitenPoint(point: Float64Array): number {
    const { dimension, whitened } = this;
    let jacobian = 1;
    for (let i = 0; i < dimension; i++) {
      let value = point[i];
      if (this.isLogScale[i]) {
        const root = Math.exp((value - this.logKnees[i]) / 2);
        value = Math.log1p(root);
        jacobian *= 1 + 1 / root;
      }
      whitened[i] = value - this.center[i];
    }
    solveLower(this.factor, dimension, whitened);
    return this.computeLogWeight(this.computeSpread(whitened), jacobian);
  }

  /** Writes the ellipse's point at `angle` to `candidate`. Returns its log weight, or −∞ if a scale is not positive. */
  private computeCandidate(angle: number): number {
    const { dimension, whitened, direction, candidate } = this;
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    for (let i = 0; i < dimension; i++) candidate[i] = cos * whitened[i] + sin * direction[i];
    const spread = this.computeSpread(candidate);
    multiplyLower(this.factor, dimension, candidate);
    let jacobian = 1;
    for (let i = 0; i < dimension; i++) {
      candidate[i] += this.center[i];
      if (!this.isLogScale[i]) continue;
      const root = Math.expm1(candidate[i]);
      if (root <= 0) return -Infinity;
      candidate[i] = this.logKnees[i] + 2 * Math.log(root);
      jacobian *= 1 + 1 / root;
    }
    return this.computeLogWeight(spread, jacobian);
  }
}
