import { computeBetaTails } from "../math/incomplete-beta";
import { gammaln, normalQuantile } from "../math/special";
import type { ResponseDistribution } from "./family";

export function validateCount(value: number): string | undefined {
  return Number.isInteger(value) && value >= 0 ? undefined : "counts (integers from 0)";
}

/** The regularized incomplete beta function. `complement` is 1 − x. */
export function computeBetaCdf(a: number, b: number, x: number, complement: number): number {
  const logKernel = a * Math.log(x) + b * Math.log(complement) + gammaln(a + b) - gammaln(a) - gammaln(b);
  return computeBetaTails(a, b, x, complement, Math.exp(logKernel))[0];
}

/** A distribution on 0, 1, …, `maxCount`. `computeCdf` is called only with integers below `maxCount`. */
export function createCountDistribution(
  mean: number,
  variance: number,
  computeCdf: (count: number) => number,
  maxCount: number = Number.MAX_SAFE_INTEGER,
): ResponseDistribution {
  const cdf = (response: number): number =>
    response < 0 ? 0 : response >= maxCount ? 1 : computeCdf(Math.floor(response));
  const quantile = (probability: number): number => {
    // Brackets the quantile from the normal approximation, so that cdf(low) < probability ≤ cdf(high).
    const guess = Math.round(mean + Math.sqrt(variance) * normalQuantile(probability));
    let high = guess > 0 ? Math.min(guess, maxCount) : 0;
    let low = high - 1;
    for (let step = 1; low >= 0 && cdf(low) >= probability; step *= 2) [low, high] = [Math.max(low - step, -1), low];
    for (let step = 1; cdf(high) < probability; step *= 2) [low, high] = [high, Math.min(high + step, maxCount)];
    while (high - low > 1) {
      const middle = low + Math.floor((high - low) / 2);
      if (cdf(middle) < probability) low = middle;
      else high = middle;
    }
    return high;
  };
  return { mean, variance, cdf, quantile };
}
