import { inverseGamma } from "../../../distributions/gamma";
import { InputError } from "../../../errors";
import { findRoot } from "../../../math/roots";
import type { Prior } from "../../../spec/request";
import { computeSampleSd, type Statistics } from "../../../data/statistics";

/** What "probably" means in "σ is probably between 2 and 5". */
export const ELICITATION_LEVEL = 0.95;

export function roundToDigits(value: number, digits: number): number {
  return Number(value.toPrecision(digits));
}

/** The inverse-gamma prior on σ² under which σ has this equal-tailed interval. The ratio of its ends fixes the shape. */
export function elicitSigmaPrior(low: number, high: number): { alpha: number; beta: number } {
  if (!(low > 0 && high > low * 1.0001 && high < low * 1e30)) {
    throw new InputError("The range for σ needs two numbers above 0, the smaller first.");
  }
  const computeIntervalEnds = (alpha: number): number[] =>
    [(1 - ELICITATION_LEVEL) / 2, (1 + ELICITATION_LEVEL) / 2].map(inverseGamma(alpha, 1).quantile);
  const computeLogRatioError = (logAlpha: number): number =>
    computeIntervalEnds(Math.exp(logAlpha)).reduce((a, b) => Math.log(b / a)) - 2 * Math.log(high / low);
  const alpha = Math.exp(findRoot(computeLogRatioError, Math.log(0.02), Math.log(1e9), 1e-12));
  // A narrow prior is moved by a small change in either number.
  const digits = 6 + Math.max(0, Math.floor(Math.log10(alpha) / 2));
  return {
    alpha: roundToDigits(alpha, digits),
    beta: roundToDigits((low * low) / computeIntervalEnds(alpha)[0], digits),
  };
}

/**
 * A prior of another kind that says as nearly as it can what `current` says.
 * From an improper prior, that is a weak one centred on the data, as a place to start shaping.
 */
export function convertPrior(kind: Prior["kind"], current: Prior, data: Statistics): Prior {
  if (kind === current.kind) return current;
  if (kind === "reference" || kind === "flat") return { kind };
  const spread = computeSampleSd(data) || Math.abs(data.mean) || 1;
  const centreDigits = Math.min(15, 2 + Math.max(0, Math.ceil(Math.log10(Math.abs(data.mean) / spread))));
  const { mu0, alpha, beta } =
    "alpha" in current
      ? current
      : { mu0: roundToDigits(data.mean, centreDigits), alpha: 1, beta: roundToDigits(spread ** 2, 2) };
  const typicalVariance = beta / alpha;
  if (kind === "conjugate") {
    return {
      kind,
      mu0,
      kappa0: "tau0" in current ? roundToDigits(typicalVariance / current.tau0 ** 2, 3) : 1,
      alpha,
      beta,
    };
  }
  return {
    kind,
    mu0,
    tau0: roundToDigits(Math.sqrt(typicalVariance / ("kappa0" in current ? current.kappa0 : 1)), 3),
    alpha,
    beta,
  };
}
