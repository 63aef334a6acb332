import type { Patterns } from "../../../families/family";
import { groupEqualRows, sumByGroup } from "../../../families/merge-rows";
import type { Design } from "../../../formula/design";
import { range } from "../../../math/arrays";
import { addFourColumns, computeFourDotProducts } from "../../../math/column-products";
import { type StandardizedTerm, standardizeRandomTerm } from "../standardize-random-term";
import { computeFixedBasis, type FixedBasis } from "./fixed-basis";

/** A random term on the patterns. Its effect for column k of level j is coefficient `offset + j · columnCount + k`. */
export interface PatternTerm {
  standardized: StandardizedTerm;
  offset: number;
  /** Each pattern's coefficient for column 0. */
  firstIndices: Int32Array;
  columns: Float64Array[];
}

const getEffectCount = ({ levelCount, columnCount }: StandardizedTerm): number => levelCount * columnCount;

function splitColumns(values: Float64Array, rowCount: number): Float64Array[] {
  return range(values.length / rowCount).map((k) => values.subarray(k * rowCount, (k + 1) * rowCount));
}

/**
 * The map from coefficients to the linear predictor of each pattern of equal predictors. The coefficients are the random
 * effects, from the largest term to the smallest, then the slopes, then any intercept: an order that keeps the Cholesky
 * factor of their precision sparse.
 */
export class LinearPredictor implements Patterns {
  readonly patternCount: number;
  readonly patternIndices: Int32Array;
  /** In the formula's order. */
  readonly terms: PatternTerm[];
  readonly basis: FixedBasis;
  /** The basis, then the constant if the model has it. */
  readonly fixedColumns: Float64Array[];
  readonly slopeOffset: number;
  readonly coefficientCount: number;
  /**
   * Patterns are sorted by the first term that has an intercept, so that each of its levels is a run of patterns, and its
   * intercepts need no indirection.
   */
  private readonly runs?: { term: PatternTerm; ends: Int32Array };

  constructor(design: Design, hasCutpoints: boolean) {
    const { rowCount, fixed, randomTerms, weights } = design;
    const sortedIndex = randomTerms.findIndex(({ hasIntercept }) => hasIntercept);
    const { groupIndices, firstRows } = groupEqualRows(rowCount, [
      randomTerms[sortedIndex]?.codes,
      ...[fixed, ...randomTerms].flatMap(({ values, hasIntercept }) =>
        splitColumns(values, rowCount).slice(+hasIntercept),
      ),
      ...randomTerms.map(({ codes }) => codes),
    ]);
    this.patternCount = firstRows.length;
    this.patternIndices = groupIndices;
    this.basis = computeFixedBasis(fixed, firstRows, sumByGroup(design, groupIndices, firstRows.length), hasCutpoints);

    this.fixedColumns = [
      ...this.basis.columns,
      ...(this.basis.hasIntercept ? [new Float64Array(firstRows.length).fill(1)] : []),
    ];

    const standardizedTerms = randomTerms.map((term) => standardizeRandomTerm(term, weights));
    this.terms = [];
    let offset = 0;
    for (const standardized of standardizedTerms.toSorted((a, b) => getEffectCount(b) - getEffectCount(a))) {
      this.terms[standardizedTerms.indexOf(standardized)] = {
        standardized,
        offset,
        firstIndices: firstRows.map((row) => offset + standardized.codes[row] * standardized.columnCount),
        columns: splitColumns(standardized.values, rowCount).map((column) =>
          new Float64Array(firstRows).map((row) => column[row]),
        ),
      };
      offset += getEffectCount(standardized);
    }
    this.slopeOffset = offset;
    this.coefficientCount = offset + this.fixedColumns.length;
    if (sortedIndex < 0) return;
    const { codes, levels } = randomTerms[sortedIndex];
    const ends = new Int32Array(levels.length);
    firstRows.forEach((row, pattern) => (ends[codes[row]] = pattern + 1));
    this.runs = { term: this.terms[sortedIndex], ends };
  }

  /** The floating-point operations of one likelihood and gradient, roughly. */
  estimatePassCost(): number {
    const width = this.terms.reduce((total, { columns }) => total + columns.length, this.basis.columns.length);
    return this.patternCount * (2 * width + 20);
  }

  /** Overwrites `eta`. `intercept` is used instead of the last coefficient. */
  multiply(coefficients: Float64Array, intercept: number, eta: Float64Array): void {
    const { columns } = this.basis;
    const { runs } = this;
    if (runs) fillRuns(eta, runs.term, runs.ends, coefficients, intercept);
    else eta.fill(intercept);
    for (let k = 0; k < columns.length; k += 4) addFourColumns(eta, columns, k, coefficients, this.slopeOffset + k);
    for (const term of this.terms) {
      for (let k = +(term === runs?.term); k < term.columns.length; k++)
        gatherEffects(eta, term.columns[k], term.firstIndices, k, coefficients);
    }
  }

  /** Overwrites `gradient` with the derivatives in the coefficients, given those in the linear predictor. */
  multiplyTransposed(etaGradient: Float64Array, gradient: Float64Array): void {
    const { runs, basis } = this;
    // With runs, the intercept's derivative is the sum of theirs.
    const columns = runs ? basis.columns : this.fixedColumns;
    gradient.fill(0);
    const total = runs ? sumRuns(etaGradient, runs.term, runs.ends, gradient) : 0;
    if (basis.hasIntercept) gradient[this.coefficientCount - 1] = total;
    for (let k = 0; k < columns.length; k += 4)
      computeFourDotProducts(etaGradient, columns, k, gradient, this.slopeOffset + k);
    for (const term of this.terms) {
      for (let k = +(term === runs?.term); k < term.columns.length; k++)
        scatterEffects(etaGradient, term.columns[k], term.firstIndices, k, gradient);
    }
  }
}

function fillRuns(
  eta: Float64Array,
  { offset, columns }: PatternTerm,
  ends: Int32Array,
  effects: Float64Array,
  intercept: number,
): void {
  for (let level = 0, i = 0; level < ends.length; level++) {
    const value = intercept + effects[offset + level * columns.length];
    for (const end = ends[level]; i < end; i++) eta[i] = value;
  }
}

/** Writes each run's sum to its level's intercept in `gradient`, and returns the total. */
function sumRuns(
  etaGradient: Float64Array,
  { offset, columns }: PatternTerm,
  ends: Int32Array,
  gradient: Float64Array,
): number {
  let total = 0;
  for (let level = 0, i = 0; level < ends.length; level++) {
    let runTotal = 0;
    for (const end = ends[level]; i < end; i++) runTotal += etaGradient[i];
    total += gradient[offset + level * columns.length] = runTotal;
  }
  return total;
}

function gatherEffects(
  eta: Float64Array,
  column: Float64Array,
  firstIndices: Int32Array,
  k: number,
  effects: Float64Array,
): void {
  for (let i = 0; i < eta.length; i++) eta[i] += column[i] * effects[firstIndices[i] + k];
}

function scatterEffects(
  etaGradient: Float64Array,
  column: Float64Array,
  firstIndices: Int32Array,
  k: number,
  gradient: Float64Array,
): void {
  for (let i = 0; i < etaGradient.length; i++) gradient[firstIndices[i] + k] += column[i] * etaGradient[i];
}
