import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { Analysis } from "../../../src/core/results/analysis";
import { generateDrawsCsv } from "../../../src/core/format/draws-csv";
import { escapeCsv, escapeMarkdown } from "../../../src/core/format/escape";
import { escapeLatex } from "../../../src/core/format/latex-text";
import { formatMethodsParagraph } from "../../../src/core/format/methods-paragraph";
import { renderStandalonePage } from "../../../src/core/format/page";
import { formatSummaryCsv, formatSummaryLatex, formatSummaryMarkdown } from "../../../src/core/format/summary";
import { unpack } from "../../../src/core/pack";
import { createReport } from "../../../src/core/results/report";
import { diagnostics } from "../../fixtures/report/report.json";
import {
  runAnalysis,
  formatCsv,
  getExamplePath,
  getFixturePath,
  generateNormalSeries,
  findQuantity,
  buildReport,
} from "../../support/analyses";

const HOSTILE = [
  "=1+1",
  '</script><img src=x onerror="alert(1)">',
  "a|b",
  "\\input{x}&50%$_#",
  "[x](http://example.org)",
  "two\nlines, one name",
];
const files = {
  "d.csv": formatCsv(Object.fromEntries(HOSTILE.map((name, seed) => [name, generateNormalSeries(30, seed)]))),
};
const analyzeHostileNames = () => runAnalysis({ chainFiles: ["d.csv"], threshold: 0, separator: "comma" }, files);
const formatDraws = (analysis) => [...generateDrawsCsv(analysis)].join("");
const ASSETS = { script: "", styles: "" };

test("the exported draws give R's posterior our R-hat and ESS", async () => {
  const analysis = await runAnalysis({ file: getExamplePath("four-values.csv"), draws: 100, chains: 3 });
  const [written, readByR] = [formatDraws(analysis), readFileSync(getFixturePath("report/draws.csv"))].map((text) =>
    parse(text, { cast: true }),
  );
  expect(written).toEqual(
    readByR.map((row) => row.map((cell) => (typeof cell === "number" ? expect.closeTo(cell, 8) : cell))),
  );
  const report = await createReport(analysis);
  for (const [name, figures] of Object.entries(diagnostics)) {
    for (const [field, value] of Object.entries(figures))
      expect(findQuantity(report, name).draws[field] / value, field).toBeCloseTo(1, 6);
  }
});

test("the exported draws follow the cut, keep the divergences, and are read back with the same diagnostics", async () => {
  const chainFiles = [1, 2, 3].map((chain) => getExamplePath(`schools_${chain}.csv`));
  const analysis = await runAnalysis({ chainFiles, burnIn: 50, excludeChains: [2] });
  const [before, after] = [
    await createReport(analysis),
    await buildReport({ chainFiles: ["d.csv"] }, { "d.csv": formatDraws(analysis) }),
  ];
  expect([after.quantities, after.divergences]).toEqual([before.quantities, before.divergences]);
});

test("the summary CSV is unrounded, with NA for what does not exist", async () => {
  const report = await buildReport({ values: [1, 2] });
  const [mu] = parse(formatSummaryCsv(report), { columns: true });
  expect(mu).toMatchObject({ quantity: "mu", exact_mean: "NA", rhat: String(report.quantities[0].draws.rhat) });
});

test("names stay text in a spreadsheet", async () => {
  const analysis = await analyzeHostileNames();
  const expected = (await createReport(analysis)).quantities.map(({ name }) => name).with(0, "'=1+1");
  expect(parse(formatSummaryCsv(await createReport(analysis)), { from_line: 2 }).map(([name]) => name)).toEqual(
    expected,
  );
  expect(parse(formatDraws(analysis))[0]).toEqual([...expected, ".chain", ".iteration", ".draw"]);
  expect(["+a", "-a", "@a", " =a", "a;=b"].map(escapeCsv)).toEqual(["'+a", "'-a", "'@a", "' =a", '"a;=b"']);
});

