import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { range, sum } from "../../../../../src/core/math/arrays";
import { captureInputError, detectTestLayout, readColumnValues, readTestTable } from "../../../../support/tables";

const getValue = (index) => 10 + ((index * 7919) % 1000) / 100;
const createRows = (count, offset = 0) =>
  range(count).map((index) => ({
    text: `plot${offset + index},${getValue(offset + index)}`,
    value: getValue(offset + index),
  }));
const createLines = (role, ...texts) => texts.map((text) => ({ text, role }));
const HEADER = createLines("header", "id,y");
const BLANK = createLines("blank", "");
const sumValues = (rows) => sum(rows.map(({ value }) => value)).toFixed(2);

/** Each gives a file's lines from the rows above and below the oddity. */
const ODDITIES = {
  "a comment": (above, below) => [...HEADER, ...above, ...createLines("comment", "# redone, twice"), ...below],
  "a padded blank row": (above, below) => [...HEADER, ...above, ...createLines("blank", ","), ...below],
  "a rule": (above, below) => [...HEADER, ...above, ...createLines("rule", "-------"), ...below],
  "a repeated header": (above, below) => [...HEADER, ...above, ...HEADER, ...below],
  "a section title": (above, below) => [
    ...HEADER,
    ...above,
    ...BLANK,
    ...createLines("note", "Second day"),
    ...HEADER,
    ...below,
  ],
  "labels that look like notes or statistics": (above, below) => [
    ...HEADER,
    ...above,
    ...["N:P", "pH=5", "#1001", "SE", "Max", "ALL"].map((label) => ({ text: `${label},12.5`, value: 12.5 })),
    ...below,
  ],
  "a subtotal": (above, below) => [
    ...HEADER,
    ...above,
    ...createLines("summary", `North total,${sumValues(above)}`),
    ...below,
  ],
  "aggregates of a benchmark": (above, below) => [
    ...HEADER,
    ...above,
    { text: "BM_sort,11", value: 11 },
    ...createLines("summary", "BM_sort_mean,11", "BM_sort_stddev,0", "BM_sort_cv,0"),
    ...below,
  ],
  "an outdated total": (above) => [...HEADER, ...above, ...createLines("summary", "Total,105000", "Skewness,0.3")],
  "an unlabelled sum": (above) => [...HEADER, ...above, ...BLANK, ...createLines("summary", `,${sumValues(above)}`)],
  "notes below": (above) => [...HEADER, ...above, ...createLines("note", "Source: lab 2, 2024", "Weighed wet,")],
  "a table below": (above, below) => [
    ...HEADER,
    ...above,
    ...BLANK,
    ...createLines("other-table", "site,height", ...below.map(({ text }) => text)),
  ],
  "a table above": (above, below) => [
    ...createLines("other-table", "site,height,width", ...above.map(({ text }) => `${text},1`)),
    ...BLANK,
    ...HEADER,
    ...below,
  ],
  "settings above": (above, below) => [
    ...createLines("note", ...above.map((_, index) => `Setting ${index}:,${index}`)),
    ...HEADER,
    ...below,
  ],
  "prose above": (above, below) => [
    ...createLines("note", ...above.map((_, index) => `Weighed by hand on day ${index}`)),
    ...BLANK,
    ...HEADER,
    ...below,
  ],
};

/** Row counts around the sample, the pending rows, and the blocks of the classifier and of the scanner. */
const rowCount = fc
  .tuple(fc.constantFrom(8, 128, 200, 256, 1170, 8880, 17_100), fc.integer({ min: -5, max: 5 }))
  .map(([boundary, offset]) => boundary + offset);

test.each(Object.entries(ODDITIES))(
  "%s has the same role at any depth",
  async (_, createFile) => {
    const property = fc.asyncProperty(
      rowCount,
      fc.constantFrom(3, 300, 9500),
      fc.constantFrom(undefined, 1000, 70_001),
      fc.constantFrom("\n", "\r\n"),
      async (aboveCount, belowCount, chunkBytes, lineEnd) => {
        const lines = createFile(createRows(aboveCount), createRows(belowCount, aboveCount));
        const content = lines.map(({ text }) => text + lineEnd).join("");
        const { groups, account } = await readTestTable(content, {
          columns: ["y"],
          chunkBytes: content.length > 20_000 && chunkBytes === 1000 ? 20_011 : chunkBytes,
        });
        const roles = lines.map(() => "data");
        for (const { from, to, role } of account.excludedLines) roles.fill(role, from - 1, to);
        expect(roles.findIndex((role, index) => role !== (lines[index].role ?? "data"))).toBe(-1);
        expect([...groups[0].values].join()).toBe(lines.flatMap(({ value }) => value ?? []).join());
        expect(account.excludedLineCount).toBe(lines.filter(({ role }) => role).length);
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 8, endOnFailure: true });
  },
  60_000,
);

