import { addScaled, computeDotProduct } from "../../../math/arrays";
import { InformationMatrix } from "./information-matrix";
import type { LinearPredictor } from "./linear-predictor";
import type { TermCovariance } from "./term-covariance";

/**
 * Maps z to the coefficients x = P⁻¹λh + L⁻ᵀz, where LLᵀ = P = λH + the prior precision. H and h describe a quadratic
 * approximation to the log-likelihood, and λ rescales it as the residual variance changes. Whatever the variances, z is
 * then near standard normal, so there is no funnel and no choice between centered and non-centered effects. The map is
 * a change of variables: a poor approximation costs speed, never accuracy.
 */
export class CoefficientTransform {
  /** Whether `update` has run since the last expansion. */
  isFactorized = false;
  private readonly information: InformationMatrix;
  /** h. */
  private readonly linearTerm: Float64Array;
  /** The normal approximation to the prior precision of the slopes and intercept. */
  private fixedPrecisions: number[] = [];
  /** L⁻¹λh. */
  private readonly whitenedMean: Float64Array;
  private readonly linearTermGradient: Float64Array;
  private readonly entryGradient: Float64Array;
  private readonly isConstant: boolean;
  private logJacobian = NaN;

  constructor(
    predictor: LinearPredictor,
    private readonly covariances: TermCovariance[],
    hasResidualScale: boolean,
  ) {
    this.isConstant = covariances.length === 0 && !hasResidualScale;
    this.information = new InformationMatrix(predictor, this.isConstant);
    [this.linearTerm, this.whitenedMean, this.linearTermGradient] = [0, 1, 2].map(
      () => new Float64Array(predictor.coefficientCount),
    );
    this.entryGradient = new Float64Array(this.information.entries.length);
  }

  /** Expands the log-likelihood about `coefficients`, given its gradient there and its curvature in each pattern. */
  setExpansion(
    coefficients: Float64Array,
    gradient: Float64Array,
    curvatures: Float64Array,
    fixedPrecisions: number[],
  ): void {
    this.information.update(curvatures);
    this.linearTerm.set(gradient);
    this.information.addProduct(coefficients, this.linearTerm);
    this.fixedPrecisions = fixedPrecisions;
    this.isFactorized = false;
  }

  /** Factorizes P for `lambda` and the current covariances. Returns the log Jacobian of the map. */
  update(lambda: number): number {
    if (this.isConstant && this.isFactorized) return this.logJacobian;
    const { fixedPrecisions, whitenedMean } = this;
    const { cholesky, entries: information } = this.information;
    const { entries, columnStarts, size: coefficientCount } = cholesky;
    for (let entry = 0; entry < entries.length; entry++) entries[entry] = lambda * information[entry];
    for (let k = 0; k < fixedPrecisions.length; k++)
      entries[columnStarts[coefficientCount - fixedPrecisions.length + k]] += fixedPrecisions[k];
    for (const { term, size, precision } of this.covariances) {
      const end = term.offset + term.standardized.levelCount * size;
      for (let column = 0; column < size; column++) {
        for (let row = column; row < size; row++) {
          const value = precision[row * size + column];
          for (let index = term.offset + column; index < end; index += size)
            entries[columnStarts[index] + row - column] += value;
        }
      }
    }
    this.logJacobian = -cholesky.factorize();
    this.isFactorized = true;
    for (let i = 0; i < coefficientCount; i++) whitenedMean[i] = lambda * this.linearTerm[i];
    cholesky.solve(whitenedMean);
    return this.logJacobian;
  }

  /** Overwrites z with x. */
  apply(vector: Float64Array): void {
    addScaled(vector, this.whitenedMean, 1);
    this.information.cholesky.solveTransposed(vector);
  }

  /** The z that maps to `coefficients`. */
  invert(coefficients: Float64Array): Float64Array {
    const whitened = this.information.cholesky.multiplyTransposed(coefficients);
    addScaled(whitened, this.whitenedMean, -1);
    return whitened;
  }

  /**
   * Overwrites `gradient`, the derivatives in `coefficients`, with those in z. With the log Jacobian included, adds the
   * derivatives in each term's precision to its `precisionGradient`, and returns the derivative in λ.
   */
  backpropagate(coefficients: Float64Array, gradient: Float64Array): number {
    const { linearTermGradient, entryGradient, whitenedMean } = this;
    const { cholesky } = this.information;
    const { entries, columnStarts, rowIndices } = cholesky;
    cholesky.solve(gradient);
    if (this.isConstant) return 0;
    linearTermGradient.set(gradient);
    cholesky.solveTransposed(linearTermGradient);
    for (let column = 0; column < gradient.length; column++) {
      for (let entry = columnStarts[column]; entry < columnStarts[column + 1]; entry++) {
        const row = rowIndices[entry];
        entryGradient[entry] = -coefficients[row] * gradient[column] - linearTermGradient[row] * whitenedMean[column];
      }
      entryGradient[columnStarts[column]] -= 1 / entries[columnStarts[column]];
    }
    cholesky.backpropagate(entryGradient);
    for (const { term, size, precisionGradient } of this.covariances) {
      const end = term.offset + term.standardized.levelCount * size;
      for (let column = 0; column < size; column++) {
        for (let row = column; row < size; row++) {
          let total = 0;
          for (let index = term.offset + column; index < end; index += size)
            total += entryGradient[columnStarts[index] + row - column];
          precisionGradient[row * size + column] += total / 2;
          precisionGradient[column * size + row] += total / 2;
        }
      }
    }
    return (
      computeDotProduct(entryGradient, this.information.entries) +
      computeDotProduct(linearTermGradient, this.linearTerm)
    );
  }
}
