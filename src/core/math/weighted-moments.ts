import { extent, sum } from "./arrays";

/** The mean and sd of `values` with each repeated `weights` times, or once without `weights`. */
export function computeWeightedMoments(values: Float64Array, weights?: Float64Array): { mean: number; sd: number } {
  const count = weights ? sum(weights) : values.length;
  const [min, max] = extent(values);
  if (min === max) return { mean: min, sd: 0 };
  // Deviations are in units of the range, so that no offset or unit costs digits or overflows.
  const span = max - min;
  let total = 0;
  for (let i = 0; i < values.length; i++) total += ((weights ? weights[i] : 1) * (values[i] - min)) / span;
  const center = total / count;
  let squares = 0;
  for (let i = 0; i < values.length; i++) {
    const deviation = (values[i] - min) / span - center;
    squares += (weights ? weights[i] : 1) * deviation * deviation;
  }
  return { mean: min + span * center, sd: span * Math.sqrt(squares / (count - 1)) };
}
