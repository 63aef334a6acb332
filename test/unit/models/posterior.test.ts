import { describe, expect, it } from "vitest";
import { range } from "../../../src/core/math/arrays";
import { mean, sd } from "../../../src/core/math/moments";
import { countFiniteMoments } from "../../../src/core/models/estimand";
import { prepareValidatedGroups } from "../../../src/core/models/groups/prepare-groups";
import { getFittedModel } from "../../../src/core/models/prepared-model";
import { DEFAULT_NORMAL_SETTINGS } from "../../../src/core/spec/analysis-spec";
import fixture from "../../fixtures/numerics/differences.json";
import {
  expectClose,
  expectDescribedBy,
  fitTestModel,
  computeKolmogorovStatistic,
  KS_LIMIT,
  sampleTestChains,
} from "../../support/numerics";

/** A group as each model sees it. The log-normal one reads the statistics of the logarithms. */
function createGroup({ n, total, mean = total / n, sd = 0 }, index) {
  const statistics = { n, mean, sumSquaredDeviations: (n - 1) * sd * sd };
  return { label: "ab"[index], ...statistics, sample: { logs: statistics } };
}

describe("the exact difference between groups matches SciPy", () => {
  it.each(fixture.cases.map((c) => [c.model, JSON.stringify(c.groups), c]))(
    "%s, %s",
    (model, _, { groups, expected }) => {
      const data = { model, subject: "y", grouped: true, groups: groups.map(createGroup) };
      const { estimands } = getFittedModel(prepareValidatedGroups(data, DEFAULT_NORMAL_SETTINGS), {});
      const [diff, ratio] = ["diff[b]", "ratio[b]"].map((name) => estimands.find((e) => e.name === name).exact);
      expectDescribedBy(diff, expected.diff, 1e-6, "diff");
      expectClose(diff.cdf(0), expected.belowZero, 1e-8, { scale: 1 });
      if (expected.ratio) expectDescribedBy(ratio, expected.ratio, 1e-6, "ratio");
    },
  );
});

const GROUPS = {
  normal: { a: [1, 2, 4, 7, 3], b: [5, 9, 6, 14] },
  lognormal: { a: [1, 2, 4, 7, 3], b: [5, 9, 6, 14] },
  bernoulli: { a: [0, 0, 0, 0, 0], b: [1, 0, 1, 1] },
  poisson: { a: [0, 1, 0, 0], b: [5, 2, 6] },
};

describe("the draws of each model", () => {
  it.each(Object.keys(GROUPS))("follow every exact marginal of the %s model", (model) => {
    const fit = fitTestModel(GROUPS[model], { model, chains: 1, draws: 400, thin: 5 });
    const { getDraws } = sampleTestChains(fit);
    for (const { name, exact } of fit.model.estimands) {
      if (exact) expect(computeKolmogorovStatistic(getDraws(name), exact.cdf), name).toBeLessThan(KS_LIMIT);
    }
  });

  it("give comparisons draw by draw, as group against baseline", () => {
    const { getDraws } = sampleTestChains(fitTestModel(GROUPS.normal, { baseline: "b", draws: 5 }));
    const [muA, muB, sigmaA, sigmaB] = ["mu[a]", "mu[b]", "sigma[a]", "sigma[b]"].map((name) => getDraws(name)[7]);
    expect(getDraws("diff[a]")[7]).toBe(muA - muB);
    expect(getDraws("ratio[a]")[7]).toBe(muA / muB);
    expect(getDraws("sigmaRatio[a]")[7]).toBe(sigmaA / sigmaB);
    expectClose(getDraws("effect[a]")[7], ((muA - muB) * Math.SQRT2) / Math.hypot(sigmaA, sigmaB), 1e-14);
  });

  it.each(["normal", "lognormal"])("rise with the quantity before, where the %s model says so", (model) => {
    const fit = fitTestModel(GROUPS[model], { model, chains: 1, draws: 200 });
    const { getDraws } = sampleTestChains(fit);
    const orderOf = ({ name }) => {
      const draws = getDraws(name);
      return range(draws.length).sort((i, j) => draws[i] - draws[j]);
    };
    fit.model.estimands.forEach((estimand, index, all) => {
      if (estimand.followsPrevious) expect(orderOf(estimand)).toEqual(orderOf(all[index - 1]));
    });
  });
});

describe("a ratio", () => {
  it.each([
    ["normal", [1, 2, 4], 0],
    ["lognormal", [1, 2, 4], 0],
    ["poisson", [0, 0, 0], 0],
    ["poisson", [0, 1, 0], 1],
    ["bernoulli", [1, 1, 0], 2],
  ])("under the %s model with the baseline %j has %d moments", (model, a, moments) => {
    expect(countFiniteMoments(fitTestModel({ a, b: GROUPS[model].b }, { model }).findEstimand("ratio[b]"))).toBe(
      moments,
    );
  });
});

describe("the next value", () => {
  const getPredictive = (values, model) => {
    return fitTestModel(values, { model }).model.groups.getPredictive(0, () => new Float64Array(0));
  };

  it("is negative binomial under the Poisson model", () => {
    // R: pnbinom(4, 13.5, 3/4) and qnbinom(c(0.01, 0.5, 0.99), 13.5, 3/4)
    const { cdf, quantile } = getPredictive([5, 2, 6], "poisson");
    expectClose(cdf(0), 0.75 ** 13.5, 1e-12);
    expectClose(cdf(4), 0.54608226976143, 1e-12);
    expect([0.01, 0.5, 0.99].map(quantile)).toEqual([0, 4, 11]);
  });

  it("is a one with the posterior mean's probability under the Bernoulli model", () => {
    expect(getPredictive([1, 0, 1, 1], "bernoulli").cdf(0)).toBeCloseTo(1.5 / 5, 14);
  });

  it("is in the data's units under the log-normal model", () => {
    const logs = [1, 2, 4].map(Math.log);
    // Student's t with 2 degrees of freedom has its upper quartile at √(2/3).
    const quartile = Math.exp(mean(logs) + sd(logs) * Math.sqrt(4 / 3) * Math.sqrt(2 / 3));
    expectClose(getPredictive([1, 2, 4], "lognormal").quantile(0.75), quartile, 1e-10);
  });
});
