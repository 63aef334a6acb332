import { collectLeafNodes } from "../../expression/parse";
import type { ColumnBlock } from "./block-columns";
import type { LabelEntry } from "./cells/label-column";
import type { ScanPlan } from "./plan";

/** Lists the labels of one chunk on which the result depends: those of the rows taken, and those that the filter tests. */
export class LabelLog {
  /** The indices in `plan.labels` of the grouping columns and factors. */
  private readonly analysed: number[];
  /** For each of those, by label id. Absent if no row is filtered out. */
  private isTaken?: boolean[][];

  constructor(
    private readonly plan: ScanPlan,
    private readonly columns: ColumnBlock,
  ) {
    this.analysed = plan.frame?.flatMap(({ type, index }) => (type === "factor" ? index : [])) ?? plan.by;
  }

  addBlock(mask: Float64Array | undefined): void {
    if (!mask) return;
    const { size, labels } = this.columns;
    this.isTaken ??= this.plan.labels.map(() => []);
    for (const column of this.analysed) {
      const [ids, isTaken] = [labels[column], this.isTaken[column]];
      for (let row = 0; row < size; row++)
        if (isTaken[ids[row]] !== true && Math.abs(mask[row]) > 0) isTaken[ids[row]] = true;
    }
  }

  /** For each of `plan.labels`. */
  finish(): LabelEntry[][] {
    const { where } = this.plan;
    const tests = where ? collectLeafNodes(where.expression).filter((leaf) => leaf.type !== "name") : [];
    return this.columns.labelColumns.map(({ entries }, column) => {
      const tested = tests
        .filter(({ name }) => where?.labelIndices.get(name) === column)
        .map(({ text }) => text.toLowerCase());
      return entries.filter(
        ({ label }, id) => (this.isTaken?.[column][id] ?? !this.isTaken) || tested.includes(label.toLowerCase()),
      );
    });
  }
}
