import { runInBatches } from "../../run-in-batches";

/** Values with their lines and groups, in row order. One thread reuses it for chunk after chunk. */
export class ValueBuffer {
  size = 0;
  /** The rows without a value that `append` has left out. */
  missingCount = 0;
  values = new Float64Array(0);
  lines = new Int32Array(0);
  private groups = new Int32Array(0);
  /** The same in the order of their groups, and each group's next offset there. */
  private partitionedValues = new Float64Array(0);
  private partitionedLines = new Int32Array(0);
  private offsets = new Int32Array(0);

  reserve(more: number, growthFactor: number = 2): void {
    if (this.size + more <= this.values.length) return;
    const { values, lines, groups } = this;
    const capacity = growthFactor * (this.size + more);
    (this.values = new Float64Array(capacity)).set(values);
    (this.lines = new Int32Array(capacity)).set(lines);
    (this.groups = new Int32Array(capacity)).set(groups);
  }

  push(value: number, line: number, group: number): void {
    this.values[this.size] = value;
    this.lines[this.size] = line;
    this.groups[this.size++] = group;
  }

  /** Without groups, there is one, and nothing reads `groups`. */
  appendAll(values: Float64Array, lines: Int32Array, groups: Int32Array | undefined, size: number): void {
    this.values.set(values.subarray(0, size), this.size);
    this.lines.set(lines.subarray(0, size), this.size);
    if (groups) this.groups.set(groups.subarray(0, size), this.size);
    this.size += size;
  }

  /** Adds the rows that are taken. It stops at one without a group, or without a value unless `mayLackValue`. */
  append(
    rowValues: Float64Array,
    rowLines: Int32Array,
    rowGroups: Int32Array | undefined,
    mask: Float64Array | undefined,
    mayLackValue: boolean,
    from: number,
    to: number,
  ): number {
    const { values, lines, groups } = this;
    const stops = +!mayLackValue;
    let { size, missingCount } = this;
    for (; from < to; from++) {
      const value = rowValues[from];
      const group = rowGroups === undefined ? 0 : rowGroups[from];
      const isTaken = mask === undefined ? 1 : +(Math.abs(mask[from]) > 0);
      // A test for NaN would branch.
      const lacksValue = +(Math.abs(value) >= 0) ^ 1;
      if ((isTaken & ((lacksValue & stops) | (group >>> 31))) !== 0) break;
      // Written even if it is not taken, since a filter's verdicts are too irregular to branch on.
      values[size] = value;
      lines[size] = rowLines[from];
      groups[size] = group;
      size += isTaken & ~lacksValue;
      missingCount += isTaken & lacksValue;
    }
    this.missingCount = missingCount;
    this.size = size;
    return from;
  }

  /** Each group's values and lines, which are good until the next call. */
  split(groupCount: number): { values: Float64Array; lines: Int32Array }[] {
    const { size, values, lines } = this;
    if (groupCount === 1) return [{ values: values.subarray(0, size), lines: lines.subarray(0, size) }];
    if (this.partitionedValues.length < size) {
      this.partitionedValues = new Float64Array(values.length);
      this.partitionedLines = new Int32Array(values.length);
    }
    const offsets = (this.offsets = new Int32Array(groupCount + 1));
    runInBatches(ValueBuffer.count, this, 0, size);
    for (let group = 0; group < groupCount; group++) offsets[group + 1] += offsets[group];
    const starts = offsets.slice();
    runInBatches(ValueBuffer.partitionByGroup, this, 0, size);
    return Array.from({ length: groupCount }, (_, group) => ({
      values: this.partitionedValues.subarray(starts[group], starts[group + 1]),
      lines: this.partitionedLines.subarray(starts[group], starts[group + 1]),
    }));
  }

  private static count({ groups, offsets }: ValueBuffer, from: number, to: number): void {
    for (let i = from; i < to; i++) offsets[groups[i] + 1]++;
  }

  private static partitionByGroup(buffer: ValueBuffer, from: number, to: number): void {
    const { values, lines, groups, offsets, partitionedValues, partitionedLines } = buffer;
    for (let i = from; i < to; i++) {
      const offset = offsets[groups[i]]++;
      partitionedValues[offset] = values[i];
      partitionedLines[offset] = lines[i];
    }
  }
}
