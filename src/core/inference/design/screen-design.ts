import { countTermColumns } from "../../formula/coding";
import { range, sum } from "../../math/arrays";
import { detectCensoring } from "./censoring-column";
import { detectClusteredRows } from "./clustered-rows";
import { detectConfounder } from "./confounder";
import { detectDenominator } from "./denominator-column";
import type { DesignIssue } from "./design-issue";
import { type DesignTable, selectTableRows } from "./design-table";
import { detectFrequencies } from "./frequency-column";
import { listPredictorLevels } from "./working-model";

/** The most rows × coefficients² of one least-squares fit. */
const MAX_FIT_OPERATIONS = 1e8;

/** Evenly spaced rows, if the model has too many coefficients for all of them. */
function limitRows(table: DesignTable): DesignTable {
  const { model, frame } = table;
  const levels = listPredictorLevels(table);
  const rowCount = Math.ceil(MAX_FIT_OPERATIONS / (1 + sum(countTermColumns(model.formula, levels))) ** 2);
  if (rowCount >= frame.rowCount) return table;
  return selectTableRows(
    table,
    range(rowCount).map((index) => Math.floor((index * frame.rowCount) / rowCount)),
  );
}

/** What the table's other columns say against the model. It samples nothing. */
export function screenDesign(table: DesignTable, isSample: boolean): DesignIssue[] {
  // These two change what a row means, so the rest waits for their remedy. A sample cannot show that rows are unique.
  const rowIssue = (isSample ? undefined : detectFrequencies(table)) ?? detectDenominator(table);
  if (rowIssue) return [rowIssue];
  const censoring = detectCensoring(table);
  const screened = limitRows({ ...table, others: table.others.filter(({ name }) => name !== censoring?.column) });
  const clustering = detectClusteredRows(screened);
  return [censoring, clustering, detectConfounder(screened, clustering)].filter((issue) => issue !== undefined);
}
