// Dense kernels for the samplers' inner loops. A matrix is `size` × `size`, row-major; only its lower triangle is used.

/** Subtracts from four adjacent entries of `row` their products over the columns before the first. Each value of `row` is loaded once. */
// prettier-ignore
function subtractLeadingProducts(matrix: Float64Array, size: number, row: number, column: number): void {
  const start = row * size, start0 = column * size, start1 = start0 + size, start2 = start1 + size, start3 = start2 + size;
  let s0 = matrix[start + column], s1 = matrix[start + column + 1], s2 = matrix[start + column + 2], s3 = matrix[start + column + 3];
  for (let k = 0; k < column; k++) {
    const value = matrix[(start + k) | 0];
    s0 -= value * matrix[(start0 + k) | 0]; s1 -= value * matrix[(start1 + k) | 0];
    s2 -= value * matrix[(start2 + k) | 0]; s3 -= value * matrix[(start3 + k) | 0];
  }
  matrix[start + column] = s0; matrix[start + column + 1] = s1; matrix[start + column + 2] = s2; matrix[start + column + 3] = s3;
}

/** Overwrites the lower triangle with L, where L Lᵀ = `matrix`. Returns false if `matrix` is not positive definite. */
export function factorCholesky(matrix: Float64Array, size: number): boolean {
  for (let row = 0; row < size; row++) {
    for (let column = 0, firstTerm = 0; column <= row; column++) {
      if (column % 4 === 0) {
        firstTerm = column + 3 <= row ? column : 0;
        if (firstTerm > 0) subtractLeadingProducts(matrix, size, row, column);
      }
      let value = matrix[row * size + column];
      for (let k = firstTerm; k < column; k++) value -= matrix[row * size + k] * matrix[column * size + k];
      if (column < row) matrix[row * size + column] = value / matrix[column * size + column];
      else if (value > 0) matrix[row * size + row] = Math.sqrt(value);
      else return false;
    }
  }
  return true;
}

/** Overwrites `vector` with L⁻¹ `vector`. */
export function solveLower(factor: Float64Array, size: number, vector: Float64Array): void {
  for (let row = 0; row < size; row++) {
    let value = vector[row];
    for (let k = 0; k < row; k++) value -= factor[row * size + k] * vector[k];
    vector[row] = value / factor[row * size + row];
  }
}

/** Overwrites `vector` with L⁻ᵀ `vector`. */
export function solveLowerTransposed(factor: Float64Array, size: number, vector: Float64Array): void {
  for (let row = size - 1; row >= 0; row--) {
    const value = (vector[row] /= factor[row * size + row]);
    for (let k = 0; k < row; k++) vector[k] -= factor[row * size + k] * value;
  }
}

/** Overwrites `vector` with L `vector`. */
export function multiplyLower(factor: Float64Array, size: number, vector: Float64Array): void {
  for (let row = size - 1; row >= 0; row--) {
    let value = 0;
    for (let k = 0; k <= row; k++) value += factor[row * size + k] * vector[k];
    vector[row] = value;
  }
}