test("names stay text in Markdown", async () => {
  const unescaped = formatSummaryMarkdown(await createReport(await analyzeHostileNames())).replace(/\\./g, "");
  expect(unescaped).not.toMatch(/[<>[\]$]|http:\/\//);
  const rows = unescaped.split("\n").filter((line) => line.startsWith("|"));
  expect(rows.map((row) => row.split("|").length)).toEqual(Array(HOSTILE.length + 2).fill(12));
  expect(["- a", "1. a", "-1.5", "2.5"].map(escapeMarkdown)).toEqual(["\\- a", "1\\. a", "-1.5", "2.5"]);
});

test("names stay text in LaTeX, and numbers are set as mathematics", async () => {
  expect(escapeLatex(HOSTILE[3])).toBe("\\textbackslash{}input\\{x\\}\\&50\\%\\$\\_\\#");
  const rows = formatSummaryLatex(await createReport(await analyzeHostileNames()))
    .split("\n")
    .filter((line) => line.endsWith("\\\\") && !line.startsWith("\\multicolumn"));
  expect(rows.map((row) => row.split(/(?<!\\)&/).length)).toEqual(Array(HOSTILE.length + 1).fill(10));
  expect(formatSummaryLatex(await buildReport({ values: [1.6e-19, 1.61e-19, 1.59e-19, 1.62e-19] }))).toContain(
    "$1.605 \\times 10^{-19}$",
  );
});

test.each([
  ["σ²[α-toco]", "$\\sigma$$^{2}${[}$\\alpha$-toco{]}"],
  ["ΔCO₂ ≥ 5", "$\\Delta$CO$_{2}$ $\\geq$ 5"],
  ["Zu\u0308rich", "Zürich"],
  ["a--b!`", "a-{}-b!\\textasciigrave{}"],
])("%s is written so that pdfLaTeX sets it as typed", (name, written) => {
  expect(escapeLatex(name)).toBe(written);
});

test("no Greek letter is left for pdfLaTeX to stop at", () => {
  const lower = String.fromCodePoint(...Array.from({ length: 25 }, (_, i) => 0x3b1 + i));
  expect(escapeLatex(lower + lower.toUpperCase())).toMatch(/^[ -~]+$/);
});

test("names stay text in the page, which holds all that the same report needs", async () => {
  const name = HOSTILE[1];
  const analysis = await runAnalysis(
    { file: "t.csv", draws: 50 },
    { "t.csv": formatCsv({ [name]: generateNormalSeries(30) }) },
  );
  const page = renderStandalonePage(analysis, ASSETS, "n");
  expect(page).not.toContain("<img");
  expect(page).toContain("default-src 'none'");
  const again = await createReport(new Analysis(unpack(/id="run">(.*?)<\/script>/s.exec(page)[1])));
  expect([again.title, again.quantities]).toEqual([name, (await createReport(analysis)).quantities]);
});

test.each([
  { columns: ["y"] },
  { formula: "y ~ 1", where: "dose > 0" },
  { columns: ["y"], where: "dose > 0" },
  {
    where: "dose > 0",
    logDensity: "sum(-log(s) - (y - m)^2 / (2 * s^2))",
    params: [
      { name: "m", low: -9, high: 15 },
      { name: "s", low: 0.2, high: 20 },
    ],
  },
])("the page names no directory, and holds nothing of the other columns, with %j", async (request) => {
  const rows = [
    "Smith,7771,1",
    "Jones,7772,NA",
    'Brown,"sec"" ret secret",4',
    "Green,7773,2",
    "Black,7774,3",
    "White,7775,5",
    "Total (private),,15",
  ];
  const table = { "/private/t.csv": `patient,dose,y\n${rows.join("\n")}\n` };
  const page = renderStandalonePage(
    await runAnalysis({ file: "/private/t.csv", draws: 20, ...request }, table),
    ASSETS,
    "n",
  );
  expect(page).not.toMatch(/private|patient|Smith|Jones|secret|\b777\d\b/);
});

test("the page holds no draws of an unlisted quantity, and keeps the verdict on it", async () => {
  const trend = generateNormalSeries(2000, 2).map((value, index) => value + index);
  const analysis = await runAnalysis(
    { chainFiles: ["d.csv"], columns: ["a"] },
    { "d.csv": formatCsv({ a: generateNormalSeries(2000), b: trend }) },
  );
  const { verdict, findings } = await createReport(analysis);
  const run = unpack(/id="run">(.*?)<\/script>/s.exec(renderStandalonePage(analysis, ASSETS, "n", findings))[1]);
  expect(run.draws.chains[0].values).not.toContain(trend[5]);
  const pageReport = await createReport(new Analysis(run));
  expect(pageReport.findings.map(({ code }) => code)).toEqual(findings.map(({ code }) => code));
  expect({ ...pageReport.verdict, text: "" }).toEqual({ ...verdict, text: "" });
});

test("the methods paragraph gives the data, model, prior, sampler, seed, diagnostics, version and open findings", async () => {
  const text = await formatMethodsParagraph(
    await runAnalysis({ file: getExamplePath("newcomb.csv"), columns: ["time"], seed: 42 }),
  );
  for (const part of [
    /newcomb\.csv: time; 66 rows/,
    /Normal model/,
    /reference prior/,
    /Gibbs/,
    /seed 42/,
    /R-hat is at most/,
    /Posterior Lens \d/,
    /fits poorly/,
  ]) {
    expect(text).toMatch(part);
  }
});
