import { range, sum } from "../../../math/arrays";
import { type BlockStructure, buildBlockStructure } from "./block-structure";
import type { CrossProducts } from "./cross-products";
import { findEliminationOrder, type LevelNode } from "./elimination-order";

/** Bounds the time and the memory of one sparse factorization. */
const MAX_UPDATE_COUNT = 4_000_000;
/** The edges that a block may have beyond those of nested terms: a share for stray rows, a count for small designs. */
const EXTRA_EDGE_SHARE = 0.25;
const EXTRA_EDGE_COUNT = 300;

/**
 * Covers the terms with blocks that are about as cheap to factor as nested terms. Blocks may overlap:
 * (1 | a) + (1 | b) + (1 | a:b) gives {a, a:b} and {b, a:b}.
 */
export function selectBlocks(products: CrossProducts): BlockStructure[] {
  const { terms } = products;
  const findOrder = (termIndices: number[]): LevelNode[] | undefined => {
    // Among nested terms, a level is adjacent to one level of each coarser term.
    const levelCounts = termIndices.map((index) => terms[index].levelCount).sort((a, b) => a - b);
    const nestedEdgeCount = sum(levelCounts.map((levelCount, coarserCount) => levelCount * coarserCount));
    return findEliminationOrder(products, termIndices, {
      maxEdgeCount: (1 + EXTRA_EDGE_SHARE) * nestedEdgeCount + EXTRA_EDGE_COUNT,
      maxUpdateCount: termIndices.length > 1 ? MAX_UPDATE_COUNT : Infinity,
    });
  };
  const finestFirst = range(terms.length).sort((k, l) => terms[l].levelCount - terms[k].levelCount);
  const blocks: BlockStructure[] = [];
  for (const seed of finestFirst) {
    if (blocks.some((block) => block.termIndices.includes(seed))) continue;
    let termIndices: number[] = [];
    let order: LevelNode[] = [];
    for (const candidate of new Set([seed, ...finestFirst])) {
      const extendedOrder = findOrder([...termIndices, candidate]);
      if (extendedOrder) [termIndices, order] = [[...termIndices, candidate], extendedOrder];
    }
    blocks.push(buildBlockStructure(products, termIndices, order));
  }
  return blocks;
}

/** One block of all terms, or `undefined` if factoring it takes more than `maxUpdateCount` multiplications. */
export function buildJointBlock(products: CrossProducts, maxUpdateCount: number): BlockStructure | undefined {
  const termIndices = range(products.terms.length);
  const limits = { maxEdgeCount: Infinity, maxUpdateCount: Math.min(maxUpdateCount, MAX_UPDATE_COUNT) };
  const order = findEliminationOrder(products, termIndices, limits);
  return order && buildBlockStructure(products, termIndices, order);
}

/** The approximate number of multiplications in one update of every block. */
export function countSweepOperations({ termPairs }: CrossProducts, blocks: BlockStructure[]): number {
  const productCount = blocks.length > 1 ? sum(termPairs.flat().map(({ values }) => values.length)) : 0;
  return productCount + sum(blocks.map((block) => 3 * block.operationCount + 30 * block.effectIndices.length));
}
