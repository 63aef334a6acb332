import { describe, expect, test, vi } from "vitest";
import { formatRemedyLines, quoteArgument } from "../../../src/cli/remedy-options";
import { listRemedies } from "../../../src/core/finding";
import { renderStandalonePage } from "../../../src/core/format/page";
import { range } from "../../../src/core/math/arrays";
import { createRandomStream } from "../../../src/core/math/random";
import { pack, unpack } from "../../../src/core/pack";
import { Analysis } from "../../../src/core/results/analysis";
import { createReport } from "../../../src/core/results/report";
import { parseRequest } from "../../../src/core/spec/parse-request";
import { applyRequestChange } from "../../../src/core/spec/request-change";
import { Session } from "../../../src/engine/session";
import { drawPoisson } from "../../fixtures/numerics/alarms";
import { drawIdleColumns, FLAWED, measureDesignAlarms, RANDOMIZED } from "../../fixtures/numerics/designs";
import { buildReport, createSession, findQuantity, formatCsv, getFinding } from "../../support/analyses";

const CODES = ["clustered-rows", "denominator-column", "frequency-column", "censoring-column", "confounder"];
const REQUEST = { file: "t.csv", columns: ["y"], by: ["arm"], chains: 2, draws: 300 };
const [drawLitters, drawPairs, drawExposures, drawConfounded] = Object.values(FLAWED);

const simulate = (scenario, rowCount = 60, seed = 1) => scenario(createRandomStream(seed, 1), rowCount);
const checkTable = (columns, options = {}) => buildReport({ ...REQUEST, ...options }, { "t.csv": formatCsv(columns) });
const listCodes = ({ findings }) => findings.map(({ code }) => code).filter((code) => CODES.includes(code));
const mapColumns = (columns, transform) =>
  Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, transform(values)]));

function shuffleRows(columns) {
  const { uniform } = createRandomStream(9, 1);
  const keys = columns.y.map(uniform);
  const order = range(keys.length).sort((a, b) => keys[a] - keys[b]);
  return mapColumns(columns, (values) => order.map((row) => values[row]));
}

/** Passes the remedy through the form in which a page receives it. */
function applyRemedy(columns, { change }, options = {}) {
  const request = applyRequestChange(parseRequest({ ...REQUEST, ...options }), unpack(pack({ change })).change);
  return buildReport(request, { "t.csv": formatCsv(columns) });
}

function drawSurvival(random, rowCount) {
  const times = range(rowCount).map((row) => Math.exp(2 + 1.5 * (row % 2) + random.normal() / 2));
  const limits = times.map((_, row) => (row % 2 ? 5 + 40 * random.uniform() : 20 + 40 * random.uniform()));
  return {
    y: times.map((time, row) => Math.min(time, limits[row]).toFixed(2)),
    arm: times.map((_, row) => "AB"[row % 2]),
    status: times.map((time, row) => (time > limits[row] ? "alive" : "dead")),
  };
}

const FREQUENCIES = {
  y: ["yes", "no", "yes", "no", "yes", "no", "yes", "no"],
  arm: [..."AABBAABB"],
  town: [..."ccccdddd"],
  people: [30, 70, 60, 45, 33, 64, 52, 41],
};

describe("the screening", () => {
  test.each(Object.entries(RANDOMIZED))("rarely fires on randomized tables: %s", async (_, scenario) => {
    expect(await measureDesignAlarms(scenario, 40, 200)).toBeLessThan(0.05);
  });

  test.each(Object.entries(FLAWED))("nearly always finds, among idle columns, %s", async (name, scenario) => {
    expect(await measureDesignAlarms(scenario, 100, 30, name.split(":")[0])).toBeGreaterThan(0.9);
  });

  test.each(Object.entries(FLAWED))("does not depend on the order of the rows: %s", async (name, scenario) => {
    const columns = simulate(scenario);
    for (const table of [columns, shuffleRows(columns)])
      expect(listCodes(await checkTable(table, { baseline: "A" }))).toEqual([name.split(":")[0]]);
  });

  test("takes neither a copy of the response nor a measurement in whole units for a confounder or denominator", async () => {
    const random = createRandomStream(1, 1);
    const before = range(60).map(() => Math.round(80 + 12 * random.normal()));
    const y = before.map((weight, row) => Math.round(weight - 2 - 3 * (row % 2) + random.normal()));
    const columns = { y, arm: y.map((_, row) => "AB"[row % 2]), before, pounds: y.map((weight) => 2.2 * weight) };
    expect(listCodes(await checkTable(columns))).toEqual([]);
  });
});

