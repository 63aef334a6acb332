import fc from "fast-check";
import { expect, test } from "vitest";
import { range } from "../../../../../src/core/math/arrays";
import { readColumnValues } from "../../../../support/tables";

// The habits of the layout tests, but combined at random, as real files combine them.

const NEIGHBOURS = {
  id: (row) => String(row + 1),
  plot: (row) => ["north east", "Smith, J.", "plot 7", 'a 3" pipe'][row % 4],
  day: (row) => `${10 + (row % 18)}.01.2024`,
  "dose (mg)": (row, mark) => `${row % 3}${mark}5`,
  remark: (row) => (row % 3 === 1 ? "wet; see 2 below" : ""),
};
const TITLES = [
  [],
  [["Spring trial"]],
  [["Trial 3, spring 2024"], []],
  [["Exported:", "2024-01-03"], ["Rows:", "12"], []],
];
const NOTES = [[], [[], []], [[], ["Weighed wet"]], [["Source: lab 2, 2024"]], [[], ["Checked by", "Ann"]]];

const habits = fc.record({
  cents: fc.array(fc.option(fc.integer({ min: -99_999, max: 999_999 }), { freq: 8 }), { minLength: 3, maxLength: 12 }),
  neighbours: fc.shuffledSubarray(Object.keys(NEIGHBOURS)),
  columnIndex: fc.nat(5),
  separator: fc.constantFrom(",", ";", "\t", "|", ", "),
  mark: fc.constantFrom(".", ","),
  lineEnd: fc.constantFrom("\n", "\r\n"),
  title: fc.constantFrom(...TITLES),
  notes: fc.constantFrom(...NOTES),
  ...Object.fromEntries(
    ["units", "gap", "quotesAll", "padded", "trailing", "named"].map((habit) => [habit, fc.boolean()]),
  ),
});

function write({
  cents,
  neighbours,
  columnIndex,
  separator,
  mark,
  lineEnd,
  title,
  notes,
  units,
  gap,
  quotesAll,
  padded,
  trailing,
}) {
  const names = neighbours.toSpliced(columnIndex, 0, "y");
  const value = (row) => (cents[row] === null ? "NA" : (cents[row] / 100).toFixed(2).replace(".", mark));
  const body = range(cents.length).map((row) =>
    names.map((name) => (name === "y" ? value(row) : NEIGHBOURS[name](row, mark))),
  );
  const unitRows = units ? [names.map((name) => (name === "y" ? "kg" : ""))] : [];
  const rows = [...title, names, ...unitRows, ...(gap ? body.toSpliced(1, 0, []) : body), ...notes];
  const quote = (text) => (quotesAll || text.includes(separator[0]) ? `"${text.replaceAll('"', '""')}"` : text);
  const fields = (row) => (padded ? range(Math.max(row.length, names.length)).map((field) => row[field] ?? "") : row);
  return rows.map((row) => fields(row).map(quote).join(separator) + (trailing ? separator : "") + lineEnd).join("");
}

test("any mixture of ordinary habits gives the values of the clean table", async () => {
  const property = fc.asyncProperty(habits, async (chosen) => {
    const expected = chosen.cents.filter((cents) => cents !== null).map((cents) => cents / 100);
    fc.pre(expected.length > 1);
    const position = String(Math.min(chosen.columnIndex, chosen.neighbours.length) + 1);
    const text = write(chosen);
    expect(await readColumnValues(text, { columns: [chosen.named ? "y" : position], missing: ["none"] }), text).toEqual(
      expected,
    );
  });
  await fc.assert(property, { seed: 7, numRuns: 1000 });
}, 60_000);
