import {
  type CountMatrix,
  multiplyCountMatrix,
  type SparseMatrix,
  stackCountMatrix,
} from "../../../math/sparse-matrix";
import type { CrossProducts, MixedTerm } from "./cross-products";

/** A term whose columns are sums of a finer term's columns, so that its part of any product Zᵀv is such a sum too. */
interface Nesting {
  coarse: MixedTerm;
  fine: MixedTerm;
  /** The coarser level of each finer one. */
  parents: Int32Array;
}

interface TermProducts {
  /** ZᵀZₗ for each term l, without the rows that a nesting gives. */
  matrices: CountMatrix[];
  /** From the finest to the coarsest, since one may sum the result of another. */
  nestings: Nesting[];
}

function findNesting(terms: MixedTerm[], coarse: MixedTerm): Nesting | undefined {
  for (const fine of terms) {
    if (fine.levelCount <= coarse.levelCount || fine.columnCount > 1 || coarse.columnCount > 1) continue;
    const parents = new Int32Array(fine.levelCount);
    for (let row = 0; row < fine.codes.length; row++) parents[fine.codes[row]] = coarse.codes[row];
    const isNested = (code: number, row: number): boolean =>
      parents[code] === coarse.codes[row] && fine.values[row] === coarse.values[row];
    if (fine.codes.every(isNested)) return { coarse, fine, parents };
  }
  return undefined;
}

function createTermProducts({ terms, termPairs }: CrossProducts): TermProducts {
  const nestings = terms
    .flatMap((term) => findNesting(terms, term) ?? [])
    .sort((a, b) => b.coarse.levelCount - a.coarse.levelCount);
  const getRows = (k: number, l: number): SparseMatrix =>
    nestings.some(({ coarse }) => coarse === terms[k])
      ? { ...termPairs[k][l], rowStarts: new Int32Array(terms[k].effectCount + 1) }
      : termPairs[k][l];
  const matrices = terms.map(({ effectCount }, l) =>
    stackCountMatrix(
      terms.map((_, k) => getRows(k, l)),
      effectCount,
    ),
  );
  return { matrices, nestings };
}

/** Only a model of several blocks needs these, and its chains share them. */
const termProductsCache = new WeakMap<CrossProducts, TermProducts>();

/** Writes ZᵀZₗ `effects`, for the term l at `termIndex`, to the leading values of `target`. */
export function multiplyTermEffects(
  products: CrossProducts,
  termIndex: number,
  effects: Float64Array,
  target: Float64Array,
): void {
  if (!termProductsCache.has(products)) termProductsCache.set(products, createTermProducts(products));
  const { matrices, nestings } = termProductsCache.get(products) as TermProducts;
  multiplyCountMatrix(matrices[termIndex], effects, target);
  for (const { coarse, fine, parents } of nestings) {
    for (let level = 0; level < parents.length; level++) {
      target[coarse.effectOffset + parents[level]] += target[fine.effectOffset + level];
    }
  }
}
