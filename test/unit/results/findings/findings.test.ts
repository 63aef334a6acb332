import { describe, expect, test } from "vitest";
import { parseRequest } from "../../../../src/core/spec/parse-request";
import { applyRequestChange } from "../../../../src/core/spec/request-change";
import {
  formatCsv,
  getExamplePath,
  getFinding,
  generateNormalSeries,
  findQuantity,
  buildReport,
  formatStanCsv,
} from "../../../support/analyses";

/** Inspects four Stan chains. `getColumns` is given a chain's number and sound draws for it. */
function inspectChains(getColumns, { rows = 500, finished = true, ...request } = {}) {
  const files = [1, 2, 3, 4].map((id) => [
    `c${id}.csv`,
    formatStanCsv(id, getColumns(id, generateNormalSeries(rows, id)), { finished }),
  ]);
  return buildReport({ chainFiles: files.map(([name]) => name), ...request }, Object.fromEntries(files));
}

const shiftValues = (values, by) => values.map((value) => value + by);
const createFlags = (values, createManyQuantities, flag, otherwise) =>
  values.map((_, row) => (row < createManyQuantities ? flag : otherwise));
const listCodes = ({ findings }) => findings.map(({ code }) => code);

describe("chains", () => {
  test("a sound run has no finding", async () => {
    expect(await inspectChains((_, x) => ({ x }))).toMatchObject({
      findings: [],
      verdict: { health: "good" },
      divergences: 0,
      suggestedBurnIn: null,
    });
  });

  test.each([
    [
      "rhat-high",
      "warning",
      /R-hat reaches 1\.0[1-4].*Run longer/,
      (id, x) => ({ x: shiftValues(x, id > 2 ? 0.4 : 0) }),
    ],
    [
      "rhat-high",
      "error",
      /Chain 3 differs.*No burn-in cut would help/,
      (id, x) => ({ x: shiftValues(x, id === 3 ? 3 : 0) }),
    ],
    ["ess-low", "warning", /about [\d,]+ more draws per chain/, (id) => ({ x: generateNormalSeries(500, id, 0.8) })],
    ["ess-low", "error", /more draws per chain/, (id) => ({ x: generateNormalSeries(500, id, 0.98) })],
    ["stuck-chain", "error", /Chain 2 never moves in x\. Check/, (id, x) => ({ x: id === 2 ? x.fill(0.3) : x })],
    ["non-finite", "warning", /chain 2, line 12.*overflow/, (id, x) => ({ x: id === 2 ? x.with(4, "inf") : x })],
    ["constant", "info", /no failure to mix/, (_, x) => ({ x, k: x.map(() => 7) })],
    [
      "multimodal",
      "info",
      /Look at the histogram/,
      (id, x) => ({ x: generateNormalSeries(500, 9 + id).map((side, i) => x[i] + 8 * Math.sign(side)) }),
    ],
    [
      "divergences",
      "warning",
      /19 of 2,000.*adapt_delta/,
      (id, x) => ({ x, divergent__: createFlags(x, id === 4 ? 19 : 0, 1, 0) }),
    ],
    [
      "divergences",
      "error",
      /20 of 2,000.*chain 4/,
      (id, x) => ({ x, divergent__: createFlags(x, id === 4 ? 20 : 0, 1, 0) }),
    ],
    ["tree-depth", "warning", /raise the limit/, (_, x) => ({ x, treedepth__: createFlags(x, 3, 10, 4) })],
    ["low-bfmi", "warning", /Reparameterise/, (id, x) => ({ x, energy__: generateNormalSeries(500, 9 + id, 0.95) })],
  ])("%s is reported once, with severity %s and what to do", async (code, severity, message, getColumns) => {
    const { findings } = await inspectChains(getColumns);
    expect(findings.filter((finding) => finding.code === code)).toMatchObject([
      { severity, message: expect.stringMatching(message) },
    ]);
  });

  test("a constant is no failure to mix, and its missing R-hat has a reason", async () => {
    const report = await inspectChains((_, x) => ({ x, k: x.map(() => 7) }));
    expect([listCodes(report), report.verdict.health]).toEqual([["constant"], "good"]);
    expect(findQuantity(report, "k")).toMatchObject({
      draws: { mean: 7, rhat: NaN },
      reasons: { rhat: expect.stringContaining("one value") },
    });
  });

  test("the suggested burn-in corrects a slow start", async () => {
    const createSlowChain = (_, x) => ({ x: x.map((value, row) => value + 30 * Math.exp(-row / 25)) });
    const report = await inspectChains(createSlowChain);
    const { severity, remedy } = getFinding(report, "burn-in");
    expect([severity, remedy.change]).toEqual(["warning", { burnIn: report.suggestedBurnIn }]);
    expect(listCodes(await inspectChains(createSlowChain, remedy.change))).toEqual([]);
  });

  test("leaving out a stuck chain corrects the run, and the report says so", async () => {
    const createStuckChain = (id, x) => ({ x: id === 2 ? x.fill(0.3) : x });
    const finding = getFinding(await inspectChains(createStuckChain), "stuck-chain");
    expect(finding).toMatchObject({ chain: 2, file: "c2.csv", line: 8 });
    const corrected = await inspectChains(createStuckChain, finding.remedy.change);
    expect([listCodes(corrected), corrected.chains.map(({ number }) => number)]).toEqual([
      ["chains-excluded"],
      [1, 3, 4],
    ]);
  });

  test("a file given twice is an error", async () => {
    const report = await buildReport(
      { chainFiles: ["a.csv", "a.csv"] },
      { "a.csv": formatCsv({ x: generateNormalSeries(500) }) },
    );
    expect(getFinding(report, "duplicate-chains")).toMatchObject({
      severity: "error",
      remedy: { change: { excludeChains: [2] } },
    });
  });

  test("R-hat and ESS are withheld under 12 draws", async () => {
    const [short, enough] = await Promise.all([11, 12].map((rows) => inspectChains((_, x) => ({ x }), { rows })));
    expect(getFinding(short, "too-few-draws").severity).toBe("error");
    expect(findQuantity(short, "x").draws).toMatchObject({ rhat: NaN, essBulk: NaN, essTail: NaN });
    expect(getFinding(enough, "too-few-draws")).toBeUndefined();
  });

  test("a run that has not ended is a warning", async () => {
    expect((await inspectChains((_, x) => ({ x }), { finished: false })).findings).toMatchObject([
      { code: "unfinished", severity: "warning" },
    ]);
  });

  test("many bad quantities make one finding, which names the worst first", async () => {
    const createManyQuantities = (id, x) =>
      Object.fromEntries(Array.from({ length: 30 }, (_, q) => [`q${q}`, shiftValues(x, (id * (q + 5)) / 30)]));
    expect(getFinding(await inspectChains(createManyQuantities), "rhat-high").message).toContain(
      "q29, q28, q27 and 27 more",
    );
  });

  test.each([1, 2, 3, 4, 5, 6, 7, 8])("the longer run that is offered corrects a low ESS, at seed %i", async (seed) => {
    const request = { simulate: { n: 50, mu: 0, sigma: 1 }, draws: 60, seed };
    const { remedy } = getFinding(await buildReport(request), "ess-low");
    expect(
      getFinding(await buildReport(applyRequestChange(parseRequest(request), remedy.change)), "ess-low"),
    ).toBeUndefined();
  });
});

