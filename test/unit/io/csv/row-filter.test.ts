import { expect, test } from "vitest";
import { readTestTable, captureInputError, readColumnValues } from "../../../support/tables";

const TEXT = `supp;dose;day of test;ok;pi;y
OJ;0,5;2024-01-03;true;1;1
 OJ ;2;2024-02-01;false;5;2
VC;1;2024-03-09;true;1;3
;NA;2024-04-01;false;1;4
`;

test.each([
  ['supp == "OJ" && dose >= 1', [2]],
  ["supp != 'OJ'", [3]],
  ['supp == ""', [4]],
  ["DOSE < 1 || y == 4", [1, 4]],
  ["!(dose > 0.5)", [1]],
  ["is_na(dose)", [4]],
  ['`day of test` >= "2024-03"', [3, 4]],
  ["ok", [1, 3]],
  ["ok == false", [2, 4]],
  ["pi > 4", [2]],
])("the filter %s takes the rows for which it is known to hold", async (where, expected) => {
  expect(await readColumnValues(TEXT, { where })).toEqual(expected);
  expect(await readColumnValues(TEXT, { where, chunkBytes: 20 })).toEqual(expected);
});

test.each([
  ['supp == "oj"', /No row .* passes the filter/],
  ["supp == OJ", /position 9: .*no column "OJ".*in quotes/],
  ["supp > 1", /column "supp" holds no numbers.*in quotes/],
])("the filter %s is refused with its cause", async (where, message) => {
  expect((await captureInputError(() => readColumnValues(TEXT, { where }))).message).toMatch(message);
});

test("a row that cannot be judged because of a text cell is listed as skipped", async () => {
  const { account } = await readTestTable("x,y\n1,1\n2,2\n3?,3\n4,4\n5,5\n", { columns: ["y"], where: "x > 1" });
  expect(account).toMatchObject({ takenRows: 3, skipped: 1, textCells: 1, skippedCells: [{ line: 4, text: "3?" }] });
});

test("cells in rows that are filtered out do not count against the column", async () => {
  expect(await readColumnValues("g,y\na,1\nb,<1\nb,lost\na,2\n", { where: 'g == "a"' })).toEqual([1, 2]);
});
