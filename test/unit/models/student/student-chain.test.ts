import { describe, expect, it } from "vitest";
import { studentT } from "../../../../src/core/distributions/student-t";
import { summarizeChains } from "../../../../src/core/diagnostics/summary";
import { countLessOrEqual, range, sum } from "../../../../src/core/math/arrays";
import { createRandomStream, createStudentGenerator } from "../../../../src/core/math/random";
import { checkModelFit } from "../../../../src/core/models/checks/findings";
import { createStudentSampler } from "../../../../src/core/models/student/student-chain";
import { MEAN_EXCESS_DEGREES } from "../../../../src/core/families/student";
import { computeLogGroupPosterior } from "../../../../src/core/models/student/student-target";
import fixture from "../../../fixtures/numerics/student.json";
import {
  generateDraws,
  expectCalibrated,
  expectClose,
  fitTestModel,
  sampleTestChains,
} from "../../../support/numerics";

const FIXED_PRIOR = { weight: 1, origin: 0, unit: 1, muCentre: 0.5, muSd: 2, sigmaBounds: [0.2, 3] };

const logLikelihood = (values, mu, sigma, nu) => sum(values.map(studentT(nu, mu, sigma).pdf).map(Math.log));
const generateHeavyTailedValues = (size, seed = 1) =>
  generateDraws(size, createStudentGenerator(createRandomStream(seed, 0), 3));

function expectMixes(fit) {
  const { getChains } = sampleTestChains(fit);
  for (const { name } of fit.model.estimands.filter(({ source }) => typeof source === "number")) {
    const { rhat, essBulk, essTail } = summarizeChains(getChains(name), 0.95).summary;
    expect.soft(rhat, name).toBeLessThan(1.01);
    expect.soft(Math.min(essBulk, essTail), name).toBeGreaterThan(1000);
  }
}

describe("the Student-t target", () => {
  it("is the likelihood, times the prior and the Jacobian, even where a block's product overflows", () => {
    const values = generateHeavyTailedValues(301).fill(1e100, 7, 11);
    const [first, second] = [
      [0.3, 0.5, 2],
      [-1, 2.5, 40],
    ].map(([mu, sigma, nu]) => {
      const expected = logLikelihood(
        values.filter((y) => y < 1e100),
        mu,
        sigma,
        nu,
      );
      const far = 4 * (Math.log(studentT(nu, 0, sigma).pdf(0)) - ((nu + 1) / 2) * Math.log(1e200 / (nu * sigma ** 2)));
      const found = computeLogGroupPosterior({ ...FIXED_PRIOR, values }, mu / sigma, Math.log(sigma), nu);
      return found - (expected + far - ((mu - 0.5) / 2) ** 2 / 2 + 2 * Math.log(sigma));
    });
    expectClose(first, second, 1e-11);
  });
});

