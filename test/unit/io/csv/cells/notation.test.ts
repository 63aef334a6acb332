import { describe, expect, test } from "vitest";
import { readTestTable, captureInputError, readColumnValues } from "../../../../support/tables";

describe("the decimal mark", () => {
  test.each([
    ["is a comma if one value cannot be grouped", "y\n1,234\n0,125\n", [1.234, 0.125]],
    ["is a point if one value has both marks", 'id,y\na,"1,234"\nb,"2,000.5"\n', [1234, 2000.5]],
    ["is a comma if one value has both the other way", "id;y\na;1.234\nb;2.000,5\n", [1234, 2000.5]],
    ["is a comma by default among semicolons", "id;y\na;1,234\nb;2,345\n", [1.234, 2.345]],
    ["is a point by default elsewhere", "id\ty\na\t1.234\nb\t2.345\n", [1.234, 2.345]],
    ["is settled by another column's points", "x;y\n0.5;1,234\n1.5;2,345\n", [1234, 2345]],
    ["is settled by another column's commas", "x\ty\n0,5\t1,234\n1,5\t2,345\n", [1.234, 2.345]],
    ["is not settled by a column of dates", "x;y\n31.01.2024;1,234\n01.02.2024;2,345\n", [1.234, 2.345]],
    ["is not settled by a column of lists", 'x,y\n"1,2",5.120\n"1,2,3",4.873\n4,1.000\n', [5.12, 4.873, 1]],
    ["may differ between columns", "x;y\n0.5;1,5\n1.5;2,5\n", [1.5, 2.5]],
  ])("%s", async (_, text, expected) => {
    expect(await readColumnValues(text)).toEqual(expected);
  });

  test("is decided from the whole column, not from its first rows", async () => {
    const values = await readColumnValues(`id;y\n${"a;1,250\n".repeat(3000)}b;1,250.5\n`, { chunkBytes: 5000 });
    expect([values[0], values.at(-1)]).toEqual([1250, 1250.5]);
  });

  test.each([
    ["commas that could group, in one column", "y\n1,234\n12,000\n", /line 2: the mark in 1,234/],
    ["points that could group, among semicolons", "id;y\na;7\nb;1.234\n", /line 3: the mark in 1.234/],
    ["both marks as decimals", "id;y\na;1.5\nb;2,5\n", /1\.5 on line 2, but 2,5 on line 3/],
    ["one point among commas that the next column shows to be decimal", "x;y\n0,5;1,234\n1,5;3.5\n", /3\.5 on line 3/],
  ])("is asked for with %s", async (_, text, message) => {
    const error = await captureInputError(() => readColumnValues(text));
    expect(error.message).toMatch(message);
    expect(error.choices.map(({ change }) => change)).toEqual([{ decimal: "point" }, { decimal: "comma" }]);
  });

  test("is the user's, once given", async () => {
    expect(await readColumnValues("y\n1,234\n12,000\n", { decimal: "point" })).toEqual([1234, 12000]);
    expect(await readColumnValues("y\n1,234\n12,000\n", { decimal: "comma" })).toEqual([1.234, 12]);
  });
});

describe("true and false", () => {
  test("are 1 and 0 in a column of nothing else", async () => {
    expect(await readColumnValues("id,y\na,TRUE\nb,false\nc,\nd,True\n")).toEqual([1, 0, 1]);
  });

  test("are text among numbers, however late the numbers come", async () => {
    const { account } = await readTestTable(`y\n${"true\n".repeat(300)}${"2\n".repeat(3000)}`);
    expect(account.textCells).toBe(300);
  });
});
