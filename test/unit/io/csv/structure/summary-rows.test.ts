import { describe, expect, test } from "vitest";
import {
  ANY_LABEL,
  mayBeSummaryLabel,
  STATISTIC_BY_WORD,
} from "../../../../../src/core/io/csv/structure/summary-labels";
import { readTestTable, readColumnValues } from "../../../../support/tables";

const ROWS = "id,y\na,10\nb,20\nc,36\n";

describe("a summary row is left out", () => {
  test.each([
    ["as a total", `${ROWS}Total,66\n`, [5]],
    ["after an empty row", `${ROWS},\nGRAND TOTAL:,66\n`, [6]],
    ["as a block of statistics", `${ROWS}Mean,22\nMedian,20\nSD,13.1\nMin,10\nMax,36\nN,3\n`, [5, 6, 7, 8, 9, 10]],
    [
      "as measures of spread",
      `${ROWS}\nVariance,172\nStd. Dev.,13.11\nSE,7.57\nCV (%),59.6\nRange,26\n`,
      [6, 7, 8, 9, 10],
    ],
    ["with its label in any column", "y,id\n10,a\n20,b\n36,c\n66,Sum\n", [5]],
    ["with its label in a column of numbers", "id,y\n1,10\n2,20\n3,36\n\nTotal,66\n", [6]],
    ["in bold Markdown", "| id | y |\n|--|--|\n| a | 10 |\n| b | 20 |\n| c | 36 |\n| **Total** | **66** |\n", [6]],
    ["as subtotals", "id,y\na,10\nb,20\nNorth total,30\nc,36\nSouth total,36\nTotal,66\n", [4, 6, 7]],
    ["as subtotals beside a region called N", "r,id,y\nN,a,10\nN,b,20\nN,Total,30\nS,c,36\nS,Total,36\n", [4, 6]],
    ["with an interval", `${ROWS}Mean,22\n95% CI,32.6\n`, [5, 6]],
    ["as a padded and quoted subtotal", 'id,y\r\na,10\r\nb,20\r\n "North total: ",30\r\nc,36\r\n', [4]],
    ["at the top", "id,y\nTotal,66\na,10\nb,20\nc,36\n", [2]],
  ])("%s", async (_, text, lines) => {
    const { groups, account } = await readTestTable(text, { columns: ["y"], chunkBytes: 11 });
    expect([...groups[0].values]).toEqual([10, 20, 36]);
    expect(account.summaryRows.map(({ line }) => line)).toEqual(lines);
  });

  test("as a subtotal whose label is in a late column", async () => {
    const rows = ["k,10", "k,20", "Subtotal,30", "m,36"].map((row, index) => `${index + 1},u,v,w,${row}\n`);
    expect(await readColumnValues(`id,a,b,c,d,y\n${rows.join("")}`)).toEqual([10, 20, 36]);
  });

  test("as a lone subtotal in a late column, past the first megabyte", async () => {
    const values = Array.from({ length: 90_000 }, (_, index) => 10 + (index % 7));
    const rows = values.map((value, index) => `${index + 1},u,v,w,k,${value}\n`);
    const subtotal = values.slice(0, 80_000).reduce((total, value) => total + value);
    rows.splice(80_000, 0, `0,u,v,w,Subtotal,${subtotal}\n`);
    const { account } = await readTestTable(`id,a,b,c,d,y\n${rows.join("")}`, { columns: ["y"] });
    expect(account.summaryRows.map(({ line }) => line)).toEqual([80_002]);
  });

  test.each(["", '""', " "])(
    "as a lone mean in a late column of a large table, after the first field %j",
    async (id) => {
      const rows = Array.from({ length: 90_000 }, (_, index) => `${index + 1},u,v,w,k,${10 + (index % 4)}\n`);
      rows.splice(80_000, 0, `${id},u,v,w,Mean,11.5\n`);
      const { account } = await readTestTable(`id,a,b,c,d,y\n${rows.join("")}`, { columns: ["y"] });
      expect([account.dataRows, account.summaryRows.map(({ line }) => line)]).toEqual([90_000, [80_002]]);
    },
  );

  test.each([
    ["a sum directly under one column", "y\n10.5\n20.1\n30.2\n12.2\n73\n"],
    ["a mean after a blank line", "y\n10.5\n20.1\n30.2\n12.2\n\n18.25\n"],
  ])("without a label, as %s", async (_, text) => {
    expect(await readColumnValues(text)).toEqual([10.5, 20.1, 30.2, 12.2]);
  });

  test("when it sums terms that were rounded for display", async () => {
    expect(await readColumnValues("id;y\na;10,1\nb;20,1\nc;36,1\nSumme;66,4\n")).toEqual([10.1, 20.1, 36.1]);
  });

  test("even if the model could not have its value", async () => {
    expect(await readColumnValues("id,y\na,1\nb,1\nc,0\nTotal,2\n", { domain: "binary" })).toEqual([1, 1, 0]);
  });
});

describe("a row stays in", () => {
  test.each([
    ["if only its value does", `${ROWS}d,66\n`, [10, 20, 36, 66]],
    ["if it is someone called Max", `${ROWS}Max,36\nEve,3\n`, [10, 20, 36, 36, 3]],
    ["if all its values are one constant", "id,y\na,7\nb,7\nAll,7\nc,7\nAll,7\n", [7, 7, 7, 7, 7]],
    ["if it is the standard treatment", `${ROWS}standard,13\n`, [10, 20, 36, 13]],
    ["if its label names a group, and fits by chance", `${ROWS}media,22\nmedia,5\nmedia,7\n`, [10, 20, 36, 22, 5, 7]],
  ])("%s", async (_, text, expected) => {
    expect(await readColumnValues(text)).toEqual(expected);
  });
});

test("the first look at a label passes every summary's word, whatever follows it", () => {
  const passes = (label, after) =>
    mayBeSummaryLabel(
      new DataView(new TextEncoder().encode(`${label + after}    `).buffer),
      0,
      label.length,
      ANY_LABEL,
    );
  const labels = [...STATISTIC_BY_WORD.keys()].flatMap((word) => [
    word,
    word.toUpperCase(),
    `"${word} (kg)"`,
    `**${word}**`,
  ]);
  for (const after of [",1", ";a", "\t\t", "\r\n"]) expect(labels.filter((label) => !passes(label, after))).toEqual([]);
  expect(["north", "sample", "n12", "meander"].filter((label) => passes(label, ",1"))).toEqual([]);
});
