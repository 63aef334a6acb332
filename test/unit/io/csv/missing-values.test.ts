import fc from "fast-check";
import { expect, test } from "vitest";
import { range } from "../../../../src/core/math/arrays";
import { MAX_LISTED_CELLS } from "../../../../src/core/io/csv/skip-log";
import { readTestTable, captureInputError } from "../../../support/tables";

// Once the list of skipped cells is full, missing values are only counted, and short ones are known by their bytes.
const SPELLINGS = ["", "NA", '"NA"', " ", "NaN", "null", "#N/A", "-", "—", '""', "   N/A   "];
const ROWS = 20 * MAX_LISTED_CELLS;

const tables = fc.record({
  seed: fc.integer(),
  spellings: fc.subarray(SPELLINGS, { minLength: 1 }),
  hasText: fc.boolean(),
  lineEnd: fc.constantFrom("\n", "\r\n"),
  chunkBytes: fc.constantFrom(undefined, 50_000),
  options: fc.constantFrom({}, { by: ["g"] }, { where: "x > 2" }, { by: ["g"], where: "x > 2" }, { minus: "x" }),
});

function generateRows({ seed, spellings, hasText }) {
  const digit = fc.constantFrom(...range(10));
  const draws = fc.sample(fc.tuple(digit, digit, digit, fc.constantFrom(...spellings)), { seed, numRuns: ROWS });
  return draws.map(([g, x, y, spelling], index) => ({
    g: index > 20 && g === 0 ? "NA" : `site${g % 2}`,
    x: index > 20 && x === 0 ? spelling : x,
    y: hasText && index === ROWS - 50 ? "NAB" : index > 20 && y < 4 ? spelling : y + 0.5,
  }));
}

test("thousands of missing values are all counted, and every other value is kept", async () => {
  const holds = async (table) => {
    const { by, where, minus } = table.options;
    const rows = generateRows(table);
    const csv = ["g,x,y", ...rows.map(({ g, x, y }) => `${g},${x},${y}`)].join(table.lineEnd);
    const { groups, account } = await readTestTable(csv, {
      columns: ["y"],
      chunkBytes: table.chunkBytes,
      ...table.options,
    });

    const taken = rows.filter(({ x }) => !where || x > 2);
    const kept = taken.filter(
      ({ g, x, y }) => Number.isFinite(y) && (!by || g !== "NA") && (!minus || Number.isFinite(x)),
    );
    expect([account.takenRows, account.skipped, account.textCells]).toEqual([
      taken.length,
      taken.length - kept.length,
      taken.filter(({ y }) => y === "NAB").length,
    ]);
    expect(groups.length).toBe(by ? 2 : 1);
    for (const { labels, values } of groups) {
      const groupRows = kept.filter(({ g }) => !by || g === labels[0]);
      expect([...values].join()).toBe(groupRows.map(({ x, y }) => (minus ? y - x : y)).join());
    }
  };
  await fc.assert(fc.asyncProperty(tables, holds), { seed: 1, numRuns: 40, endOnFailure: true });
});

const gappy = range(ROWS)
  .map((row) => `${row},a,${row > 20 && row % 2 ? "" : 1.5}\n`)
  .join("");

test.each([",,", "# note,,", "Id,G,y", "no.,,", '"no.","",""'])(
  "the filler %s among them is no missing value",
  async (filler) => {
    const head = "id,g,y\nno.,,\n";
    const clean = await readTestTable(head + gappy + gappy, { columns: ["y"] });
    const { account } = await readTestTable(`${head}${gappy}${filler}\n${gappy}`, { columns: ["y"] });
    expect([account.dataRows, account.skipped]).toEqual([clean.account.dataRows, clean.account.skipped]);
  },
);

test.each([
  ["a censored value", "7,a,<2", /line 10002.*censored/],
  ["a header in another order", "y,g,", /line 10002.*another order/],
])("%s among them is still refused", async (_, row, problem) => {
  const { message } = await captureInputError(() =>
    readTestTable(`,g,y\n${gappy}${row}\n${gappy}`, { columns: ["y"] }),
  );
  expect(message).toMatch(problem);
});

test.each([600, ROWS * 2])("notes of the table's width under %i rows are no missing values", async (rowCount) => {
  const rows = range(rowCount).map((row) => `${row},a,${row % 7}.5\n`);
  const text = `id,g,y\n${rows.join("")}${"Measured by Ann in the spring,,\n".repeat(6)}`;
  const { account } = await readTestTable(text, { columns: ["y"] });
  expect([account.dataRows, account.skipped]).toEqual([rowCount, 0]);
});

test.each([600, ROWS * 2])("another table's header under %i rows is no missing value", async (rowCount) => {
  const rows = range(rowCount)
    .map((row) => `k${row},a,${row % 7}.5,${row % 9}\n`)
    .join("");
  const text = `name,g,y,z\n${rows}other,h,,w\n1,a,,5\n2,b,,6\n${rows}`;
  const { account } = await readTestTable(text, { columns: ["y"] });
  expect([account.dataRows, account.skipped]).toEqual([rowCount, 0]);
});
