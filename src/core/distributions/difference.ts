import { clamp, maxBy } from "../math/arrays";
import { findPeak, solveIncreasing } from "../math/roots";
import { convolve, createSummand, type Summand } from "./convolution";
import { type Distribution, createLazyValue } from "./distribution";
import { findInteriorPeak, negateDistribution } from "./transformed";

/** One baseline is subtracted from every other group. */
const subtrahendCache = new WeakMap<Distribution, Summand>();

function getSubtrahend(distribution: Distribution): Summand {
  const summand = subtrahendCache.get(distribution) ?? createSummand(negateDistribution(getOffsets(distribution)));
  subtrahendCache.set(distribution, summand);
  return summand;
}

const getOffsets = (distribution: Distribution): Distribution => distribution.shift?.getOffsets() ?? distribution;

/** The distribution of X − Y for independent X and Y, by numerical convolution. */
export function createDifferenceDistribution(x: Distribution, y: Distribution): Distribution {
  const symmetric = x.shape === "symmetric" && y.shape === "symmetric";
  const shape = symmetric ? "symmetric" : x.shape === "any" || y.shape === "any" ? "any" : "unimodal";
  // The convolution is of the offsets from each origin, which keep their digits however narrow X or Y is.
  const origin = (x.shift?.origin ?? 0) - (y.shift?.origin ?? 0);
  const getSum = createLazyValue(() => {
    const summands = [createSummand(getOffsets(x)), getSubtrahend(y)];
    const [first, second] = summands;
    const [center, spread] = [first.median + second.median, Math.hypot(first.spread, second.spread)];
    return { summands, center, spread, ...convolve(first, second) };
  });

  const solveOffset = (p: number): number => {
    const { summands, center, spread, pdf, lowerTail, upperTail } = getSum();
    const computeResidual = (u: number): [number, number] => {
      const offset = center + spread * Math.sinh(u);
      const tail = p <= 0.5 ? lowerTail(offset) : upperTail(offset);
      const residual = Math.log(p <= 0.5 ? tail / p : (1 - p) / tail);
      return [residual, (pdf(offset) * spread * Math.cosh(u)) / tail];
    };
    // Exact for two normal distributions.
    const distance = Math.hypot(...summands.map(({ distribution, median }) => distribution.quantile(p) - median));
    const guess = Math.asinh((Math.sign(p - 0.5) * distance) / spread);
    return (
      center + spread * Math.sinh(solveIncreasing(computeResidual, { guess, low: -40, high: 40, tolerance: 1e-6 }))
    );
  };
  const offsetCache = new Map<number, number>();
  const getOffsetQuantile = (p: number): number => {
    if (symmetric && p >= 0.5) return p === 0.5 ? getSum().center : 2 * getSum().center - getOffsetQuantile(1 - p);
    if (!offsetCache.has(p)) offsetCache.set(p, solveOffset(p));
    return offsetCache.get(p) as number;
  };
  const quantile = (p: number): number =>
    p <= 0 || p >= 1 ? x.quantile(p) - y.quantile(1 - p) : origin + getOffsetQuantile(p);

  const getMode = createLazyValue(() => {
    if (symmetric) return x.mode - y.mode;
    const { pdf, center, spread } = getSum();
    const hasInteriorMode = ({ mode, quantile }: Distribution): boolean => mode > quantile(0) && mode < quantile(1);
    if (shape === "unimodal" && [x, y].every(hasInteriorMode))
      return origin + findPeak(pdf, center - 1.5 * spread, center + 1.5 * spread);
    const ends = [0.001, 0.999].map(getOffsetQuantile);
    const peak = findInteriorPeak(pdf, ends[0], ends[1]);
    // Without an interior peak, the density is monotonic and highest at a bound.
    return Number.isNaN(peak) ? quantile(maxBy([0, 1], (side) => pdf(ends[side]))) : origin + peak;
  });

  return {
    pdf: (value) => getSum().pdf(value - origin),
    cdf(value) {
      const { center, lowerTail, upperTail } = getSum();
      const offset = value - origin;
      return clamp(offset <= center ? lowerTail(offset) : 1 - upperTail(offset), 0, 1);
    },
    quantile,
    mean: x.mean - y.mean,
    sd: Math.hypot(x.sd, y.sd),
    get mode() {
      return getMode();
    },
    shape,
  };
}
