import { expect, test } from "vitest";
import { detectTestLayout, captureInputError } from "../../support/tables";

test.each([
  ["an empty file", "", /is empty/],
  ["a workbook", "PK\x03\x04\x14\0", /spreadsheet.*Save it as CSV/],
  ["an old workbook", "\xD0\xCF\x11\xE0\xA1\xB1", /Excel/],
  ["NetCDF", "\x89HDF\r\n\x1a\n\0", /use inspect/],
  ["an unpacked .rds", "X\n\0\0\0\x03", /\.rds/],
  ["Parquet", "PAR1\x15\x04", /Parquet/],
  ["a PDF", "%PDF-1.7\n1 0 obj", /PDF/],
  ["unknown bytes", "\x7fELF\x02\x01\0\0\x03\0>", /binary/],
  ["a web page saved as .xls", "<html>\n<td> 1 </td>\n<td> 2 </td>\n", /HTML/],
  ["JSON", '[\n {"a": 1, "b": 2},\n {"a": 3, "b": 4}\n]', /JSON/],
])("%s is told apart from a table", async (_, content, message) => {
  expect((await captureInputError(() => detectTestLayout(Buffer.from(content, "latin1")))).message).toMatch(message);
});
