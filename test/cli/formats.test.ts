import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { range } from "../../src/core/math/arrays";
import { createTempDirectory, formatCsv, generateNormalSeries, getFinding, getFixturePath } from "../support/analyses";
import { runCli, runCliExpectingError, runCliJson } from "../support/command";

const getPath = (name) => getFixturePath(`formats/${name}`);
const toArguments = (file, options) => ["analyze", file, "--draws", "200", ...options.split(" ").filter(Boolean)];
const analyze = (file, options = "") => runCliJson(toArguments(file, options));
const analyzeExpectingError = (file, options = "") => runCliExpectingError(toArguments(file, options));
const listGroups = ({ data }) => data.groups.map(({ name, n, mean }) => [name, n, mean]);
const closeTo = (value) => expect.closeTo(value, 10);

function writeFiles(files) {
  const getTempPath = createTempDirectory();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(getTempPath(name)), { recursive: true });
    writeFileSync(getTempPath(name), content);
  }
  return getTempPath;
}

describe("a workbook", () => {
  const file = getPath("trial.xlsx");

  test("is read from the sheet with the named columns, with roles, merged labels and cell addresses", () => {
    const report = analyze(file, "--column yield --by plot");
    expect(listGroups(report)).toEqual([
      ["A & B", 3, closeTo(990.734 / 3)],
      ['C "wet"', 2, 5.25],
    ]);
    expect(report.description.source).toBe("trial.xlsx, sheet Harvest: yield by plot");
    expect(getFinding(report, "skipped-cells").message).toContain('"#DIV/0!" (Harvest!B7)');
    expect(getFinding(report, "totals-row").message).toContain("Harvest!B10");
  });

  test("has dates that are not numbers, and formatted numbers that are", () => {
    expect(analyzeExpectingError(file, "--column sown")).toMatch(/Harvest!C4: .*no numbers, such as "2024-03-01"/);
    expect(analyze(file, "--column share").data.mean).toEqual(closeTo(3.5 / 6));
  });

  test("keeps its numbers whichever decimal mark its text cells have", () => {
    expect(analyzeExpectingError(file, "--column stored")).toContain("3,5 in Harvest!D5");
    expect(analyze(file, "--column stored --decimal comma").data.mean).toEqual(closeTo(21.859 / 6));
  });

  test("asks which sheet is meant", () => {
    expect(analyzeExpectingError(file, "--column height")).toMatch(/2 sheets[^]*--sheet .Year 2/);
    expect(runCliJson(["analyze", file, "--sheet", "year 2"]).data.mean).toBe(4);
    expect(runCliExpectingError(["analyze", file, "--sheet", "Year 2", "--model", "lognormal"])).toContain(
      "'Year 2'!C4",
    );
    expect(analyzeExpectingError(file, "--sheet Other")).toContain('Its sheets are "Notes"');
  });

  test("is refused if it is cut short, or spans too many cells", () => {
    const getTempPath = writeFiles({ "cut.xlsx": readFileSync(file).subarray(0, 3000) });
    expect(analyzeExpectingError(getTempPath("cut.xlsx"))).toContain("damaged or incomplete");
    expect(analyzeExpectingError(getPath("stray-cell.xlsx"))).toContain("Sheet!XFD100000");
  });
});

describe("Parquet", () => {
  const rows = range(21_000);
  const csv = formatCsv({
    arm: rows.map((i) => (i % 101 === 100 ? "" : "abc"[i % 3])),
    y: rows.map((i) => (i % 97 === 96 ? "" : ((i * i) % 53) / 8 + (i % 3))),
    dose: rows.map((i) => i % 7),
    cured: rows.map((i) => i % 5 < 2),
    text: rows.map((i) => i % 11),
  });
  const summarize = ({ data, quantities }) => [
    data.n,
    data.skipped,
    data.mean,
    data.sd,
    ...quantities.slice(0, 3).map(({ draws }) => draws.median),
  ];

  test.each([
    ["rows-pyarrow.parquet", "--column y --by arm --where dose>1 --missing 2"],
    ["rows-pyarrow.parquet", "--formula y~arm+dose+cured+text"],
    ["rows-polars.parquet", "--formula y~arm*dose"],
    ["rows-polars.parquet", "--column cured --by dose"],
    ["rows-gzip-v2.parquet", "--column y --minus dose"],
    ["rows-total.parquet", "--column y"],
    ["rows-subtotal.parquet", "--column y"],
  ])("%s gives the result of the same rows as CSV, with %s", (name, options) => {
    const expected = summarize(analyze(writeFiles({ "rows.csv": csv })("rows.csv"), options));
    expect(summarize(analyze(getPath(name), options))).toEqual(expected.map(closeTo));
  });

  test("names a row from 1, across row groups", () => {
    const message = analyzeExpectingError(getPath("rows-pyarrow.parquet"), "--column dose --model lognormal");
    expect(message).toContain("rows-pyarrow.parquet, row 1:");
    expect(getFinding(analyze(getPath("rows-total.parquet"), "--column y"), "totals-row").message).toContain(
      "row 21001",
    );
  });

  test("keeps decimals, 64-bit labels, unsigned integers, dates, times and structs", () => {
    const file = getPath("types.parquet");
    expect(analyze(file, "--column price").data).toMatchObject({ n: 3, skipped: 1, mean: closeTo(988.134 / 3) });
    expect(listGroups(analyze(file, "--column count --by id --by day --by clock"))).toEqual([
      ["1152921504606846977:2024-01-01:09:30:00", 2, 1.5],
      ["1152921504606846978:2024-01-02:17:00:00", 2, 2_000_000_001.5],
    ]);
    expect(analyze(file, "--column timing.total").data).toMatchObject({ n: 2, mean: 3 });
    expect(analyzeExpectingError(file, "--column day")).toContain("holds no numbers");
  });

  test("is refused without its footer", () => {
    const getTempPath = writeFiles({ data: readFileSync(getPath("types.parquet")).subarray(0, 500) });
    expect(analyzeExpectingError(getTempPath("data"))).toContain("incomplete");
  });
});

