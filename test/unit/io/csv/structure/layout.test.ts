import { describe, expect, test } from "vitest";
import { detectTestLayout, readTestTable, captureInputError, readColumnValues } from "../../../../support/tables";

const Y = [2.5, 13.5, 9];
const CLEAN = "id,y\na,2.5\nb,13.5\nc,9\n";

describe("a table gives the same values as a clean one when it has", () => {
  test.each([
    ["commas", CLEAN],
    ["semicolons", "id;y\na;2.5\nb;13.5\nc;9\n"],
    ["semicolons and decimal commas", "id;y\na;2,5\nb;13,5\nc;9\n"],
    ["tabs", "id\ty\na\t2.5\nb\t13.5\nc\t9\n"],
    ["tabs, decimal commas and commas in names", "name, first\ty\nA, a\t2,5\nB, b\t13,5\nC, c\t9,0\n"],
    ["pipes", "id|y\na|2.5\nb|13.5\nc|9\n"],
    ["single spaces", "id y\na 2.5\nb 13.5\nc 9\n"],
    ["aligned spaces", "  id     y  \n   a   2.5\n   b  13.5 \n   c     9\n"],
    [
      "aligned spaces and labels of several words",
      "the plot    y\nnorth east  2.5\nsouth       13.5\nfar out west  9\n",
    ],
    ["Markdown's bars and rule", "| id | y |\n|:---|---:|\n| a | 2.5 |\n| b | 13.5 |\n| c | 9 |\n"],
    ["Markdown's shortest rule", "|id|y|\n|-|-|\n|a|2.5|\n|b|13.5|\n|c|9|\n"],
    [
      "a Markdown table within prose",
      "# Results\n\nWe saw 3 plots.\n\nid | y\n--- | ---\na | 2.5\nb | 13.5\nc | 9\n\nThat is all.\n",
    ],
    ["psql's rule and row count", " id |  y\n----+-----\n a  | 2.5\n b  | 13.5\n c  | 9\n(3 rows)\n"],
    [
      "MySQL's box",
      "+----+------+\n| id | y    |\n+----+------+\n| a  |  2.5 |\n| b  | 13.5 |\n| c  |    9 |\n+----+------+\n",
    ],
    ["one column", "y\n2.5\n13.5\n9\n"],
    ["one column of decimal commas", "y\n2,5\n13,5\n9\n"],
    ["one column that starts with a whole number", "y\n2,5\n13,5\n9,0\n"],
    ["one column under a title with a comma", "Weights, spring\n\ny\n2.5\n13.5\n9\n"],
    ["one column in a code fence", "```csv\ny\n2.5\n13.5\n9\n```\n"],
    ["Excel's sep= line", "sep=;\r\nid;y\r\na;2.5\r\nb;13.5\r\nc;9\r\n"],
    ["CRLF line ends", CLEAN.replaceAll("\n", "\r\n")],
    ["CR line ends", CLEAN.replaceAll("\n", "\r")],
    ["mixed line ends", "id,y\r\na,2.5\nb,13.5\rc,9\r\n"],
    ["doubled line ends", CLEAN.replaceAll("\n", "\r\r\n")],
    ["no last line end", CLEAN.trim()],
    ["DOS's end-of-file mark", `${CLEAN}\x1a`],
    ["a byte-order mark before a quoted name", '\ufeff"y",id\n2.5,a\n13.5,b\n9,c\n'],
    ["a title", `Spring trial\n${CLEAN}`],
    ["a title padded with separators", `Spring trial,\n,\n${CLEAN}`],
    ["settings of the table's width above it", `Altitude,250\nPlots,3\n\n${CLEAN}`],
    ["settings that touch the header", `Altitude:,250\nPlots:,3\n${CLEAN}`],
    ["more settings than rows", `${"Gain,4\n".repeat(30)}\nid,y,z\na,2.5,1\nb,13.5,1\nc,9,1\n`],
    ["group names above the names", ",Measured,\nid,y,z\na,2.5,1\nb,13.5,1\nc,9,1\n"],
    ["notes below", `${CLEAN}\nWeighed wet\nSource: the lab, 2021\n`],
    ["a padded note right below", `${CLEAN}All plots were weighed wet,\n`],
    ["a dated sentence below", `${CLEAN}\nCounted on May 5, 2024\n`],
    ["a row of units", "id,y\n,kg\na,2.5\nb,13.5\nc,9\n"],
    ["dashes for units", "id,y\n,-\na,2.5\nb,13.5\nc,9\n"],
    [
      "a report in prose above it",
      "Run 7\nMade on 3 May\nby 2 of us, at 20 C\nGain 4 dB\n\nData:  x  y\n  1  2.5\n  2  13.5\n  3  9\n",
    ],
    ["columns aligned with several tabs", "id\t\ty\na\t\t2.5\nlong name\t13.5\nc\t\t9\n"],
    ["single quotes", "'id','y'\n'a','2.5'\n'b','13.5'\n'c','9'\n"],
    ["a table of statistics below", `${CLEAN}\nStatistic,Value\nMean,8.33\nSkewness,-0.5\n`],
    ["a quotation of two lines above it", 'From\n"Wet and\ndry", page two\n\nid y\na 2.5\nb 13.5\nc 9\n'],
    ["comments", '# made by "hand\nid,y\na,2.5\n# redone, twice\nb,13.5\n  # and here\nc,9\n# end\n'],
    ["a comment of another width", "id,y\n1,2.5\n#2,77,wet\n3,13.5\n4,9\n"],
    ["labels that start with a hash", "id,y\n#1,2.5\n#2,13.5\n#3,9\n"],
    ["its names in a comment", "# id,y\n1,2.5\n2,13.5\n3,9\n"],
    ["NumPy's header over spaces", "# x y\n1.0e+00 2.5e+00\n2.0e+00 1.35e+01\n3.0e+00 9.0e+00\n"],
    ["a column named #", "#\ty\n1\t2.5\n2\t13.5\n3\t9\n"],
    ["empty rows", "\n\nid,y\n\na,2.5\n,\nb,13.5\n   \nc,9\n,\n,\n\n"],
    ["a repeated header and units", "id,y\n,kg\na,2.5\nID,Y\n,kg\nb,13.5\n\nid,y\n,kg\nc,9\n"],
    ["R's row names", '"y","z"\n"1",2.5,0\n"2",13.5,0\n"3",9,0\n'],
    ["R's row names and spaces", '"y" "z"\n"a" 2.5 0\n"b" 13.5 0\n"c" 9 0\n'],
    ["R's row names and one name", '"y"\n"1" 2.5\n"2" 13.5\n"3" 9\n'],
    ["R's unnamed first column", '"","y"\n"1",2.5\n"2",13.5\n"3",9\n'],
    ["inch marks", 'id,y\n3" pipe,2.5\nnut,13.5\n5",9\n'],
    ["quoted separators and line breaks", 'id,y\n"a,\n1",2.5\n"say ""b""",13.5\nc,"9"\n'],
    ["a line break in a name", '"plot\nname",y\na,2.5\nb,13.5\nc,9\n'],
    ["spaces around the separators", 'id , y\n"a, b" , 2.5\n "b", 13.5 \nc, " 9 "\n'],
    ["a separator at the end of every line", "id,y,\na,2.5,\nb,13.5,\nc,9,\n"],
    ["a separator at the end of rows only", "id,y\r\na,2.5,\r\nb,13.5,\r\nc,9,\r\n"],
    ["a separator at the end of the header only", "id,y,\na,2.5\nb,13.5\nc,9\n"],
    ["empty columns that one row leaves off", "id,y,,\na,2.5,,\nb,13.5,,\nc,9\n"],
    ["empty columns before it", ",,id,y\n,,a,2.5\n,,b,13.5\n,,c,9\n"],
    ["fields padded with zero bytes", "id,y\na\0\0,2.5\nb\0,13.5\nc,9\0\n"],
    ["a first name that spells Parquet's signature", "PAR1,y\n1,2.5\n2,13.5\n3,9\n"],
    ["a second table of another width", `${CLEAN}\np,q,r\n${"1,2,3\n".repeat(9000)}`],
    ["a second table of the same width", `${CLEAN}\nid,z\na,100\nb,200\n`],
    ["another table before it", `id,z\na,100\nb,200\n\n${CLEAN}`],
  ])("%s", async (_, text) => {
    const { groups, account } = await readTestTable(text, { columns: ["y"] });
    expect([...groups[0].values]).toEqual(Y);
    expect(account.skipped).toBe(0);
  });
});

