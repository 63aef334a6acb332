import { describe, expect, test } from "vitest";
import { getCellRange, findColumnByPosition, parseList } from "../../../../src/core/io/csv/positions";
import { detectTestLayout, captureInputError, createTestSource } from "../../../support/tables";

/** The column at the ‸ in a text. */
function getColumnName(marked, selecting = false) {
  const before = marked.slice(0, marked.indexOf("‸")).replace("\ufeff", "").split(/\r?\n/);
  const text = marked.replace("‸", "");
  const position = { line: before.length, character: before.at(-1).length };
  return findColumnByPosition(createTestSource(text), detectTestLayout(text), position, selecting)?.name;
}

describe("the cursor takes the column that it is in", () => {
  test.each([
    ["at the start of a field", "x,y,z\n1,‸2,3\n4,5,6\n"],
    ["at the end of a field", "x,y,z\n1,2‸,3\n4,5,6\n"],
    ["at the end of a line", "x,y\r\n1,2‸\r\n4,5\r\n"],
    ["in the header, after a byte-order mark", "\ufeffx,‸y,z\n1,2,3\n"],
    ["in an empty cell", "x,y,z\n1,‸,3\n4,5,6\n"],
    ["after a quoted separator", 'x,y,z\n"a,b,c",‸2,3\n'],
    ["after a quoted line break", 'x,y,z\n"a,\nb",2‸,3\nc,4,5\n'],
    ["after characters of several bytes", "x,y,z\n🌱🌱é対,‸2,3\n"],
    ["in a Markdown table", "| x | y |\n|---|---|\n| 1 | ‸2 |\n"],
    ["among aligned spaces", "x     y   z\n1   ‸ 22   3\n"],
    ["in a header over R's row names", '"‸y","z"\n"1",2,3\n"2",4,5\n'],
    ["in NumPy's header", "# x y‸ z\n1 2 3\n4 5 6\n"],
  ])("%s", (_, marked) => expect(getColumnName(marked)).toBe("y"));

  test.each([
    ["a title", "A ti‸tle\nx,y\n1,2\n"],
    ["an empty line", "x,y\n1,2\n‸\n3,4\n"],
    ["a note below", "x,y\n1,2\n\nA no‸te\n"],
    ["the line after the last", "x,y\n1,2\n‸"],
  ])("but none in %s", (_, marked) => expect(getColumnName(marked)).toBeUndefined());
});

test("a selection that starts on a separator means the next column", () => {
  expect(getColumnName("x,y,z\n1‸,2,3\n", true)).toBe("y");
});

test("a cell's range covers its text, and no line end", () => {
  const text = 'x,y\r\n"é\r\nb", oops\r\nc,1\r\nd,2\r\n';
  expect(getCellRange(createTestSource(text), detectTestLayout(text), 2, 1)).toEqual([
    { line: 3, character: 4 },
    { line: 3, character: 8 },
  ]);
});

describe("a selected list", () => {
  test.each([
    "1.5, 2, -4",
    "[1.5,2,-4]",
    "c(1.5, 2, -4)",
    "1.5 2\t-4",
    "1,5; 2; -4",
    "1,5\n2\nNA\n−4\n",
    "1.5,2,\n-4,",
  ])("%j is read", (text) => expect(parseList(text)).toEqual([1.5, 2, -4]));

  test("keeps a number whole across a no-break space", () => {
    expect(parseList("1\u00a0234,5\n2,5")).toEqual([1234.5, 2.5]);
  });

  test.each(["", "a, b", "1, 2, three"])("%j is no list of numbers", (text) => expect(parseList(text)).toBeUndefined());

  test.each(["1,234\n2,345", "1 234,5\n987,25", "100,200,300\n400,500,600", "1.5 2,5"])(
    "%j is not guessed at",
    async (text) => {
      await captureInputError(() => parseList(text));
    },
  );
});
