import { DEGREES_PRIOR } from "../../families/student";
import { computeLogHalfStepRatio } from "../../math/special";

/** One group of the Student-t model, with its prior, in units in which its median is 0 and its spread about 1. */
export interface StudentGroup {
  values: Float64Array;
  /** How much each value counts: below 1 if the rows are correlated. */
  weight: number;
  origin: number;
  unit: number;
  muCentre: number;
  muSd: number;
  sigmaBounds: [number, number];
}

export const computeDegrees = (z: number): number => 1 + Math.exp(z);

/** The log prior of z = log(ν − 1). */
export const computeLogDegreesPrior = DEGREES_PRIOR.computeLogDensity;

/**
 * A group's log posterior in u = μ/σ and t = log σ, given ν.
 * With μ in units of σ, a small group has no funnel for the chain to get stuck in.
 */
export function computeLogGroupPosterior(group: StudentGroup, u: number, t: number, degrees: number): number {
  const sigma = Math.exp(t);
  if (!(sigma >= group.sigmaBounds[0] && sigma <= group.sigmaBounds[1] && degrees < Infinity)) return -Infinity;
  const mu = u * sigma;
  const { values } = group;
  const logTerms = sumLogTerms(values, mu, 1 / (degrees * sigma * sigma));
  const likelihood = values.length * (computeLogHalfStepRatio(degrees / 2) - t) - ((degrees + 1) / 2) * logTerms;
  return group.weight * likelihood - ((mu - group.muCentre) / group.muSd) ** 2 / 2 + 2 * t;
}

const BLOCK = 128;

/** Σ log(1 + k·(y − μ)²). Terms are multiplied in blocks, since a logarithm costs as much as twenty of them. */
function sumLogTerms(values: Float64Array, mu: number, k: number): number {
  let total = 0;
  for (let from = 0; from < values.length; from += BLOCK) {
    const to = Math.min(from + BLOCK, values.length);
    // prettier-ignore
    let p = 1, q = 1, r = 1, s = 1, i = from;
    for (; i + 3 < to; i += 4) {
      // prettier-ignore
      const a = values[i] - mu, b = values[i + 1] - mu, c = values[i + 2] - mu, d = values[i + 3] - mu;
      p *= 1 + k * a * a;
      q *= 1 + k * b * b;
      r *= 1 + k * c * c;
      s *= 1 + k * d * d;
    }
    for (; i < to; i++) p *= 1 + k * (values[i] - mu) * (values[i] - mu);
    const product = p * q * r * s;
    if (product < Infinity) total += Math.log(product);
    else for (i = from; i < to; i++) total += Math.log1p(k * (values[i] - mu) ** 2);
  }
  return total;
}
