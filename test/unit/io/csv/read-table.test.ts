import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../../src/core/errors";
import { range } from "../../../../src/core/math/arrays";
import { readTestTable, captureInputError, readColumnValues } from "../../../support/tables";

const createTable = (cells) => `id,y\n${cells.map((cell, index) => `r${index},${cell}\n`).join("")}`;

describe("cells that are no numbers", () => {
  test("are skipped and listed with their lines, and an empty one is not zero", async () => {
    const { groups, account } = await readTestTable(createTable([1, "", 2, "NA", 3, "#DIV/0!", 4, 5, 6, '7"', 8, 9]), {
      columns: ["y"],
    });
    expect([...groups[0].values]).toEqual([1, 2, 3, 4, 5, 6, 8, 9]);
    expect(account).toMatchObject({ dataRows: 12, skipped: 4, textCells: 2 });
    expect(account.skippedCells).toEqual([
      { line: 3, field: 1, text: "", kind: "missing" },
      { line: 5, field: 1, text: "NA", kind: "missing" },
      { line: 7, field: 1, text: "#DIV/0!", kind: "text" },
      { line: 11, field: 1, text: '7"', kind: "text" },
    ]);
  });

  test("may be a fifth of the filled cells, and no more", async () => {
    expect(await readColumnValues(createTable([1, 2, "x", 3, 4, "", ""]))).toEqual([1, 2, 3, 4]);
    expect((await captureInputError(() => readColumnValues(createTable([1, 2, "x", 3, "", ""])))).message).toMatch(
      /line 4: .*1 of 4 cells/,
    );
  });

  test("are not taken for units when the first of them recurs", async () => {
    const { message } = await captureInputError(() => readColumnValues("y\nn.d.\n1\nn.d.\n2\nn.d.\n3\n"));
    expect(message).toMatch(/3 of 6 cells/);
  });

  test.each(["inf", "-Infinity", "about 4.17", "4.17*", "12?", "12 kg"])(
    "%s in the first row is a skipped value, and no unit",
    async (text) => {
      const { account } = await readTestTable(createTable([text, ...range(9)]), { columns: ["y"] });
      expect(account.skippedCells).toEqual([{ line: 2, field: 1, text, kind: "text" }]);
    },
  );

  test("a word in the first row is a skipped value if that row's label recurs", async () => {
    const { account } = await readTestTable(
      `group,y\nctrl,lost\n${range(9)
        .map((y) => `ctrl,${y}\n`)
        .join("")}`,
      { columns: ["y"] },
    );
    expect(account.skippedCells).toEqual([{ line: 2, field: 1, text: "lost", kind: "text" }]);
  });

  test.each(["1/s", "1000 t", "10^3/uL", "m2", "mg/100 mL", "g/0.5L", "0-10", "0=no", "PM2.5"])(
    "%s in the first row is a unit",
    async (unit) => {
      const { account } = await readTestTable(createTable([unit, ...range(9)]).replace("r0", ""), { columns: ["y"] });
      expect(account).toMatchObject({ dataRows: 9, skipped: 0 });
    },
  );

  test.each([
    ["first", ["<0.5", ...range(20)], 2],
    ["in the middle", [1, ">100", ...range(20)], 3],
    ["last, after an empty line", [...range(20), "1\n\nz,<0.5"], 24],
  ])("refuse the column if one is censored: %s", async (_, cells, line) => {
    expect((await captureInputError(() => readColumnValues(createTable(cells)))).message).toMatch(
      new RegExp(`line ${line}: .*censored`),
    );
  });

  test("refuse a column that has nothing else", async () => {
    expect((await captureInputError(() => readColumnValues("y\nred\nblue\n"))).message).toMatch(/holds no numbers/);
    expect((await captureInputError(() => readColumnValues("x,y\n1,\n2,NA\n"))).message).toMatch(
      /every cell is missing/,
    );
  });
});