describe("data", () => {
  test.each([
    ["skipped-cells", "info", "y,z\n1,1\nNA,1\n4,1\n2,1\n", 3],
    ["skipped-cells", "warning", "y\n1\n5\n3\n#DIV/0!\n4\n2\n6\n", 5],
    ["totals-row", "info", "name,y\na,1\nb,4\nc,2\nTotal,7\n", 5],
  ])("%s has severity %s, and its line", async (code, severity, text, line) => {
    const { findings } = await buildReport({ file: "t.csv", columns: ["y"] }, { "t.csv": text });
    expect(findings).toMatchObject([{ code, severity, file: "t.csv", line }]);
  });

  test("outliers are a poor fit, which the model on offer corrects", async () => {
    const request = {
      file: getExamplePath("newcomb.csv"),
      columns: ["time"],
      prior: { kind: "flat" },
      bayesFactor: true,
    };
    const { severity, remedy } = getFinding(await buildReport(request), "poor-fit");
    const corrected = await buildReport(applyRequestChange(parseRequest(request), remedy.change));
    expect([severity, corrected.model, listCodes(corrected)]).toEqual(["warning", "student", []]);
    expect(corrected.robustness.discounted[0]).toMatchObject({ value: -44, line: 3 });
  });

  test("the log-normal model on offer for skewed groups can be taken with a threshold set", async () => {
    const files = {
      "t.csv": formatCsv({
        a: generateNormalSeries(300, 1).map(Math.exp),
        b: generateNormalSeries(300, 2).map(Math.exp),
      }),
    };
    const request = { file: "t.csv", columns: ["a", "b"], threshold: 1, relevant: 0.5 };
    const { remedy } = getFinding(await buildReport(request, files), "poor-fit");
    expect(await buildReport(applyRequestChange(parseRequest(request), remedy.change), files)).toMatchObject({
      model: "lognormal",
      findings: [],
    });
  });

  test("correlated rows are a warning, and allowing for them widens the interval", async () => {
    const values = generateNormalSeries(400, 1, 0.7);
    const plain = await buildReport({ values });
    const { severity, remedy } = getFinding(plain, "serial-dependence");
    const allowed = await buildReport({ values, ...remedy.change });
    expect([severity, getFinding(allowed, "serial-dependence").severity]).toEqual(["warning", "info"]);
    expect(findQuantity(allowed, "mu").exact.sd).toBeGreaterThan(2 * findQuantity(plain, "mu").exact.sd);
  });

  test("a grid that cuts off mass is a warning", async () => {
    const within = (low) =>
      buildReport({
        logDensity: "-(a^2 + b^2) / 2",
        params: [
          { name: "a", low, high: 7 },
          { name: "b", low: -7, high: 7 },
        ],
      });
    expect((await within(-1)).findings).toMatchObject([{ code: "grid-edge", severity: "warning" }]);
    expect((await within(-7)).findings).toEqual([]);
  });

  test("a group too small to analyse is named, and the rest go on", async () => {
    const report = await buildReport(
      { file: "t.csv", by: ["g"] },
      { "t.csv": "g,y\na,1\na,3\na,4\nlone,5\nb,2\nb,6\nb,5\n" },
    );
    expect(getFinding(report, "group-left-out").message).toContain("lone");
    expect(report.data.groups.map(({ name }) => name)).toEqual(["a", "b"]);
  });
});
