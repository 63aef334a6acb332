import { findColumn, getColumnReference, getOnlyNumericColumn } from "../core/io/csv/structure/columns";
import type { TableSpec } from "../core/spec/analysis-spec";
import { createImpliedFormula } from "../core/spec/implied-formula";
import type { RegressionModelSpec } from "../core/spec/regression-spec";
import { getBaseName } from "../core/text/text";
import { getLayoutHints, type Reader, readLayout } from "./table-files";

/** Completes an implied formula that names no response with the only numeric column that has no other role. */
export async function resolveResponse(
  reader: Reader,
  table: TableSpec,
  model: RegressionModelSpec,
): Promise<RegressionModelSpec> {
  const { implied, exposure, weights } = model;
  if (!implied || implied.response !== undefined) return model;
  const names = [...implied.by, exposure, weights].filter((name) => name !== undefined);
  const fileName = getBaseName(table.file);
  const layout = await readLayout(reader, table.file, getLayoutHints({ ...table, by: names }));
  const usedColumns = names.map((name) => findColumn(layout, name, fileName));
  const columns = layout.columns.filter((column) => !usedColumns.includes(column));
  const response = getColumnReference(layout, getOnlyNumericColumn({ ...layout, columns }, fileName));
  return { ...model, formula: createImpliedFormula({ ...implied, response }) };
}
