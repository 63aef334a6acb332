import type { DataFrame, NumericColumn } from "../../data/data-frame";
import { selectRows } from "../../data/frame-operations";
import { RESPONSE_INDEX } from "../../formula/formula";
import { LineError } from "../../io/source";
import { range } from "../../math/arrays";
import type { RegressionModelSpec } from "../../spec/regression-spec";

/** Keys in the frame of a table of cells. */
export const CELL_SIZE_KEY = "(n)";
export const CELL_SD_KEY = "(sd)";
/** Stands for a missing sd, which a cell of one row may have. */
export const MISSING_SD = -1;

/**
 * Two weighted rows for each cell, with the cell's n, mean and sum of squares. A normal likelihood depends on the rows
 * only through those, so the posterior is that of the original rows.
 */
export function expandCells(cells: DataFrame, { formula }: RegressionModelSpec, fileName: string): DataFrame {
  const { expression } = formula.variables[RESPONSE_INDEX];
  const responseKey = expression.type === "name" ? expression.name : "";
  const rows = selectRows(
    cells,
    range(2 * cells.rowCount).map((row) => row >> 1),
  );
  const [response, weights, sds] = [responseKey, CELL_SIZE_KEY, CELL_SD_KEY].map(
    (key) => (rows.columns.get(key) as NumericColumn).values,
  );
  for (let row = 0; row < rows.rowCount; row += 2) {
    const [n, sd] = [weights[row], sds[row]];
    if (!(Number.isInteger(n) && n >= 0 && (sd >= 0 || n < 2)))
      throw new LineError(
        fileName,
        rows.sourceLines[row],
        "n must be a whole number, and with n above 1, sd must be a number from 0.",
      );
    const lowerCount = Math.floor(n / 2);
    const upperCount = n - lowerCount;
    [weights[row], weights[row + 1]] = [lowerCount, upperCount];
    if (n < 2) continue;
    response[row] -= sd * Math.sqrt(((n - 1) / n) * (upperCount / lowerCount));
    response[row + 1] += sd * Math.sqrt(((n - 1) / n) * (lowerCount / upperCount));
  }
  return rows;
}
