import type { DataRequirements } from "../core/data/group-observations";
import {
  convertCountsToRawData,
  convertSummariesToRawData,
  convertSummaryTableToRawData,
  convertTableToRawData,
  convertValuesToRawData,
  selectSummaryColumns,
  simulateRawData,
} from "../core/models/groups/group-inputs";
import type { RawData } from "../core/models/groups/prepare-groups";
import type { GroupDataSpec } from "../core/spec/analysis-spec";
import { getBaseName } from "../core/text/text";
import { readPairs } from "./read-pairs";
import { readWeightedGroups } from "./read-weighted-groups";
import { getLayoutHints, readDataFrame, type Reader, readGroupedTable } from "./table-files";
import { InputError } from "../core/errors";
import { BENCHMARK_COLUMN } from "../core/io/formats/benchmarks/benchmark-table";

export async function readGroupData(reader: Reader, spec: GroupDataSpec, needs: DataRequirements): Promise<RawData> {
  switch (spec.kind) {
    case "values":
      return convertValuesToRawData(spec.values, "the selected numbers", needs);
    case "summaries":
      return convertSummariesToRawData(spec.summaries);
    case "counts":
      return convertCountsToRawData(spec.counts, spec.isRate);
    case "weightedTable":
      return readWeightedGroups(reader, spec, needs);
    case "simulation":
      return simulateRawData(spec.simulation, spec.seed, needs);
    case "summaryTable": {
      const { file } = spec.table;
      const name = getBaseName(file);
      const hints = getLayoutHints(spec.table);
      const table = await readDataFrame(reader, file, hints, (layout) => selectSummaryColumns(layout, name));
      return convertSummaryTableToRawData(table, name);
    }
    case "table": {
      const { table, columns, by, minus, success } = spec;
      const hints = getLayoutHints({ ...table, columns, by, minus, success });
      const selection = { columns, by, minus, where: table.where, rows: table.rows, ...needs };
      const grouped = await readGroupedTable(reader, table.file, hints, selection);
      if (grouped.account.layout.hints.origin?.kind === "benchmark" && !by?.length && table.where === undefined) {
        throw new InputError(`${getBaseName(table.file)} holds benchmark results, whose times must not be pooled.`, [
          { label: "Make a group of each benchmark", change: { by: [BENCHMARK_COLUMN] } },
        ]);
      }
      return { ...convertTableToRawData(grouped), pairs: await readPairs(reader, spec, grouped) };
    }
  }
}
