import { expect, test } from "vitest";
import { formatMethodsParagraph } from "../../../src/core/format/methods-paragraph";
import { formatSummaryCsv, formatSummaryLatex, formatSummaryMarkdown } from "../../../src/core/format/summary";
import { formatHtmlTable } from "../../../src/core/format/tables";
import { createReport } from "../../../src/core/results/report";
import { formatSummaryCells, selectReadableQuantities } from "../../../src/core/results/summary-table";
import { formatTextTable } from "../../../src/cli/text-report";
import { buildReport, findQuantity, runAnalysis } from "../../support/analyses";

/** With a million rows each mean is normal, with sd 1. */
const createSummaries = (means) => Object.entries(means).map(([name, mean]) => ({ name, mean, n: 1e6, sd: 1000 }));

test("the probability of being highest is that of the normal order statistics", async () => {
  const { data } = await buildReport({ summaries: createSummaries({ a: 0, b: 1, c: -50 }) });
  // P(b > a) = Φ(1/√2).
  expect(data.groups.map(({ pHighest }) => pHighest)).toEqual([
    expect.closeTo(0.2398, 1.5),
    expect.closeTo(0.7602, 1.5),
    0,
  ]);
  expect(data.groups.map(({ pLowest }) => pLowest)).toEqual([0, 0, 1]);
});

test("the sentence names the largest comparison wherever it stands, and the table has all pairs", async () => {
  const summaries = createSummaries({ a: 0, b: 1, c: 2, d: 3, e: -20 });
  const { answer, resultTables } = await buildReport({ summaries, allPairs: true, relevant: 10, draws: 200 });
  expect(answer[0]).toMatch(/furthest from a is e, with a difference of -20\.0 \(95% interval -22\.8 to -17\.2\)/);
  expect(resultTables[1].rows).toHaveLength(10);
  expect(resultTables[1].rows.at(-1)).toEqual(["e − d", "-23.0", "-25.8 to -20.2", "under 0.1%", "over 99.9%"]);
});

test("a row has one precision, and a ratio over a baseline that may be 0 is left out", async () => {
  const report = await buildReport({
    summaries: [{ name: "a", n: 1e6, mean: 1, sd: 5400 }, ...createSummaries({ b: 3 })],
  });
  expect(formatSummaryCells(findQuantity(report, "mu[a]"))).toMatchObject({
    mean: "1.0",
    sd: "5.4",
    eti: "-9.6 to 11.6",
  });
  expect(selectReadableQuantities(report).map(({ name }) => name)).not.toContain("ratio[b]");
});

test("every requested decision is spelled out, and only for the quantity that the threshold is about", async () => {
  const summaries = createSummaries(
    Object.fromEntries([..."abcdefghijklmnopqrstuvwxyz"].map((name, index) => [name, index])),
  );
  const derive = [{ name: "spread", expression: "2 * sigma[a]" }];
  const report = await buildReport({ summaries, threshold: 5, derive, chains: 1, draws: 50 });
  expect(report.answer.filter((sentence) => sentence.includes("is above 5"))).toHaveLength(25);
  expect(["spread", "sigma[a]"].map((name) => findQuantity(report, name).decision)).toEqual([undefined, undefined]);
});

test("a density's threshold is about its first parameter", async () => {
  const params = ["mu", "sigma"].map((name) => ({ name, low: -6, high: 6 }));
  const { quantities } = await buildReport({ logDensity: "-(mu^2 + sigma^2)/2", params, threshold: 1, draws: 50 });
  expect(quantities.map(({ decision }) => decision?.threshold)).toEqual([1, undefined]);
});

test("each export holds the Bayes factor and the threshold's probability", async () => {
  const analysis = await runAnalysis({ values: [4, 6, 5, 7, 8], threshold: 6, bayesFactor: true, draws: 200 });
  const report = await createReport(analysis);
  const factor = report.bayesFactor.bf10.toPrecision(3);
  for (const text of [
    formatSummaryMarkdown(report),
    formatSummaryLatex(report),
    await formatMethodsParagraph(analysis),
  ]) {
    expect(text).toMatch(/is above 6 is 50\\?%/);
    expect(text).toContain(factor);
  }
  const [headings, row] = formatSummaryCsv(report)
    .split("\n")
    .map((line) => line.split(","));
  expect(["p_above", "bf10"].map((heading) => Number(row[headings.indexOf(heading)]))).toEqual([
    0.5,
    report.bayesFactor.bf10,
  ]);
});

test("labels stay text in a pasted table, and line up in a terminal", async () => {
  const table = {
    headings: ["Group", "n"],
    rows: [
      ["=1+<b>", "1"],
      ["対照群", "2"],
    ],
  };
  expect(formatHtmlTable(table)).toContain("&#39;=1+&#60;b&#62;");
  expect((await formatTextTable(table)).split("\n").slice(1)).toEqual(["=1+<b>  1", "対照群  2"]);
});
