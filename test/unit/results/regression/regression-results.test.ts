import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { formatMethodsParagraph } from "../../../../src/core/format/methods-paragraph";
import { renderStandalonePage } from "../../../../src/core/format/page";
import { range } from "../../../../src/core/math/arrays";
import { mean } from "../../../../src/core/math/moments";
import { unpack } from "../../../../src/core/pack";
import { Analysis } from "../../../../src/core/results/analysis";
import { formatAnswer } from "../../../../src/core/results/answer";
import { executeQuery } from "../../../../src/core/results/queries/queries";
import { createReport } from "../../../../src/core/results/report";
import { parseRequest } from "../../../../src/core/spec/parse-request";
import fixture from "../../../fixtures/regression/linear.json";
import {
  createSession,
  findQuantity,
  formatCsv,
  generateNormalSeries,
  getExamplePath,
} from "../../../support/analyses";
import { expectClose } from "../../../support/numerics";
import { runFormula } from "../../../support/regression";

const CATS = readFileSync(getExamplePath("cats.csv"), "utf8");
const REACTION_TIMES = readFileSync(getExamplePath("reaction-times.csv"), "utf8");
const SLOPES_FORMULA = "Reaction ~ Days + (1 + Days | Subject)";

describe("the answer", () => {
  test("of a covariate is the adjusted difference of lm", async () => {
    const [comparison, prediction] = formatAnswer(
      await runFormula(CATS, "Hwt ~ Sex + Bwt", { predict: [{ Bwt: "5", sex: "m" }] }),
    );
    expect(comparison).toBe(
      "At equal Bwt, the mean of Hwt in M minus that in F is -0.08 (95% interval -0.68 to 0.52). The probability that it is lower in M is 61%.",
    );
    expect(prediction).toMatch(
      /^At Bwt = 5 and Sex = M, the mean of Hwt is 19\.88 .* extrapolates beyond the data's range of Bwt\.$/,
    );
  });

  test("of an interaction says where it holds, and gives each group's slope", async () => {
    const answer = formatAnswer(await runFormula(CATS, "Hwt ~ Sex * Bwt"));
    expect(answer[0]).toMatch(/^At the mean of Bwt \(2\.72\), /);
    expect(answer[1]).toMatch(/^In F, each unit of Bwt adds 2\.64 /);
    expect(answer[2]).toMatch(/^In M, each unit of Bwt adds 4\.31 .* above that in F is 97\.6%\.$/);
  });

  test("of repeated measures gives the slope, the units and predictions for a new and a known unit", async () => {
    const predict = [{ Days: 5 }, { Days: 5, Subject: 309 }];
    const report = await createReport(await runFormula(REACTION_TIMES, SLOPES_FORMULA, { predict, draws: 1000 }));
    expect(report.answer[0]).toMatch(/^Each unit of Days adds 10\.\d \(.*\) to Reaction\./);
    expect(report.answer[3]).toMatch(/^The 180 rows fall in 18 levels of Subject, which account for 7\d%/);
    // lme4 predicts 220.2 for that subject, with σ = 25.6.
    const [newUnit, knownUnit] = ["Days=5", "Days=5,Subject=309"].map(
      (label) => findQuantity(report, `yNew[${label}]`).draws,
    );
    expectClose(knownUnit.mean, 220.2, 0.015);
    expectClose(knownUnit.sd, 27, 0.08);
    expect(newUnit.sd).toBeGreaterThan(1.6 * knownUnit.sd);
  });

  test("of a logarithm is about doubling", async () => {
    // lm(Hwt ~ log2(Bwt)) has the slope 7.64.
    expect(formatAnswer(await runFormula(CATS, "Hwt ~ log(Bwt)"))[0]).toMatch(/^Each doubling of Bwt adds 7\.64 /);
  });

  test("says when chance alone would give the R²", async () => {
    const csv = formatCsv({ g: range(1000).map((i) => `g${i % 51}`), y: [...generateNormalSeries(1000)] });
    const analysis = await runFormula(csv, "y ~ g");
    expect(formatAnswer(analysis).at(-1)).toMatch(/With 51 coefficients, unrelated columns would give about 9\.5%\.$/);
    expectClose(mean(analysis.getDraws("R2")), 0.095, 0.25);
  });

  test("takes a threshold for the slope", async () => {
    const report = await createReport(await runFormula(CATS, "Hwt ~ Bwt", { threshold: 4.0341 }));
    expectClose(findQuantity(report, "b[Bwt]").decision.pAbove, 0.5, 1e-3);
  });
});

