import { range, sum } from "../math/arrays";
import { mean } from "../math/moments";
import { gammaln } from "../math/special";
import { estimateZeroFrequencySpectrum } from "./spectrum";

export interface HeidelbergerWelch {
  stationary: boolean;
  pValue: number;
  /** The draw from which the chain passes, from 1. This and the rest are NaN or false if it never does. */
  start: number;
  mean: number;
  halfWidth: number;
  /** Whether the half-width is within a tenth of the mean. */
  precise: boolean;
}

/** Heidelberger and Welch's stationarity and half-width tests, as in coda's `heidel.diag`. */
export function runHeidelbergerWelchTest(chain: Float64Array): HeidelbergerWelch {
  const n = chain.length;
  const density = estimateZeroFrequencySpectrum(chain.subarray(Math.ceil(n / 2) - 1));
  let pValue = NaN;
  for (let tenth = 0; 1 + (tenth * n) / 10 <= n / 2; tenth++) {
    const start = Math.ceil(1 + (tenth * n) / 10);
    const kept = chain.subarray(start - 1);
    const center = mean(kept);
    pValue = cramerVonMisesTail(sumBridgeSquares(kept, center) / (kept.length ** 2 * density));
    if (pValue > 0.05) {
      const halfWidth = 1.96 * Math.sqrt(estimateZeroFrequencySpectrum(kept) / kept.length);
      return { stationary: true, pValue, start, mean: center, halfWidth, precise: Math.abs(halfWidth / center) <= 0.1 };
    }
  }
  return { stationary: false, pValue, start: NaN, mean: NaN, halfWidth: NaN, precise: false };
}

function sumBridgeSquares(draws: Float64Array, center: number): number {
  let bridge = 0;
  let squares = 0;
  for (let i = 0; i < draws.length; i++) squares += (bridge += draws[i] - center) ** 2;
  return squares;
}

function cramerVonMisesTail(statistic: number): number {
  // coda's four terms turn back up beyond about 3, so that there an extremely unsettled chain would pass.
  if (statistic > 3) return 0;
  const computeTerm = (k: number): number => {
    const u = (4 * k + 1) ** 2 / (16 * statistic);
    if (u > Math.log(100_000)) return 0;
    const factor = Math.exp(gammaln(k + 0.5) - gammaln(k + 1) - u) * Math.sqrt(4 * k + 1);
    return (factor * besselKQuarter(u)) / (Math.PI ** 1.5 * Math.sqrt(statistic));
  };
  return 1 - sum(range(4).map(computeTerm));
}

/** K_¼(u) = ∫ exp(−u·cosh t)·cosh(t/4) dt. The trapezoid rule is exact to rounding on so smooth an integrand. */
function besselKQuarter(u: number): number {
  const step = 0.1;
  const heights = range(100).map((i) => Math.exp(-u * Math.cosh(i * step)) * Math.cosh((i * step) / 4));
  return step * (sum(heights) - heights[0] / 2);
}