describe("the Student-t sampler", () => {
  it("agrees with Stan for two groups", () => {
    const { getChains, getDraws } = sampleTestChains(fitTestModel(fixture.groups, { model: "student", draws: 10_000 }));
    for (const [name, stan] of Object.entries(fixture.quantities)) {
      const { mean, mcseMean, essBulk, essTail } = summarizeChains(getChains(name), 0.95).summary;
      expectClose(mean, stan.mean, 4, { scale: Math.hypot(mcseMean, stan.mcse), what: name });
      const sorted = getDraws(name).sort();
      fixture.levels.forEach((p, i) => {
        const error = Math.sqrt(p * (1 - p) * (1 / Math.min(essBulk, essTail) + 1 / stan.ess));
        expectClose(countLessOrEqual(sorted, stan.quantiles[i]) / sorted.length, p, 4, { scale: error, what: name });
      });
    }
  });

  // The sizes lie on both sides of those at which the slice updates stop.
  it.each([[[5]], [[60, 40]]])(
    "is calibrated for groups of %j values, with the prior held fixed",
    { timeout: 60_000 },
    (sizes) => {
      const random = createRandomStream(1, 0);
      const [low, high] = FIXED_PRIOR.sigmaBounds;
      const trials = range(200).map((trial) => {
        const nu = 1 - MEAN_EXCESS_DEGREES * Math.log(random.uniform());
        const variate = createStudentGenerator(random, nu);
        const truths = sizes.map(() => [
          FIXED_PRIOR.muCentre + FIXED_PRIOR.muSd * random.normal(),
          low + (high - low) * random.uniform(),
        ]);
        const groups = truths.map(([mu, sigma], g) => ({
          ...FIXED_PRIOR,
          values: generateDraws(sizes[g], () => mu + sigma * variate()),
        }));
        const step = createStudentSampler(groups, createRandomStream(trial, 1));
        const ranked = (row) => [...row, logLikelihood(groups[0].values, row[0], row[1], row.at(-1))];
        const row = new Float64Array(2 * sizes.length + 1);
        const draws = range(30).map(() => {
          range(5).forEach(() => step(row));
          return ranked(row);
        });
        return { truth: ranked([...truths.flat(), nu]), draws };
      });
      expectCalibrated(trials);
    },
  );

  const { normal } = createRandomStream(2, 0);
  it.each([
    ["2 values", [1, 2]],
    ["10 heavy-tailed values", generateHeavyTailedValues(10)],
    ["30 values and a gross outlier", generateDraws(31, (i) => (i ? normal() : 1e9))],
    ["100 normal values", generateDraws(100, normal)],
    ["100 Cauchy values", generateDraws(100, () => normal() / normal())],
    ["1,000 normal values near 1e-19", generateDraws(1000, () => 1e-19 + 1e-21 * normal())],
    ["1,000 heavy-tailed values near 1e40", generateHeavyTailedValues(1000).map((y) => 1e40 * (50 + y))],
    ["1,000 values, a quarter of them in a far cluster", generateDraws(1000, (i) => normal() + (i % 4 ? 0 : 40))],
    ["1,000 values, a third of them in a nearer cluster", generateDraws(1000, (i) => normal() + (i % 3 ? 0 : 12))],
    [
      "groups of very different sizes",
      { a: generateHeavyTailedValues(500), b: generateHeavyTailedValues(3, 2), c: generateHeavyTailedValues(35, 3) },
    ],
  ])("mixes well at the default run length, for %s", (_, values) => {
    expectMixes(fitTestModel(values, { model: "student" }));
  });

  it("keeps R-hat under 1.01 for 100,000 values", { timeout: 60_000 }, () => {
    expectMixes(fitTestModel(generateHeavyTailedValues(100_000), { model: "student" }));
  });

  it("passes over the data no more often for many rows than for few", () => {
    const countPasses = (size) => {
      const values = generateHeavyTailedValues(size);
      let passes = 0;
      const group = Object.defineProperty({ ...FIXED_PRIOR }, "values", { get: () => (passes++, values) });
      const step = createStudentSampler([group], createRandomStream(1, 1));
      range(3000).forEach(() => step(new Float64Array(3)));
      return passes;
    };
    expect(countPasses(10_000)).toBeLessThan(1.1 * countPasses(100));
  });
});

describe("under the Student-t model, tied values", () => {
  const { normal, uniform } = createRandomStream(3, 0);
  const getFitFinding = (values) => {
    const fit = fitTestModel(values, { model: "student", chains: 1, draws: 500 });
    const { getDraws } = sampleTestChains(fit);
    return checkModelFit(fit.data, () => getDraws);
  };

  it.each([
    ["most ratings are equal", generateDraws(60, (i) => (i % 5 ? 3 : 1 + (i % 4) * 2))],
    ["most amounts are zero and the rest continuous", generateDraws(2000, () => (uniform() < 0.6 ? 0 : 10 * normal()))],
    ["half the amounts are zero and the rest positive", generateDraws(400, (i) => (i % 2 ? 0 : Math.exp(normal())))],
  ])("are reported when σ collapses, as when %s", (_, values) => {
    expect(getFitFinding(values)).toMatchObject({ code: "poor-fit", message: expect.stringContaining("collapsed") });
  });

  it.each([
    ["rounded", generateDraws(300, () => Math.round(1.5 * normal()))],
    ["few", [1, 1, 2]],
    ["continuous, beside a gross outlier", generateDraws(20, (i) => (i ? normal() : 1e9))],
  ])("raise nothing when the data are merely %s", (_, values) => {
    expect(getFitFinding(values)).toBeUndefined();
  });
});
