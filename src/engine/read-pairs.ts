import type { NumericColumn } from "../core/data/data-frame";
import type { FrameColumnSelection } from "../core/io/csv/plan";
import type { GroupedTable } from "../core/io/csv/read-table";
import { sum } from "../core/math/arrays";
import type { PairedValues } from "../core/models/groups/group-data";
import type { GroupDataSpec } from "../core/spec/analysis-spec";
import { getLayoutHints, readDataFrame, type Reader } from "./table-files";

/** More lines than these cannot be told apart in a chart. */
const MAX_PAIR_COUNT = 500;

/** The two values behind each difference of one ungrouped column, if there are few. The scan keeps only differences. */
export async function readPairs(
  reader: Reader,
  { table, columns, by, minus, success }: Extract<GroupDataSpec, { kind: "table" }>,
  { groups, account }: GroupedTable,
): Promise<PairedValues | undefined> {
  if (minus === undefined || by?.length || account.columns.length > 1) return undefined;
  if (sum(groups.map(({ tally }) => tally.n)) > MAX_PAIR_COUNT) return undefined;
  const { title } = account.columns[0];
  const selected = [minus, columns?.[0] ?? title].map((name, index): FrameColumnSelection => ({
    name,
    key: String(index),
    type: "numeric",
  }));
  const hints = getLayoutHints({ ...table, columns, minus, success });
  const selection = { columns: selected, where: table.where, rows: table.rows };
  const { frame } = await readDataFrame(reader, table.file, hints, () => selection);
  const [first, second] = ["0", "1"].map((key) => [...(frame.columns.get(key) as NumericColumn).values]);
  return { labels: [account.minus ?? minus, title], values: [first, second] };
}