describe("the header is found without a name to go by, in a table with", () => {
  test.each([
    ["nothing else", CLEAN, 1],
    ["a title and units", "Trial,\nid,y\nname,kg\na,2.5\nb,13.5\nc,9\n", 2],
    ["settings set apart", `Altitude,250\nPlots,3\n\n${CLEAN}`, 4],
    ["settings with colons", `Report:,Weights\nPlots:,3\n${CLEAN}`, 3],
    ["padded settings", "Plots,3,\nid,y,note\na,2.5,x\nb,13.5,x\nc,9,x\n", 2],
    ["pandas' row numbers", ",y\n0,2.5\n1,13.5\n2,9\n", 1],
    ["pandas' numbered columns", ",0\n0,2.5\n1,13.5\n2,9\n", 1],
    ["no header", "a,2.5\nb,13.5\nc,9\n", 0],
    ["a title but no header", "Spring trial results\n\na,2.5\nb,13.5\nc,9\n", 0],
    ["bare numbers", "2.5\n13.5\n9\n", 0],
  ])("%s", async (_, text, line) => {
    const { groups, account } = await readTestTable(text);
    expect([[...groups[0].values], account.layout.headerLine]).toEqual([Y, line]);
  });
});

describe("a header of numbers", () => {
  test.each([
    ["years", "land,2022,2023\na,1,2\nb,3,4\n"],
    ["four digits of one year", "land,2020\na,71.2\nb,68.5\n"],
    ["consecutive integers", "1,2,3\n0.51,0.62,0.58\n0.49,0.66,0.61\n"],
    ["round doses", "0;0,5;1;2,5;10\n4,17;4,81;5,12;6,03;7,44\n4,02;4,66;5,31;6,18;7,29\n"],
  ])("is asked about if %s are all the evidence", async (_, text) => {
    const { choices } = await captureInputError(() => detectTestLayout(text));
    expect(choices.map(({ change }) => change)).toEqual([{ header: 1 }, { header: 0 }]);
    expect([1, 0].map((header) => detectTestLayout(text, { header }).data.line)).toEqual([2, 1]);
  });

  test("is known by an empty corner and consecutive integers together", () => {
    expect(detectTestLayout(",1,2,3\nA,0.51,0.62,0.58\nB,0.49,0.66,0.61\n").headerLine).toBe(1);
  });

  test("is known by the name asked for, and is not data where it is repeated", async () => {
    expect(await readColumnValues("land,2024\na,1\nland,2024\nb,3\n", { columns: ["2024"] })).toEqual([1, 3]);
  });

  test("is not made of a position", async () => {
    expect(await readColumnValues("2,1.5\n3,4.5\n", { columns: ["2"] })).toEqual([1.5, 4.5]);
  });
});

