import fc from "fast-check";
import { expect, test } from "vitest";
import { multiplyCountMatrix, stackCountMatrix } from "../../../src/core/math/sparse-matrix";
import { SEEDED } from "../../support/numerics";

function compressRows(rows: number[][]) {
  const entries = rows.map((row) => [...row.entries()].filter(([, value]) => value !== 0));
  return {
    rowStarts: Int32Array.from([0, ...entries.map((_, index) => entries.slice(0, index + 1).flat().length)]),
    columns: Int32Array.from(entries.flat(), ([column]) => column),
    values: Float64Array.from(entries.flat(), ([, value]) => value),
  };
}

test("multiplies stacked matrices, whatever share of their entries is 1", () => {
  const upper = compressRows([
    [1, 1, 2, 1, 1, 1],
    [0, 0, 0, 0, 0, 0],
  ]);
  const lower = compressRows([[3, 0, 1, 0, 0, 4]]);
  const product = new Float64Array(3).fill(NaN);
  multiplyCountMatrix(stackCountMatrix([upper, lower], 6), Float64Array.of(1, 10, 100, 1e3, 1e4, 1e5), product);
  expect([...product]).toEqual([111_211, 0, 400_103]);
});

test("equals the dense product for rows of any length, with columns on both sides of a panel's end", () => {
  const columnCount = 2 * 65_535 + 2;
  const vector = Float64Array.from({ length: columnCount }, (_, column) => column + 1);
  const column = fc.oneof(fc.nat(columnCount - 1), fc.constantFrom(0, 65_534, 65_535, 65_536, columnCount - 1));
  const entry = fc.tuple(column, fc.constantFrom(1, 2, 3, -0.5));
  const property = fc.property(fc.array(fc.array(entry), { minLength: 1 }), (rows) => {
    const matrix = {
      rowStarts: Int32Array.from({ length: rows.length + 1 }, (_, index) => rows.slice(0, index).flat().length),
      columns: Int32Array.from(rows.flat(), ([index]) => index),
      values: Float64Array.from(rows.flat(), ([, value]) => value),
    };
    const product = new Float64Array(rows.length).fill(NaN);
    multiplyCountMatrix(stackCountMatrix([matrix], columnCount), vector, product);
    expect([...product]).toEqual(
      rows.map((row) => row.reduce((total, [index, value]) => total + value * vector[index], 0)),
    );
  });
  fc.assert(property, SEEDED);
});
