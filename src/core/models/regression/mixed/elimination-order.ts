import { range, sum } from "../../../math/arrays";
import type { CrossProducts } from "./cross-products";

/** One level of one term. */
export interface LevelNode {
  termIndex: number;
  level: number;
  /** After elimination, the later nodes that its columns of the Cholesky factor have entries for. */
  neighbors: Set<LevelNode>;
}

export interface EliminationLimits {
  /** Of the factor's graph, fill-in included. */
  maxEdgeCount: number;
  /** Of the multiplications in one sparse factorization. */
  maxUpdateCount: number;
}

function countLevelPairs({ terms, termPairs }: CrossProducts, k: number, l: number): number {
  return termPairs[k][l].columns.length / (terms[k].columnCount * terms[l].columnCount);
}

/** Two levels are adjacent if they share a row. */
function buildLevelGraph({ terms, termPairs }: CrossProducts, termIndices: number[]): LevelNode[] {
  const nodesByTerm = termIndices.map((termIndex) =>
    range(terms[termIndex].levelCount).map((level): LevelNode => ({ termIndex, level, neighbors: new Set() })),
  );
  for (const node of nodesByTerm.flat()) {
    const effect = node.level * terms[node.termIndex].columnCount;
    termIndices.forEach((termIndex, position) => {
      if (termIndex === node.termIndex) return;
      const { rowStarts, columns } = termPairs[node.termIndex][termIndex];
      const { columnCount } = terms[termIndex];
      for (let entry = rowStarts[effect]; entry < rowStarts[effect + 1]; entry += columnCount) {
        node.neighbors.add(nodesByTerm[position][columns[entry] / columnCount]);
      }
    });
  }
  return nodesByTerm.flat();
}

function eliminateNode(node: LevelNode): void {
  for (const neighbor of node.neighbors) {
    neighbor.neighbors.delete(node);
    for (const other of node.neighbors) if (other !== neighbor) neighbor.neighbors.add(other);
  }
}

/** The levels of the terms in `termIndices` in minimum-degree order, or `undefined` if the factor exceeds `limits`. */
export function findEliminationOrder(
  products: CrossProducts,
  termIndices: number[],
  { maxEdgeCount, maxUpdateCount }: EliminationLimits,
): LevelNode[] | undefined {
  const pairCounts = termIndices.flatMap((k) => termIndices.map((l) => (k < l ? countLevelPairs(products, k, l) : 0)));
  const pairCount = sum(pairCounts);
  const nodeCount = sum(termIndices.map((index) => products.terms[index].levelCount));
  // The updates are fewest if there is no fill-in and every node has an equal share of the edges.
  if (pairCount > maxEdgeCount || pairCount ** 2 / (2 * nodeCount) > maxUpdateCount) return undefined;
  const order: LevelNode[] = [];
  let remaining = buildLevelGraph(products, termIndices);
  let edgeCount = 0;
  let updateCount = 0;
  while (remaining.length > 0) {
    // Each pass takes every node that is near the minimum degree, so that there are few passes.
    const maxDegree = 1.2 * remaining.reduce((min, node) => Math.min(min, node.neighbors.size), Infinity);
    const deferred: LevelNode[] = [];
    for (const node of remaining) {
      if (node.neighbors.size > maxDegree) {
        deferred.push(node);
        continue;
      }
      let entryCount = 0;
      for (const { termIndex } of node.neighbors) entryCount += products.terms[termIndex].columnCount;
      for (let k = 0; k < products.terms[node.termIndex].columnCount; k++) {
        updateCount += ((entryCount + k) * (entryCount + k + 1)) / 2;
      }
      edgeCount += node.neighbors.size;
      if (edgeCount > maxEdgeCount || updateCount > maxUpdateCount) return undefined;
      eliminateNode(node);
      order.push(node);
    }
    remaining = deferred;
  }
  return order;
}