describe("a table is refused, with the line, for", () => {
  test.each([
    ["a short row", "id,y,z\na,1,2\nb,3\nc,5,6\n", /line 3: this row has 2 fields/],
    ["a short first row", "id,y,z\na,1\nb,3,4\nc,5,6\n", /line 2: this row has 2 fields/],
    ["a short first row under a wrapped header", '"i\nd",y,z\na,1\nb,3,4\nc,5,6\n', /line 3: this row has 2/],
    ["a last row that was cut", "id,y,z\na,1,2\nb,3,4\nc,5", /line 4/],
    ["a last row that was cut, with doubled line ends", "id,y,z\n\na,1,2\n\nb,3,4\n\nc,5,6\n\nd,7\n", /line 9/],
    ["a long row", "id,y\na,1\nb,2,5\nc,3\n", /line 3: .*Quote/],
    ["an unquoted comma in the last row", "id,y\na,1\nb,2\nNew York, NY,3\n", /line 4/],
    ["an unquoted decimal comma before an empty field", "id,y,note\na,1,\nb,2,5,\nc,3,\n", /line 3/],
    [
      "unquoted decimal commas in most rows",
      "id,y\n1,3\n2,2,5\n3,4,5\n4,1,5\n",
      /line 1: the header has 2 names|line 3/,
    ],
    ["rows longer than the header", "x,y\n1,2.5,0\n2,3.5,0\n", /line 1: the header has 2 names/],
    ["rows shorter than the header", "x,y,z\n1,2.5\n2,3.5\n", /line 1: the header has 3 names/],
    ["a name too few, among semicolons and decimal commas", "x;y\n1;2,5;3,5\n2;3,5;4,5\n", /the header has 2 names/],
    ["a header repeated in another order", "x,y\n1,2\n3,4\n5,6\n7,8\n9,9\ny,x\n3,4\n", /line 7: .*another order/],
    ["a quote that never closes", 'id,y\na,1\nb,2\n"c,3\nd,4\n', /line 4: a quote/],
    ["a quote that closes in a later row", 'id,y\na,1\n"b,2\nc,3\n"d",4\n', /line 3: a quote/],
    ["a unit after every value", "y\n12 kg\n13 kg\n", /line 2: .*holds no numbers, such as "12 kg"/],
    ["whole lines in quotes", '"id,y"\n"a,2.5"\n', /whole lines are not in quotes/],
    ["no rows", "id,y\n", /no rows/],
    ["nothing but blank lines", "\n \n", /empty/],
  ])("%s", async (_, text, message) => {
    expect((await captureInputError(() => readColumnValues(text))).message).toMatch(message);
  });

  test("a short first row where there is no header", async () => {
    const { message } = await captureInputError(() =>
      readColumnValues("1.5,2\n3.5,4,5\n6.5,7,8\n", { columns: ["1"] }),
    );
    expect(message).toMatch(/line 1: this row has 2 fields/);
  });

  test("a row past the limit on size", async () => {
    const bytes = new Uint8Array(17 * 2 ** 20).fill(97);
    expect((await captureInputError(() => detectTestLayout(bytes))).message).toMatch(/line 1: a row is over 16 MB/);
  });
});

