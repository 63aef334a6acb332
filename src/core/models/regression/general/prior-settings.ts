import { InputError } from "../../../errors";
import type { Family, Observations } from "../../../families/family";
import { computeWeightedMoments } from "../../../math/weighted-moments";

/** What the priors take from the data. */
export interface PriorSettings {
  /** The center of the intercept's prior, on the scale of the linear predictor. */
  center: number;
  /** The standard deviation of the response for a location-scale family, otherwise 1. */
  unit: number;
  /** Whether the fixed coefficients have a flat prior. */
  isFlat: boolean;
}

export function computePriorSettings(
  { rowCount, response, weights, exposure, censoring }: Observations,
  family: Family,
): PriorSettings {
  if (family.link === "identity") {
    const { mean, sd } = computeWeightedMoments(response, weights);
    if (!(sd > 0))
      throw new InputError(`The response is constant, so the ${family.label} model cannot estimate sigma.`);
    return { center: mean, unit: sd, isFlat: !censoring?.some((side) => side !== 0) };
  }
  if (family.link !== "log") return { center: 0, unit: 1, isFlat: false };
  let [totalCount, totalExposure] = [0.5, 0];
  for (let row = 0; row < rowCount; row++) {
    totalCount += (weights?.[row] ?? 1) * response[row];
    totalExposure += (weights?.[row] ?? 1) * (exposure?.[row] ?? 1);
  }
  return { center: Math.log(totalCount / totalExposure), unit: 1, isFlat: false };
}
