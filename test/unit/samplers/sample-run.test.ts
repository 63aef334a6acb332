import { describe, expect, it } from "vitest";
import { InputError } from "../../../src/core/errors";
import { getModel } from "../../../src/core/models/prepared-model";
import { allocateDraws, sampleChain } from "../../../src/core/samplers/sample-run";
import { METHOD_IDS } from "../../../src/core/spec/request";
import { formatCsv } from "../../support/analyses";
import { fitTestModel, sampleTestChains } from "../../support/numerics";
import { runFormula } from "../../support/regression";

const COUNTS = { a: [1, 2, 4, 7, 3], b: [5, 9, 6, 14] };

describe.each([
  ...METHOD_IDS.map((method) => [method, COUNTS, { method }]),
  ...["student", "lognormal", "poisson"].map((model) => [model, COUNTS, { model }]),
  ["bernoulli", { a: [0, 1, 1], b: [1, 0, 0] }, {}],
])("a %s run", (_, values, fields) => {
  const sampleChains = (changes) =>
    sampleTestChains(fitTestModel(values, { chains: 2, draws: 20, burnIn: 0, ...fields, ...changes })).getChains(
      "diff[b]",
    );
  const chains = sampleChains({});

  it("is extended, not redrawn, by more draws or more chains", () => {
    const longer = sampleChains({ chains: 3, draws: 50 });
    expect(longer.slice(0, 2).map((chain) => chain.slice(0, 20))).toEqual(chains);
  });

  it("is the same under any burn-in", () => {
    expect(sampleChains({ burnIn: 5, draws: 15 })).toEqual(chains.map((chain) => chain.slice(5)));
  });

  it("stores every second step of the same chains when thinned by 2", () => {
    expect(sampleChains({ thin: 2, draws: 10 })).toEqual(chains.map((chain) => chain.filter((_, i) => i % 2 === 1)));
  });

  it("differs from chain to chain and from seed to seed", () => {
    expect(new Set([...chains, ...sampleChains({ seed: 2 })].map((chain) => chain[19])).size).toBe(4);
  });
});

describe("a run that is too large", () => {
  it.each([{ draws: 2e7 }, { draws: 1e6, thin: 1e5 }])("is refused before it starts: %j", (fields) => {
    expect(() => sampleTestChains(fitTestModel([1, 2, 3], fields))).toThrow(InputError);
  });
});

it.each(["normal", "student"])(
  "a %s mixed model reports progress while it is tuned, and can stop there",
  async (model) => {
    const csv = formatCsv({ y: [1, 2, 4, 7, 3, 5, 9, 6], unit: [..."aabbccdd"] });
    const { run, spec } = await runFormula(csv, "y ~ 1 + (1 | unit)", { model, chains: 1, draws: 20 });
    const { sampler } = getModel(run.prepared);
    const [chain] = allocateDraws(sampler, spec.sampling).chains;
    const fractions = [];
    const stopAfterTenSteps = (fraction) => {
      if (fractions.push(fraction) === 10) throw new Error("cancelled");
    };
    expect(() => sampleChain(sampler, spec.sampling, chain, 0, stopAfterTenSteps)).toThrow("cancelled");
    expect(fractions.every((fraction, index) => fraction > (fractions[index - 1] ?? 0) && fraction < 0.1)).toBe(true);
    expect(chain.values.every((value) => value === 0)).toBe(true);
  },
);