describe("a finding", () => {
  test.each([
    ["clustered-rows", drawPairs, "diff[B]"],
    ["denominator-column", drawExposures, "ratio[B]"],
    ["censoring-column", drawSurvival, "ratio[B]"],
    ["confounder", drawConfounded, "diff[B]"],
    ["frequency-column", () => FREQUENCIES, "diff[B]"],
  ])("%s quotes the answer that its remedy gives, and the remedy removes it", async (code, scenario, name) => {
    const columns = simulate(scenario);
    const { message, remedy } = getFinding(await checkTable(columns), code);
    const mended = await applyRemedy(columns, remedy);
    expect(listCodes(mended)).toEqual([]);
    const { exact, draws } = findQuantity(mended, name);
    const quoted = [...message.matchAll(/(-?\d+\.(\d+)) \(/g)].map(([, text, digits]) => [text, digits.length]);
    expect(quoted.some(([text, digitCount]) => Number((exact ?? draws).median.toFixed(digitCount)) === +text)).toBe(
      true,
    );
  });

  test("is an error, with both answers in the headline, only if the conclusion changes", async () => {
    const columns = simulate(drawExposures);
    const changed = await checkTable(columns);
    expect(getFinding(changed, "denominator-column").severity).toBe("error");
    expect(changed.answer).toEqual([expect.stringMatching(/^The mean of y/), expect.stringMatching(/^With hours as/)]);

    const pairs = simulate(drawPairs);
    const unchanged = await checkTable({ ...pairs, y: pairs.y.map((y, row) => y + 5 * (row % 2)) });
    expect([getFinding(unchanged, "clustered-rows").severity, unchanged.answer.length]).toEqual(["warning", 1]);
  });

  test("judges the conclusion against the threshold, which its remedy keeps", async () => {
    const pairs = simulate(drawPairs);
    const columns = { ...pairs, y: pairs.y.map((y, row) => y + 5 * (row % 2)) };
    const { exact } = findQuantity(await checkTable(columns), "diff[B]");
    const threshold = exact.eti[0] + 0.05;
    const finding = getFinding(await checkTable(columns, { threshold }), "clustered-rows");
    expect(finding.severity).toBe("error");
    const mended = await applyRemedy(columns, finding.remedy, { threshold });
    expect(findQuantity(mended, "diff[B]").decision.threshold).toBe(threshold);
  });

  test("about a confounder shows both answers, and is never an error", async () => {
    const report = await checkTable(simulate(drawConfounded));
    expect([getFinding(report, "confounder").severity, report.answer.length]).toEqual(["warning", 2]);
  });

  test("about censoring offers both readings, the one that the labels name first", async () => {
    const finding = getFinding(await checkTable(simulate(drawSurvival)), "censoring-column");
    expect(listRemedies(finding).map(({ change }) => change.rightCensored)).toEqual([
      'status == "alive"',
      'status == "dead"',
    ]);
  });

  test("about frequencies is also raised if they are the response", async () => {
    const options = { columns: ["people"] };
    const { remedy } = getFinding(await checkTable(FREQUENCIES, options), "frequency-column");
    const mended = await applyRemedy(FREQUENCIES, remedy, options);
    expect(findQuantity(mended, "p[B]").exact.mean).toBeCloseTo(112.5 / 199, 10);
  });

  test("about frequencies that are compared by their outcome offers the outcome by another column", async () => {
    const options = { columns: ["people"], by: ["y"] };
    const { remedy, severity, message } = getFinding(await checkTable(FREQUENCIES, options), "frequency-column");
    expect([severity, message]).toEqual(["error", expect.stringContaining('in "B" minus that in "A" is 0.24')]);
    expect(remedy.change).toMatchObject({ columns: ["y"], by: ["arm"], weights: "people", success: "yes" });
  });

  test("about counts that never exceed their trials offers the binomial model", async () => {
    const random = createRandomStream(1, 1);
    const trials = range(20).map((row) => 10 + row);
    const y = trials.map((count) => range(count).filter(() => random.uniform() < 0.6).length);
    const report = await checkTable({ y, arm: y.map((_, row) => "AB"[row % 2]), trials });
    expect(getFinding(report, "denominator-column").remedy.change).toMatchObject({
      model: "binomial",
      trials: "trials",
    });
  });

  test("is raised for a formula model, about the columns that it does not have", async () => {
    const columns = { ...simulate(drawLitters, 100), ...simulate(drawIdleColumns, 100, 2) };
    const options = { columns: undefined, formula: "y ~ arm + height" };
    const { remedy } = getFinding(await checkTable(columns, options), "clustered-rows");
    expect(remedy.change.formula).toBe("y ~ arm + height + (1 | litter)");
    expect(listCodes(await applyRemedy(columns, remedy, options))).toEqual([]);
  });

  test("is printed with the options to type, in which a column's name stays text", async () => {
    const { subject, ...columns } = simulate(drawPairs);
    const finding = getFinding(await checkTable({ ...columns, "o'clock $id": subject }), "clustered-rows");
    const formula = quoteArgument("y ~ arm + (1 | `o'clock $id`)");
    expect(formatRemedyLines(finding, parseRequest(REQUEST))).toEqual([
      `  Allow for o'clock $id: use --formula ${formula} and leave out --column`,
    ]);
    expect(["linux", "win32"].map((platform) => quoteArgument("a'b $c", platform))).toEqual([
      "'a'\\''b $c'",
      "'a''b $c'",
    ]);
  });
});

describe("the other columns", () => {
  test("never fail the analysis or hide another column's finding", async () => {
    const columns = simulate(drawPairs);
    const awkward = {
      long: columns.y.map((_, row) => (row === 30 ? "x".repeat(5000) : "note")),
      marks: columns.y.map((_, row) => (row % 3 ? "1.5" : '"1,5"')),
      codes: columns.y.map((y, row) => (row === 4 ? -999 : row % 7)),
      cases: columns.y.map((_, row) => ["ctrl", "Ctrl", "NA"][row % 3]),
      "back`tick": columns.y.map((_, row) => row % 5),
      empty: columns.y.map(() => ""),
    };
    expect(listCodes(await checkTable({ ...columns, ...awkward }))).toEqual(["clustered-rows"]);
  });

  test("are read in the rows that the analysis takes", async () => {
    const [flawed, sound] = [simulate(drawConfounded), simulate(RANDOMIZED.Normal, 600, 2)];
    const columns = { y: [...flawed.y, ...sound.y], arm: [...flawed.arm, ...sound.arm] };
    const table = {
      ...columns,
      x: [...flawed.x, ...sound.y.map(() => "NA")],
      part: columns.y.map((_, row) => +(row < 60)),
    };
    expect(listCodes(await checkTable(table))).toEqual([]);
    for (const options of [{ where: "part == 1" }, { rows: [[2, 61]] }])
      expect(listCodes(await checkTable(table, options))).toEqual(["confounder"]);
  });

  test("of a large table are sampled from end to end, and the finding says so", async () => {
    const random = createRandomStream(1, 1);
    const hours = range(120_000).map((row) => 1 + Math.round((row < 60_000 ? 9 : 19) * random.uniform()));
    const columns = {
      y: hours.map((exposure) => drawPoisson(2 * exposure, random.uniform())),
      arm: hours.map((_, row) => (row < 60_000 ? "control-group" : "treated-group")),
      hours: hours.map((value) => value + 0.01),
    };
    for (const table of [columns, shuffleRows(columns)]) {
      const { message, severity } = getFinding(await checkTable(table), "denominator-column");
      expect([severity, message]).toEqual(["error", expect.stringMatching(/in a sample of (9\d\d|1,0\d\d) rows/)]);
    }
    const { message } = getFinding(await checkTable(columns, { rows: [[59_902, 60_101]] }), "denominator-column");
    expect(message).not.toContain("sample");
  });
});

test("the options of a wider grid are printed as they are typed", () => {
  const params = ["a", "b"].map((name) => ({ name, low: 0, high: 1 }));
  const remedy = { label: "Widen", change: { params: params.with(0, { name: "a", low: -8, high: 6 }) } };
  expect(formatRemedyLines({ remedy }, parseRequest({ logDensity: "-a^2 - b^2", params }))).toEqual([
    `  Widen: use --param ${quoteArgument("a=-8,6")} --param ${quoteArgument("b=0,1")} and leave out the previous --param`,
  ]);
});

test("a change of burn-in repeats nothing", async () => {
  const session = createSession({ "t.csv": formatCsv(simulate(drawPairs)) });
  const first = await (await session.analyze(parseRequest(REQUEST))).checkDesign();
  const moved = await session.analyze(parseRequest({ ...REQUEST, burnIn: 600, draws: 200 }));
  const analyze = vi.spyOn(Session.prototype, "analyze");
  expect(await moved.checkDesign()).toBe(first);
  expect(analyze).not.toHaveBeenCalled();
  analyze.mockRestore();
});

test("an exported page keeps the findings, and no label of another column", async () => {
  const analysis = await createSession({ "t.csv": formatCsv(simulate(drawSurvival)) }).analyze(parseRequest(REQUEST));
  const page = renderStandalonePage(analysis, { script: "", styles: "" }, "n", [], await analysis.checkDesign());
  expect(page).not.toMatch(/alive|dead/);
  const report = await createReport(new Analysis(unpack(/id="run">(.*?)<\/script>/s.exec(page)[1])));
  expect(getFinding(report, "censoring-column").message).toContain("status");
});
