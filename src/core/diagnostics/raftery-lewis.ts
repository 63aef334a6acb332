import { computeSortedQuantile } from "../math/order-statistics";
import { sortFiniteValues } from "../math/sort";
import { normalQuantile } from "../math/special";

export interface RafteryLewis {
  /** The length that independent draws would need. For a shorter chain the rest is NaN. */
  least: number;
  burnIn: number;
  total: number;
  dependence: number;
}

const QUANTILE = 0.025;
const ACCURACY = 0.005;
const CONVERGENCE = 0.001;

/**
 * The run length that gives the 2.5% quantile to ±0.005 with 95% probability, as in coda's `raftery.diag`.
 * The lengths count iterations, of which `chain` holds one in every `iterationStep`.
 */
export function computeRafteryLewis(chain: Float64Array, iterationStep: number = 1): RafteryLewis {
  const zSquared = normalQuantile(0.975) ** 2;
  const minDraws = Math.ceil((QUANTILE * (1 - QUANTILE) * zSquared) / ACCURACY ** 2);
  if (chain.length < minDraws) return { least: minDraws, burnIn: NaN, total: NaN, dependence: NaN };
  const cutoff = computeSortedQuantile(sortFiniteValues(chain), QUANTILE);
  const below = new Uint8Array(chain.length);
  for (let i = 0; i < chain.length; i++) below[i] = +(chain[i] <= cutoff);

  let thin = 1;
  while (!isFirstOrder(below, thin) && 4 * thin < below.length) thin++;
  const [stayAbove, goBelow, goAbove, stayBelow] = countPatterns(below, thin, 2);
  const alpha = goBelow / (stayAbove + goBelow);
  const beta = goAbove / (goAbove + stayBelow);
  const burnInSteps =
    Math.log((CONVERGENCE * (alpha + beta)) / Math.max(alpha, beta)) / Math.log(Math.abs(1 - alpha - beta));
  const burnIn = iterationStep * thin * Math.ceil(burnInSteps);
  const kept =
    iterationStep *
    thin *
    Math.ceil(((2 - alpha - beta) * alpha * beta * zSquared) / ((alpha + beta) ** 3 * ACCURACY ** 2));
  return { least: minDraws, burnIn, total: burnIn + kept, dependence: (burnIn + kept) / minDraws };
}

/** How often each run of `size` thinned bits occurs, indexed by the run as a binary number. */
function countPatterns(bits: Uint8Array, thin: number, size: number): Float64Array {
  const counts = new Float64Array(2 ** size);
  for (let i = 0, pattern = 0; i < bits.length; i += thin) {
    pattern = ((pattern << 1) | bits[i]) & (counts.length - 1);
    if (i >= (size - 1) * thin) counts[pattern]++;
  }
  return counts;
}

/** Whether BIC prefers a first-order Markov chain to a second-order one. */
function isFirstOrder(bits: Uint8Array, thin: number): boolean {
  const n = countPatterns(bits, thin, 3);
  let deviance = 0;
  n.forEach((observed, pattern) => {
    const middle = pattern & 0b010;
    const sameMiddle = n[middle] + n[middle | 0b001] + n[middle | 0b100] + n[middle | 0b101];
    const fitted = ((observed + n[pattern ^ 0b001]) * (observed + n[pattern ^ 0b100])) / sameMiddle;
    if (observed > 0) deviance += 2 * observed * Math.log(observed / fitted);
  });
  return deviance < 2 * Math.log(Math.ceil(bits.length / thin) - 2);
}
