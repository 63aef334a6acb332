import { describe, expect, test } from "vitest";
import { Analysis } from "../../../../src/core/results/analysis";
import { compactRun } from "../../../../src/core/format/page";
import { range } from "../../../../src/core/math/arrays";
import { pack, unpack } from "../../../../src/core/pack";
import { getRankHistograms, getRunningMeans } from "../../../../src/core/results/queries/diagnostics";
import { getFitView } from "../../../../src/core/results/queries/fit";
import { getJointView, computeConditionalMixture } from "../../../../src/core/results/queries/joint";
import { getQuantityListing } from "../../../../src/core/results/queries/listing";
import { getOverview } from "../../../../src/core/results/queries/overview";
import { getAutocorrelation, getTrace } from "../../../../src/core/results/queries/quantity";
import { getStepsView } from "../../../../src/core/results/queries/teaching";
import { parseRequest } from "../../../../src/core/spec/parse-request";
import { Session } from "../../../../src/engine/session";

const analyzeRequest = (request) => new Session().analyze(parseRequest(request));

function inspect(names, chains, rows, valueOf) {
  const lines = range(chains).flatMap((chain) =>
    range(rows).map((row) => [chain + 1, ...names.map((_, column) => valueOf(chain + 1, row + 1, column))].join()),
  );
  const contents = new Map([["draws.csv", new TextEncoder().encode(`chain,${names.join()}\n${lines.join("\n")}\n`)]]);
  return new Session({ contents }).analyze(parseRequest({ chainFiles: ["draws.csv"] }));
}

const FOUR_VALUES = { values: [2, 4, 4, 2], prior: { kind: "flat" }, start: 1 };

test("a page that is sent a run gives the worker's answer", async () => {
  const analysis = await analyzeRequest({ ...FOUR_VALUES, derive: [{ name: "d", expression: "1 / (mu - mu)" }] });
  const inPage = new Analysis(unpack(pack(compactRun(analysis.run))));
  expect(pack(await getOverview(inPage))).toBe(pack(await getOverview(analysis)));
  expect(inPage.getPooledDraws(inPage.getQuantity("d"))[0]).toBe(Infinity);
});

describe("charts of chains", () => {
  test("the kept draws set a trace's height", async () => {
    const analysis = await inspect(["x"], 1, 100, (_, row) => (row < 5 ? 1000 : row % 3));
    expect(getTrace(analysis, { name: "x", pixels: 200 }).height).toEqual([0, 1000]);
    expect(getTrace(analysis.withSpec({ ...analysis.request, burnIn: 10 }), { name: "x", pixels: 200 }).height).toEqual(
      [0, 2],
    );
  });

  test("an alternating chain has the autocorrelation (-1)^k (n - k) / n", async () => {
    const [{ ys }] = getAutocorrelation(await inspect(["x"], 1, 100, (_, row) => row % 2), { name: "x" }).lines;
    ys.forEach((value, lag) => expect(value).toBeCloseTo(((-1) ** lag * (100 - lag)) / 100, 12));
  });

  test("chains that do not overlap each hold one half of the ranks, and tied chains are level", async () => {
    const analysis = await inspect(["apart", "tied"], 2, 100, (chain, row, column) =>
      column ? row % 2 : 1000 * chain + row,
    );
    getRankHistograms(analysis, { name: "apart" })[0].ys.forEach((share, bin) =>
      expect(share).toBeCloseTo(bin < 10 ? 2 : 0, 9),
    );
    getRankHistograms(analysis, { name: "tied" })[1].ys.forEach((share) => expect(share).toBeCloseTo(1, 9));
  });

  test("the running mean of 1 to k is (k + 1) / 2", async () => {
    const [{ xs, ys }] = getRunningMeans(await inspect(["x"], 1, 900, (_, row) => row), { name: "x" });
    expect(ys).toEqual(xs.map((k) => (k + 1) / 2));
  });
});

test("the quantity list folds arrays, puts the worst first, and can be searched and paged", async () => {
  const names = ["alpha", ...range(30).map((index) => `theta[${index + 1}]`), "step__"];
  const analysis = await inspect(
    names,
    2,
    300,
    (chain, row, column) => Math.sin(row * row * (column + chain * 50)) + (column === 17 ? 9 * chain : 0),
  );
  const getDisplayedRows = async (query) =>
    (await getQuantityListing(analysis, { from: 0, count: 3, ...query })).rows.map(
      (row) => row.fold ?? row.report.name,
    );
  expect(await getDisplayedRows({})).toEqual(["theta", "alpha", "Sampler columns"]);
  expect((await getDisplayedRows({ open: ["theta"] })).slice(0, 2)).toEqual(["theta", "theta[17]"]);
  expect(await getDisplayedRows({ open: ["theta"], from: 31 })).toContain("alpha");
  expect((await getDisplayedRows({ search: "THETA[3" })).toSorted()).toEqual(["theta[30]", "theta[3]"]);
});

describe("the normal model's workings", () => {
  test("under the flat prior the joint and marginal modes are S/n and S/(n - 1)", async () => {
    const { map } = getJointView(await analyzeRequest(FOUR_VALUES), { group: 0 });
    expect(10 ** map.mode[1]).toBeCloseTo(1, 12);
    expect(10 ** map.marginalModes[1]).toBeCloseTo(4 / 3, 12);
  });

  test("a contour of a standard normal that holds p has the radius sqrt(-2 log(1 - p))", async () => {
    const params = ["a", "b"].map((name) => ({ name, low: -8, high: 8 }));
    const { map } = getJointView(await analyzeRequest({ logDensity: "-(a^2 + b^2) / 2", params }), { group: 0 });
    for (const { mass, line } of map.contours) {
      const held = line.xs.map((x, i) => 1 - Math.exp(-(x ** 2 + line.ys[i] ** 2) / 2)).filter(Number.isFinite);
      expect(held.length).toBeGreaterThan(20);
      held.forEach((share) => expect(Math.abs(share - mass)).toBeLessThan(0.025));
    }
  });

  test("the conditionals of mu average to nearly its marginal", async () => {
    const { average, marginal } = computeConditionalMixture(
      await analyzeRequest({ summaries: [{ n: 6, mean: 0, sd: 1 }] }),
      {
        group: 0,
      },
    );
    average.ys.forEach((y, i) => expect(Math.abs(y - marginal.ys[i])).toBeLessThan(0.01));
  });

  test("the steps zig-zag through the chain's real draws, from the chosen start", async () => {
    const analysis = await analyzeRequest({ ...FOUR_VALUES, burnIn: 0 });
    const [mus, variances] = ["mu", "sigma2"].map((name) => analysis.getKeptDraws(analysis.getQuantity(name))[0]);
    const { path, step } = getStepsView(analysis, { group: 0, chain: 0, half: 3 });
    expect(path).toEqual({
      xs: [mus[0], mus[0], mus[1], mus[1]],
      ys: [1, variances[0], variances[0], variances[1]].map(Math.log10),
    });
    expect(step.value).toBe(variances[1]);
  });
});

test("the fit of a proportion predicts (successes + 1/2) / (n + 1)", async () => {
  const { histogram, predicted } = getFitView(await analyzeRequest({ values: [0, 1, 1, 1] }), { group: 0 });
  expect(histogram.heights).toEqual([0.25, 0.75]);
  expect(predicted.ys[1]).toBeCloseTo(0.7, 12);
});