describe("a column is chosen", () => {
  const text = 'id,"Mass\n(g)",y,y,2\na,1,2,3,4\nb,5,6,7,8\n';

  test.each([
    ["by name, letter case and spaces aside", " mass (G) ", [1, 5]],
    ["by position", "4", [3, 7]],
    ["by name before position", "2", [4, 8]],
  ])("%s", async (_, column, expected) => {
    expect(await readColumnValues(text, { columns: [column] })).toEqual(expected);
  });

  test.each([
    ["a repeated name", ["y"], /columns 3 and 4/],
    ["an unknown name", ["w"], /no column "w".*"Mass \(g\)"/],
    ["default among several", [], /4 columns of numbers/],
  ])("but not by %s", async (_, columns, message) => {
    expect((await captureInputError(() => readTestTable(text, { columns }))).message).toMatch(message);
  });
});

test("one column is subtracted from another row by row, where both have a number", async () => {
  const { groups, account } = await readTestTable("x,y\n1,5\n2,\n,7\n4,6\n", { columns: ["y"], minus: "x" });
  expect([[...groups[0].values], account.skipped]).toEqual([[4, 2], 2]);
});

test("a selection takes only its lines, and errors outside them do not matter", async () => {
  const rows = [
    [2, 3],
    [6, 6],
  ];
  expect(await readColumnValues("id,y\na,1\nb,2\nc,<3\nd,4,4\ne,5\nf,6\n", { rows })).toEqual([1, 2, 5]);
});

test("a value that the model cannot have is refused with its line", async () => {
  const { message } = await captureInputError(() =>
    readColumnValues(createTable([1, 2, 0, 3]), { domain: "positive", chunkBytes: 7 }),
  );
  expect(message).toMatch(/line 4: the value is 0/);
});

test("a long column is summed exactly across chunks, while only a selection of it is held", async () => {
  const n = 20_000;
  const text = createTable(range(n).map((index) => 1e9 + index));
  const [{ tally, values }] = (await readTestTable(text, { columns: ["y"], retainValues: false, chunkBytes: 30_000 }))
    .groups;
  expect(tally).toMatchObject({ n, rises: true, falls: false, stepSquares: n - 1 });
  expect(tally.mean).toBeCloseTo(1e9 + (n - 1) / 2, 5);
  expect(tally.sumSquaredDeviations / ((n * (n * n - 1)) / 12)).toBeCloseTo(1, 9);
  expect(tally.fourths / ((n * (n * n - 1) * (3 * n * n - 7)) / 240)).toBeCloseTo(1, 9);
  expect(tally.highest[0]).toEqual({ value: 1e9 + n - 1, line: n + 1 });
  expect(values.length).toBeLessThanOrEqual(4000);
});

describe("any bytes give a result or a message for the user", () => {
  const pieces = [
    "\n",
    "\n",
    "\r",
    ",",
    ",",
    ";",
    "\t",
    "|",
    " ",
    '"',
    "#",
    "y",
    "1",
    "2.5",
    ".",
    "-",
    "é",
    "Total",
    "sep=",
    "<",
  ];
  const options = fc.record(
    {
      columns: fc.constantFrom(["y"], ["1"], ["2"]),
      by: fc.constant(["1"]),
      header: fc.nat(3),
      chunkBytes: fc.integer({ min: 1, max: 40 }),
    },
    { requiredKeys: [] },
  );

  test.each([
    ["random bytes", fc.uint8Array({ maxLength: 80, size: "max" }), 200],
    ["scraps of tables", fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: "max" }), 1500],
  ])(
    "%s",
    async (_, content, numRuns) => {
      const succeedsOrRejectsInput = (bytes, chosen) =>
        readTestTable(bytes, chosen).then(
          ({ groups }) => groups.every(({ values }) => values.every(Number.isFinite)),
          (error) => error instanceof InputError || Promise.reject(error),
        );
      await fc.assert(fc.asyncProperty(content, options, succeedsOrRejectsInput), {
        seed: 5,
        numRuns: numRuns,
      });
    },
    120_000,
  );
});
