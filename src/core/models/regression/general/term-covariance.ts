import { HALF_T3_PRIOR } from "../../../families/priors";
import { solveLower } from "../../../math/cholesky";
import { countCovarianceParameters } from "../standardize-random-term";
import type { PatternTerm } from "./linear-predictor";

/** `result` = `left` `right`, or `left` `right`ᵀ, for square row-major matrices. */
function multiplyMatrices(
  left: Float64Array,
  right: Float64Array,
  isTransposed: boolean,
  size: number,
  result: Float64Array,
): void {
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++) {
      let value = 0;
      for (let k = 0; k < size; k++)
        value += left[row * size + k] * right[isTransposed ? column * size + k : k * size + column];
      result[row * size + column] = value;
    }
  }
}

/**
 * The prior of a random term: half-t₃ standard deviations, LKJ(1) correlations and normal effects. Its coordinates are
 * the logs of the standard deviations over `priorScale`, then the inverse tanh of the canonical partial correlations.
 * Matrices are row-major.
 */
export class TermCovariance {
  readonly size: number;
  readonly parameterCount: number;
  /** The lower Cholesky factor Λ of the covariance. */
  readonly factor: Float64Array;
  /** Ω = (ΛΛᵀ)⁻¹. */
  readonly precision: Float64Array;
  /** The symmetric derivative of the log posterior in Ω, which `addEffectPrior` initializes and others add to. */
  readonly precisionGradient: Float64Array;
  /** Λ⁻ᵀ. */
  private readonly inverseFactor: Float64Array;
  private readonly inverseFactorRows: Float64Array[];
  /** For each entry of Λ below the diagonal, its derivative in its own coordinate. */
  private readonly entrySlopes: Float64Array;
  private readonly product: Float64Array;
  private readonly factorGradient: Float64Array;

  constructor(
    readonly term: PatternTerm,
    /** The index of the term's first coordinate in a position. */
    private readonly positionOffset: number,
    private readonly priorScale: number,
  ) {
    const size = (this.size = term.standardized.columnCount);
    this.parameterCount = countCovarianceParameters(term.standardized);
    [
      this.factor,
      this.precision,
      this.precisionGradient,
      this.inverseFactor,
      this.entrySlopes,
      this.product,
      this.factorGradient,
    ] = Array.from({ length: 7 }, () => new Float64Array(size * size));
    this.inverseFactorRows = Array.from({ length: size }, (_, row) =>
      this.inverseFactor.subarray(row * size, (row + 1) * size),
    );
  }

  getInitialPosition(): number[] {
    return Array.from({ length: this.parameterCount }, (_, index) =>
      index < this.size ? Math.log(0.5 / this.priorScale) : 0,
    );
  }

  /** Sets `factor` and `precision`. Returns the log prior of the coordinates, with the effects' normalizing constant. */
  update(position: Float64Array): number {
    const { size, factor, positionOffset } = this;
    const { isCorrelated, levelCount } = this.term.standardized;
    let logPrior = 0;
    let index = positionOffset + size;
    for (let row = 0; row < size; row++) {
      logPrior += HALF_T3_PRIOR.computeLogDensity(position[positionOffset + row]);
      let remainder = this.priorScale * Math.exp(position[positionOffset + row]);
      for (let column = 0; isCorrelated && column < row; column++, index++) {
        const sech = 1 / Math.cosh(position[index]);
        factor[row * size + column] = remainder * Math.tanh(position[index]);
        this.entrySlopes[row * size + column] = remainder * sech * sech;
        remainder *= sech;
        logPrior += (size - column) * Math.log(sech);
      }
      factor[row * size + row] = remainder;
      logPrior -= levelCount * Math.log(remainder);
    }
    this.inverseFactor.fill(0);
    for (let row = 0; row < size; row++) {
      this.inverseFactorRows[row][row] = 1;
      solveLower(factor, size, this.inverseFactorRows[row]);
    }
    multiplyMatrices(this.inverseFactor, this.inverseFactor, true, size, this.precision);
    return logPrior;
  }

  /** Returns −½ Σ uᵀΩu over the levels, and adds its derivatives in the effects to `gradient`. */
  addEffectPrior(coefficients: Float64Array, gradient: Float64Array): number {
    const { size, precision, precisionGradient } = this;
    const { offset, standardized } = this.term;
    const end = offset + standardized.levelCount * size;
    let logPrior = 0;
    for (let row = 0; row < size; row++) {
      for (let column = 0; column < size; column++) {
        const entry = precision[row * size + column];
        let products = 0;
        for (let first = offset; first < end; first += size) {
          products += coefficients[first + row] * coefficients[first + column];
          gradient[first + row] -= entry * coefficients[first + column];
        }
        precisionGradient[row * size + column] = -products / 2;
        logPrior -= (entry * products) / 2;
      }
    }
    return logPrior;
  }

  /** Overwrites the term's coordinates of `gradient`, given `precisionGradient`. */
  backpropagate(position: Float64Array, gradient: Float64Array): void {
    const { size, factor, factorGradient, positionOffset } = this;
    const { isCorrelated, levelCount } = this.term.standardized;
    // The derivative in Λ is −2 Ω G Λ⁻ᵀ, where G is the derivative in Ω.
    multiplyMatrices(this.precision, this.precisionGradient, false, size, this.product);
    multiplyMatrices(this.product, this.inverseFactor, false, size, factorGradient);
    for (let row = 0; row < size; row++) {
      const firstIndex = positionOffset + size + (row * (row - 1)) / 2;
      // The derivative in a log factor that is common to the row's entries right of `column`.
      let tailSlope = -levelCount - 2 * factorGradient[row * size + row] * factor[row * size + row];
      for (let column = row - 1; isCorrelated && column >= 0; column--) {
        const entry = row * size + column;
        const partialCorrelation = Math.tanh(position[firstIndex + column]);
        gradient[firstIndex + column] =
          -2 * factorGradient[entry] * this.entrySlopes[entry] - partialCorrelation * (tailSlope + size - column);
        tailSlope -= 2 * factorGradient[entry] * factor[entry];
      }
      gradient[positionOffset + row] = tailSlope + HALF_T3_PRIOR.differentiate(position[positionOffset + row]);
    }
  }
}
