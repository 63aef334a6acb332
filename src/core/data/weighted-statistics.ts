import { sum } from "../math/arrays";
import { selectValues } from "./frame-operations";
import type { DataRequirements, GroupObservations } from "./group-observations";
import {
  computeSufficientStatistics,
  MAX_EXTREMES,
  type Point,
  type SufficientStatistics,
} from "./sufficient-statistics";

type Moments = Pick<SufficientStatistics, "n" | "mean" | "sumSquaredDeviations" | "cubes" | "fourths">;

/** `n` is the sum of the weights, which are above 0. Summed from the first value, so that equal values are exact. */
export function computeWeightedMoments(values: Float64Array, weights: Float64Array): Moments {
  const n = sum(weights);
  let offsetSum = 0;
  for (let i = 0; i < values.length; i++) offsetSum += weights[i] * (values[i] - values[0]);
  const moments = { n, mean: values[0] + offsetSum / n, sumSquaredDeviations: 0, cubes: 0, fourths: 0 };
  for (let i = 0; i < values.length; i++) {
    const deviation = values[i] - moments.mean;
    const square = weights[i] * deviation * deviation;
    moments.sumSquaredDeviations += square;
    moments.cubes += square * deviation;
    moments.fourths += square * deviation * deviation;
  }
  return moments;
}

/** The statistics of a table in which each row is repeated `frequencies[i]` times. */
function computeRepeatedStatistics(
  values: Float64Array,
  frequencies: Float64Array,
  lines: Float64Array,
): SufficientStatistics {
  const statistics = computeSufficientStatistics(values, lines);
  const repeatPoints = (points: Point[]): Point[] =>
    points
      .flatMap((point) =>
        Array.from({ length: Math.min(frequencies[lines.indexOf(point.line)], MAX_EXTREMES) }, () => ({ ...point })),
      )
      .slice(0, MAX_EXTREMES);
  return {
    ...statistics,
    ...computeWeightedMoments(values, frequencies),
    lowest: repeatPoints(statistics.lowest),
    highest: repeatPoints(statistics.highest),
  };
}

/** Like `createGroupObservations`, as if each row were repeated `frequencies[i]` times. At most `size` values are kept. */
export function createRepeatedObservations(
  values: Float64Array,
  frequencies: Float64Array,
  lines: Float64Array,
  { logs }: DataRequirements,
  size: number,
): GroupObservations {
  const tally = computeRepeatedStatistics(values, frequencies, lines);
  const rows = new Int32Array(Math.min(tally.n, size));
  for (let i = 0, row = 0, covered = frequencies[0]; i < rows.length; i++) {
    while (covered <= ((i + 0.5) * tally.n) / rows.length) covered += frequencies[++row];
    rows[i] = row;
  }
  return {
    tally,
    logs: logs ? computeRepeatedStatistics(values.map(Math.log), frequencies, lines) : undefined,
    values: selectValues(values, rows),
    lines: selectValues(lines, rows),
  };
}
