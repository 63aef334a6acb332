import { computeBetaTails } from "../math/incomplete-beta";
import { solveIncreasing } from "../math/roots";
import { createGammaKernel, normalQuantile } from "../math/special";
import type { Distribution } from "./distribution";
import { negateDistribution } from "./transformed";

const logistic = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** At least one of `a` and `b` is above 1, as it is after any observation. */
export function beta(a: number, b: number): Distribution {
  const total = a + b;
  const [successKernel, failureKernel, normalizer] = [
    createGammaKernel(a),
    createGammaKernel(b),
    createGammaKernel(total)(total),
  ];
  // x(1 − x) times the density, from gamma kernels, which stay exact for millions of observations.
  const kernel = (x: number, y: number): number => (successKernel(total * x) * failureKernel(total * y)) / normalizer;

  /** Solved between the logit and the logarithm of the smaller tail, which has more digits. */
  const quantile = (p: number): number => {
    if (p <= 0 || p >= 1) return p <= 0 ? 0 : 1;
    const computeResidual = (logit: number): [number, number] => {
      const [x, y] = [logistic(logit), logistic(-logit)];
      const slope = kernel(x, y);
      const [lower, upper] = computeBetaTails(a, b, x, y, slope);
      return p < 0.5 ? [Math.log(lower / p), slope / lower] : [Math.log((1 - p) / upper), slope / upper];
    };
    const spread = Math.sqrt(1 / a + 1 / b);
    const guess = Math.log(a / b) + spread * normalQuantile(p);
    return logistic(solveIncreasing(computeResidual, { guess, low: -700, high: 700, tolerance: 1e-8 * spread }));
  };

  return {
    pdf: (x) => (x > 0 && x < 1 ? kernel(x, 1 - x) / (x * (1 - x)) : 0),
    cdf: (x) => (x <= 0 ? 0 : x >= 1 ? 1 : computeBetaTails(a, b, x, 1 - x, kernel(x, 1 - x))[0]),
    quantile,
    mean: a / total,
    sd: Math.sqrt((a * b) / (total + 1)) / total,
    mode: a <= 1 ? 0 : b <= 1 ? 1 : (a - 1) / (total - 2),
    shape: "unimodal",
    shift: a > b ? { origin: 1, getOffsets: () => negateDistribution(beta(b, a)) } : undefined,
  };
}
