import { addScaled, computeDotProduct, sum } from "../../../math/arrays";
import { countCovarianceParameters } from "../standardize-random-term";
import type { ResponseProducts } from "./block-system";
import type { CrossProducts } from "./cross-products";
import { TermCovariance } from "./term-covariance";
import { multiplyTermEffects } from "./term-products";

/** The current values of one chain, on the scale of `CrossProducts`. */
export class ChainState {
  /** log σ, then each term's covariance parameters from its entry of `parameterOffsets`. */
  readonly parameters: Float64Array;
  readonly parameterOffsets: number[];
  readonly covariances: TermCovariance[];
  readonly coefficients: Float64Array;
  readonly effects: Float64Array;
  /** Each term's view of `effects`. */
  readonly termEffects: Float64Array[];
  /** Whether a term's effects have changed since its entry of `fittedProducts` was computed. */
  readonly isTermModified: boolean[];
  /** [Z X]ᵀZₖuₖ for each term k. */
  private readonly fittedProducts: Float64Array[];
  private readonly residual: ResponseProducts;

  constructor(readonly products: CrossProducts) {
    const { terms, fixedCount, effectCount } = products;
    const parameterCounts = terms.map(countCovarianceParameters);
    this.parameters = new Float64Array(1 + sum(parameterCounts));
    this.parameterOffsets = terms.map((_, index) => 1 + sum(parameterCounts.slice(0, index)));
    this.covariances = terms.map((term) => new TermCovariance(term));
    this.coefficients = new Float64Array(fixedCount);
    this.effects = new Float64Array(effectCount);
    this.termEffects = terms.map((term) =>
      this.effects.subarray(term.effectOffset, term.effectOffset + term.effectCount),
    );
    this.isTermModified = terms.map(() => true);
    this.fittedProducts = terms.map(() => new Float64Array(effectCount + fixedCount));
    this.residual = { effectProducts: new Float64Array(effectCount), cornerRow: new Float64Array(fixedCount + 1) };
  }

  /** The products of the response minus the terms in `termIndices`. They are valid until the next call. */
  computePartialResidual(termIndices: number[]): ResponseProducts {
    const { terms, fixedCount, effectCount, border, corner } = this.products;
    const { effectProducts, cornerRow } = this.residual;
    const responseOffset = fixedCount * effectCount;
    effectProducts.set(border.subarray(responseOffset));
    cornerRow.set(corner.subarray(fixedCount * (fixedCount + 1)));
    for (const index of termIndices) {
      const fitted = this.getFittedProducts(index);
      addScaled(effectProducts, fitted, -1);
      for (let k = 0; k < fixedCount; k++) cornerRow[k] -= fitted[effectCount + k];
    }
    // |y − Zu|² = yᵀy − uᵀZᵀy − uᵀZᵀ(y − Zu).
    for (const index of termIndices) {
      const effects = this.termEffects[index];
      const { effectOffset } = terms[index];
      cornerRow[fixedCount] -=
        computeDotProduct(effects, border.subarray(responseOffset + effectOffset)) +
        computeDotProduct(effects, effectProducts.subarray(effectOffset));
    }
    return this.residual;
  }

  private getFittedProducts(termIndex: number): Float64Array {
    const fitted = this.fittedProducts[termIndex];
    if (!this.isTermModified[termIndex]) return fitted;
    const { terms, fixedCount, effectCount, border } = this.products;
    const effects = this.termEffects[termIndex];
    multiplyTermEffects(this.products, termIndex, effects, fitted);
    for (let k = 0; k < fixedCount; k++) {
      fitted[effectCount + k] = computeDotProduct(
        effects,
        border.subarray(k * effectCount + terms[termIndex].effectOffset),
      );
    }
    this.isTermModified[termIndex] = false;
    return fitted;
  }
}
