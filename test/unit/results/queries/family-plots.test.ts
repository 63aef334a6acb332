import { describe, expect, it } from "vitest";
import { estimateSurvival } from "../../../../src/core/inference/kaplan-meier";
import { range, sum } from "../../../../src/core/math/arrays";
import { normalCdf } from "../../../../src/core/math/special";
import { getAnalysisMetadata } from "../../../../src/core/results/queries/metadata";
import { getCalibration, getResponseFrequencies } from "../../../../src/core/results/queries/predicted-shares";
import { getSurvivalCurves } from "../../../../src/core/results/queries/survival-curves";
import fixture from "../../../fixtures/numerics/survival.json";
import { formatCsv } from "../../../support/analyses";
import { runFormula } from "../../../support/regression";

const createValues = (cells: [value: number, censoring: number, weight?: number][]) =>
  cells.map(([value, censoring, weight = 1]) => ({ value, censoring, weight }));
const closeToAll = (values: number[], digits = 7) => values.map((value) => expect.closeTo(value, digits));

describe("survival curves", () => {
  it("match survfit's steps, and cover survreg's curves", async () => {
    const analysis = await runFormula(formatCsv(fixture.table), "time ~ treat", {
      model: "lognormal",
      rightCensored: "cens == 0",
    });
    expect(getAnalysisMetadata(analysis).capabilities).toMatchObject({ survivalCurves: true, calibration: false });
    const { series } = getSurvivalCurves(analysis);
    expect(series.map(({ label }) => label)).toEqual(fixture.groups.map(({ label }) => label));
    fixture.groups.forEach(({ times, survival, meanlog }, index) => {
      const { kaplanMeier, fitted } = series[index];
      expect(kaplanMeier.times.slice(0, times.length)).toEqual(closeToAll(times));
      expect(kaplanMeier.survival.slice(0, times.length)).toEqual(closeToAll(survival));
      fitted.times.forEach((time, point) => {
        const expected = normalCdf((meanlog - Math.log(time)) / fixture.sdlog);
        const { median, eti } = fitted.estimates[point];
        expect(Math.abs(median - expected)).toBeLessThan(0.04);
        expect(eti[0] < expected && expected < eti[1]).toBe(true);
      });
    });
    expect(series[1].censored.times[0]).toBeCloseTo(6);
    expect(series[1].censored.survival[0]).toBeCloseTo(18 / 21);
  });

  it("are the reversed Kaplan–Meier estimate for left-censored values", () => {
    // From the top, the cdf is multiplied by 6/7 below 5, 4/5 below 3 and 2/4 below 2.
    const steps = estimateSurvival(
      createValues([
        [1, -1, 2],
        [2, 0, 2],
        [3, 0],
        [4, -1],
        [5, 0],
      ]),
    );
    expect(steps).toEqual({ times: [1, 2, 3, 5], survival: closeToAll([1 - 12 / 35, 1 - 24 / 35, 1 / 7, 0]) });
  });

  it("are the empirical curve for values censored at both ends of their range", () => {
    const steps = estimateSurvival(
      createValues([
        [1, -1, 3],
        [2, 0],
        [3, 0, 2],
        [9, 1, 4],
      ]),
    );
    expect(steps).toEqual({ times: [1, 2, 3, 9], survival: closeToAll([0.7, 0.6, 0.4, 0.4]) });
  });
});

describe("calibration", () => {
  it("bins successes by fitted probability", async () => {
    const csv = formatCsv({ k: [900, 100, 500], n: [1000, 1000, 1000], x: [1, -1, 0] });
    const { bins } = getCalibration(await runFormula(csv, "k ~ x", { trials: "n" }));
    expect(bins.map(({ observed }) => observed)).toEqual([0.1, 0.5, 0.9]);
    expect(bins.map(({ predicted }) => predicted)).toEqual(closeToAll([0.1, 0.5, 0.9], 2));
    for (const { observed, interval } of bins)
      expect(interval.map((end) => Math.sign(end - observed))).toEqual([-1, 1]);
  });
});

describe("response frequencies", () => {
  it("are the Poisson probabilities beside the observed shares", async () => {
    const csv = formatCsv({ y: [0, 1, 2], w: [3000, 4000, 3000] });
    const { bars } = getResponseFrequencies(await runFormula(csv, "y ~ 1", { model: "poisson", weights: "w" }));
    expect(bars.map(({ label, observed }) => [label, observed])).toEqual([
      ["0", 0.3],
      ["1", 0.4],
      ["2", 0.3],
      ["3 or more", 0],
    ]);
    expect(bars.map(({ predicted }) => predicted)).toEqual(
      closeToAll([1 / Math.E, 1 / Math.E, 0.5 / Math.E, 1 - 2.5 / Math.E], 2),
    );
  });

  it.each([[0], [500]])("cover every count with few bars, from %i up", async (min) => {
    const csv = formatCsv({ y: range(200).map((row) => min + row * row) });
    const { bars } = getResponseFrequencies(await runFormula(csv, "y ~ 1", { model: "negbinomial", chains: 1 }));
    expect(bars.length).toBeLessThanOrEqual(20);
    expect([sum(bars.map(({ observed }) => observed)), sum(bars.map(({ predicted }) => predicted))]).toEqual(
      closeToAll([1, 1]),
    );
  });

  it("have a bar for each category", async () => {
    const csv = formatCsv({ y: ["high", "low", "medium"], w: [500, 200, 300] });
    const { bars } = getResponseFrequencies(await runFormula(csv, "y ~ 1", { model: "ordinal", weights: "w" }));
    expect(bars.map(({ label }) => label)).toEqual(["low", "medium", "high"]);
    expect(bars.map(({ predicted }) => predicted)).toEqual(closeToAll([0.2, 0.3, 0.5], 2));
  });
});
