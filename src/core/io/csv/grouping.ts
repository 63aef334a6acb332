import { LIMITS } from "../../limits";
import { formatInteger, formatList, quoteText } from "../../text/text";
import type { ColumnBlock } from "./block-columns";
import type { ScanPlan } from "./plan";

export const NO_LABEL = -1;
export const TOO_MANY_GROUPS = -2;
const UNASSIGNED = -3;

export function formatTooManyGroupsError({ by, labels }: ScanPlan): string {
  const names = formatList(by.map((column) => quoteText(labels[column].title)));
  return `${names} makes over ${formatInteger(LIMITS.groups)} groups, which is the limit. Group by a column with fewer labels, or filter the rows.`;
}

/** Looks up each row's group, and gives the first row that is taken and has none yet. */
function lookUpGroups(
  keys: Int32Array,
  groupByKey: Int32Array,
  mask: Float64Array | undefined,
  into: Int32Array,
  from: number,
  to: number,
): number {
  for (; from < to; from++) {
    const group = groupByKey[keys[from]];
    into[from] = group;
    if (group === UNASSIGNED && (mask === undefined || Math.abs(mask[from]) > 0)) break;
  }
  return from;
}

/** Numbers the combinations of labels in the order met. */
export class Grouping {
  readonly combinations: string[][] = [];
  /** Whether any row so far has had a negative code. */
  hasLostRows = false;
  /** A tree of label ids, one level for each grouping column after the first. Its leaves are keys. */
  private readonly branches: number[][][];
  private readonly branchCounts: number[];
  private groupByKey = new Int32Array(0);
  private groups = new Int32Array(0);

  constructor(
    private readonly by: number[],
    private readonly columns: ColumnBlock,
  ) {
    this.branches = by.map(() => []);
    this.branchCounts = by.map(() => 0);
  }

  /** For each of the block's rows that is taken, its group or a negative code. */
  assignGroups(mask: Float64Array | undefined): Int32Array {
    const { size, labels, labelColumns } = this.columns;
    const { by, branchCounts } = this;
    if (this.groups.length < size) this.groups = new Int32Array(2 * size);
    let keys = labels[by[0]];
    branchCounts[0] = labelColumns[by[0]].entries.length;
    for (let level = 1; level < by.length; level++) keys = this.combineKeys(keys, level, labels[by[level]], size);
    const keyCount = branchCounts[by.length - 1];
    if (this.groupByKey.length < keyCount) {
      const previous = this.groupByKey;
      (this.groupByKey = new Int32Array(2 * keyCount).fill(UNASSIGNED)).set(previous);
    }
    const { groupByKey, groups } = this;
    for (let index = 0; (index = lookUpGroups(keys, groupByKey, mask, groups, index, size)) < size;) {
      groupByKey[keys[index]] = this.createGroup(index);
      this.hasLostRows ||= groupByKey[keys[index]] < 0;
    }
    return groups;
  }

  /** Numbers each pair of a key and a label. */
  private combineKeys(keys: Int32Array, level: number, labels: Int32Array, size: number): Int32Array {
    const nodes = this.branches[level];
    const pairs = new Int32Array(size);
    for (let i = 0; i < size; i++) pairs[i] = (nodes[keys[i]] ??= [])[labels[i]] ??= this.branchCounts[level]++;
    return pairs;
  }

  private createGroup(index: number): number {
    const { labels, labelColumns } = this.columns;
    const entries = this.by.map((column) => labelColumns[column].entries[labels[column][index]]);
    if (entries.some(({ isMissing }) => isMissing)) return NO_LABEL;
    const combination = entries.map(({ label }) => label);
    return this.combinations.length < LIMITS.groups ? this.combinations.push(combination) - 1 : TOO_MANY_GROUPS;
  }
}
