// Each function takes up to four columns in one pass. A missing column aliases the first, and its result is ignored.

/** Adds the columns from index `first`, times the `coefficients` from index `offset`, to `target`. */
export function addFourColumns(
  target: Float64Array,
  columns: Float64Array[],
  first: number,
  coefficients: Float64Array,
  offset: number,
): void {
  const count = columns.length - first;
  // prettier-ignore
  const x0 = columns[first], x1 = count > 1 ? columns[first + 1] : x0, x2 = count > 2 ? columns[first + 2] : x0, x3 = count > 3 ? columns[first + 3] : x0;
  // prettier-ignore
  const b0 = coefficients[offset], b1 = count > 1 ? coefficients[offset + 1] : 0, b2 = count > 2 ? coefficients[offset + 2] : 0, b3 = count > 3 ? coefficients[offset + 3] : 0;
  if (count <= 2) for (let i = 0; i < target.length; i++) target[i] += b0 * x0[i] + b1 * x1[i];
  else for (let i = 0; i < target.length; i++) target[i] += b0 * x0[i] + b1 * x1[i] + (b2 * x2[i] + b3 * x3[i]);
}

/** Writes the products of `values` and the columns from index `first` to `results`, from index `offset`. */
export function computeFourDotProducts(
  values: Float64Array,
  columns: Float64Array[],
  first: number,
  results: Float64Array,
  offset: number,
): void {
  const count = columns.length - first;
  // prettier-ignore
  const x0 = columns[first], x1 = count > 1 ? columns[first + 1] : x0, x2 = count > 2 ? columns[first + 2] : x0, x3 = count > 3 ? columns[first + 3] : x0;
  // prettier-ignore
  let sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    sum0 += value * x0[i];
    sum1 += value * x1[i];
    if (count <= 2) continue;
    sum2 += value * x2[i];
    sum3 += value * x3[i];
  }
  results[offset] = sum0;
  if (count > 1) results[offset + 1] = sum1;
  if (count > 2) results[offset + 2] = sum2;
  if (count > 3) results[offset + 3] = sum3;
}
