import { computeGammaTails } from "../../math/special";
import type { Group } from "../groups/group-data";
import type { ModelCheckFailure } from "../groups/group-model";

/** Observed over expected variance. Within these bounds the interval is off by less than about 12%. */
const TOLERABLE_DISPERSION = [0.75, 1.25];

/**
 * The probabilities of an index of dispersion as low and as high as `index`, for `n` counts that add up to `total`.
 * With rare events its upper tail is far longer than a chi-square's, so that is taken from a gamma with the index's
 * first three moments (Haldane 1937).
 */
function computeDispersionTails(n: number, total: number, index: number): [lower: number, upper: number] {
  const variance = 2 * (n - 1) * (1 - 1 / total);
  const skewness = (2 * (n + 2 * total - 6)) / total / Math.sqrt(variance);
  const shape = 4 / skewness ** 2;
  // The sum of squares moves in steps of 2, so each tail starts half a step early.
  const halfStep = n / total;
  return [
    computeGammaTails((n - 1) / 2, (index + halfStep) / 2)[0],
    computeGammaTails(shape, shape + (index - halfStep - (n - 1)) * Math.sqrt(shape / variance))[1],
  ];
}

/**
 * The ratio of the rows' variance to the model's, if it differs from 1 both surely and by enough to matter.
 * `unitVariance` is the model's variance for one trial or one unit of exposure.
 */
export function detectDispersion(group: Group, unitVariance: number, alarmRate: number): number | undefined {
  const { n, sumSquaredDeviations, denominator = n, inverseDenominator = n } = group;
  // Rows with a small denominator make the index as erratic as rare events do, so the harmonic mean stands for them.
  const total = (n * n * unitVariance) / inverseDenominator;
  if (n < 3 || total < 2) return undefined;
  const index = (sumSquaredDeviations * denominator) / n / unitVariance;
  const dispersion = index / (n - 1);
  const [min, max] = TOLERABLE_DISPERSION;
  const [lower, upper] = computeDispersionTails(n, total, index);
  const isOverdispersed = dispersion > max && upper < 0.75 * alarmRate;
  const isUnderdispersed = dispersion < min && lower < 0.25 * alarmRate && total >= n;
  return isOverdispersed || isUnderdispersed ? dispersion : undefined;
}

export function describeDispersion(dispersion: number, modelLabel: string): ModelCheckFailure {
  const isOver = dispersion > 1;
  const factor = Math.sqrt(isOver ? dispersion : 1 / dispersion);
  return {
    problem: `are ${isOver ? "overdispersed" : "underdispersed"}: their variance is ${dispersion.toPrecision(2)} times what the ${modelLabel} model allows`,
    kind: isOver ? "overdispersed" : undefined,
    consequence: Number.isFinite(factor)
      ? `The interval is about ${factor.toFixed(1)} times too ${isOver ? "narrow" : "wide"}.`
      : "The interval is too wide.",
  };
}
