import fc from "fast-check";
import { expect, test } from "vitest";
import { range } from "../../../../src/core/math/arrays";
import { readTestTable, captureInputError } from "../../../support/tables";

async function readGroups(text, options) {
  const { groups } = await readTestTable(text, { columns: ["y"], ...options });
  return groups.map(({ labels, values }) => [labels.join(":"), ...values].join(" "));
}

test("groups come in the order met, at any chunk size", async () => {
  for (const chunkBytes of [1, 5, 9, 100]) {
    expect(await readGroups("g,y\nb,1\na,2\nb,3\nc,4\na,5\n", { by: ["g"], chunkBytes })).toEqual([
      "b 1 3",
      "a 2 5",
      "c 4",
    ]);
  }
});

test("labels that differ only in quotes, outer spaces or Unicode form are one group, and letter case can count", async () => {
  const text = 'g,y\ncafé,1\n cafe\u0301 ,2\n"café\u00a0",3\nCafé,4\n';
  expect(await readGroups(text, { by: ["g"], labelCase: "keep" })).toEqual(["café 1 2 3", "Café 4"]);
});

test("several columns make a group of every combination", async () => {
  expect(await readGroups("g,h,y\na,1,1\na,2,2\nb,1,3\na,1,4\n", { by: ["g", "h"] })).toEqual([
    "a:1 1 4",
    "a:2 2",
    "b:1 3",
  ]);
});

test("a row with no label is skipped and listed, while a dash is a label", async () => {
  const { groups, account } = await readTestTable("g,y\n+,1\n,2\nNA,3\n-,4\n", { columns: ["y"], by: ["g"] });
  expect(groups.map(({ labels }) => labels[0])).toEqual(["+", "-"]);
  expect(account.skippedCells.map(({ line, field }) => `${line}:${field}`)).toEqual(["3:0", "4:0"]);
});

test("several value columns make a group each, and may differ in length", async () => {
  expect(await readGroups("x,y\n1,4\n2,5\n3,\n", { columns: ["y", "x"] })).toEqual([" 4 5", " 1 2 3"]);
});

test("too many groups are refused, whether one chunk or several hold them", async () => {
  const text = `g,y\n${range(501)
    .map((index) => `g${index},1\n`)
    .join("")}`;
  for (const chunkBytes of [500, 1e6]) {
    expect((await captureInputError(() => readGroups(text, { by: ["g"], chunkBytes }))).message).toMatch(
      /over 500 groups/,
    );
  }
});

test("labels of any length stay apart when they differ in one byte, wherever it is", async () => {
  const family = fc.integer({ min: 1, max: 130 }).chain((length) => {
    const label = fc.tuple(fc.nat(length), fc.constantFrom("", "b", "c", "bb"));
    const labels = label.map(([index, change]) => `${"a".repeat(index)}${change}${"a".repeat(length - index)}`);
    return fc.array(labels, { minLength: 2, maxLength: 60, size: "max" });
  });
  const property = fc.asyncProperty(family, async (labels) => {
    const rows = [...labels, ...labels];
    const expected = [...new Set(rows)].map((label) =>
      [label, ...range(rows.length).filter((row) => rows[row] === label)].join(" "),
    );
    const text = `g,y\n${rows.map((label, row) => `${label},${row}\n`).join("")}`;
    expect(await readGroups(text, { by: ["g"] })).toEqual(expected);
  });
  await fc.assert(property, { seed: 5, numRuns: 200 });
});

test("a row with no label is skipped in a later block too", async () => {
  const rows = "a,1\nb,2\n".repeat(20_000);
  const { groups, account } = await readTestTable(`g,y\n${rows},9\n${rows},9\n${rows}`, { columns: ["y"], by: ["g"] });
  expect(groups.map(({ tally }) => [tally.n, tally.mean])).toEqual([
    [60_000, 1],
    [60_000, 2],
  ]);
  expect(account.skipped).toBe(2);
});
