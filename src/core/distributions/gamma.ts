import { solveIncreasing } from "../math/roots";
import { createGammaKernel, computeGammaTails, computeLogHalfStepRatio, normalQuantile } from "../math/special";
import type { Distribution } from "./distribution";
import { transformDistribution } from "./transformed";

/** The x at which a gamma of scale 1 has these two tails. The smaller is solved for, as it has more digits. */
function standardQuantile(shape: number, lower: number, upper: number): number {
  if (lower <= 0) return 0;
  if (upper <= 0) return Infinity;
  const usesLowerTail = lower < upper;
  const kernel = createGammaKernel(shape);
  const computeResidual = (logRatio: number): [number, number] => {
    const x = shape * Math.exp(logRatio);
    const tail = computeGammaTails(shape, x, kernel)[usesLowerTail ? 0 : 1];
    return [usesLowerTail ? Math.log(tail / lower) : Math.log(upper / tail), kernel(x) / tail];
  };
  // Wilson and Hilferty's cube is the first guess.
  const z = usesLowerTail ? normalQuantile(lower) : -normalQuantile(upper);
  const guess = 3 * Math.log(Math.max(1 - 1 / (9 * shape) + z / (3 * Math.sqrt(shape)), 0.01));
  const tolerance = Math.max(1e-10 / Math.sqrt(shape + 1), 1e-15);
  return shape * Math.exp(solveIncreasing(computeResidual, { guess, low: -740, high: 20, tolerance }));
}

export function gamma(shape: number, rate: number): Distribution {
  const kernel = createGammaKernel(shape);
  return {
    pdf: (x) => (x > 0 ? kernel(x * rate) / x : 0),
    cdf: (x) => computeGammaTails(shape, x * rate, kernel)[0],
    quantile: (p) => standardQuantile(shape, p, 1 - p) / rate,
    mean: shape / rate,
    sd: Math.sqrt(shape) / rate,
    mode: Math.max(shape - 1, 0) / rate,
    shape: "unimodal",
  };
}

/** The density is proportional to x^(−shape−1)·exp(−scale/x). */
export function inverseGamma(shape: number, scale: number): Distribution {
  const kernel = createGammaKernel(shape);
  return {
    pdf: (x) => (x > 0 ? kernel(scale / x) / x : 0),
    cdf: (x) => (x > 0 ? computeGammaTails(shape, scale / x, kernel)[1] : 0),
    quantile: (p) => scale / standardQuantile(shape, 1 - p, p),
    mean: shape > 1 ? scale / (shape - 1) : NaN,
    sd: shape > 2 ? scale / (shape - 1) / Math.sqrt(shape - 2) : NaN,
    mode: scale / (shape + 1),
    shape: "unimodal",
  };
}

/** The distribution of σ when σ² is inverse gamma. */
export function rootInverseGamma(shape: number, scale: number): Distribution {
  return transformDistribution(
    inverseGamma(shape, scale),
    { forward: Math.sqrt, inverse: (sigma) => sigma * sigma, inverseSlope: (sigma) => 2 * sigma },
    {
      mean: shape > 0.5 ? Math.sqrt(scale / (shape - 0.5)) * Math.exp(-computeLogHalfStepRatio(shape - 0.5)) : NaN,
      sd: shape > 1 ? Math.sqrt((-scale / (shape - 1)) * Math.expm1(2 * computeLogHalfStepRatio(shape - 1))) : NaN,
      mode: () => Math.sqrt(scale / (shape + 0.5)),
      shape: "unimodal",
    },
  );
}
