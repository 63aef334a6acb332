import { sum } from "../math/arrays";
import { argsort, type Sorting } from "../math/sort";
import type { Series } from "./autocovariance";

/**
 * One quantity's draws from all chains, with scratch space.
 * `values` starts with the half-chains, end to end. Draws that take no part in them follow.
 */
export interface SplitChainWorkspace extends Sorting {
  values: Float64Array;
  /** Scratch space, shaped like the half-chains. */
  series: Series;
}

let buffers = allocateBuffers(0);
let lastOrder: Int32Array | undefined;

function allocateBuffers(size: number): Sorting & { values: Float64Array; scratch: Float64Array } {
  const allocateDoubles = (): Float64Array => new Float64Array(size);
  return {
    values: allocateDoubles(),
    sorted: allocateDoubles(),
    scratch: allocateDoubles(),
    order: new Int32Array(size),
  };
}

/**
 * Pools chains, splitting the leading draws that all of them have. The result is not yet sorted.
 * Thousands of quantities pass through here, so the memory is reused: a workspace is valid until the next call.
 */
export function createSplitChainWorkspace(chains: readonly Float64Array[]): SplitChainWorkspace {
  const size = sum(chains.map((chain) => chain.length));
  if (buffers.values.length !== size) buffers = allocateBuffers(size);
  const { values, sorted, order, scratch } = buffers;
  const commonLength = Math.min(...chains.map((chain) => chain.length));
  const half = commonLength >> 1;
  let restOffset = 2 * half * chains.length;
  chains.forEach((chain, index) => {
    values.set(chain.subarray(0, half), 2 * index * half);
    values.set(chain.subarray(commonLength - half, commonLength), (2 * index + 1) * half);
    if (commonLength % 2) values[restOffset++] = chain[half];
    values.set(chain.subarray(commonLength), restOffset);
    restOffset += chain.length - commonLength;
  });
  return { values, sorted, order, series: { values: scratch, chains: 2 * chains.length, length: half } };
}

export function sortWorkspace(workspace: SplitChainWorkspace): SplitChainWorkspace {
  argsort(workspace.values, workspace, workspace.series.values);
  lastOrder = workspace.order;
  return workspace;
}

/**
 * Sorts a workspace in the order of the one sorted last, if it has exactly the same ranks. If not, it is left unsorted:
 * an increasing function can still make ties, by rounding or by overflow.
 */
export function sortWorkspaceByPreviousOrder({ values, order, sorted }: SplitChainWorkspace): boolean {
  if (order !== lastOrder) return false;
  let previous = sorted[0];
  sorted[0] = values[order[0]];
  for (let i = 1; i < order.length; i++) {
    const tied = sorted[i] === previous;
    previous = sorted[i];
    const value = (sorted[i] = values[order[i]]);
    if (tied ? value !== sorted[i - 1] : value <= sorted[i - 1]) return false;
  }
  return true;
}
