import type { SufficientStatistics } from "../../data/sufficient-statistics";

/** Whether a sum of powers has kept its digits. Fourth powers of values beyond about 1e±75 have not. */
const isHeld = (sum: number): boolean => sum > 1e-290 && sum < 1e290;

/** The skewness and excess kurtosis. Each is NaN, and so raises nothing, if the data's scale put it out of reach. */
export function computeShapeStatistics({ n, sumSquaredDeviations: squares, cubes, fourths }: SufficientStatistics): {
  skewness: number;
  excess: number;
} {
  const variance = squares / n;
  const cubed = squares * Math.sqrt(variance);
  return {
    skewness: isHeld(cubed) ? cubes / cubed : NaN,
    excess: isHeld(fourths) ? fourths / squares / variance - 3 : NaN,
  };
}
