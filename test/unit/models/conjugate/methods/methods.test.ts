import { describe, expect, it } from "vitest";
import { summarizeChains } from "../../../../../src/core/diagnostics/summary";
import { range, sum } from "../../../../../src/core/math/arrays";
import { mean } from "../../../../../src/core/math/moments";
import { createRandomStream } from "../../../../../src/core/math/random";
import { computeGammaTails } from "../../../../../src/core/math/special";
import { getPriorFamily } from "../../../../../src/core/models/conjugate/priors/priors";
import { METHOD_IDS } from "../../../../../src/core/spec/request";
import { getInitialVariance } from "../../../../../src/core/models/conjugate/methods/gibbs";
import { computeMarginalMasses } from "../../../../../src/core/samplers/grid";
import { buildPosteriorGrid } from "../../../../../src/core/models/conjugate/methods/grid-method";
import { METHODS } from "../../../../../src/core/models/conjugate/methods/methods";
import fixture from "../../../../fixtures/numerics/marginals.json";
import {
  generateDraws,
  expectCalibrated,
  fitTestModel,
  computeKolmogorovStatistic,
  KS_LIMIT,
  sampleTestChains,
} from "../../../../support/numerics";

const HARD_CASES = fixture.cases.filter(({ title }) => /(one|two|four|million) |1e-19/.test(title));

describe.each(METHOD_IDS)("the %s method", (method) => {
  // Gibbs cannot cross between far modes.
  const cases = HARD_CASES.filter(({ title }) => method !== "gibbs" || !title.includes("modes"));

  it.each(cases)("draws from the exact marginals under the $prior.kind prior, for $title", ({ summary, prior }) => {
    const thin = method === "gibbs" ? 8 : 1;
    const fit = fitTestModel(undefined, { summaries: [summary], prior, method, chains: 1, draws: 2500, thin });
    const { getDraws } = sampleTestChains(fit);
    for (const { name, exact } of fit.model.estimands) {
      const draws = getDraws(name).subarray(0, name === "yNew" && prior.kind === "independent" ? 300 : undefined);
      expect(computeKolmogorovStatistic(draws, exact.cdf), name).toBeLessThan(KS_LIMIT);
    }
  });

  it("gets the joint posterior right: given σ, μ is normal about the mean", () => {
    const { getDraws } = sampleTestChains(fitTestModel([2, 4, 4, 2], { prior: { kind: "flat" }, method }));
    const variances = getDraws("sigma2");
    const squares = getDraws("mu").map((mu, i) => (4 * (mu - 3) ** 2) / variances[i]);
    expect(computeKolmogorovStatistic(squares, (x) => computeGammaTails(0.5, x / 2)[0])).toBeLessThan(KS_LIMIT);
  });

  it("mixes well at the default run length, even for two values", () => {
    for (const values of [[1, 2], range(100)]) {
      const { getChains } = sampleTestChains(fitTestModel(values, { method }));
      for (const name of ["mu", "sigma2"]) {
        const { rhat, essBulk, essTail } = summarizeChains(getChains(name), 0.95).summary;
        expect(rhat).toBeLessThan(1.01);
        expect(Math.min(essBulk, essTail)).toBeGreaterThan(400);
      }
    }
  });
});

describe.each([
  { kind: "conjugate", mu0: 1, kappa0: 0.5, alpha: 2, beta: 3 },
  { kind: "independent", mu0: 1, tau0: 2, alpha: 2, beta: 3 },
])("under the $kind prior", (prior) => {
  const random = createRandomStream(1, 0);
  const gamma = random.gamma(prior.alpha);
  const worlds = range(150).map(() => {
    const variance = prior.beta / gamma();
    const mu = prior.mu0 + (prior.tau0 ?? Math.sqrt(variance / prior.kappa0)) * random.normal();
    const values = generateDraws(3, () => mu + Math.sqrt(variance) * random.normal());
    const sumSquaresAbout = (centre) => sum(values.map((value) => (value - centre) ** 2));
    const statistics = { n: 3, mean: mean(values), sumSquaredDeviations: sumSquaresAbout(mean(values)) };
    // The likelihood is ranked too: a sampler that ignored the data would pass on the parameters alone.
    const ranked = ([m, v]) => [m, v, 3 * Math.log(v) + sumSquaresAbout(m) / v];
    return { posterior: getPriorFamily(prior).posterior(statistics, prior), ranked, truth: ranked([mu, variance]) };
  });

  it.each(METHOD_IDS)("the %s method is calibrated", { timeout: 60_000 }, (method) => {
    const trials = worlds.map(({ posterior, ranked, truth }, trial) => {
      const step = METHODS[method].sampler(posterior, createRandomStream(trial, 1), { chain: trial % 4 });
      const row = new Float64Array(2);
      const draws = range(50).map(() => {
        range(5).forEach(() => step(row, 0));
        return ranked(row);
      });
      return { truth, draws: draws.slice(10) };
    });
    expectCalibrated(trials);
  });
});

describe("the grid", () => {
  it.each(fixture.cases)(
    "holds the exact marginals' mass to 0.001 under the $prior.kind prior, for $title",
    ({ summary, prior }) => {
      const [posterior] = fitTestModel(undefined, { summaries: [summary], prior }).model.normal.posteriors;
      const grid = buildPosteriorGrid(posterior);
      const exact = [grid.xEdges.map(posterior.mu.cdf), grid.yEdges.map(Math.exp).map(posterior.sigma2.cdf)];
      for (const axis of [0, 1]) {
        let below = 0;
        const gaps = computeMarginalMasses(grid, axis).map((mass, cell) =>
          Math.abs((below += mass) - exact[axis][cell + 1]),
        );
        expect(Math.max(...gaps)).toBeLessThan(1e-3);
      }
    },
  );
});

describe("Gibbs chains that cannot cross between two modes", () => {
  it("start in both, so that R-hat gives them away", () => {
    const { summary, prior } = fixture.cases.find(({ title }) => title === "two far modes");
    const { getChains } = sampleTestChains(fitTestModel(undefined, { summaries: [summary], prior }));
    expect(summarizeChains(getChains("mu"), 0.95).summary.rhat).toBeGreaterThan(1.05);
  });
});

describe("Gibbs chains start", () => {
  const [posterior] = fitTestModel(range(30)).model.normal.posteriors;

  it("at different variances, on both sides of the posterior and well outside it", () => {
    const levels = range(6).map((chain) => posterior.sigma2.cdf(getInitialVariance(posterior, { chain })));
    expect(new Set(levels).size).toBe(6);
    expect(levels.map((level) => Number(level.toFixed(3)))).toEqual([0, 1, 0, 1, 0, 1]);
  });

  it("where the user says", () => {
    const { getDraws } = sampleTestChains(fitTestModel([2, 4, 4, 2], { start: 1e-12, chains: 1, burnIn: 0, draws: 1 }));
    expect(getDraws("mu")[0]).toBeCloseTo(3, 5);
  });
});
