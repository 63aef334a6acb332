import { RESPONSE_INDEX } from "../core/formula/formula";
import { InputError } from "../core/errors";
import type { FrameSelection } from "../core/io/csv/plan";
import type { ReadDiagnostics } from "../core/io/csv/read-table";
import type { Layout } from "../core/io/csv/structure/layout";
import { findStatisticColumn } from "../core/models/groups/group-inputs";
import { CELL_SD_KEY, CELL_SIZE_KEY, expandCells, MISSING_SD } from "../core/models/regression/cell-summaries";
import { listModelColumns } from "../core/models/regression/model-columns";
import { prepareRegressionData, type RegressionData } from "../core/models/regression/regression-data";
import { mergeTableSummaries, summarizeFrame, type TableSummary } from "../core/models/regression/table-summary";
import type { DataFrame } from "../core/data/data-frame";
import type { RegressionSpec } from "../core/spec/analysis-spec";
import { getBaseName, quoteText } from "../core/text/text";
import { getLayoutHints, readDataFrame, type Reader } from "./table-files";

/** A formula model of a table with n, a mean and sd for each cell. The formula's response is the column of means. */
export async function readCellSummaries(
  reader: Reader,
  { data: table, model: requestedModel }: RegressionSpec,
): Promise<{ data: RegressionData; account: ReadDiagnostics }> {
  const fileName = getBaseName(table.file);
  const columns = listModelColumns(requestedModel).map(({ name, type }) => ({ name, type }));
  const select = (layout: Layout): FrameSelection => {
    const [size, sd] = (["n", "sd"] as const).map((statistic) => findStatisticColumn(layout, statistic, fileName).name);
    const { expression, label } = requestedModel.formula.variables[RESPONSE_INDEX];
    if (expression.type !== "name" || [size, sd].includes(expression.name))
      throw new InputError(
        `With a table of summaries, the response is its column of means, and not ${quoteText(label)}. Write mean ~ …`,
      );
    return {
      columns: [
        ...columns,
        { name: size, key: CELL_SIZE_KEY, type: "numeric" },
        { name: sd, key: CELL_SD_KEY, type: "numeric", missingValue: MISSING_SD },
      ],
      where: table.where,
      rows: table.rows,
    };
  };
  const hints = getLayoutHints({ ...table, columns: columns.map(({ name }) => name) });
  const { frame: cells, account } = await readDataFrame(reader, table.file, hints, select);
  const model = { ...requestedModel, weights: CELL_SIZE_KEY };
  const summarize = (frame: DataFrame): TableSummary =>
    mergeTableSummaries([{ value: summarizeFrame(frame, model), lineOffset: 0 }], model);
  const rows = expandCells(cells, model, fileName);
  // The charts show the cells' means, since the expanded rows are not observations.
  const { sample, extremeRows, rowCount } = summarize(cells);
  return { data: { ...prepareRegressionData(model, summarize(rows), rows), sample, extremeRows, rowCount }, account };
}
