import { describe, expect, it } from "vitest";
import { beta } from "../../../../../src/core/distributions/beta";
import { studentT } from "../../../../../src/core/distributions/student-t";
import { FAMILIES } from "../../../../../src/core/families/families";
import type { FamilyId } from "../../../../../src/core/families/family";
import { range } from "../../../../../src/core/math/arrays";
import { mean, sd } from "../../../../../src/core/math/moments";
import { createRandomStream, createStudentGenerator, type Random } from "../../../../../src/core/math/random";
import {
  buildFamilyDesign,
  censorResponse,
  cycleCodes,
  drawNormals,
  sampleFamilyDesign,
  simulateResponse,
} from "../../../../support/family-designs";
import { computeKolmogorovStatistic, expectCalibrated, KS_LIMIT } from "../../../../support/numerics";

const ROW_COUNT = 24;
const LEVEL_COUNT = 4;
const TRIAL_COUNT = 80;
const PREDICTOR = range(ROW_COUNT).map((row) => 2 + (row % 3));
const CODES = cycleCodes(LEVEL_COUNT, ROW_COUNT);

/** The family's parameters, drawn from their priors. Cutpoints are at the centered predictor. */
function drawParameters(familyId: FamilyId, drawT3: () => number, { uniform }: Random): number[] {
  if (familyId === "negbinomial") return [Math.log(uniform()) ** -2];
  if (familyId === "ordinal")
    return range(3)
      .map(() => 2.5 * drawT3())
      .sort((a, b) => a - b);
  if (familyId === "student") return [Math.abs(drawT3()), 1 - 29 * Math.log(uniform())];
  return FAMILIES[familyId].link === "identity" ? [Math.abs(drawT3())] : [];
}

/** y ~ x + (1 | g), with the truth drawn from priors that are held fixed. */
function simulateFromPrior(familyId: FamilyId, random: Random) {
  const { inputs, link } = FAMILIES[familyId];
  const drawT3 = createStudentGenerator(random, 3);
  const center = mean(PREDICTOR);
  const slope = (2.5 * drawT3()) / (sd(PREDICTOR) * Math.sqrt((ROW_COUNT - 1) / ROW_COUNT));
  const intercept = familyId === "ordinal" ? 0 : 2.5 * drawT3() - slope * center;
  const parameters = drawParameters(familyId, drawT3, random).map(
    (value) => value + (familyId === "ordinal" ? slope * center : 0),
  );
  const effectSd = (link === "identity" ? 1 : 2.5) * Math.abs(drawT3());
  const effects = drawNormals(LEVEL_COUNT, random).map((value) => effectSd * value);
  const sizes = Float64Array.from(cycleCodes(5, ROW_COUNT), (code) => code + 1);
  const fields = {
    trials: inputs.includes("trials") ? sizes : undefined,
    exposure: inputs.includes("exposure") ? sizes : undefined,
  };
  const template = buildFamilyDesign(
    familyId,
    { response: PREDICTOR, predictors: [PREDICTOR], terms: [{ codes: CODES }] },
    fields,
  );
  const eta = PREDICTOR.map((x, row) => intercept + slope * x + effects[CODES[row]]);
  const design = simulateResponse(familyId, template, eta, parameters, random);
  return {
    design: inputs.includes("censoring") ? censorResponse(design, familyId === "normal" ? -Infinity : -2, 3) : design,
    truth: [...(familyId === "ordinal" ? [] : [intercept]), slope, ...parameters, effectSd, effects[0]],
  };
}

describe("simulation-based calibration", () => {
  it.each(Object.keys(FAMILIES) as FamilyId[])("gives uniform ranks for the %s family", (familyId) => {
    const random = createRandomStream(1, 0);
    const settings = { center: 0, unit: 1, isFlat: false };
    const trials = [];
    while (trials.length < TRIAL_COUNT) {
      const { design, truth } = simulateFromPrior(familyId, random);
      // A selection that depends only on the data leaves the ranks uniform.
      if (design.response.some((value) => value > 1e5) || new Set(design.response).size < 2) continue;
      const columns = [
        ...sampleFamilyDesign(familyId, design, {
          chainCount: 1,
          drawCount: 60,
          seed: trials.length + 1,
          settings,
        }).values(),
      ];
      trials.push({ truth, draws: range(20).map((draw) => truth.map((_, index) => columns[index][0][3 * draw])) });
    }
    expectCalibrated(trials);
  });
});

describe("the posterior given no trials", () => {
  it("is the prior: t₃ coefficients, half-t₃ standard deviations and LKJ(1) correlations", () => {
    // Orthogonal columns with mean 0 and mean square 1.
    const columns = [1, 2].map((bit) => range(8).map((row) => (row & bit ? 1 : -1)));
    const input = {
      response: range(8).fill(0),
      predictors: columns,
      terms: [{ codes: range(8).map((row) => row >> 2), slopes: columns }],
    };
    const design = buildFamilyDesign("binomial", input, { trials: new Float64Array(8) });
    const chains = sampleFamilyDesign("binomial", design, { chainCount: 1, drawCount: 16_000 });
    const t3 = studentT(3, 0, 2.5);
    const correlationCdf = (value: number) => beta(1.5, 1.5).cdf((value + 1) / 2);
    const cdfs = {
      "b[Intercept]": t3.cdf,
      "b[x1]": t3.cdf,
      "b[x2]": t3.cdf,
      "sd[g1,Intercept]": (value: number) => 2 * t3.cdf(value) - 1,
      "sd[g1,x2]": (value: number) => 2 * t3.cdf(value * sd(columns[1])) - 1,
      "cor[g1,Intercept,x1]": correlationCdf,
      "cor[g1,Intercept,x2]": correlationCdf,
      "cor[g1,x1,x2]": correlationCdf,
    };
    for (const [name, cdf] of Object.entries(cdfs)) {
      const thinned = chains.get(name)[0].filter((_, draw) => draw % 8 === 0);
      expect(computeKolmogorovStatistic(thinned, cdf), name).toBeLessThan(KS_LIMIT);
    }
  });
});
