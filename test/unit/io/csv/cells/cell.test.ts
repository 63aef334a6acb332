import { expect, test } from "vitest";
import { interpretCell } from "../../../../../src/core/io/csv/cells/cell";

test.each([
  ["12", 12, 12],
  ["+.5", 0.5, NaN],
  ["5.", 5, NaN],
  ["1,5", NaN, 1.5],
  ["-12,3456", NaN, -12.3456],
  ["12,34", NaN, 12.34],
  ["-12.3456", -12.3456, NaN],
  ["0,125", NaN, 0.125],
  ["1234,567", NaN, 1234.567],
  ["1,234", 1234, 1.234],
  ["1.234", 1.234, 1234],
  ["1,234.5", 1234.5, NaN],
  ["1.234.567,5", NaN, 1234567.5],
  ["12,34,567.5", 1234567.5, NaN],
  ["1 234,5", NaN, 1234.5],
  ["1\u202f234", 1234, 1234],
  ["1'234.5", 1234.5, NaN],
  ["1.5E-03", 0.0015, NaN],
  ["1,234e3", NaN, 1234],
  ["1.5D+02", 150, NaN],
  ["−4.5", -4.5, NaN],
  ["2e−2", 0.02, 0.02],
  ["(2.5)", -2.5, NaN],
  ["$(1,200.50)", -1200.5, NaN],
  ["6.25-", -6.25, NaN],
  ["12.5%", 12.5, NaN],
  ["12,5 %", NaN, 12.5],
  ["-$3", -3, -3],
  ["R$ 3,5", NaN, 3.5],
  ["3,50 €", NaN, 3.5],
  ["12 kr", 12, 12],
  ["'007", 7, 7],
  ['="12"', 12, 12],
  ["４．５", 4.5, NaN],
  ["\u200e-3", -3, -3],
])("%s is %d under a decimal point and %d under a decimal comma", (text, point, comma) => {
  expect(interpretCell(text)).toEqual({ kind: "number", point, comma });
});

test.each(["", "NA", "n/a", "#N/A", "NaN", "NULL", "-", "—", "..", "***"])("%j is missing", (text) => {
  expect(interpretCell(text).kind).toBe("missing");
});

// prettier-ignore
test.each([
  "2024-01-03", "31.01.2024", "1/2", "12:30", "0x10", "12abc", "12 kg", '12"', "#DIV/0!", "1e", "e5", "1D3", "10²",
  "1-2", "--5", "(-5)", "1,23,4", "1.2.3", "1 2", "1e999", "Infinity", "$", "1_000", "~5",
])("%j is text, not a number", (text) => {
  expect(interpretCell(text).kind).toBe("text");
});

test.each(["<0.5", "< 0,5", ">100", ">=1e3", "≤2", "<LOD"])("%j is censored", (text) => {
  expect(interpretCell(text).kind).toBe("censored");
});
