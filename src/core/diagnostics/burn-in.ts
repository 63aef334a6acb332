import { sortUnique, maxBy, linspace } from "../math/arrays";
import { computeBulkMixing, MIN_DRAWS } from "./convergence";
import { createSplitChainWorkspace, sortWorkspace } from "./workspace";

/** Long chains are thinned to this for the search. It is made only when mixing is poor, so little is lost. */
const SEARCH_ROWS = 4000;

/**
 * The cut, at most half the rows, that gives the quantities their highest minimum bulk ESS, if that at least doubles it.
 * Each quantity is given as its whole chains, burn-in included.
 */
export function suggestBurnIn(quantities: Float64Array[][], current: number): number | undefined {
  const rows = Math.min(...quantities[0].map((chain) => chain.length));
  const step = Math.ceil(rows / SEARCH_ROWS);
  const thinned = quantities.map((chains) =>
    chains.map((chain) => Float64Array.from({ length: Math.floor(rows / step) }, (_, i) => chain[i * step])),
  );
  const computeEss = (chains: Float64Array[], cut: number): number => {
    const kept = chains.map((chain) => chain.subarray(Math.ceil(cut / step)));
    return kept[0].length < MIN_DRAWS ? 0 : computeBulkMixing(sortWorkspace(createSplitChainWorkspace(kept))).ess || 0;
  };
  const computeMinEss = (cut: number): number => Math.min(...thinned.map((chains) => computeEss(chains, cut)));

  const last = Math.floor(rows / 2);
  if (last <= current) return undefined;
  // Squared spacing looks most closely at short cuts, where the answer usually is.
  const cuts = sortUnique(linspace(0, 1, 25).map((x) => Math.round(current + x * x * (last - current))));
  const cut = maxBy(cuts, computeMinEss);
  return cut > current && computeMinEss(cut) >= 2 * computeMinEss(current) ? cut : undefined;
}
