import { sum } from "../../../math/arrays";
import { TILE_WIDTH } from "./border-tiles";
import type { CrossProducts } from "./cross-products";
import type { LevelNode } from "./elimination-order";

/** Consecutive columns whose pivots are always equal, so that their part of the Schur complement is summed once. */
export interface ColumnPool {
  firstColumn: number;
  endColumn: number;
}

/**
 * The symbolic Cholesky factorization of ZᵀZ for some terms. A column is one effect, in elimination order. The
 * matrix is stored as its diagonal, then its `entryRows.length` entries below the diagonal, column by column.
 */
export interface BlockStructure {
  termIndices: number[];
  /** Each column's index among the effects of all terms. */
  effectIndices: Int32Array;
  columnStarts: Int32Array;
  entryRows: Int32Array;
  entryColumns: Int32Array;
  /** For each pair of entries of each column, the storage index that their product is subtracted from. */
  updateTargets: Int32Array;
  /** ZᵀZ. */
  matrix: Float64Array;
  /** For each term, and each (i, j ≤ i) of its precision matrix, the storage index in each level. */
  precisionTargets: Int32Array[][];
  pools: ColumnPool[];
  /** The pools' columns come first. */
  pooledCount: number;
  /** The approximate number of multiplications in one evaluation of the marginal density. */
  operationCount: number;
}

const MIN_POOL_SIZE = 8;
/** The logarithms and exponentials of one evaluation, as multiplications. */
const OVERHEAD_OPERATION_COUNT = 600;

/** Groups of single-column levels that no other level updates, and that have the same term and diagonal entry. */
function findPoolableNodes({ terms, termPairs }: CrossProducts, order: LevelNode[]): LevelNode[][] {
  const updated = new Set<LevelNode>();
  const groups = new Map<string, LevelNode[]>();
  for (const node of order) {
    const { termIndex, level, neighbors } = node;
    for (const neighbor of neighbors) updated.add(neighbor);
    if (updated.has(node) || terms[termIndex].columnCount > 1) continue;
    const { rowStarts, values } = termPairs[termIndex][termIndex];
    if (rowStarts[level] === rowStarts[level + 1]) continue;
    const key = `${termIndex} ${values[rowStarts[level]]}`;
    if (!groups.get(key)?.push(node)) groups.set(key, [node]);
  }
  return [...groups.values()].filter((group) => group.length >= MIN_POOL_SIZE);
}

type SparsityPattern = Pick<BlockStructure, "effectIndices" | "columnStarts" | "entryRows" | "entryColumns">;

function buildPattern({ terms }: CrossProducts, order: LevelNode[]): SparsityPattern {
  const effectIndices: number[] = [];
  const firstColumns = new Map<LevelNode, number>();
  for (const node of order) {
    const { effectOffset, columnCount } = terms[node.termIndex];
    firstColumns.set(node, effectIndices.length);
    for (let k = 0; k < columnCount; k++) effectIndices.push(effectOffset + node.level * columnCount + k);
  }
  const columnStarts = [0];
  const entryRows: number[] = [];
  const entryColumns: number[] = [];
  for (const node of order) {
    const rows: number[] = [];
    for (const member of [node, ...node.neighbors]) {
      const firstColumn = firstColumns.get(member) ?? 0;
      for (let k = 0; k < terms[member.termIndex].columnCount; k++) rows.push(firstColumn + k);
    }
    rows.sort((a, b) => a - b);
    for (let k = 0; k < terms[node.termIndex].columnCount; k++) {
      for (let i = k + 1; i < rows.length; i++) {
        entryRows.push(rows[i]);
        entryColumns.push(rows[k]);
      }
      columnStarts.push(entryRows.length);
    }
  }
  return {
    effectIndices: new Int32Array(effectIndices),
    columnStarts: new Int32Array(columnStarts),
    entryRows: new Int32Array(entryRows),
    entryColumns: new Int32Array(entryColumns),
  };
}

