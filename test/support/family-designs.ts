import { FAMILIES } from "../../src/core/families/families";
import { type FamilyId, getObservation } from "../../src/core/families/family";
import type { Design } from "../../src/core/formula/design";
import { range } from "../../src/core/math/arrays";
import { createRandomStream, type Random } from "../../src/core/math/random";
import { createGeneralSampler } from "../../src/core/models/regression/general/general-sampler";
import { buildDesign, type DesignInput, listQuantityNames } from "./mixed-designs";

export const CATEGORIES = ["a", "b", "c", "d"];

export const cycleCodes = (levelCount: number, rowCount: number) => range(rowCount).map((row) => row % levelCount);
export const drawNormals = (count: number, random: Random) => range(count).map(() => random.normal());

export function buildFamilyDesign(
  familyId: FamilyId,
  input: Partial<DesignInput>,
  fields: Partial<Design> = {},
): Design {
  const isOrdinal = familyId === "ordinal";
  const design = buildDesign({ response: [], terms: [], hasIntercept: !isOrdinal, ...input });
  return { ...design, categories: isOrdinal ? CATEGORIES : undefined, ...fields };
}

/** `design` with a response drawn at the linear predictor `eta`. */
export function simulateResponse(
  familyId: FamilyId,
  design: Design,
  eta: number[],
  parameters: number[],
  random: Random,
): Design {
  const response = design.response.map((_, row) =>
    FAMILIES[familyId].getDistribution(getObservation(design, row), eta[row], parameters).quantile(random.uniform()),
  );
  return { ...design, response };
}

/** Censors the values outside `lowerLimit` and `upperLimit`. */
export function censorResponse(design: Design, lowerLimit: number, upperLimit: number): Design {
  return {
    ...design,
    response: design.response.map((value) => Math.min(Math.max(value, lowerLimit), upperLimit)),
    censoring: Int8Array.from(design.response, (value) => +(value > upperLimit) - +(value < lowerLimit)),
  };
}

/** Each stored column's chains, by name. */
export function sampleFamilyDesign(
  familyId: FamilyId,
  design: Design,
  { chainCount = 4, drawCount = 2500, seed = 1, settings = undefined } = {},
) {
  const sampler = createGeneralSampler(design, FAMILIES[familyId], settings);
  const names = [
    ...listQuantityNames(design).flatMap((name) => (name === "sigma" ? sampler.familyParameterNames : name)),
    ...sampler.statisticNames,
  ];
  const chains = names.map(() => range(chainCount).map(() => new Float64Array(drawCount)));
  const row = new Float64Array(names.length);
  for (const chainIndex of range(chainCount)) {
    const step = sampler.createStep(createRandomStream(seed, chainIndex + 1), chainIndex);
    for (let draw = 0; draw < drawCount; draw++) {
      step(row);
      row.forEach((value, column) => (chains[column][chainIndex][draw] = value));
    }
  }
  return new Map(names.map((name, column) => [name, chains[column]]));
}

const PARAMETERS = { normal: [1], lognormal: [1], student: [1, 4], negbinomial: [2], ordinal: [-1, 0, 1.5] };

/** A design with normal predictors, whose response depends on the first predictor and on the first term's levels. */
export function simulateFamilyDesign(
  familyId: FamilyId,
  {
    rowCount = 60,
    predictorCount = 2,
    terms = [],
    effectSd = 1,
    seed = 1,
    fields = {} as Partial<Design>,
    parameters = PARAMETERS[familyId] ?? [],
  },
): Design {
  const random = createRandomStream(seed, 0);
  const predictors = range(predictorCount).map(() => drawNormals(rowCount, random));
  const effects = drawNormals(rowCount, random);
  const termInputs = terms.map(({ slopeCount = 0, ...term }) => ({ ...term, slopes: predictors.slice(0, slopeCount) }));
  const design = buildFamilyDesign(familyId, { response: effects, predictors, terms: termInputs }, fields);
  const eta = range(rowCount).map(
    (row) => 0.3 + 0.6 * (predictors[0]?.[row] ?? 0) + (terms[0] ? effectSd * effects[terms[0].codes[row]] : 0),
  );
  return simulateResponse(familyId, design, eta, parameters, random);
}
