// The border Zᵀ[X y] is stored in tiles of four columns, padded with zeros. A tile has four consecutive values for each
// effect, so that a loop loads each value once and keeps its sums in registers.

export const TILE_WIDTH = 4;

/** Writes the lower triangle of `tile`ᵀ diag(`weights`) `tile`, over the effects from `start` up to `end`, to `product`. */
// prettier-ignore
function computeTileSquare(tile: Float64Array, weights: Float64Array, start: number, end: number, product: Float64Array): void {
  let s00 = 0, s10 = 0, s11 = 0, s20 = 0, s21 = 0, s22 = 0, s30 = 0, s31 = 0, s32 = 0, s33 = 0;
  for (let effect = start; effect < end; effect++) {
    const weight = weights[effect], index = TILE_WIDTH * effect;
    const x0 = tile[index], x1 = tile[index + 1], x2 = tile[index + 2], x3 = tile[index + 3];
    let w = weight * x0; s00 += w * x0; s10 += w * x1; s20 += w * x2; s30 += w * x3;
    w = weight * x1; s11 += w * x1; s21 += w * x2; s31 += w * x3;
    w = weight * x2; s22 += w * x2; s32 += w * x3;
    s33 += weight * x3 * x3;
  }
  product[0] = s00;
  product[4] = s10; product[5] = s11;
  product[8] = s20; product[9] = s21; product[10] = s22;
  product[12] = s30; product[13] = s31; product[14] = s32; product[15] = s33;
}

/** Writes rows `row` and `row` + 1 of `left`ᵀ diag(`weights`) `right`, over the effects from `start` up to `end`, to `product`. */
// prettier-ignore
function computeTileProductRows(
  left: Float64Array, right: Float64Array, row: number, weights: Float64Array, start: number, end: number, product: Float64Array,
): void {
  let s00 = 0, s01 = 0, s02 = 0, s03 = 0, s10 = 0, s11 = 0, s12 = 0, s13 = 0;
  for (let effect = start; effect < end; effect++) {
    const weight = weights[effect], index = TILE_WIDTH * effect;
    const w0 = weight * left[index + row], w1 = weight * left[index + row + 1];
    const x0 = right[index], x1 = right[index + 1], x2 = right[index + 2], x3 = right[index + 3];
    s00 += w0 * x0; s01 += w0 * x1; s02 += w0 * x2; s03 += w0 * x3;
    s10 += w1 * x0; s11 += w1 * x1; s12 += w1 * x2; s13 += w1 * x3;
  }
  const offset = TILE_WIDTH * row;
  product[offset] = s00; product[offset + 1] = s01; product[offset + 2] = s02; product[offset + 3] = s03;
  product[offset + 4] = s10; product[offset + 5] = s11; product[offset + 6] = s12; product[offset + 7] = s13;
}

const tileProduct = new Float64Array(TILE_WIDTH * TILE_WIDTH);

/**
 * Subtracts borderᵀ diag(`weights`) border, over the effects from `start` up to `end`, from the lower triangle of
 * `corner`, which has `width` columns. It does so in the rows of the tile at `rowTile`.
 */
export function subtractBorderSquare(
  tiles: Float64Array[],
  rowTile: number,
  weights: Float64Array,
  start: number,
  end: number,
  corner: Float64Array,
  width: number,
): void {
  const rowCount = Math.min(width - TILE_WIDTH * rowTile, TILE_WIDTH);
  for (let columnTile = 0; columnTile <= rowTile; columnTile++) {
    const isDiagonal = columnTile === rowTile;
    if (isDiagonal) computeTileSquare(tiles[rowTile], weights, start, end, tileProduct);
    for (let row = 0; !isDiagonal && row < rowCount; row += 2) {
      computeTileProductRows(tiles[rowTile], tiles[columnTile], row, weights, start, end, tileProduct);
    }
    for (let row = 0; row < rowCount; row++) {
      const offset = (TILE_WIDTH * rowTile + row) * width + TILE_WIDTH * columnTile;
      const columnCount = isDiagonal ? row + 1 : TILE_WIDTH;
      for (let k = 0; k < columnCount; k++) corner[offset + k] -= tileProduct[TILE_WIDTH * row + k];
    }
  }
}

/** Subtracts from `target` the product of `tile` and the four `coefficients` from `offset`. */
export function subtractTileCombination(
  tile: Float64Array,
  coefficients: Float64Array,
  offset: number,
  target: Float64Array,
): void {
  const c0 = coefficients[offset];
  const c1 = coefficients[offset + 1];
  const c2 = coefficients[offset + 2];
  const c3 = coefficients[offset + 3];
  for (let effect = 0; effect < target.length; effect++) {
    const index = TILE_WIDTH * effect;
    target[effect] -= c0 * tile[index] + c1 * tile[index + 1] + (c2 * tile[index + 2] + c3 * tile[index + 3]);
  }
}
