import { describe, expect, it } from "vitest";
import { computeEqualTailedInterval } from "../../../../src/core/distributions/distribution";
import { rootInverseGamma } from "../../../../src/core/distributions/gamma";
import { InputError } from "../../../../src/core/errors";
import { elicitSigmaPrior, convertPrior } from "../../../../src/core/models/conjugate/priors/elicit";
import { PRIOR_KINDS } from "../../../../src/core/models/conjugate/priors/priors";
import { parseRequest } from "../../../../src/core/spec/parse-request";
import { METHOD_IDS } from "../../../../src/core/spec/request";
import fixture from "../../../fixtures/numerics/marginals.json";
import { expectDescribedBy, expectFieldsClose, fitTestModel, sampleTestChains } from "../../../support/numerics";

describe("the exact marginals match SciPy", () => {
  it.each(fixture.cases)("under the $prior.kind prior, for $title", ({ summary, prior, expected }) => {
    const [posterior] = fitTestModel(undefined, { summaries: [summary], prior }).model.normal.posteriors;
    for (const name of ["mu", "sigma2", "sigma", "yNew"])
      expectDescribedBy(posterior[name], expected[name], 1e-6, name);
    expectFieldsClose(posterior.jointMode, expected.jointMode, 1e-7);
  });
});

describe("an improper posterior is refused with the reason", () => {
  it.each([
    ["reference", [1], /only 1 value/],
    ["flat", [1, 2, 3], /fewer than 4/],
    ["reference", [0.1, 0.1, 0.1], /no spread/],
  ])("under the %s prior, for %j", (kind, values, reason) => {
    expect(() => fitTestModel(values, { prior: { kind } })).toThrow(reason);
  });
});

describe("a proper prior", () => {
  const conjugate = { kind: "conjugate", mu0: 0, kappa0: 1, alpha: 1, beta: 1 };
  const independent = { kind: "independent", mu0: 0, tau0: 1, alpha: 1, beta: 1 };

  it.each([
    [conjugate, "mu0", 1e200],
    [conjugate, "kappa0", 1e300],
    [conjugate, "beta", 1e300],
    [independent, "alpha", 1e300],
    [independent, "tau0", 1e-20],
    [independent, "tau0", 1e200],
  ])("is refused, by name, when a number is beyond computing with (%#)", (prior, name, value) => {
    expect(() => fitTestModel([1, 2, 4], { prior: { ...prior, [name]: value } })).toThrow(`less extreme ${name}`);
  });

  it.each(METHOD_IDS)("can pin μ more finely than doubles resolve, under the %s method", (method) => {
    const fit = fitTestModel([1, 2, 4], { prior: { ...conjugate, mu0: 5, kappa0: 1e45 }, method, draws: 5 });
    for (const mu of sampleTestChains(fit).getDraws("mu")) expect(mu).toBeCloseTo(5, 14);
  });
});

describe("eliciting a prior", () => {
  it.each([
    [2, 5],
    [1e-19, 3e-19],
    [0.001, 1e6],
    [1, 1e29],
    [100, 101],
    [1, 1.0002],
  ])("puts σ between %d and %d with probability 0.95", (low, high) => {
    const { alpha, beta } = elicitSigmaPrior(low, high);
    const { cdf } = rootInverseGamma(alpha, beta);
    expectFieldsClose([cdf(low), 1 - cdf(high)], [0.025, 0.025], 1e-3);
  });

  it("solves the textbook case: 10·σ⁻² is χ² with 10 degrees of freedom", () => {
    const [low, high] = [20.483177350807388, 3.2469727802368413].map((chiSquare) => Math.sqrt(10 / chiSquare));
    expect(elicitSigmaPrior(low, high)).toEqual({ alpha: 5, beta: 5 });
    expectFieldsClose(computeEqualTailedInterval(rootInverseGamma(5, 5), 0.95), [low, high], 1e-10);
  });

  it("refuses a range that is backwards or touches zero", () => {
    expect(() => elicitSigmaPrior(5, 2)).toThrow(InputError);
    expect(() => elicitSigmaPrior(0, 2)).toThrow(InputError);
  });

  it("carries a proper prior's beliefs over to the other kind and back", () => {
    const data = { n: 5, mean: 0, sumSquaredDeviations: 1 };
    const conjugate = { kind: "conjugate", mu0: 3, kappa0: 4, alpha: 2, beta: 8 };
    const independent = convertPrior("independent", conjugate, data);
    expect(independent).toEqual({ kind: "independent", mu0: 3, tau0: 1, alpha: 2, beta: 8 });
    expect(convertPrior("conjugate", independent, data)).toEqual(conjugate);
  });

  it("starts from a valid prior whatever the data", () => {
    const samples = [
      [1, 0, 0],
      [3, 7, 0],
      [9, 1e9, 1e-6],
      [9, 0, 1e80],
      [9, 1.6e-19, 1e-42],
    ];
    for (const [n, mean, squares] of samples) {
      for (const kind of PRIOR_KINDS) {
        const prior = convertPrior(kind, { kind: "reference" }, { n, mean, sumSquaredDeviations: squares });
        expect(parseRequest({ values: [], prior }).prior).toEqual(prior);
      }
    }
  });
});