describe("JSON", () => {
  const records = [
    '{"id": 9007199254740993, "t": {"ms": 1.234}}',
    '{"t": {"ms": 987}, "id": 9007199254740993}',
    '{"id": 9007199254740992, "t": {"ms": NaN}}',
    '{"id": 9007199254740992, "t": {"ms": 2}, "note": "a, \\"b\\"\\n"}',
    '{"id": 9007199254740992, "t": {"ms": 3}}',
  ];

  test.each([
    ["lines", `\uFEFF${records.join("\r\n")}\r\n`],
    ["an array", `[\n${records.join(",\n")}\n]`],
    ["an object with one array", `{"count": 5, "items": [${records}]}`],
    ["compressed lines", gzipSync(records.join("\n"))],
  ])("is read as %s, whatever the extension", (_, content) => {
    const report = analyze(writeFiles({ "data.txt": content })("data.txt"), "--column t.ms --by id");
    expect(listGroups(report)).toEqual([
      ["9007199254740993", 2, closeTo(494.117)],
      ["9007199254740992", 2, 2.5],
    ]);
    expect(getFinding(report, "skipped-cells").message).toContain("(record 3)");
  });

  test("finds a key that first appears after a megabyte", () => {
    const text = `${`{"x": 1, "padding": "${"p".repeat(100)}"}\n`.repeat(12_000)}{"y": 2}\n{"y": 5}\n`;
    expect(analyze(writeFiles({ "late.jsonl": text })("late.jsonl"), "--column y").data).toMatchObject({
      n: 2,
      mean: 3.5,
    });
  });

  test("names a line that is not an object", () => {
    const getTempPath = writeFiles({ "cut.jsonl": '{"x": 1}\n{"x": 2}\n\n{"x":' });
    expect(analyzeExpectingError(getTempPath("cut.jsonl"))).toContain("cut.jsonl, line 4:");
  });
});

test("gzip files of draws are unpacked, and a truncated one is refused", () => {
  const text = formatCsv({ a: generateNormalSeries(400, 1), b: generateNormalSeries(400, 2) });
  const getTempPath = writeFiles({
    "a.csv": text,
    "a.csv.gz": gzipSync(text),
    "cut.gz": gzipSync(text).subarray(0, 2000),
  });
  const [plain, packed] = ["a.csv", "a.csv.gz"].map((name) => runCliJson(["inspect", getTempPath(name)]).quantities);
  expect(packed).toEqual(plain);
  expect(analyzeExpectingError(getTempPath("cut.gz"), "--column a")).toContain("incomplete gzip");
});

describe("a directory of parts", () => {
  const parts = {
    "out/_SUCCESS": "",
    "out/.part-0.csv.crc": "crc",
    "out/site=A%2F1/part-0.csv": "y,note\n1,a\n2,b",
    "out/site=A%2F1/part-1.csv": "y,note\n",
    "out/site=B/part-0.csv.gz": gzipSync('y,note\r\n4,"two\nlines"\r\n,c\r\n8,d\r\n'),
  };

  test("is one table, with partition columns and each part's own lines", () => {
    const report = analyze(writeFiles(parts)("out/"), "--column y --by site");
    expect(listGroups(report)).toEqual([
      ["A/1", 2, 1.5],
      ["B", 2, 6],
    ]);
    expect(getFinding(report, "skipped-cells").message).toContain("line 4 of site=B/part-0.csv.gz");
  });

  test("may hold Parquet", () => {
    const bytes = readFileSync(getPath("rows-polars.parquet"));
    const getTempPath = writeFiles({ "out/k=1/part-0.parquet": bytes, "out/k=2/part-0.parquet": bytes });
    expect(listGroups(analyze(getTempPath("out"), "--column cured --by k"))).toEqual([
      ["1", 21_000, closeTo(0.4)],
      ["2", 21_000, closeTo(0.4)],
    ]);
  });

  test("can be saved, and a changed part is noticed", () => {
    const getTempPath = writeFiles(parts);
    const saved = getTempPath("a.posterior.json");
    runCli(["analyze", getTempPath("out"), "--column", "y", "--save", saved]);
    expect(runCliJson(["run", saved]).data.n).toBe(4);
    writeFileSync(getTempPath("out/site=B/part-1.csv"), "y,note\n5,e\n");
    expect(runCliExpectingError(["run", saved])).toContain("have changed");
  });

  test.each([
    [{ "out/part-0.csv": "x,y\n1,2\n3,4\n", "out/part-1.csv": "y,x\n1,2\n" }, "another header"],
    [{ "out/part-0.csv": "x\n1\n3\n", "out/_temporary/0": "" }, "still being written"],
    [{ "out/part-0.csv": "x\n1\n3\n", "out/_delta_log/0.json": "" }, "Delta table"],
  ])("is refused if its parts are not one finished table (%#)", (files, message) => {
    expect(analyzeExpectingError(writeFiles(files)("out"), "--column x")).toContain(message);
  });
});
