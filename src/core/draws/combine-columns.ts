type Operation = (output: Float64Array, ...inputs: Float64Array[]) => void;

// Each has its own loop: one loop with a call for each draw takes four times as long.
const OPERATIONS = {
  difference(output, a, b) {
    for (let i = 0; i < output.length; i++) output[i] = a[i] - b[i];
  },
  ratio(output, a, b) {
    for (let i = 0; i < output.length; i++) output[i] = a[i] / b[i];
  },
  exponentiatedDifference(output, a, b) {
    for (let i = 0; i < output.length; i++) output[i] = Math.exp(a[i] - b[i]);
  },
  /** The difference of two locations over the root mean square of two scales. */
  standardizedDifference(output, a, b, s, t) {
    for (let i = 0; i < output.length; i++) output[i] = (a[i] - b[i]) / Math.sqrt((s[i] * s[i] + t[i] * t[i]) / 2);
  },
} satisfies Record<string, Operation>;

/** A comparison of stored columns. It is plain data, so any thread can evaluate it. */
export interface ColumnCombination {
  operation: keyof typeof OPERATIONS;
  columns: number[];
}

export function combineColumns(
  { operation, columns }: ColumnCombination,
  getColumn: (column: number) => Float64Array,
  output: Float64Array,
): Float64Array {
  const apply: Operation = OPERATIONS[operation];
  apply(output, ...columns.map(getColumn));
  return output;
}
