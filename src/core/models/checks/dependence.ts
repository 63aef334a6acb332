import { normalCdf } from "../../math/special";
import type { GroupObservations } from "../../data/group-observations";
import { computeDotProduct } from "../../math/arrays";
import { computeLagOneCorrelation } from "../../data/sufficient-statistics";
import { computeShapeStatistics } from "./shape";

/** Below this correlation the interval is less than about 15% too narrow. */
const MIN_CORRELATION = 0.15;
/** In standard errors: how far the later lags must exceed those of a first-order process to be counted. */
const MIN_EXCESS_SCORE = 2.5;
const TESTED_LAGS = [2, 3, 4, 5];

export interface Dependence {
  correlation: number;
  /** How many times too narrow the interval is. */
  factor: number;
}

/**
 * The variance inflation from all lags (Geyer's initial positive sequence), or 0 unless they fall more slowly than a
 * first-order process's. In batches of equal rows they do: the first lag alone would leave the interval far too narrow.
 */
function estimateLongInflation({ values, tally, logs }: GroupObservations, lagOneCorrelation: number): number {
  const deviations = values.map((value) => (logs ? Math.log(value) - logs.mean : value - tally.mean));
  const { length } = deviations;
  const sumOfSquares = computeDotProduct(deviations, deviations);
  const computeCorrelation = (lag: number): number =>
    lag < length ? computeDotProduct(deviations.subarray(lag), deviations) / sumOfSquares : 0;
  // The held values may be an even selection, whose lags are this many rows each.
  const stride = tally.n / length;
  const decay = lagOneCorrelation ** stride;
  const excess = TESTED_LAGS.reduce((total, lag) => total + computeCorrelation(lag) - decay ** lag, 0);
  if (!(excess > MIN_EXCESS_SCORE * Math.sqrt(TESTED_LAGS.length / length))) return 0;
  let [total, lag] = [0, 0];
  for (; lag < length / 2; lag += 2) {
    const pair = computeCorrelation(lag) + computeCorrelation(lag + 1);
    if (!(pair > 0)) break;
    total += pair;
  }
  // Deviations from the sample's own mean lower each correlation by about the inflation over the length.
  return (1 + (2 * total - 2) * stride) / Math.max(1 - (2 * lag) / length, 0.5);
}

/** Positive correlation between neighbouring rows. A column that is sorted by its value has lost its order. */
export function detectDependence(sample: GroupObservations, alarmRate: number): Dependence | undefined {
  const tally = sample.logs ?? sample.tally;
  const { n } = tally;
  const correlation = computeLagOneCorrelation(tally);
  if (n < 8 || !tally.rises || !tally.falls || !(correlation > MIN_CORRELATION)) return undefined;
  // Skewed values, such as rare ones among zeros, skew the correlation too: one chance pair of them moves it far.
  const skewness = computeShapeStatistics(tally).skewness ** 2 / Math.sqrt(n);
  const z = ((correlation + 1 / n) * n * Math.sqrt(n - 1)) / (n - 2);
  const corrected = skewness > 1e-6 ? (6 / skewness) * (Math.cbrt(1 + (skewness * z) / 2) - 1) + skewness / 6 : z;
  if (normalCdf(-corrected) > alarmRate) return undefined;
  const firstOrderInflation = (1 + correlation) / (1 - correlation);
  return { correlation, factor: Math.sqrt(Math.max(firstOrderInflation, estimateLongInflation(sample, correlation))) };
}
