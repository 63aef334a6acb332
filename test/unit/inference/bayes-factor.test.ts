import { describe, expect, it } from "vitest";
import { InputError } from "../../../src/core/errors";
import { computeContrast, DEFAULT_WIDTH, computeBayesFactor } from "../../../src/core/inference/bayes-factor";
import fixture from "../../fixtures/numerics/bayes-factor.json";
import { expectClose, fitTestModel } from "../../support/numerics";

const createContrast = (summaries, threshold = 0) =>
  computeContrast(fitTestModel(undefined, { summaries }).data, threshold);

describe("the Bayes factor", () => {
  it.each(fixture.cases)("matches BayesFactor for n = $n1 and $n2, t = $t", ({ n1, n2, t, width, logBf10, error }) => {
    const sd = 3;
    const mean = 7 + t * sd * Math.sqrt(1 / n1 + (n2 ? 1 / n2 : 0));
    const summaries = n2
      ? [
          { n: n2, mean: 0, sd },
          { n: n1, mean, sd },
        ]
      : [{ n: n1, mean, sd }];
    // BayesFactor states the error of its own quadrature.
    expectClose(computeBayesFactor(createContrast(summaries, 7), width).logBf10, logBf10, 1e-6 + error, { scale: 1 });
  });

  it.each([1e7, 1e15])("follows its large-sample limits, on the log scale, at n = %d", (n) => {
    const logBf10 = (mean) => computeBayesFactor(createContrast([{ n, mean, sd: 1 }]), DEFAULT_WIDTH).logBf10;
    // With no effect, the Savage–Dickey ratio: the Cauchy density at 0 over the normal one.
    expectClose(logBf10(0), Math.log(Math.sqrt((2 * Math.PI) / n) / (Math.PI * DEFAULT_WIDTH)), 1e-6);
    expectClose(logBf10(0.5), (n / 2) * Math.log(1.25), 1e-4);
    expect(logBf10(1e9)).toBeLessThan(Infinity);
  });

  it("does not depend on the data's units", () => {
    const computeLogFactor = (unit) =>
      computeBayesFactor(createContrast([{ n: 9, mean: 2 * unit, sd: 3 * unit }]), 1).logBf10;
    for (const unit of [1e-19, 1e40]) expectClose(computeLogFactor(unit), computeLogFactor(1), 1e-12);
  });

  it("gives the effect the posterior that BayesFactor samples", () => {
    const { values, mean, sd, levels, quantiles } = fixture.effect;
    const effect = computeBayesFactor(computeContrast(fitTestModel(values).data, 0), DEFAULT_WIDTH).effect();
    expectClose(effect.mean, mean, 0.01, { scale: sd });
    expectClose(effect.sd, sd, 0.01);
    levels.forEach((p, i) => expectClose(effect.quantile(p), quantiles[i], 0.02, { scale: sd }));
  });

  it("refuses other models, more than two groups, and a threshold out of all proportion", () => {
    expect(() => computeContrast(fitTestModel([1, 2, 3], { model: "poisson" }).data, 0)).toThrow(/normal model/);
    expect(() => computeContrast(fitTestModel({ a: [1, 2], b: [3, 5], c: [4, 7] }).data, 0)).toThrow(/two groups/);
    expect(() => computeContrast(fitTestModel([1, 2, 3]).data, 1e300)).toThrow(InputError);
  });
});
