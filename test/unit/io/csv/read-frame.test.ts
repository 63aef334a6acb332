import fc from "fast-check";
import { expect, test } from "vitest";
import { captureInputError, readTestFrame } from "../../../support/tables";

function listCells({ columns }, name) {
  const { values, codes, levels } = columns.get(name);
  return values ? [...values] : Array.from(codes, (code) => levels[code]);
}

test("a frame holds the complete rows that pass the filter, whatever the chunk size", async () => {
  const row = fc.record({
    g: fc.constantFrom("a", "b", "two\nlines", "c", ""),
    x: fc.option(fc.integer({ min: -50, max: 50 })),
    y: fc.option(fc.integer({ min: 0, max: 40 }).map((value) => value / 4)),
  });
  const property = fc.asyncProperty(
    fc.array(row, { maxLength: 40 }),
    fc.integer({ min: 5, max: 300 }),
    fc.boolean(),
    async (randomRows, chunkBytes, isFiltered) => {
      const rows = [{ g: "b", x: 1, y: 2 }, { g: "a", x: 2, y: 3 }, ...randomRows];
      const text = `id,g,x,y\n${rows.map(({ g, x, y }, id) => `${id},"${g}",${x ?? "NA"},${y ?? ""}\n`).join("")}`;
      const where = isFiltered ? "x > 0" : undefined;
      const { frame, schema, account } = await readTestFrame(
        text,
        { y: "numeric", x: "auto", g: "auto" },
        { chunkBytes, where },
      );
      const taken = rows.filter(({ x }) => !isFiltered || x > 0);
      const expected = taken.filter(({ g, x, y }) => g !== "" && x !== null && y !== null);
      for (const name of ["g", "x", "y"]) expect(listCells(frame, name)).toEqual(expected.map((row) => row[name]));
      expect(schema.get("g").levels).toEqual([...new Set(expected.map(({ g }) => g))]);
      expect(account.skipped).toBe(taken.length - expected.length);
      const lines = text.split("\n");
      expect(Array.from(frame.sourceLines, (line) => rows[parseInt(lines[line - 1])])).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 150 });
});

test.each([
  ["numbers in its first rows only", [...Array(300).fill("1"), ...Array(400).fill("high")], "factor"],
  ["text in its first rows only", [...Array(300).fill("lost"), ...Array(2000).fill("1.5")], "numeric"],
  ["truth values", ["true", "false", "true"], "factor"],
])("the type of a column with %s follows all of its cells", async (_, cells, type) => {
  const text = `y,x\n${cells.map((cell, index) => `${index},${cell}\n`).join("")}`;
  const { frame } = await readTestFrame(text, { y: "numeric", x: "auto" });
  expect(frame.columns.get("x").type).toBe(type);
});

test("censored cells are read only in the column that allows them", async () => {
  const text = "x;y\n1;<0,5\n2;3\n;>7\n4;> 100\n";
  const { frame } = await readTestFrame(text, { x: "numeric", y: "numeric" }, { censored: "y", chunkBytes: 9 });
  expect([listCells(frame, "y"), [...frame.columns.get("y").censoring]]).toEqual([
    [0.5, 3, 100],
    [-1, 0, 1],
  ]);
  expect((await captureInputError(() => readTestFrame(text, { y: "numeric" }))).message).toMatch(/line 2: .*censored/);
  const error = await captureInputError(() => readTestFrame("y\n1\n<LOD\n", { y: "numeric" }, { censored: "y" }));
  expect(error.message).toMatch(/line 3: .*write the limit as a number/);
});

test("a frame of factors alone leaves out a repeated header and blank rows", async () => {
  const { frame } = await readTestFrame("g,rating\na,low\n,\ng,rating\nb,high\n", { rating: "factor", g: "factor" });
  expect(listCells(frame, "rating")).toEqual(["low", "high"]);
});
