import { countLessOrEqual, sum } from "../math/arrays";
import { mean, variance } from "../math/moments";
import {
  computeSortedEqualTailedInterval,
  type Interval,
  computeSortedMedian,
  computeSortedShortestInterval,
} from "../math/order-statistics";
import { isRoundingError } from "../math/rounding";
import { computeBulkMixing, essMean, essTail, MIN_DRAWS, rankRhat } from "./convergence";
import { hasSeparateModes } from "./modes";
import {
  type SplitChainWorkspace,
  createSplitChainWorkspace,
  sortWorkspace,
  sortWorkspaceByPreviousOrder,
} from "./workspace";

/** What the kept draws of one quantity say. A value that does not exist is NaN. */
export interface Summary {
  mean: number;
  sd: number;
  median: number;
  eti: Interval;
  hdi: Interval;
  rhat: number;
  essBulk: number;
  essTail: number;
  mcseMean: number;
  /** What, if anything, prevents the diagnostics. */
  obstacle?: "no-draws" | "not-a-number" | "infinite" | "constant" | "too-few-draws";
  /** Indices of the chains that never leave a value which the others do not mostly share. */
  stuck?: number[];
  multimodal?: boolean;
}

/** What a quantity passes to an increasing function of it, which has the same ranks. */
export interface SharedRanks {
  summary: Summary;
  bulkRhat: number;
}

function createEmptySummary(obstacle: Summary["obstacle"]): Summary {
  const createEmptyInterval = (): Interval => [NaN, NaN];
  const diagnostics = { rhat: NaN, essBulk: NaN, essTail: NaN, mcseMean: NaN };
  return {
    mean: NaN,
    sd: NaN,
    median: NaN,
    eti: createEmptyInterval(),
    hdi: createEmptyInterval(),
    ...diagnostics,
    obstacle,
  };
}

/**
 * Summaries use every draw; R-hat and ESS use the leading draws that all chains have.
 * `previous` is the result of the previous call, if this quantity is an increasing function of that one.
 */
export function summarizeChains(chains: readonly Float64Array[], level: number, previous?: SharedRanks): SharedRanks {
  let workspace = createSplitChainWorkspace(chains);
  if (workspace.values.length === 0) return { summary: createEmptySummary("no-draws"), bulkRhat: NaN };
  const center = mean(workspace.values);
  if (Number.isNaN(center) && workspace.values.includes(NaN))
    return { summary: createEmptySummary("not-a-number"), bulkRhat: NaN };
  const commonLength = Math.min(...chains.map((chain) => chain.length));
  const equalLengths = commonLength * chains.length === workspace.values.length;
  const shared =
    equalLengths && previous && !previous.summary.obstacle && sortWorkspaceByPreviousOrder(workspace)
      ? previous
      : undefined;
  if (!shared) sortWorkspace(workspace);

  const summary = describeDistribution(workspace, center, level);
  if (summary.obstacle === "constant") return { summary, bulkRhat: NaN };
  if (commonLength < MIN_DRAWS) return { summary: { ...summary, obstacle: "too-few-draws" }, bulkRhat: NaN };
  const stuck = findStuckChains(chains, workspace.sorted);
  if (stuck.length > 0) summary.stuck = stuck;

  if (!equalLengths)
    workspace = sortWorkspace(createSplitChainWorkspace(chains.map((chain) => chain.subarray(0, commonLength))));
  const bulk = shared ? { rhat: shared.bulkRhat, ess: shared.summary.essBulk } : computeBulkMixing(workspace);
  summary.rhat = rankRhat(workspace, bulk);
  summary.essBulk = bulk.ess;
  if (summary.obstacle !== "infinite") {
    summary.essTail = shared ? shared.summary.essTail : essTail(workspace);
    summary.mcseMean = summary.sd / Math.sqrt(essMean(workspace));
    if (hasSeparateModes(workspace.sorted)) summary.multimodal = true;
  }
  return { summary, bulkRhat: bulk.rhat };
}

/** A few units in the last place of a single-precision number, in which JAX computes. */
const SINGLE_ROUNDING = 4 * 2 ** -23;

/** Whether values from `min` to `max` differ by rounding at most. */
export function isConstantRange(min: number, max: number): boolean {
  const magnitude = Math.max(-min, max);
  const isSingle = Math.fround(min) === min && Math.fround(max) === max && !Number.isInteger(max - min);
  return isSingle ? max - min <= SINGLE_ROUNDING * magnitude : isRoundingError(max - min, magnitude);
}

function describeDistribution({ values, sorted }: SplitChainWorkspace, center: number, level: number): Summary {
  const span = sorted[sorted.length - 1] - sorted[0];
  const summary = createEmptySummary(
    !Number.isFinite(span)
      ? "infinite"
      : isConstantRange(sorted[0], sorted[sorted.length - 1])
        ? "constant"
        : undefined,
  );
  summary.mean = center;
  summary.sd = span === 0 && values.length > 1 ? 0 : span * Math.sqrt(variance(values, summary.mean, span));
  summary.median = computeSortedMedian(sorted);
  summary.eti = computeSortedEqualTailedInterval(sorted, level);
  summary.hdi = computeSortedShortestInterval(sorted, level);
  return summary;
}

function findStuckChains(chains: readonly Float64Array[], sorted: Float64Array): number[] {
  return [...chains.keys()].filter((index) => {
    const chain = chains[index];
    if (!chain.every((value) => value === chain[0])) return false;
    const endIndex = countLessOrEqual(sorted, chain[0]);
    const sharedByOthers = endIndex - sorted.indexOf(chain[0]) - chain.length;
    return sharedByOthers <= (sum(chains.map((other) => other.length)) - chain.length) / 2;
  });
}