test.each(["I(x > 0)", "factor(x > 0)"])("the step %s is no part of the slope", async (step) => {
  const x = range(41).map((i) => (i - 20) / 10);
  const y = x.map((value, i) => Math.exp(2 * value + 5 * Number(value > 0) + (i % 2 ? 1e-6 : -1e-6)));
  const report = await createReport(await runFormula(formatCsv({ x, y }), `y ~ x + ${step}`, { model: "lognormal" }));
  expectClose(findQuantity(report, "slopeRatio[x]").exact.median, Math.exp(2), 1e-5);
});

test("a prediction finds a level however its number is written", async () => {
  const csv = "k,y\n0.5,1\n0.5,3\n2.0,10\n2.0,12\n";
  const report = await createReport(await runFormula(csv, "y ~ factor(k)", { predict: [{ k: 2 }] }));
  expectClose(report.quantities.find(({ name }) => name.startsWith("fitted")).exact.median, 11, 1e-12);
});

describe("with a link", () => {
  test("a marginal rate is the inverse link of the averaged predictor", async () => {
    const csv = "g,h,t,y\na,u,2,2e6\na,v,1,4e6\nb,u,1,3e6\nb,v,4,48e6\n";
    const report = await createReport(await runFormula(csv, "y ~ g * h", { exposure: "t" }));
    const expected = { "lambda[a]": 2e6, "lambda[b]": 6e6, "diff[b]": 4e6, "ratio[b]": 3 };
    for (const [name, value] of Object.entries(expected))
      expectClose(findQuantity(report, name).draws.median, value, 2e-4);
  });

  test("another baseline shifts the cutpoints, and changes no probability", async () => {
    const csv = "g,y,n\na,1,30\na,2,20\na,3,10\nb,1,10\nb,2,20\nb,3,30\n";
    const request = { model: "ordinal", weights: "n" };
    const first = await runFormula(csv, "y ~ g", request);
    const second = first.withSpec({ ...first.request, baseline: "b" });
    const getMean = (analysis, name) => mean(analysis.getDraws(name));
    expect(second.getDraws("p[b,3]")).toEqual(first.getDraws("p[b,3]"));
    expectClose(getMean(first, "p[b,3]"), 0.5, 0.06);
    expectClose(getMean(second, "cutpoint[1]"), getMean(first, "cutpoint[1]") - getMean(first, "b[g=b]"), 1e-10);
  });
});

test("by and baseline map the draws of a mixed model, without sampling again", async () => {
  const session = createSession({ "t.csv": fixture.csv });
  const request = { file: "t.csv", formula: "y ~ g * h + x + (1 | w)", draws: 100 };
  const first = await session.analyze(parseRequest(request));
  const [base, other] = first.model.regression.levels[1];
  const second = await session.analyze(parseRequest({ ...request, by: ["h"], baseline: other }));
  expect(second.run).toBe(first.run);
  expect([...second.getDraws(`b[g=${base}]`)]).toEqual([...first.getDraws(`b[g=${other}]`)].map((value) => -value));
  expectClose(
    mean(second.getDraws("b[Intercept]")),
    mean(first.getDraws("b[Intercept]")) + mean(first.getDraws(`b[g=${other}]`)),
    1e-12,
  );
  expect(second.model.focus.map(({ name }) => name)).toEqual([`diff[${first.model.regression.levels[2][1]}]`]);
});

