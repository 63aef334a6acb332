import { addScaled, range } from "../../../math/arrays";
import type { BulkNormalGenerator } from "../../../math/bulk-normals";
import { factorCholesky, solveLowerTransposed } from "../../../math/cholesky";
import type { BlockStructure } from "./block-structure";
import { subtractBorderSquare, subtractTileCombination, TILE_WIDTH } from "./border-tiles";
import type { CrossProducts } from "./cross-products";
import { SparseFactor } from "./sparse-factor";

/** A response, as its products with the columns of the design. */
export interface ResponseProducts {
  /** Zᵀy, for the effects of all terms. */
  effectProducts: Float64Array;
  /** Xᵀy, then yᵀy. */
  cornerRow: Float64Array;
}

/**
 * The mixed-model equations of one block, bordered by the response:
 *
 *     ZᵀZ + σ²Σ⁻¹
 *     XᵀZ           XᵀX
 *     yᵀZ           yᵀX   yᵀy
 *
 * The effects are eliminated by a sparse LDLᵀ factorization, and the rest by a dense Cholesky factorization, whose last
 * pivot is the root of the penalized residual sum of squares.
 */
export class BlockSystem {
  /** After `factor`: the log determinant of the matrix without the response. */
  logDeterminant = NaN;
  /** After `factor`: the minimum of |y − Xb − Zu|² + σ²uᵀΣ⁻¹u. */
  penalizedSquares = NaN;
  private readonly size: number;
  private readonly fixedCount: number;
  private readonly sparseFactor: SparseFactor;
  private readonly tiles: Float64Array[];
  private readonly solvedTiles: Float64Array[];
  private readonly noise: Float64Array;
  private readonly corner: Float64Array;
  private readonly cornerFactor: Float64Array;
  /** For each pool, minus the sum of the outer products of its rows of the border, laid out like the corner. */
  private readonly poolSquares: Float64Array[];
  private readonly unitWeights: Float64Array;
  private readonly cornerSolution: Float64Array;
  private readonly scratch: Float64Array;

  constructor(
    private readonly structure: BlockStructure,
    { fixedCount, effectCount, border, corner }: CrossProducts,
  ) {
    const size = (this.size = structure.effectIndices.length);
    this.fixedCount = fixedCount;
    this.sparseFactor = new SparseFactor(structure);
    this.tiles = range(Math.ceil((fixedCount + 1) / TILE_WIDTH)).map(() => new Float64Array(TILE_WIDTH * size));
    for (const k of range(fixedCount)) this.setBorderColumn(k, border.subarray(k * effectCount));
    this.solvedTiles = structure.entryRows.length > 0 ? this.tiles.map((tile) => tile.slice()) : this.tiles;
    this.noise = new Float64Array(size + fixedCount);
    this.corner = corner.slice();
    this.cornerFactor = new Float64Array(corner.length);
    this.poolSquares = structure.pools.map(() => new Float64Array(corner.length));
    this.unitWeights = new Float64Array(structure.pooledCount).fill(1);
    for (const rowTile of range(this.tiles.length - 1)) this.sumPools(rowTile);
    this.cornerSolution = new Float64Array(TILE_WIDTH * this.tiles.length);
    this.scratch = new Float64Array(size);
  }

  private setBorderColumn(k: number, effectProducts: Float64Array): void {
    const { effectIndices } = this.structure;
    const tile = this.tiles[Math.floor(k / TILE_WIDTH)];
    const offset = k % TILE_WIDTH;
    for (let column = 0; column < effectIndices.length; column++) {
      tile[TILE_WIDTH * column + offset] = effectProducts[effectIndices[column]];
    }
  }

  private sumPools(rowTile: number): void {
    const { tiles, unitWeights, poolSquares } = this;
    const width = this.fixedCount + 1;
    for (let index = 0; index < poolSquares.length; index++) {
      const { firstColumn, endColumn } = this.structure.pools[index];
      const squares = poolSquares[index].fill(0, TILE_WIDTH * rowTile * width);
      subtractBorderSquare(tiles, rowTile, unitWeights, firstColumn, endColumn, squares, width);
    }
  }

  setResponse({ effectProducts, cornerRow }: ResponseProducts): void {
    this.setBorderColumn(this.fixedCount, effectProducts);
    this.corner.set(cornerRow, this.fixedCount * (this.fixedCount + 1));
    this.sumPools(this.tiles.length - 1);
  }

  /** `precisions` holds Σ⁻¹ for each term of the block. Returns false if rounding leaves a pivot that is not positive. */
  factor(precisions: Float64Array[], residualVariance: number): boolean {
    const { cornerFactor, fixedCount } = this;
    this.logDeterminant = this.sparseFactor.factor(precisions, residualVariance);
    if (!Number.isFinite(this.logDeterminant)) return false;
    if (this.solvedTiles !== this.tiles) this.solveBorder();
    this.computeSchurComplement();
    if (!factorCholesky(cornerFactor, fixedCount + 1)) return false;
    for (let k = 0; k < fixedCount; k++) this.logDeterminant += 2 * Math.log(cornerFactor[k * (fixedCount + 2)]);
    this.penalizedSquares = cornerFactor[cornerFactor.length - 1] ** 2;
    return true;
  }

  private solveBorder(): void {
    const { tiles, solvedTiles } = this;
    for (let index = 0; index < tiles.length; index++) {
      solvedTiles[index].set(tiles[index]);
      this.sparseFactor.solveTile(solvedTiles[index]);
    }
  }

  private computeSchurComplement(): void {
    const { solvedTiles, cornerFactor, poolSquares, size, fixedCount } = this;
    const { inversePivots } = this.sparseFactor;
    const { pools, pooledCount } = this.structure;
    cornerFactor.set(this.corner);
    for (let index = 0; index < pools.length; index++) {
      addScaled(cornerFactor, poolSquares[index], inversePivots[pools[index].firstColumn]);
    }
    for (let rowTile = 0; rowTile < solvedTiles.length; rowTile++) {
      subtractBorderSquare(solvedTiles, rowTile, inversePivots, pooledCount, size, cornerFactor, fixedCount + 1);
    }
  }

  /**
   * After `factor`: draws `coefficients` and the block's entries of `effects` from their joint normal conditional.
   * With `sigma` = 0 it writes their conditional mean.
   */
  drawEffects(normals: BulkNormalGenerator, sigma: number, coefficients: Float64Array, effects: Float64Array): void {
    const { size, fixedCount, solvedTiles, cornerFactor, cornerSolution, noise, scratch } = this;
    normals.fillArray(noise);
    // With −1 as the response's coefficient, back substitution moves the response to the right-hand side.
    for (let k = 0; k < fixedCount; k++) cornerSolution[k] = sigma * noise[size + k];
    cornerSolution[fixedCount] = -cornerFactor[cornerFactor.length - 1];
    solveLowerTransposed(cornerFactor, fixedCount + 1, cornerSolution);
    for (let k = 0; k < fixedCount; k++) coefficients[k] = cornerSolution[k];
    scratch.fill(0);
    for (let index = 0; index < solvedTiles.length; index++) {
      subtractTileCombination(solvedTiles[index], cornerSolution, TILE_WIDTH * index, scratch);
    }
    this.sparseFactor.solveEffects(scratch, sigma, noise, effects);
  }
}
