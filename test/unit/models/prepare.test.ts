import { describe, expect, it } from "vitest";
import { InputError } from "../../../src/core/errors";
import { poolStatistics, computeSampleSd } from "../../../src/core/data/statistics";
import { simulateRawData } from "../../../src/core/models/groups/group-inputs";
import { expectClose, expectFieldsClose, fitTestModel } from "../../support/numerics";

describe("the model", () => {
  it("is Bernoulli for zeros and ones, unless an option needs the normal one", () => {
    const getModelId = (values, fields = {}) => fitTestModel(values, fields).data.model;
    expect(getModelId([0, 1, 1])).toBe("bernoulli");
    expect(getModelId([0, 1, 2])).toBe("normal");
    expect(getModelId({ a: [0, 1], b: [1, 2] })).toBe("normal");
    for (const fields of [{ method: "grid" }, { bayesFactor: true }])
      expect(getModelId([0, 1, 1], fields)).toBe("normal");
  });
});

describe("groups", () => {
  const values = { a: [1, 2], lone: [1], b: [3, 5] };
  const getLabels = ({ data }) => data.groups.map(({ label }) => label);

  it("that are too small are named and left out", () => {
    const fit = fitTestModel(values);
    expect(getLabels(fit)).toEqual(["a", "b"]);
    expect(fit.finding).toMatchObject({ code: "group-left-out", message: expect.stringContaining("lone") });
  });

  it("start with the chosen baseline, in any letter case", () => {
    expect(getLabels(fitTestModel(values, { baseline: "B" }))).toEqual(["b", "a"]);
  });

  it("start with the first that can be analysed, if the baseline is empty", () => {
    expect(getLabels(fitTestModel({ lone: [1], ...values }, { baseline: "" }))).toEqual(["a", "b"]);
  });

  it("pool to the statistics of all their values", () => {
    expectFieldsClose(
      poolStatistics(fitTestModel({ a: [1, 2], b: [3, 5, 9] }).data.groups),
      { n: 5, mean: 4, sumSquaredDeviations: 40 },
      1e-15,
    );
  });
});

describe("an analysis is refused, with the cause", () => {
  const summary = { n: 5, mean: 0, sd: 1 };

  it.each([
    ["for no values", [], {}, /no numbers/],
    ["for an unknown baseline", { a: [1, 2], b: [3, 5] }, { baseline: "c" }, /no group "c"/],
    ["for a baseline that is too small", { a: [1, 2], b: [3], c: [4, 6] }, { baseline: "b" }, /baseline cannot/],
    ["for a first group without spread", { a: [5, 5], b: [3, 4], c: [4, 6] }, {}, /baseline cannot.*no spread/],
    ["for the only comparison", { a: [1, 2, 4], b: [5, 5, 5] }, { bayesFactor: true }, /No group is left.*no spread/],
    ["for spread in the last bits", [1, 0.9999999999999999, 1], {}, /no spread/],
    ["for the same on the log scale", [0.3, 0.1 + 0.2, 0.3], { model: "lognormal" }, /no spread/],
    ["for the same under the Student-t model", [3e20, 3e20 + 7e4], { model: "student" }, /no spread/],
    ["for the same in a summary", undefined, { summaries: [{ n: 5, mean: 1, sd: 5e-17 }] }, /no spread/],
    ["for a zero under the log-normal model", [2, 0], { model: "lognormal" }, /number 2 .*positive/],
    ["for a fraction under the Poisson model", [2, 0.5], { model: "poisson" }, /whole numbers/],
    ["for equal values under the Student-t model", [2, 2], { model: "student" }, /no spread/],
    [
      "for a prior that the model does not take",
      [1, 2],
      { model: "poisson", prior: { kind: "flat" } },
      /prior is a choice/,
    ],
    [
      "for summaries under a model that needs values",
      undefined,
      { model: "student", summaries: [summary] },
      /values themselves/,
    ],
    [
      "for two summaries of one name",
      undefined,
      { summaries: Array(2).fill({ ...summary, name: "a" }) },
      /Two summaries/,
    ],
    ["for values whose variance overflows", [1e200, 2e200], {}, /too large/],
    ["for values whose variance underflows", [1e-200, 2e-200], {}, /too small/],
    ["for a summary whose variance underflows", undefined, { summaries: [{ ...summary, sd: 1e-200 }] }, /too small/],
  ])("%s", (_, values, fields, cause) => {
    expect(() => fitTestModel(values, fields)).toThrow(InputError);
    expect(() => fitTestModel(values, fields)).toThrow(cause);
  });
});

describe("simulated data", () => {
  it("have the μ and σ asked for, and follow the seed", () => {
    const simulate = (seed) => simulateRawData({ n: 10_000, mu: 5, sigma: 2 }, seed, {});
    const { groups, truth } = simulate(1);
    expectClose(groups[0].mean, 5, 4, { scale: 0.02 });
    expectClose(computeSampleSd(groups[0]), 2, 4, { scale: 0.02 / Math.SQRT2 });
    expect(truth).toEqual({ mu: 5, sigma: 2, sigma2: 4 });
    expect([1, 2].map((seed) => simulate(seed).groups[0].mean === groups[0].mean)).toEqual([true, false]);
  });
});