describe("lines such as 1,5 with no header", () => {
  const text = "1,5\n2,25\n";

  test("make us ask whether they are one column or two", async () => {
    const { choices } = await captureInputError(() => readTestTable(text, { columns: ["1"] }));
    expect(choices.map(({ change }) => change.separator)).toEqual(["none", "comma"]);
  });

  test("are read as the user says", async () => {
    expect(await readColumnValues(text, { columns: ["1"], separator: "none" })).toEqual([1.5, 2.25]);
    expect(await readColumnValues(text, { columns: ["1"], separator: "comma" })).toEqual([1, 2]);
  });

  test("are two columns if the second is asked for", async () => {
    expect(await readColumnValues(text, { columns: ["2"] })).toEqual([5, 25]);
  });
});

describe("the header option", () => {
  test("names the line, even under a long preamble", async () => {
    expect(await readColumnValues(`${"k,1\n".repeat(500)}${CLEAN}`, { header: 501 })).toEqual(Y);
  });

  test("makes a row of numbers the header", async () => {
    expect(await readColumnValues("10;20\n1;2\n3;4\n", { header: 1, columns: ["20"] })).toEqual([2, 4]);
  });

  test("says with 0 that there is none", async () => {
    const { account } = await readTestTable("x\n1\n2\n3\n4\n5\n", { header: 0, columns: ["1"] });
    expect([account.dataRows, account.textCells]).toEqual([6, 1]);
  });

  test("is refused for a line that the file does not have", async () => {
    expect((await captureInputError(() => readColumnValues(CLEAN, { header: 9 }))).message).toMatch(/no row on line 9/);
  });
});

test("notes below that hold numbers are counted, so that the user can be told", () => {
  expect(detectTestLayout(`${CLEAN}\nid,z\na,100\nb,200\n`, { asked: ["y"] }).roles.ignoredRecordCount).toBe(2);
});

test("a column is numeric even if only its first rows are filled", () => {
  const { columns } = detectTestLayout(`x,y,z\n1,2,a\n${"3,,b\n".repeat(60)}`);
  expect(columns.map(({ numeric }) => numeric)).toEqual([true, true, false]);
});
