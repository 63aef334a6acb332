import { expect } from "vitest";
import {
  type Distribution,
  computeEqualTailedInterval,
  computeShortestInterval,
} from "../../src/core/distributions/distribution";
import { createRandomStream } from "../../src/core/math/random";
import { convertSummariesToRawData, convertValuesToRawData } from "../../src/core/models/groups/group-inputs";
import { MODELS } from "../../src/core/models/groups/group-models";
import { getFittedModel, getModel } from "../../src/core/models/prepared-model";
import { Analysis } from "../../src/core/results/analysis";
import { createExcludedGroupsFinding, prepareGroups, type RawData } from "../../src/core/models/groups/prepare-groups";
import { createSpec, parseRequest } from "../../src/core/spec/parse-request";
import type { RequestInput } from "../../src/core/spec/request";
import { checkSamplingLimits, sampleAllChains } from "../../src/core/samplers/sample-run";

/** Fixed, so that a property that holds today holds tomorrow. */
export const SEEDED = { seed: 1, numRuns: 60 };

/** `expected` is null for a value that does not exist. The error is relative to `scale`, by default its own size. */
export function expectClose(actual, expected, tolerance, { scale = Math.abs(expected), what = "" } = {}) {
  if (expected === null) expect.soft(actual, what).toBeNaN();
  else if (actual !== expected) {
    expect.soft(Math.abs(actual - expected) / scale, `${what} is ${actual}, not ${expected}`).toBeLessThan(tolerance);
  }
}

/** Compares each field of `expected`, to a relative tolerance. */
export function expectFieldsClose(actual, expected, tolerance, what = "") {
  if (typeof expected === "boolean") expect.soft(actual, what).toBe(expected);
  else if (expected === null || typeof expected === "number") expectClose(actual, expected, tolerance, { what });
  else for (const key in expected) expectFieldsClose(actual[key], expected[key], tolerance, `${what}.${key}`);
}

/**
 * Compares a distribution with a fixture's description of it at the 95% level. A location's error counts against the
 * distribution's own width, so that a narrow posterior far from zero cannot pass on its offset alone.
 */
export function expectDescribedBy(distribution: Distribution, expected, tolerance, what = "") {
  const width = Math.min(expected.median - expected.eti[0], expected.eti[1] - expected.median);
  const location = (name, actual, expectedValue) =>
    expectClose(actual, expectedValue, tolerance, {
      scale: width + Math.abs(expectedValue - expected.median),
      what: `${what} ${name}`,
    });
  location("mean", distribution.mean, expected.mean);
  location("median", distribution.quantile(0.5), expected.median);
  location("mode", distribution.mode, expected.mode);
  computeEqualTailedInterval(distribution, 0.95).forEach((end, side) => location("eti", end, expected.eti[side]));
  computeShortestInterval(distribution, 0.95).forEach((end, side) => location("hdi", end, expected.hdi[side]));
  expectClose(distribution.sd, expected.sd, tolerance, { what: `${what} sd` });
  expectClose(distribution.pdf(expected.median), expected.density, tolerance, { what: `${what} density` });
  expectClose(distribution.cdf(expected.eti[1]), 0.975, tolerance, { what: `${what} cdf` });
}

/** The twin of `recipe_chains` in test/fixtures/numerics/diagnostics.R. */
export function generateRecipeChains({
  lengths,
  phi = 0,
  shift = 0,
  spread = 0,
  start = 0,
  grain = 0,
  heavy = false,
  seed = 1,
}) {
  let state = seed * 7919;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return (lengths as number[]).map((length, chain) => {
    let x = start;
    return new Float64Array(length).map(() => {
      const noise = uniform() + uniform() + uniform() - 1.5;
      x = phi * x + (heavy ? noise / uniform() : noise);
      const value = x * (1 + spread * chain) + shift * chain;
      return grain > 0 ? Math.floor(value / grain) : value;
    });
  });
}

export function generateDraws(size: number, variate: (index: number) => number): Float64Array {
  return new Float64Array(size).map((_, index) => variate(index));
}

/** Kolmogorov's statistic √n·D. Independent draws from `cdf` pass `KS_LIMIT` once in ten thousand tries. */
export function computeKolmogorovStatistic(draws: ArrayLike<number>, cdf: (x: number) => number): number {
  const sorted = Float64Array.from(draws).sort();
  const n = sorted.length;
  return Math.sqrt(n) * sorted.reduce((max, x, i) => Math.max(max, Math.abs(cdf(x) - (i + 0.5) / n) + 0.5 / n), 0);
}

export const KS_LIMIT = 2.23;

/** Fits a model to a list of values, to named lists of values, or to the request's summaries. */
export function fitTestModel(
  values: ArrayLike<number> | Record<string, ArrayLike<number>> | undefined,
  fields: RequestInput = {},
) {
  const request = parseRequest(
    !values ? fields : "length" in values ? { values: [], ...fields } : { file: "t.csv", by: ["g"], ...fields },
  );
  const { needs } = MODELS[request.model ?? "normal"];
  const createGroup = ([label, groupValues]) => ({
    ...convertValuesToRawData(groupValues, "y", needs).groups[0],
    label,
  });
  const raw: RawData = !values
    ? convertSummariesToRawData(request.summaries ?? [])
    : "length" in values
      ? convertValuesToRawData(values as ArrayLike<number>, "y", needs)
      : { subject: "y", grouped: true, groups: Object.entries(values).map(createGroup) };
  const spec = createSpec(request);
  const prepared = prepareGroups(raw, spec.model);
  const model = getFittedModel(prepared, spec.summary.comparison);
  const findEstimand = (name: string) => model.estimands.find((estimand) => estimand.name === name);
  return {
    request,
    prepared,
    model,
    data: model.groups.data,
    finding: createExcludedGroupsFinding(prepared),
    findEstimand,
  };
}

/** Runs a fit's chains. `getChains` and `getDraws` leave the burn-in out. */
export function sampleTestChains({ prepared, request }) {
  const { sampler } = getModel(prepared);
  checkSamplingLimits(sampler, request, sampler.columns.length);
  const analysis = new Analysis({
    request,
    prepared,
    title: "",
    findings: [],
    draws: sampleAllChains(sampler, request),
  });
  return {
    getChains: (name: string) => analysis.getKeptDraws(analysis.getQuantity(name)),
    getDraws: analysis.getDraws,
  };
}

/**
 * Simulation-based calibration (Talts, Betancourt, Simpson, Vehtari and Gelman 2018): when the truth is drawn from the
 * prior, its rank among the posterior draws is uniform. Kolmogorov's test sees a shift, and on folded ranks a wrong width.
 */
export function expectCalibrated(trials: { truth: number[]; draws: number[][] }[]) {
  const { uniform } = createRandomStream(1, 0);
  trials[0].truth.forEach((_, index) => {
    const ranks = trials.map(({ truth, draws }) => {
      const below = draws.filter((draw) => draw[index] < truth[index]).length;
      return (below + uniform()) / (draws.length + 1);
    });
    for (const tested of [ranks, ranks.map((rank) => Math.abs(2 * rank - 1))]) {
      expect(
        computeKolmogorovStatistic(tested, (x) => x),
        `quantity ${index}`,
      ).toBeLessThan(KS_LIMIT);
    }
  });
}
