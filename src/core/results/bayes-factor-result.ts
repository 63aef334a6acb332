import type { Analysis } from "./analysis";
import type { Distribution } from "../distributions/distribution";
import type { Interval } from "../math/order-statistics";
import { computeContrast, DEFAULT_WIDTH, computeBayesFactor } from "../inference/bayes-factor";
import type { Data } from "../models/groups/group-data";
import {
  formatExact,
  createIntervalFormatter,
  formatPercent,
  formatProbability,
  formatSignificant,
} from "../text/numbers";
import { formatInterval } from "./summary-table";

/** "No effect" and "an effect", weighed and averaged. */
export interface BayesFactorResult {
  /** Infinite, and so null in JSON, when it overflows. */
  bf10: number;
  logBf10: number;
  pEffect: number;
  pNull: number;
  /** The posterior of the mean or difference, averaged over both submodels. */
  averaged: { mean: number; median: number; eti: Interval };
  text: string[];
}

/** A factor of any size, from its logarithm. */
export function formatBayesFactor(logFactor: number): string {
  const decades = logFactor / Math.LN10;
  if (Math.abs(decades) < 300) return formatSignificant(Math.exp(logFactor));
  // Past this, the logarithm's own rounding error reaches the leading digits.
  if (Math.abs(decades) > 1e9) return `10^(${formatSignificant(decades)})`;
  const [digits, carry] = (10 ** (decades - Math.floor(decades))).toExponential(1).split("e");
  return `${digits}e${Math.floor(decades) + Number(carry)}`;
}

/** Also gives the posterior of the distance from the threshold, if there is an effect. */
export function computeBayesFactorResult(analysis: Analysis): { submodels: BayesFactorResult; effect: Distribution } {
  const { level, decision, bayesFactor } = analysis.summary;
  const [threshold, priorOdds] = [decision.threshold ?? 0, bayesFactor?.priorOdds ?? 1];
  const data = analysis.model?.groups?.data as Data;
  const weighed = computeBayesFactor(computeContrast(data, threshold), DEFAULT_WIDTH);
  const { logBf10 } = weighed;
  const effect = weighed.effect();
  const logOdds = logBf10 + Math.log(priorOdds);
  const [pEffect, pNull] = [1 / (1 + Math.exp(-logOdds)), 1 / (1 + Math.exp(logOdds))];
  const belowSpike = pEffect * effect.cdf(0);
  const quantile = (p: number): number =>
    threshold +
    (p < belowSpike
      ? effect.quantile(p / pEffect)
      : p <= belowSpike + pNull
        ? 0
        : effect.quantile((p - pNull) / pEffect));
  const eti: Interval = [quantile((1 - level) / 2), quantile((1 + level) / 2)];
  const averaged = { mean: threshold + pEffect * effect.mean, median: quantile(0.5), eti };

  const what = data.groups.length > 1 ? "the difference" : "the mean";
  const format = createIntervalFormatter([effect.quantile(0.025), effect.quantile(0.975)]);
  const [more, less] = logBf10 >= 0 ? ["differs from", "equals it"] : ["equals", "differs"];
  const text = [
    `The data are ${formatBayesFactor(Math.abs(logBf10))} times as likely if ${what} ${more} ${formatExact(threshold)} as if it ${less} (BF₁₀ = ${formatBayesFactor(logBf10)}).`,
    `With prior odds of ${formatExact(priorOdds)} for an effect, its probability is ${formatProbability(pEffect)}, against ${formatProbability(pNull)} for none. Averaged over both, ${what} is ${format(averaged.mean)} (${formatPercent(level)} interval ${formatInterval(eti, format)}).`,
    `This uses its own prior, a Cauchy of width √2/2 on the standardised effect${data.groups.length > 1 ? ", and a variance common to both groups" : ""}.`,
  ];
  return { submodels: { bf10: Math.exp(logBf10), logBf10, pEffect, pNull, averaged, text }, effect };
}
