import { expect, test } from "vitest";
import { allocateColumns } from "../../../src/core/draws/draws";
import { fillRows } from "../../../src/core/samplers/chain";

test.each([3, 100])("stores every second step of width %d in its row and column", (width) => {
  let stepCount = 0;
  const step = (row: Float64Array) => {
    stepCount++;
    row.set(row.map((_, column) => 1000 * column + stepCount));
  };
  const columns = allocateColumns(width, 50);
  const state = new Float64Array(width);
  fillRows(step, state, columns, 2, 0, 37);
  fillRows(step, state, columns, 2, 37, 50);
  expect(columns.values).toEqual(columns.values.map((_, i) => 1000 * Math.floor(i / 50) + 2 * ((i % 50) + 1)));
});
