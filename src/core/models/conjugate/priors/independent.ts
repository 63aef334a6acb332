import { type Distribution, createLazyValue } from "../../../distributions/distribution";
import { inverseGamma, rootInverseGamma } from "../../../distributions/gamma";
import { mixture } from "../../../distributions/mixture";
import { normal } from "../../../distributions/normal";
import { createTabulatedDistribution } from "../../../distributions/tabulated";
import { findInteriorPeak, transformDistribution } from "../../../distributions/transformed";
import { maxBy, linspace } from "../../../math/arrays";
import { integrate, computeKnots, computeMixtureNodes } from "../../../math/quadrature";
import type { Statistics } from "../../../data/statistics";
import {
  type NormalPosterior,
  type PriorFamily,
  type PriorByKind,
  validatePriorScales,
  checkPriorScales,
} from "./prior";

/** There is no closed form, but each marginal is a one-dimensional density, which quadrature handles. */
function createIndependentPosterior(
  { n, mean, sumSquaredDeviations: squares }: Statistics,
  { mu0, tau0, alpha, beta }: PriorByKind<"independent">,
): NormalPosterior {
  const shape = alpha + n / 2;
  const base = beta + squares / 2;
  const gap = mu0 - mean;
  // μ is handled as its offset from the data's mean, and σ² as t = log(σ²/unit).
  const unit = base / shape;
  const computeScale = (offset: number): number => base + (n * offset * offset) / 2;
  const computeOffset = (variance: number): number => gap / (1 + (n * tau0 * tau0) / variance);
  const conditionalSd = (variance: number): number => 1 / Math.sqrt(n / variance + 1 / (tau0 * tau0));
  const computeLogPrior = (offset: number): number => -(((offset - gap) / tau0) ** 2) / 2;
  const logDensity = (offset: number, variance: number): number =>
    computeLogPrior(offset) - (shape + 1) * Math.log(variance / unit) - computeScale(offset) / variance;

  /** Maximising each conditional in turn climbs to the nearest mode. There are at most two: one from each end. */
  const findModes = (power: number): { offset: number; variance: number }[] =>
    [0, gap].map((start) => {
      let offset = start;
      for (let step = 0, last = NaN; step < 10_000 && offset !== last; step++)
        [last, offset] = [offset, computeOffset(computeScale(offset) / power)];
      return { offset, variance: computeScale(offset) / power };
    });

  const logMu = (offset: number): number =>
    computeLogPrior(offset) - shape * Math.log1p((n * offset * offset) / (2 * base));
  const peaks = findModes(shape);
  const muPeaks = peaks.map(({ offset, variance }) => ({ position: offset, width: conditionalSd(variance) }));
  // The knots follow the tails for as long as they add to the variance, which is further than they hold mass.
  const logReach = (offset: number): number =>
    logMu(offset) +
    3 * Math.log1p(Math.min(...muPeaks.map(({ position, width }) => Math.abs(offset - position) / width)));
  const mu = createTabulatedDistribution(logMu, computeKnots(logReach, muPeaks), mean);

  const logT = (t: number): number => {
    const spread = tau0 * tau0 + (unit * Math.exp(t)) / n;
    return t / 2 - shape * (t + Math.expm1(-t)) - Math.log(spread / (tau0 * tau0)) / 2 - (gap * gap) / (2 * spread);
  };
  const tPeaks = peaks.map(({ variance }) => ({ position: Math.log(variance / unit), width: 1 / Math.sqrt(shape) }));
  const tKnots = computeKnots(logT, tPeaks, 1.3);
  const t = createTabulatedDistribution(logT, tKnots);

  /** E[(σ²/unit)^power]. Far out the density is exactly exponential in t, so a slow tail is added in closed form. */
  const computeMoment = (power: number, centre: number = 0, squared: boolean = false): number => {
    const order = squared ? 2 * power : power;
    if (shape <= order) return NaN;
    const integrand = (position: number): number =>
      (squared ? (Math.exp(power * position) - centre) ** 2 : Math.exp(power * position)) * t.pdf(position);
    const last = tKnots[tKnots.length - 1];
    const far = Math.max(last, Math.log((n * (tau0 * tau0 + gap * gap)) / unit)) + 30;
    const beyond =
      last > 10 ? integrate(integrand, linspace(last, far, 60), Infinity) + integrand(far) / (shape - order) : 0;
    return integrate(integrand, tKnots, 1e-13 / shape) + beyond;
  };
  const createVariancePowerDistribution = (power: number): Distribution => {
    const scale = unit ** power;
    const relativeMean = computeMoment(power);
    const findMode = (): number =>
      findInteriorPeak((position) => logT(position) - power * position, t.quantile(1e-6), t.quantile(1 - 1e-6));
    const map = {
      forward: (position: number) => scale * Math.exp(power * position),
      inverse: (value: number) => Math.log(value / scale) / power,
      inverseSlope: (value: number) => 1 / (power * value),
    };
    const sd = scale * Math.sqrt(computeMoment(power, relativeMean, true));
    return transformDistribution(t, map, {
      mean: scale * relativeMean,
      sd,
      mode: () => map.forward(findMode()),
      shape: "any",
    });
  };
  const sigma2 = createVariancePowerDistribution(1);

  const yNew = createLazyValue((): Distribution => {
    const blend = mixture(
      computeMixtureNodes(logT, tKnots).nodes.map(({ x, weight }) => {
        const variance = unit * Math.exp(x);
        return {
          weight,
          distribution: normal(mean + computeOffset(variance), Math.sqrt(variance + conditionalSd(variance) ** 2)),
        };
      }),
    );
    // A finite mixture has every moment, but the next value has only those that σ allows.
    const moments = { mean: shape > 0.5 ? mu.mean : NaN, sd: Math.sqrt(mu.sd ** 2 + sigma2.mean) };
    return Object.assign(blend, moments);
  });

  const top = maxBy(findModes(shape + 1), ({ offset, variance }) => logDensity(offset, variance));
  return {
    mu,
    sigma2,
    sigma: createVariancePowerDistribution(0.5),
    get yNew() {
      return yNew();
    },
    jointMode: { mu: mean + top.offset, sigma2: top.variance },
    logDensity: (position, variance) => logDensity(position - mean, variance),
    conditionalMean: (variance) => mean + computeOffset(variance),
    conditionalSd,
    conditionalShape: shape,
    conditionalScale: (position) => computeScale(position - mean),
    muVariates: (random) => () => mu.quantile(random.uniform()),
    varianceVariates: (random) => () => sigma2.quantile(random.uniform()),
  };
}

