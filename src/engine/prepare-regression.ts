import type { FrameSelection } from "../core/io/csv/plan";
import { collectReadFindings } from "../core/io/csv/read-findings";
import type { ReadDiagnostics } from "../core/io/csv/read-table";
import type { LayoutHints } from "../core/io/csv/structure/layout";
import { sortFindingsBySeverity } from "../core/finding";
import { summarizeSampler } from "../core/models/regression/choose-sampler";
import { listModelColumns } from "../core/models/regression/model-columns";
import { isLinearModel, prepareRegressionData, type RegressionData } from "../core/models/regression/regression-data";
import { getChunkSampleSize } from "../core/models/regression/row-sample";
import { mergeTableSummaries, summarizeFrame } from "../core/models/regression/table-summary";
import type { PreparedRun } from "../core/results/run";
import type { RegressionSpec, TableSpec } from "../core/spec/analysis-spec";
import { getLayoutHints, readDataFrame, type Reader, reduceDataFrames } from "./table-files";
import { readCellSummaries } from "./read-cell-summaries";

export function selectModelColumns(
  table: TableSpec,
  model: RegressionSpec["model"],
): { hints: LayoutHints; select(): FrameSelection } {
  const columns = listModelColumns(model);
  return {
    hints: getLayoutHints({ ...table, success: model.success, columns: columns.map(({ name }) => name) }),
    select: () => ({ columns, where: table.where, rows: table.rows }),
  };
}

/** The linear model streams. Any other holds its rows, which a 0/1 or censored response shows only after streaming. */
async function readRegressionData(
  reader: Reader,
  { data: table, model }: RegressionSpec,
): Promise<{ data: RegressionData; account: ReadDiagnostics }> {
  const { hints, select } = selectModelColumns(table, model);
  if (isLinearModel(model)) {
    const { parts, account } = await reduceDataFrames(reader, table.file, hints, select, (fileBytes) => ({
      name: "regression",
      parameters: { model, sampleSize: getChunkSampleSize(fileBytes) },
    }));
    const summary = mergeTableSummaries(parts, model);
    if (isLinearModel(model, summary)) return { data: prepareRegressionData(model, summary), account };
  }
  const { frame, account } = await readDataFrame(reader, table.file, hints, select);
  const summary = mergeTableSummaries([{ value: summarizeFrame(frame, model), lineOffset: 0 }], model);
  return { data: prepareRegressionData(model, summary, frame), account };
}

export async function prepareRegression(reader: Reader, spec: RegressionSpec): Promise<PreparedRun> {
  const { data, account } = await (spec.model.hasCellSummaries ? readCellSummaries : readRegressionData)(reader, spec);
  return {
    title: spec.model.formula.source.trim(),
    prepared: { kind: "regression", data, sampler: summarizeSampler(data), table: account },
    findings: sortFindingsBySeverity(collectReadFindings(account, spec.data.file)),
  };
}
