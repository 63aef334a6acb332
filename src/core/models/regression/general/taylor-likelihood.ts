import { type Family, getObservation, type Observations } from "../../../families/family";
import { sumByGroup } from "../../../families/merge-rows";
import { computeDotProduct, extent, range } from "../../../math/arrays";
import type { Approximation } from "../../../samplers/log-density";
import type { LinearPredictor } from "./linear-predictor";

/** Beyond this, the moments take longer to accumulate than the passes that they save. */
const MAX_COEFFICIENT_COUNT = 24;
/** With fewer patterns for each squared coefficient count, the remainder is too large to decide most proposals. */
const MIN_PATTERN_RATIO = 20;

export interface ExpansionCenter {
  coefficients: Float64Array;
  eta: Float64Array;
  value: number;
  gradient: Float64Array;
}

export function canExpandLikelihood(
  { terms, coefficientCount, patternCount }: LinearPredictor,
  family: Family,
): boolean {
  const isWorthwhile =
    coefficientCount <= MAX_COEFFICIENT_COUNT && patternCount > MIN_PATTERN_RATIO * coefficientCount ** 2;
  return isWorthwhile && terms.length === 0 && family.getCurvatureSlope !== undefined;
}

/** The nondecreasing index sequences of one length, each with its number of permutations. */
interface Monomials {
  /** A monomial is its parent, of one degree less, times its last coordinate. */
  parents: number[];
  lastIndices: number[];
  multiplicities: number[];
}

/** Monomial 0 is the constant. The others follow in order of degree. */
function listMonomials(size: number, maxDegree: number): Monomials & { degreeStarts: number[] } {
  const [parents, lastIndices, multiplicities, repeatCounts, degreeStarts] = [[0], [0], [1], [0], [0, 1]];
  for (let degree = 1; degree <= maxDegree; degree++) {
    for (let parent = degreeStarts[degree - 1]; parent < degreeStarts[degree]; parent++) {
      for (let index = lastIndices[parent]; index < size; index++) {
        const repeatCount = index === lastIndices[parent] ? repeatCounts[parent] + 1 : 1;
        parents.push(parent);
        lastIndices.push(index);
        repeatCounts.push(repeatCount);
        multiplicities.push((multiplicities[parent] * degree) / repeatCount);
      }
    }
    degreeStarts.push(parents.length);
  }
  return { parents, lastIndices, multiplicities, degreeStarts };
}

function multiplyElements(first: Float64Array, second: Float64Array, result: Float64Array): void {
  for (let i = 0; i < result.length; i++) result[i] = first[i] * second[i];
}

/**
 * The cubic Taylor polynomial of the log-likelihood in the coefficients, which costs nothing per row. With curvatures w
 * and changes δ of the linear predictor, its error is at most exp(max |δ|) · Σ w δ⁴ / 24 (Bach 2010).
 */
export function expandLikelihood(
  { fixedColumns: columns, patternIndices, patternCount }: LinearPredictor,
  observations: Observations,
  family: Family,
  center: ExpansionCenter,
): (coefficients: Float64Array) => Approximation {
  const getVariance = (row: number): number =>
    family.getDistribution(getObservation(observations, row), center.eta[patternIndices[row]], []).variance;
  const curvatures = sumByGroup(observations, patternIndices, patternCount, getVariance);
  const curvatureSlopes = center.eta.map((eta) => family.getCurvatureSlope!(eta));
  const { parents, lastIndices, multiplicities, degreeStarts } = listMonomials(columns.length, 4);

  // Depth first, so that one buffer for each degree holds w times the monomial of each pattern's columns.
  const factors = new Float64Array(parents.length);
  const products = [curvatures, ...range(3).map(() => new Float64Array(patternCount))];
  const accumulateChildren = (parent: number, degree: number): void => {
    for (let child = parents.indexOf(parent, 1); parents[child] === parent; child++) {
      const column = columns[lastIndices[child]];
      if (degree < 4) multiplyElements(products[degree - 1], column, products[degree]);
      if (degree === 1) factors[child] = center.gradient[lastIndices[child]];
      else if (degree === 2) factors[child] = -computeDotProduct(products[1], column) / 2;
      else if (degree === 3) factors[child] = -computeDotProduct(products[3], curvatureSlopes) / 6;
      else factors[child] = computeDotProduct(products[3], column) / 24;
      factors[child] *= multiplicities[child];
      if (degree < 4) accumulateChildren(child, degree + 1);
    }
  };
  accumulateChildren(0, 1);
  const maxSquaredNorm = extent(
    curvatures.map((_, i) => columns.reduce((total, column) => total + column[i] * column[i], 0)),
  )[1];

  const shift = new Float64Array(columns.length);
  const monomials = new Float64Array(parents.length).fill(1);
  return (coefficients) => {
    for (let k = 0; k < shift.length; k++) shift[k] = coefficients[k] - center.coefficients[k];
    let value = center.value;
    let quartic = 0;
    for (let i = 1; i < degreeStarts[4]; i++)
      value += factors[i] * (monomials[i] = monomials[parents[i]] * shift[lastIndices[i]]);
    for (let i = degreeStarts[4]; i < factors.length; i++)
      quartic += factors[i] * monomials[parents[i]] * shift[lastIndices[i]];
    return {
      value,
      maxError: Math.abs(quartic) * Math.exp(Math.sqrt(maxSquaredNorm * computeDotProduct(shift, shift))),
    };
  };
}
