import { computeBetaCdf } from "../../families/counts";
import { addScaled, computeDotProduct, scaleVector } from "../../math/arrays";
import { addFourColumns, computeFourDotProducts } from "../../math/column-products";

/** A column is dependent if this share of its norm, or less, is orthogonal to the columns before it. */
const DEPENDENCE_TOLERANCE = 1e-7;
/** If less than this share of a column remains, rounding has left too much of the projection, and a second pass removes it. */
const REPEAT_THRESHOLD = 1e-3;

export const computeNorm = (values: Float64Array): number => Math.sqrt(computeDotProduct(values, values));

/** Least squares by Gram–Schmidt, four basis vectors at a time, so that a further column costs one pass over the basis. */
export class OrthogonalFit {
  readonly residuals: Float64Array;
  readonly basis: Float64Array[];
  /** For each basis vector: its column's index, that column's coordinates, and the response's coordinate. */
  private readonly steps: { index: number; coordinates: Float64Array; projection: number }[];
  private columnCount: number;

  /** Starts from a response, or continues a copy of another fit. */
  constructor(start: Float64Array | OrthogonalFit) {
    const previous = start instanceof OrthogonalFit ? start : undefined;
    this.residuals = (previous?.residuals ?? (start as Float64Array)).slice();
    this.basis = [...(previous?.basis ?? [])];
    this.steps = [...(previous?.steps ?? [])];
    this.columnCount = previous?.columnCount ?? 0;
  }

  get rank(): number {
    return this.basis.length;
  }

  get residualSumOfSquares(): number {
    return computeDotProduct(this.residuals, this.residuals);
  }

  /** A dependent column gets the coefficient 0. Dependence is judged against `referenceNorm`. */
  addColumn(column: Float64Array, referenceNorm: number = computeNorm(column)): void {
    const index = this.columnCount++;
    const vector = column.slice();
    const coordinates = new Float64Array(this.rank + 1);
    let norm = this.removeProjection(vector, coordinates);
    if (norm < REPEAT_THRESHOLD * referenceNorm) norm = this.removeProjection(vector, coordinates);
    if (!(norm > DEPENDENCE_TOLERANCE * referenceNorm)) return;
    scaleVector(vector, 1 / norm);
    const projection = computeDotProduct(vector, this.residuals);
    addScaled(this.residuals, vector, -projection);
    coordinates[this.rank] = norm;
    this.basis.push(vector);
    this.steps.push({ index, coordinates, projection });
  }

  /** The fit of another response on the same columns. */
  withResponse(response: Float64Array): OrthogonalFit {
    const fit = new OrthogonalFit(this);
    const projections = new Float64Array(this.rank);
    fit.residuals.set(response);
    fit.removeProjection(fit.residuals, projections);
    fit.steps.forEach((step, index) => (fit.steps[index] = { ...step, projection: projections[index] }));
    return fit;
  }

  /** Subtracts from `vector` its projection on the basis, and adds that to `coordinates`. Returns the remaining norm. */
  private removeProjection(vector: Float64Array, coordinates: Float64Array): number {
    const { basis } = this;
    const products = new Float64Array(basis.length);
    for (let first = 0; first < basis.length; first += 4) {
      computeFourDotProducts(vector, basis, first, products, first);
      scaleVector(products.subarray(first, first + 4), -1);
      addFourColumns(vector, basis, first, products, first);
    }
    addScaled(coordinates.subarray(0, basis.length), products, -1);
    return computeNorm(vector);
  }

  /** `contrast` weights the coefficients by column index. `unitError` is the standard error for σ = 1. */
  estimateContrast(contrast: Map<number, number>): { estimate: number; unitError: number } {
    const { steps } = this;
    const weights = new Float64Array(steps.length);
    let estimate = 0;
    steps.forEach(({ index, coordinates, projection }, step) => {
      weights[step] = ((contrast.get(index) ?? 0) - computeDotProduct(weights, coordinates, step)) / coordinates[step];
      estimate += weights[step] * projection;
    });
    return { estimate, unitError: computeNorm(weights) };
  }
}

/** The p-value of the F test that a sum of squares falls from `before` to `after` by chance. */
export function computeFTestProbability(
  before: number,
  after: number,
  addedDegrees: number,
  residualDegrees: number,
): number {
  if (!(addedDegrees > 0 && residualDegrees > 0 && after < before)) return 1;
  return computeBetaCdf(residualDegrees / 2, addedDegrees / 2, after / before, (before - after) / before);
}
