import type { Distribution } from "../distributions/distribution";
import { mixture } from "../distributions/mixture";
import { studentT } from "../distributions/student-t";
import { InputError } from "../errors";
import { linspace } from "../math/arrays";
import { computeMixtureNodes } from "../math/quadrature";
import { weightStatistics } from "../data/statistics";
import type { Data } from "../models/groups/group-data";

/** The scale of the Cauchy prior on the standardised effect, as in R's BayesFactor. */
export const DEFAULT_WIDTH = Math.SQRT1_2;

/** One or two groups, reduced to what a t test needs. */
export interface Contrast {
  /** The mean or difference, less the value under "no effect". */
  distance: number;
  /** n, or n₁n₂/(n₁ + n₂). */
  size: number;
  degrees: number;
  squares: number;
}

export function computeContrast({ model, groups }: Data, threshold: number): Contrast {
  if (model !== "normal")
    throw new InputError("The Bayes factor is for the normal model. Choose that model, or leave the Bayes factor out.");
  if (groups.length > 2)
    throw new InputError(
      `The Bayes factor is for one group, pairs or two groups, and there are ${groups.length}. Filter the rows to two.`,
    );
  const [a, b] = groups.map((group) => weightStatistics(group, group.weight));
  const contrast = b
    ? {
        distance: b.mean - a.mean - threshold,
        size: (a.n * b.n) / (a.n + b.n),
        degrees: a.n + b.n - 2,
        squares: a.sumSquaredDeviations + b.sumSquaredDeviations,
      }
    : { distance: a.mean - threshold, size: a.n, degrees: a.n - 1, squares: a.sumSquaredDeviations };
  if (!(contrast.degrees >= 1 && contrast.squares > 0))
    throw new InputError("The Bayes factor needs at least two values that differ. Add values.");
  if (!((contrast.size * contrast.distance ** 2) / contrast.squares < 1e200))
    throw new InputError("The threshold is too far from the data for a Bayes factor. Give it in the data's units.");
  return contrast;
}

/**
 * Weighs δ ~ Cauchy(0, width) against δ = 0 (Rouder, Speckman, Sun, Morey and Iverson 2009).
 * The Cauchy is a normal whose variance g is inverse gamma, which leaves one integral, over log g. It is taken on the
 * log scale, and so stays finite at any n.
 */
export function computeBayesFactor(
  { distance, size, degrees, squares }: Contrast,
  width: number,
): { logBf10: number; effect(): Distribution } {
  const explained = (size * distance * distance) / squares;
  const logIntegrand = (logG: number): number => {
    const g = Math.exp(logG);
    const logPrior = Math.log(width / Math.sqrt(2 * Math.PI)) - logG / 2 - (width * width) / (2 * g);
    return logPrior - Math.log1p(size * g) / 2 - ((degrees + 1) / 2) * Math.log1p(explained / (1 + size * g));
  };
  const lowest = 2 * Math.log(width) - 6;
  const highest = Math.log(width * width + ((degrees + 1) * explained + 1) / size) + 30;
  const { nodes, logMass } = computeMixtureNodes(
    logIntegrand,
    linspace(lowest, highest, Math.ceil((highest - lowest) / 1.2)),
  );
  const getConditionalEffect = (g: number): Distribution => {
    const shrinkage = (size * g) / (1 + size * g);
    const scale = Math.sqrt((shrinkage * squares * (1 + explained / (1 + size * g))) / ((degrees + 1) * size));
    return studentT(degrees + 1, shrinkage * distance, scale);
  };
  return {
    logBf10: logMass + ((degrees + 1) / 2) * Math.log1p(explained),
    effect: () => mixture(nodes.map(({ x, weight }) => ({ weight, distribution: getConditionalEffect(Math.exp(x)) }))),
  };
}
