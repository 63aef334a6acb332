import type { Statistic } from "./summary-labels";

/** Values are held only while they are few, for the median. */
const HELD_VALUES = 100_000;

/** Running statistics of the rows above, against which a summary row is checked. */
export class RunningStatistics {
  n = 0;
  sum = 0;
  private squares = 0;
  min = Infinity;
  max = -Infinity;
  private readonly values: number[] = [];

  add(value: number): void {
    if (Number.isNaN(value)) return;
    const before = this.n > 0 ? this.sum / this.n : value;
    this.sum += value;
    this.squares += (value - before) * (value - this.sum / ++this.n);
    this.min = Math.min(this.min, value);
    this.max = Math.max(this.max, value);
    if (this.n <= HELD_VALUES) this.values.push(value);
  }

  isVarying(): boolean {
    return this.min < this.max;
  }

  /** What a row labelled with this statistic may hold, the plain sum aside. */
  listValues(statistic: Statistic): number[] {
    const { n, sum, squares } = this;
    const sd = Math.sqrt(squares / (n - 1));
    switch (statistic) {
      // A pivot table of averages calls their mean a total too.
      case "sum":
      case "mean":
        return [sum / n];
      case "median":
        return n > HELD_VALUES ? [] : [this.median()];
      case "spread":
        return [sd, Math.sqrt(squares / n), sd / Math.sqrt(n), (sd * n) / sum, (100 * sd * n) / sum];
      case "variance":
        return [sd * sd, squares / n];
      case "range":
        return [this.max - this.min];
      case "min":
        return [this.min];
      case "max":
        return [this.max];
      case "count":
        return [n];
      case "other":
        return [];
    }
  }

  private median(): number {
    const sorted = this.values.sort((a, b) => a - b);
    return (sorted[(this.n - 1) >> 1] + sorted[this.n >> 1]) / 2;
  }
}
