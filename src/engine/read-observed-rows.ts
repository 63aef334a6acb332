import { InputError } from "../core/errors";
import { findColumn } from "../core/io/csv/structure/columns";
import { LIMITS } from "../core/limits";
import { sum } from "../core/math/arrays";
import type { PreparedGroups } from "../core/models/groups/prepare-groups";
import { convertGroupsToRows, convertWeightedFrameToRows } from "../core/models/log-likelihood/group-rows";
import { createRegressionRows } from "../core/models/log-likelihood/regression-rows";
import type { ObservedRows } from "../core/models/log-likelihood/row-likelihood";
import { getFittedModel, type PreparedModel } from "../core/models/prepared-model";
import type { PreparedRegression } from "../core/models/regression/fit-regression";
import { listModelColumns } from "../core/models/regression/model-columns";
import type { FitSpec, GroupDataSpec, TableSpec } from "../core/spec/analysis-spec";
import { formatInteger } from "../core/text/text";
import { selectModelColumns } from "./prepare-regression";
import { readGroupData } from "./read-data";
import { readWeightedFrame } from "./read-weighted-groups";
import { readDataFrame, type Reader } from "./table-files";

function checkRowLimit(rowCount: number): void {
  if (rowCount <= LIMITS.looRows) return;
  throw new InputError(
    `Leave-one-out takes at most ${formatInteger(LIMITS.looRows)} rows, and there are ${formatInteger(rowCount)}. Filter the rows.`,
  );
}

async function readRegressionRows(
  reader: Reader,
  table: TableSpec,
  { data }: PreparedRegression,
): Promise<ObservedRows> {
  checkRowLimit(data.rowCount);
  const { hints, select } = selectModelColumns(table, data.model);
  const { frame, account } = await readDataFrame(reader, table.file, hints, select);
  const { field } = findColumn(account.layout, listModelColumns(data.model)[0].name, table.file);
  return createRegressionRows(data, frame, field);
}

async function readGroupRows(reader: Reader, spec: GroupDataSpec, { data }: PreparedGroups): Promise<ObservedRows> {
  if (spec.kind === "weightedTable") {
    checkRowLimit(data.table?.takenRows ?? 0);
    const { frame, job } = await readWeightedFrame(reader, spec);
    return convertWeightedFrameToRows(data, frame, job);
  }
  checkRowLimit(sum(data.groups.map(({ n }) => n)));
  const holdsAllValues = data.groups.every(({ n, sample }) => sample?.values.length === n);
  const { groups } = holdsAllValues ? data : await readGroupData(reader, spec, { retainValues: true });
  return convertGroupsToRows(data, groups);
}

/** The rows that `prepared` was fitted to. Most models keep only their statistics, so the table is read again. */
export async function readObservedRows(reader: Reader, spec: FitSpec, prepared: PreparedModel): Promise<ObservedRows> {
  // A cell such as <0.5 turns a model of groups into a formula model.
  const table = (spec.kind === "groups" && "table" in spec.data ? spec.data.table : spec.data) as TableSpec;
  const rows = await (prepared.kind === "regression"
    ? readRegressionRows(reader, table, prepared)
    : readGroupRows(reader, spec.data as GroupDataSpec, prepared as PreparedGroups));
  const { weights, lines } = rows.identity;
  if ((weights ? sum(weights) : lines.length) === getFittedModel(prepared, spec.summary.comparison).observations?.n)
    return rows;
  throw new InputError("The table has changed since the model was fitted. Run the analysis again.");
}
