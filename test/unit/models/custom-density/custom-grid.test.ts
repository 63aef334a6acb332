import { describe, expect, it } from "vitest";
import { gamma } from "../../../../src/core/distributions/gamma";
import { normal } from "../../../../src/core/distributions/normal";
import { studentT } from "../../../../src/core/distributions/student-t";
import { InputError } from "../../../../src/core/errors";
import { mean, sd } from "../../../../src/core/math/moments";
import { createRandomStream } from "../../../../src/core/math/random";
import { evaluateLogDensityLine, parseCustomDensity } from "../../../../src/core/models/custom-density/log-density";
import { evaluateAdaptiveGrid } from "../../../../src/core/models/custom-density/custom-grid";
import { getFittedModel } from "../../../../src/core/models/prepared-model";
import { parseRequest } from "../../../../src/core/spec/parse-request";
import { createInterpolator } from "../../../../src/core/samplers/grid";
import {
  generateDraws,
  expectClose,
  computeKolmogorovStatistic,
  KS_LIMIT,
  sampleTestChains,
} from "../../../support/numerics";

async function fitDensity(logDensity, a, b, y?) {
  const params = [
    { name: "a", low: a[0], high: a[1] },
    { name: "b", low: b[0], high: b[1] },
  ];
  const request = parseRequest({ logDensity, params, file: y && "y.csv" });
  const density = parseCustomDensity(request);
  if (y) density.columns.set("y", y);
  const { grid, finding } = await evaluateAdaptiveGrid(density, async ({ xs, ys }) =>
    xs.map((x) => evaluateLogDensityLine(density, x, ys)),
  );
  const prepared = { kind: "density", grid, parameterNames: request.params.map(({ name }) => name) };
  const posterior = getFittedModel(prepared, {});
  return { grid, finding, posterior, ...sampleTestChains({ prepared, request }) };
}

describe("a typed log density", () => {
  it("gives the draws and marginals of the closed form", async () => {
    const { getDraws, finding, posterior, grid } = await fitDensity(
      "-(a - 1)^2/8 + 2*log(b) - 3*b",
      [-20, 20],
      [0, 10],
    );
    expect(finding).toBeUndefined();
    expect(computeKolmogorovStatistic(getDraws("a"), normal(1, 2).cdf)).toBeLessThan(KS_LIMIT);
    expect(computeKolmogorovStatistic(getDraws("b"), gamma(3, 3).cdf)).toBeLessThan(KS_LIMIT);
    expectClose(posterior.estimands[1].approximateDensity(0.8), gamma(3, 3).pdf(0.8), 2e-3);
    expectClose(createInterpolator(grid)(2, 1), -1 / 8 - 3, 1e-3);
  });

  it("is found inside ranges that are a million times too wide", async () => {
    const { getDraws } = await fitDensity("-((a - 3)^2 + (b + 7)^2)/2", [-1e6, 1e6], [-1e6, 2e6]);
    expect(computeKolmogorovStatistic(getDraws("a"), normal(3, 1).cdf)).toBeLessThan(KS_LIMIT);
    expect(computeKolmogorovStatistic(getDraws("b"), normal(-7, 1).cdf)).toBeLessThan(KS_LIMIT);
  });

  it("keeps a sharp peak while it follows heavy tails", async () => {
    const { getDraws } = await fitDensity("-log(1 + a^2) - 2*log(1 + (b - 5)^2/3)", [-1e4, 1e4], [-1e3, 1e3]);
    expect(computeKolmogorovStatistic(getDraws("a"), studentT(1, 0, 1).cdf)).toBeLessThan(KS_LIMIT);
    expect(computeKolmogorovStatistic(getDraws("b"), studentT(3, 5, 1).cdf)).toBeLessThan(KS_LIMIT);
  });

  it("keeps the shapes and shares of two narrow modes far apart", async () => {
    const { getDraws } = await fitDensity(
      "log(exp(-(a + 100)^2*2) + 3*exp(-(a - 100)^2*2)) - b^2/2",
      [-200, 200],
      [-9, 9],
    );
    const cdf = (a) => (normal(-100, 0.5).cdf(a) + 3 * normal(100, 0.5).cdf(a)) / 4;
    expect(computeKolmogorovStatistic(getDraws("a"), cdf)).toBeLessThan(KS_LIMIT);
  });

  it("follows a thin ridge", async () => {
    const { getDraws } = await fitDensity("-a^2/2 - (b - a)^2/(2*0.05^2)", [-50, 50], [-50, 50]);
    expect(computeKolmogorovStatistic(getDraws("a"), normal(0, 1).cdf)).toBeLessThan(KS_LIMIT);
  });

  it.each([8, 300])("sums over %d rows to the normal model's posterior", async (rows) => {
    const y = generateDraws(rows, createRandomStream(1, 0).normal);
    const { getDraws } = await fitDensity("sum(-b - (y - a)^2/(2*exp(2*b)))", [-10, 10], [-3, 4], y);
    expect(
      computeKolmogorovStatistic(getDraws("a"), studentT(rows - 1, mean(y), sd(y) / Math.sqrt(rows)).cdf),
    ).toBeLessThan(KS_LIMIT);
  });

  it("says how much a range cuts off, and offers a wider one", async () => {
    const { finding } = await fitDensity("-(a^2 + b^2)/2", [-1, 6], [-6, 6]);
    expect(finding).toMatchObject({ code: "grid-edge", message: expect.stringMatching(/16% .* below a = -1/) });
    expect(finding.remedy.change.params[0]).toEqual({ name: "a", low: -8, high: 6 });
  });

  it("says so when the whole posterior lies beyond a range", async () => {
    const { finding } = await fitDensity("-((a - 500)^2 + b^2)*50", [0, 10], [-6, 6]);
    expect(finding.message).toMatch(/100% .* above a = 10/);
  });

  it.each([
    ["is nowhere a number", "log(-1 - a^2) + b", [0, 1]],
    ["is infinite", "1/(a - a) + b", [0, 1]],
    ["names something unknown", "a + c", [0, 1]],
    ["sums without a file", "sum(a*b)", [0, 1]],
    ["has a backward range", "a + b", [1, 0]],
    ["has a range too wide to divide", "a + b", [-1.7e308, 1.7e308]],
  ])("is refused when it %s", async (_, logDensity, a) => {
    await expect(fitDensity(logDensity, a, [0, 1])).rejects.toThrow(InputError);
  });
});