describe.each([3, 300, 30_000])("after %i rows", (count) => {
  test.each([
    ["country,2019", "country,2020", "c"],
    ['"country","2019"', '"country","2020"', "c"],
    ["year,yield", "year,2020", ""],
  ])("%s does not pool the rows under %s", async (header, variant, prefix) => {
    const rows = range(count).map((index) => `${prefix}${index + 1},${getValue(index)}`);
    const content = [header, ...rows, variant, ...rows].join("\n");
    const { message } = await captureInputError(() => readTestTable(content, { columns: ["2"], header: 1 }));
    expect(message).toContain(`line ${count + 2}: this row starts like the header`);
  });

  test("a label that equals its column's name is data", async () => {
    const rows = range(count).map((index) => `control,${getValue(index)}`);
    const content = ["treatment,y", ...rows, "treatment,12.5", ...rows].join("\n");
    expect((await readTestTable(content, { columns: ["y"] })).groups[0].values).toHaveLength(2 * count + 1);
  });
});

test.each([3, 300, 10_000])("a damaged row after %i rows is refused with its line", async (count) => {
  const lines = [...HEADER, ...createRows(count), { text: "x,2,5" }, ...createRows(20_000)];
  const { message } = await captureInputError(() => readColumnValues(lines.map(({ text }) => text).join("\n")));
  expect(message).toContain(`line ${count + 2}: this row has 3 fields`);
});

describe("of several tables", () => {
  const text = "plot,y\nA,2.5\nB,2.2\n\nsite,height\nA,159\nB,160\n\nsite,y,z\nA,1,2\nB,3,4\n";

  test("the named column picks one", async () => {
    expect(await readColumnValues(text, { columns: ["height"] })).toEqual([159, 160]);
  });

  test.each([
    [3, 1],
    [5, 5],
    [11, 9],
  ])("the cursor on line %i picks that from line %i", (cursorLine, headerLine) => {
    expect(detectTestLayout(text, { cursorLine })).toMatchObject({ headerLine, hasOtherTables: true });
  });

  test("two that have the column are asked about, and each answer is followed", async () => {
    const { choices } = await captureInputError(() => readColumnValues(text));
    expect(await Promise.all(choices.map(({ change }) => readColumnValues(text, change)))).toEqual([
      [2.5, 2.2],
      [1, 3],
    ]);
  });

  test("one that goes on under its repeated header is read whole", async () => {
    expect(await readColumnValues("plot,y\nA,1\nB,2\n\nsite,z\nA,8\nB,9\n\nplot,y\nC,4\n")).toEqual([1, 2, 4]);
  });
});

test("words between rows without a header could be a header under settings, and are asked about", async () => {
  const text = "a,2.5\nb,3\nc,broken\nd,4\ne,5\nf,7\n";
  const { choices } = await captureInputError(() => readColumnValues(text, { columns: ["2"] }));
  const readings = choices.map(({ change }) => readColumnValues(text, { columns: ["2"], ...change }));
  expect(await Promise.all(readings)).toEqual([
    [4, 5, 7],
    [2.5, 3, 4, 5, 7],
  ]);
});

test("non-detects in the first rows are skipped values, not units", async () => {
  const { account } = await readTestTable(`id,y\nfirst,ND\nsecond,BDL\n${"a,1\nb,2\n".repeat(5)}`, { columns: ["y"] });
  expect(account.skippedCells.map(({ text }) => text)).toEqual(["ND", "BDL"]);
});

test("units may stand under only some names of an aligned table", async () => {
  const { groups, account } = await readTestTable("id  x    y\n         kg\n1   4   2.5\n2   5   3.5\n", {
    columns: ["y"],
  });
  expect([[...groups[0].values], account.excludedLines[1]]).toEqual([[2.5, 3.5], { from: 2, to: 2, role: "units" }]);
});

describe.each([4, 1000])("a row of words after %i rows", (rowCount) => {
  const createTable = (rest) => `site,y\n${"N,2.1\nS,2.9\nN,4.2\nS,5\n".repeat(rowCount / 4)}${rest}`;

  test("is refused as a second header if the values jump there", async () => {
    const { message } = await captureInputError(() => readColumnValues(createTable("plot,mass\nN,101.3\nS,99\n")));
    expect(message).toMatch(new RegExp(`line ${rowCount + 2}: .*second table`));
  });

  test.each(["pump,stopped\nN,3.3\nS,4\n", "N,spilled\nN,101.3\nS,4\n"])("is a skipped value in %j", async (rest) => {
    expect(await readColumnValues(createTable(rest))).toHaveLength(rowCount + 2);
  });
});