export const independent: PriorFamily<PriorByKind<"independent">> = {
  formula: ({ mu0, tau0, alpha, beta }) => `σ² ~ IG(${alpha}, ${beta}), μ ~ N(${mu0}, ${tau0}²)`,
  validateGroup(data, prior) {
    if (!prior) return undefined;
    const { mu0, tau0, beta } = prior;
    const spread = Math.sqrt(beta + data.sumSquaredDeviations / 2);
    // μ is measured from the data's mean, so doubles must be fine enough to draw the prior's curve at its distance.
    const minTau = Math.max(1e-11 * Math.abs(mu0 - data.mean), 1e-50 * spread, 1e-145);
    return validatePriorScales({
      ...checkPriorScales(data, prior),
      tau0: tau0 > minTau && tau0 < Math.min(1e30 * spread, 1e145),
    });
  },
  posterior: createIndependentPosterior,
  marginals: ({ mu0, tau0, alpha, beta }) => ({
    mu: normal(mu0, tau0),
    sigma2: inverseGamma(alpha, beta),
    sigma: rootInverseGamma(alpha, beta),
  }),
  conditionals: {
    mu: "N(v·({μ₀}/{τ₀}² + {n}·{ȳ}/{σ²}), v), with v = 1/(1/{τ₀}² + {n}/{σ²})",
    sigma2: "IG({α} + {n}/2, {β} + ({S} + {n}·({ȳ} − {μ})²)/2)",
  },
};
