import { maxBy, extent, sum } from "../math/arrays";
import { findPeak, solveIncreasing } from "../math/roots";
import { type Distribution, createLazyValue } from "./distribution";

export interface Component {
  /** The weights sum to 1. */
  weight: number;
  distribution: Distribution;
}

/** A finite mixture of symmetric distributions on the whole line. */
export function mixture(components: Component[]): Distribution {
  const average = (f: (distribution: Distribution) => number): number =>
    sum(components.map(({ weight, distribution }) => weight * f(distribution)));
  const pdf = (x: number): number => average((distribution) => distribution.pdf(x));
  const cdf = (x: number): number => average((distribution) => distribution.cdf(x));

  const dominant = maxBy(components, ({ weight }) => weight).distribution;
  const spread = dominant.quantile(0.84) - dominant.mode;
  const toValue = (u: number): number => dominant.mode + spread * Math.sinh(u);
  const quantile = (p: number): number => {
    if (p <= 0 || p >= 1) return p <= 0 ? -Infinity : Infinity;
    const computeResidual = (u: number): [number, number] => [
      cdf(toValue(u)) - p,
      pdf(toValue(u)) * spread * Math.cosh(u),
    ];
    const guess = Math.asinh((dominant.quantile(p) - dominant.mode) / spread);
    return toValue(solveIncreasing(computeResidual, { guess, low: -60, high: 60, tolerance: 1e-9 }));
  };

  // Every peak of the mixture lies between the peaks of its components.
  const mode = createLazyValue(() => {
    const peaks = components.map(({ distribution }) => distribution.mode);
    const [low, high] = extent(peaks);
    const nearest = maxBy(peaks, pdf);
    return findPeak(pdf, Math.max(low, nearest - spread), Math.min(high, nearest + spread));
  });

  const mean = dominant.mode + average((distribution) => distribution.mean - dominant.mode);
  return {
    pdf,
    cdf,
    quantile,
    mean,
    sd: Math.sqrt(average((distribution) => distribution.sd ** 2 + (distribution.mean - mean) ** 2)),
    get mode() {
      return mode();
    },
    shape: "any",
  };
}
