import { sortUnique } from "../math/arrays";
import { integrateKronrod } from "../math/kronrod";
import { integratePanel } from "../math/quadrature";
import type { Distribution } from "./distribution";

/** One term of a sum, with the locations that its quadrature needs. */
export interface Summand {
  distribution: Distribution;
  median: number;
  /** The sd of a normal distribution with the same central 98% interval. */
  spread: number;
  /** The mass outside `low` and `high` is negligible. */
  low: number;
  high: number;
  /** Ascending, between `low` and `high`. */
  knots: number[];
  bounded: boolean;
}

/** The density and the tail probabilities of a sum of two independent variables. */
export interface Convolution {
  pdf(value: number): number;
  lowerTail(value: number): number;
  upperTail(value: number): number;
}

const NEGLIGIBLE_TAIL = 1e-12;
const CORE_TAIL = 0.01;
const CORE_WIDTH_IN_SDS = 4.65;
const RELATIVE_TOLERANCE = 1e-7;

export function createSummand(distribution: Distribution): Summand {
  const { quantile, shape } = distribution;
  const [low, coreLow, median, coreHigh, high] = [
    NEGLIGIBLE_TAIL,
    CORE_TAIL,
    0.5,
    1 - CORE_TAIL,
    1 - NEGLIGIBLE_TAIL,
  ].map(quantile);
  const edges = [low, coreLow, coreHigh, high];
  const modeKnots =
    shape === "any" ? edges.slice(1).flatMap((to, index) => findModeKnots(distribution, edges[index], to, 60)) : [];
  return {
    distribution,
    median,
    spread: (coreHigh - coreLow) / CORE_WIDTH_IN_SDS,
    low,
    high,
    knots: sortUnique([coreLow, coreHigh, ...modeKnots]),
    bounded: Number.isFinite(quantile(0)) || Number.isFinite(quantile(1)),
  };
}

/** Bisects until quadrature of the pdf agrees with the cdf, so that no narrow mode falls between the nodes. */
function findModeKnots(distribution: Distribution, from: number, to: number, depth: number): number[] {
  const { pdf, cdf } = distribution;
  if (depth === 0 || !(Math.abs(cdf(to) - cdf(from) - integratePanel(pdf, from, to)) > 1e-6)) return [];
  const middle = (from + to) / 2;
  return [
    middle,
    ...findModeKnots(distribution, from, middle, depth - 1),
    ...findModeKnots(distribution, middle, to, depth - 1),
  ];
}

type Integrand = (x: number) => number;
type Tolerance = Parameters<typeof integrateKronrod>[2];

/** Substitutes a hyperbolic sine, under which polynomial tails decay exponentially. */
function integrateUnbounded(f: Integrand, knots: number[], { median, spread }: Summand, tolerance: Tolerance): number {
  const scale = 2 * spread;
  const substituted = (u: number): number => {
    const growth = Math.exp(u);
    return (f(median + (scale * (growth - 1 / growth)) / 2) * scale * (growth + 1 / growth)) / 2;
  };
  const substitutedKnots = knots.map((knot) => Math.asinh((knot - median) / scale));
  return integrateKronrod(substituted, substitutedKnots, tolerance);
}

/** Substitutes a squared sine, which removes the 1/√x singularity that a count of zero leaves at a bound. */
function integrateBounded(f: Integrand, knots: number[], tolerance: Tolerance): number {
  const low = knots[0];
  const width = knots[knots.length - 1] - low;
  const substituted = (angle: number): number => {
    const sine = Math.sin(angle);
    return f(low + width * sine * sine) * 2 * width * sine * Math.cos(angle);
  };
  // In a panel next to a bound, rounding dominates the distance from that bound.
  const fractions = knots.map((knot) => (knot - low) / width).filter((fraction) => fraction > 1e-3 && fraction < 0.999);
  const angles = [0, ...fractions, 1].map((fraction) => Math.asin(Math.sqrt(fraction)));
  return integrateKronrod(substituted, angles, tolerance);
}

/** Integrates over the narrower summand, on whose scale the other is smooth at any ratio of spreads. */
export function convolve(first: Summand, second: Summand): Convolution {
  const [narrow, wide] = first.spread <= second.spread ? [first, second] : [second, first];
  const { pdf: narrowPdf, cdf: narrowCdf } = narrow.distribution;
  const { pdf: widePdf, cdf: wideCdf, shape: wideShape } = wide.distribution;
  const roundingError =
    Number.EPSILON * Math.max(...[narrow, wide].map(({ median, spread }) => Math.abs(median) / spread));
  const relative = RELATIVE_TOLERANCE + roundingError;

  /** ∫ narrowPdf(z)·f(value − z) dz, over the z at which both summands have mass. `unit` is the magnitude of `f`. */
  const integrate = (f: Integrand, value: number, unit: number): number => {
    const low = Math.max(narrow.low, value - wide.high);
    const high = Math.min(narrow.high, value - wide.low);
    if (!(low < high)) return 0;
    // The wide summand needs its own knots only where it is narrow in relation to its distance from the other.
    const isDistant = Math.abs(value - wide.median - narrow.median) > 4 * wide.spread;
    const wideKnots = isDistant || wideShape === "any" ? wide.knots.map((knot) => value - knot) : [];
    const innerKnots = [...narrow.knots, ...wideKnots].filter((knot) => knot > low && knot < high);
    const knots = sortUnique([low, ...innerKnots, high]);
    const integrand = (z: number): number => narrowPdf(z) * f(value - z);
    const tolerance = { relative, absolute: NEGLIGIBLE_TAIL * unit };
    return narrow.bounded
      ? integrateBounded(integrand, knots, tolerance)
      : integrateUnbounded(integrand, knots, narrow, tolerance);
  };

  return {
    pdf: (value) => integrate(widePdf, value, 1e-6 / wide.spread),
    lowerTail: (value) => integrate(wideCdf, value, 1) + narrowCdf(value - wide.high),
    upperTail: (value) => integrate((x) => 1 - wideCdf(x), value, 1) + (1 - narrowCdf(value - wide.low)),
  };
}
