import type { DataFrame } from "../core/data/data-frame";
import type { DataRequirements } from "../core/data/group-observations";
import { parseFormula } from "../core/formula/formula";
import type { FrameColumnSelection, FrameSelection } from "../core/io/csv/plan";
import { findColumn, getColumnReference, getColumnTitle, getOnlyNumericColumn } from "../core/io/csv/structure/columns";
import type { Layout, LayoutHints } from "../core/io/csv/structure/layout";
import type { RawData } from "../core/models/groups/prepare-groups";
import { mergeWeightedGroups, type WeightedGroupsJob } from "../core/models/groups/weighted-groups";
import type { WeightedTableSpec } from "../core/spec/analysis-spec";
import { getBaseName } from "../core/text/text";
import { getLayoutHints, readDataFrame, type Reader, reduceDataFrames } from "./table-files";

/** How to read the table. `select` completes `job` and `response`. */
interface WeightedReadPlan {
  job: WeightedGroupsJob;
  response: { title: string; field: number };
  hints: LayoutHints;
  select(layout: Layout): FrameSelection;
}

function createReadPlan(spec: WeightedTableSpec, needs: DataRequirements): WeightedReadPlan {
  const { table, column, by = [], success, family, trials, exposure, weights } = spec;
  const fileName = getBaseName(table.file);
  const qualifiers = [trials, exposure, weights].filter((name) => name !== undefined);
  const groupKeys = by.map((_, index) => `group ${index}`);
  const job: WeightedGroupsJob = {
    model: { formula: parseFormula("y ~ 1"), family, trials, exposure, weights },
    groupKeys,
    needs,
  };
  const response = { title: "", field: 0 };

  const selectColumns = (layout: Layout): FrameColumnSelection[] => {
    const usedColumns = [...qualifiers, ...by].map((name) => findColumn(layout, name, fileName));
    const otherColumns = layout.columns.filter((candidate) => !usedColumns.includes(candidate));
    const found =
      column === undefined
        ? getOnlyNumericColumn({ ...layout, columns: otherColumns }, fileName)
        : findColumn(layout, column, fileName);
    Object.assign(response, { title: getColumnTitle(found), field: found.field });
    // Messages about a row name the response as the formula does.
    const key = response.title.replaceAll("`", "'").normalize();
    job.model.formula = parseFormula(`\`${key}\` ~ 1`);
    return [
      { name: getColumnReference(layout, found), key, type: "numeric" },
      ...qualifiers.map((name): FrameColumnSelection => ({ name, type: "numeric" })),
      ...by.map((name, index): FrameColumnSelection => ({ name, key: groupKeys[index], type: "factor" })),
    ];
  };
  return {
    job,
    response,
    hints: getLayoutHints({
      ...table,
      success,
      columns: [...(column === undefined ? [] : [column]), ...qualifiers],
      by,
    }),
    select: (layout) => ({ columns: selectColumns(layout), where: table.where, rows: table.rows }),
  };
}

/** Reads the rows of such a table into memory. */
export async function readWeightedFrame(
  reader: Reader,
  spec: WeightedTableSpec,
): Promise<{ frame: DataFrame; job: WeightedGroupsJob }> {
  const { job, hints, select } = createReadPlan(spec, {});
  return { frame: (await readDataFrame(reader, spec.table.file, hints, select)).frame, job };
}

/** Streams a table whose rows have trials, exposures or frequencies into groups. */
export async function readWeightedGroups(
  reader: Reader,
  spec: WeightedTableSpec,
  needs: DataRequirements,
): Promise<RawData> {
  const { table, by = [], trials, exposure } = spec;
  const { job, response, hints, select } = createReadPlan(spec, needs);
  const { parts, schema, account } = await reduceDataFrames(reader, table.file, hints, select, () => ({
    name: "weightedGroups",
    parameters: job,
  }));
  const getTitle = (key: string): string => schema.get(key)?.title ?? key;
  const denominator = trials ?? exposure;
  return {
    subject:
      response.title + (denominator === undefined ? "" : ` ${trials ? "out of" : "per"} ${getTitle(denominator)}`),
    groups: mergeWeightedGroups(parts, job).map((group) => ({ ...group, field: response.field })),
    grouped: by.length > 0,
    table: { ...account, by: job.groupKeys.map(getTitle) },
  };
}
