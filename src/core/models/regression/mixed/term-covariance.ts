import { computeDotProduct } from "../../../math/arrays";
import { solveLower } from "../../../math/cholesky";
import type { StandardizedTerm } from "../standardize-random-term";

/** The log density of log(`scale`), up to a constant, if `scale` is half-t₃(0, 1). */
export function computeLogScalePrior(logScale: number, scale: number): number {
  return logScale - 2 * Math.log(1 + (scale * scale) / 3);
}

/**
 * The covariance matrix Σ of a term's standardized effects. Its parameters are the log sds, then the
 * arcsines of the canonical partial correlations (Lewandowski, Kurowicka and Joe 2009).
 */
export class TermCovariance {
  /** The lower Cholesky factor of Σ, row-major. */
  readonly factor: Float64Array;
  /** The lower triangle of Σ⁻¹, row-major. */
  readonly precision: Float64Array;
  private readonly inverseColumns: Float64Array[];

  constructor(private readonly term: StandardizedTerm) {
    const size = term.columnCount;
    this.factor = new Float64Array(size * size);
    this.precision = new Float64Array(size * size);
    this.inverseColumns = Array.from({ length: size }, () => new Float64Array(size));
  }

  /** Reads `parameters` from `offset`. Returns their log prior density, plus −½ log |Σ| for each level. */
  setParameters(parameters: Float64Array, offset: number): number {
    const { columnCount: size, isCorrelated, levelCount } = this.term;
    const { factor } = this;
    let logDensity = 0;
    let correlationIndex = offset + size;
    for (let i = 0; i < size; i++) {
      let logRemainder = parameters[offset + i];
      let remainder = Math.exp(logRemainder);
      logDensity += computeLogScalePrior(logRemainder, remainder);
      for (let j = 0; isCorrelated && j < i; j++) {
        const angle = parameters[correlationIndex++];
        if (Math.abs(angle) >= Math.PI / 2) return -Infinity;
        const cos = Math.cos(angle);
        const logCos = Math.log(cos);
        factor[i * size + j] = remainder * Math.sin(angle);
        remainder *= cos;
        logRemainder += logCos;
        // Under LKJ(1) a partial correlation in column j is Beta((size − j)/2, (size − j)/2) on (−1, 1).
        logDensity += (size - j - 1) * logCos;
      }
      factor[i * size + i] = remainder;
      logDensity -= levelCount * logRemainder;
    }
    this.updatePrecision();
    return logDensity;
  }

  private updatePrecision(): void {
    const { factor, precision, inverseColumns } = this;
    const size = inverseColumns.length;
    for (let i = 0; i < size; i++) {
      const column = inverseColumns[i];
      for (let k = 0; k < size; k++) column[k] = k === i ? 1 : 0;
      solveLower(factor, size, column);
      for (let j = 0; j <= i; j++) precision[i * size + j] = computeDotProduct(column, inverseColumns[j]);
    }
  }
}