/** Where the entry at `row` ≥ `column` is stored. */
function findStorageIndex(pattern: SparsityPattern, row: number, column: number): number {
  if (row === column) return row;
  return pattern.effectIndices.length + pattern.entryRows.indexOf(row, pattern.columnStarts[column]);
}

function listUpdateTargets({ effectIndices, columnStarts, entryRows }: SparsityPattern): Int32Array {
  const targets: number[] = [];
  for (let column = 0; column < effectIndices.length; column++) {
    const end = columnStarts[column + 1];
    for (let first = columnStarts[column]; first < end; first++) {
      targets.push(entryRows[first]);
      let entry = columnStarts[entryRows[first]];
      for (let second = first + 1; second < end; second++) {
        while (entryRows[entry] !== entryRows[second]) entry++;
        targets.push(effectIndices.length + entry);
      }
    }
  }
  return new Int32Array(targets);
}

function gatherMatrix(
  { terms, termPairs }: CrossProducts,
  termIndices: number[],
  pattern: SparsityPattern,
  columnsByEffect: Int32Array,
): Float64Array {
  const matrix = new Float64Array(pattern.effectIndices.length + pattern.entryRows.length);
  for (const k of termIndices) {
    for (const l of termIndices) {
      const { rowStarts, columns, values } = termPairs[k][l];
      for (let effect = 0; effect < terms[k].effectCount; effect++) {
        const row = columnsByEffect[terms[k].effectOffset + effect];
        for (let entry = rowStarts[effect]; entry < rowStarts[effect + 1]; entry++) {
          const column = columnsByEffect[terms[l].effectOffset + columns[entry]];
          if (column <= row) matrix[findStorageIndex(pattern, row, column)] = values[entry];
        }
      }
    }
  }
  return matrix;
}

export function buildBlockStructure(
  products: CrossProducts,
  termIndices: number[],
  order: LevelNode[],
): BlockStructure {
  const { terms, fixedCount, effectCount } = products;
  const poolNodes = findPoolableNodes(products, order);
  // No other node updates a pooled one, so moving it to the front leaves the fill-in unchanged.
  const pattern = buildPattern(products, [...new Set([...poolNodes.flat(), ...order])]);
  const { effectIndices, entryRows } = pattern;
  const size = effectIndices.length;
  const columnsByEffect = new Int32Array(effectCount);
  effectIndices.forEach((effect, column) => (columnsByEffect[effect] = column));

  const precisionTargets = termIndices.map((termIndex) => {
    const { columnCount, levelCount, effectOffset } = terms[termIndex];
    const targets: Int32Array[] = [];
    for (let i = 0; i < columnCount; i++) {
      for (let j = 0; j <= i; j++) {
        targets[i * columnCount + j] = new Int32Array(levelCount).map((_, level) => {
          const firstColumn = columnsByEffect[effectOffset + level * columnCount];
          return findStorageIndex(pattern, firstColumn + i, firstColumn + j);
        });
      }
    }
    return targets;
  });

  let pooledCount = 0;
  const pools = poolNodes.map(({ length }): ColumnPool => ({
    firstColumn: pooledCount,
    endColumn: (pooledCount += length),
  }));

  const updateTargets = listUpdateTargets(pattern);
  const borderWidth = fixedCount + 1;
  const fullTilesWidth = fixedCount - (fixedCount % TILE_WIDTH);
  return {
    ...pattern,
    termIndices,
    updateTargets,
    matrix: gatherMatrix(products, termIndices, pattern, columnsByEffect),
    precisionTargets,
    pools,
    pooledCount,
    operationCount: sum([
      2 * updateTargets.length,
      (fullTilesWidth + TILE_WIDTH) * (size + entryRows.length),
      fullTilesWidth ** 2 * ((size - pooledCount) / 4 + pools.length),
      borderWidth ** 3 / 6,
      4 * size,
      OVERHEAD_OPERATION_COUNT,
    ]),
  };
}
