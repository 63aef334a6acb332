import { mean } from "../math/moments";
import { estimateZeroFrequencySpectrum } from "./spectrum";

/** Geweke's z, as in coda: the mean of the first tenth of a chain against that of its last half. */
export function gewekeZ(chain: Float64Array): number {
  const n = chain.length;
  const early = chain.subarray(0, Math.ceil(1 + 0.1 * (n - 1)));
  const late = chain.subarray(Math.floor(n - 0.5 * (n - 1)) - 1);
  const error = Math.sqrt(
    estimateZeroFrequencySpectrum(early) / early.length + estimateZeroFrequencySpectrum(late) / late.length,
  );
  return (mean(early) - mean(late)) / error;
}