test("the methods paragraph states the formula and the priors", async () => {
  const paragraph = await formatMethodsParagraph(await runFormula(REACTION_TIMES, SLOPES_FORMULA));
  for (const part of [SLOPES_FORMULA, "flat on the coefficients", "half-t₃(0, s)", "LKJ(1)"])
    expect(paragraph).toContain(part);
});

test.each(["y ~ g + x", "y ~ g + x + (1 | w)"])(
  "the page of %s gives the same results, and holds no other column",
  async (formula) => {
    const csv = fixture.csv
      .split("\n")
      .map((line, index) => `${line},${index === 0 ? "patientName" : `Confidential${index}`}`)
      .join("\n");
    const analysis = await runFormula(csv, formula);
    const page = renderStandalonePage(analysis, { script: "", styles: "" }, "nonce");
    expect(page).not.toMatch(/patientName|Confidential/);
    const restored = new Analysis(unpack(/id="run">(.*?)<\/script>/s.exec(page)[1]));
    expect(formatAnswer(restored)).toEqual(formatAnswer(analysis));
    for (const name of ["fittedData", "residuals", "coefficients"]) {
      expect(await executeQuery(restored, name, {})).toEqual(await executeQuery(analysis, name, {}));
    }
  },
);

describe("plot data", () => {
  test("residuals and fitted values are those of lm, by line", async () => {
    const view = await executeQuery(await runFormula(fixture.csv, "y ~ g * x + h"), "residuals", {});
    fixture.fitted.forEach((fitted, row) => {
      expectClose(view.fitted[row], fitted, 1e-12);
      expectClose(view.residuals[row], fixture.residuals[row], 1e-10, { scale: 1 });
      expect(view.lines[row]).toBe(row + 2);
    });
  });

  test("the means along a factor, and a line along a covariate, are the reported ones", async () => {
    const analysis = await runFormula(CATS, "Hwt ~ Sex + log(Bwt)", { baseline: "M", predict: [{ Sex: "F", Bwt: 3 }] });
    const report = await createReport(analysis);
    const means = await executeQuery(analysis, "fittedData", {});
    expect(means).toMatchObject({ choices: ["Sex", "Bwt"], along: "Sex", xLevels: ["M", "F"] });
    expect(means.points.xs.slice(46, 48)).toEqual([1, 0]);
    expect(means.series[0].estimates[1].eti).toEqual(findQuantity(report, "mu[F]").exact.eti);
    const { series } = await executeQuery(analysis, "fittedData", { along: "Bwt" });
    expect([series[1].label, series[1].xs.at(-1)]).toEqual(["F", 3]);
    expect(series[1].estimates.at(-1).eti).toEqual(findQuantity(report, "fitted[Sex=F,Bwt=3]").exact.eti);
  });

  test("each unit's effect is its raw mean, shrunk", async () => {
    const analysis = await runFormula(REACTION_TIMES, "Reaction ~ 1 + (1 | Subject)", { draws: 2000 });
    const { units } = await executeQuery(analysis, "unitEffects", { term: 0, column: 0 });
    expect(units).toHaveLength(18);
    expect(units[0]).toMatchObject({ label: "309", rowCount: 10 });
    expectClose(units[0].raw + mean(analysis.getDraws("b[Intercept]")), 215.23298, 1e-7);
    // lme4's conditional mode is -72.2, of a raw deviation of -83.3.
    expectClose(units[0].median, -72.2, 0.03);
  });

  test("the controls get the factors and the predictors", async () => {
    expect(await executeQuery(await runFormula(CATS, "Hwt ~ Bwt + Sex", { by: ["Sex"] }), "formula", {})).toMatchObject(
      {
        factors: [{ name: "Sex", levels: ["F", "M"], isCompared: true }],
        predictors: [{ name: "Bwt", min: 2, max: 3.9 }, { name: "Sex" }],
      },
    );
  });
});
