import { expect, test } from "vitest";
import { captureTableSnapshot, relocateRequest } from "../../../src/engine/relocate";
import { parseRequest, type RequestInput } from "../../../src/index";

const file = "table.csv";
const createContents = (text: string) => new Map([[file, new TextEncoder().encode(text)]]);

async function relocate(input: RequestInput, oldText: string, newText: string) {
  const request = parseRequest({ file, ...input });
  const snapshot = await captureTableSnapshot(request, createContents(oldText));
  return relocateRequest(request, snapshot, createContents(newText), {});
}

const HEADLESS = "1\t10\n2\t20\n3\t60\n4\t70\n";

test.each([
  ["a column is inserted before it", "1\t7\t10\n2\t8\t20\n3\t9\t60\n4\t9\t70\n", "3"],
  ["the columns are swapped", "10\t1\n20\t2\n60\t3\n70\t4\n", "1"],
  ["its first cell is corrected", "1\t11\n2\t20\n3\t60\n4\t70\n", "2"],
  ["the first row is deleted", "2\t20\n3\t60\n4\t70\n", "2"],
  ["the other column is deleted", "10\n20\n60\n70\n", "1"],
])("column 2 is followed when %s", async (_, newText, expected) => {
  expect((await relocate({ columns: ["2"] }, HEADLESS, newText)).columns).toEqual([expected]);
});

test.each([
  ["a column is inserted and the first row deleted", "2\t8\t20\n3\t9\t60\n4\t9\t70\n", 3],
  ["it is deleted", "1\n2\n3\n4\n", 1],
])("column 2 is asked for when %s", async (_, newText, choiceCount) => {
  await expect(relocate({ columns: ["2"] }, HEADLESS, newText)).rejects.toHaveProperty("choices.length", choiceCount);
});

test("a formula and a filter follow their unnamed columns", async () => {
  const input = { formula: "`column 2` ~ `column 1`", where: "`column 2` > 10" };
  const relocated = await relocate(input, HEADLESS, "1\t7\t10\n2\t8\t20\n3\t9\t60\n4\t9\t70\n");
  expect(relocated).toMatchObject({ formula: "`column 3` ~ `column 1`", where: "`column 3` > 10" });
});

test("a header line and rows move together, whatever the line ends", async () => {
  const request = { columns: ["y"], header: 2, rows: [[4, 5]] as [number, number][] };
  const relocated = await relocate(request, "title\r\ny\r\n1\r\n2\r\n3\r\n", "\uFEFFnote\ntitle\ny\n1\n2\n3\n");
  expect(relocated).toMatchObject({ header: 3, rows: [[5, 6]] });
});
