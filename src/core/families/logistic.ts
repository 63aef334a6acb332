import { fastExp } from "./fast-exp";

export function logistic(x: number): number {
  return 1 / (1 + Math.exp(-x));
}

export function logLogistic(x: number): number {
  return Math.min(x, 0) - Math.log1p(Math.exp(-Math.abs(x)));
}

/** Each factor is at most 2, so a product of this many cannot overflow. */
const BLOCK_SIZE = 512;

/** The binomial log-likelihood of `logits`, without binomial coefficients. Overwrites `gradient`. */
export function sumBinomialTerms(
  logits: Float64Array,
  successes: Float64Array,
  trials: Float64Array,
  gradient: Float64Array,
): number {
  let total = 0;
  for (let start = 0; start < logits.length; start += BLOCK_SIZE) {
    total += sumBlock(logits, successes, trials, gradient, start, Math.min(start + BLOCK_SIZE, logits.length));
  }
  return total;
}

/** Single trials share one logarithm. The sign of a logit is unpredictable, so it is used without a branch. */
function sumBlock(
  logits: Float64Array,
  successes: Float64Array,
  trials: Float64Array,
  gradient: Float64Array,
  start: number,
  end: number,
): number {
  let total = 0;
  let product = 1;
  for (let index = start; index < end; index++) {
    const logit = logits[index];
    const trialCount = trials[index];
    const odds = fastExp(-Math.abs(logit));
    const isPositive = +(logit > 0);
    const excess = successes[index] - trialCount * isPositive;
    total += excess * logit;
    gradient[index] = excess + (trialCount * (2 * isPositive - 1) * odds) / (1 + odds);
    if (trialCount === 1) product *= 1 + odds;
    else total -= trialCount * Math.log1p(odds);
  }
  return total - Math.log(product);
}
