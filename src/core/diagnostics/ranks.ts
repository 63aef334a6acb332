import type { Sorting } from "../math/sort";
import { normalQuantile } from "../math/special";
import type { Series } from "./autocovariance";

// In this file `order` may point past the split chains, at the middle draws of chains of odd length.
// Those are not ranked.

interface RankBuffers extends Sorting {
  /** The normal score of each whole rank. */
  scores: Float64Array;
  /** The score of rank i + ½ in the lower half, filled on first use. An even number of ties has such a rank. */
  halfRankScores: Float64Array;
}

/** A property that is set once is a constant to the compiler: see "Hot loops" in docs/architecture.md. */
const cache = {} as { rankBuffers: RankBuffers };

function computeNormalScore(rank: number, size: number): number {
  return normalQuantile((rank - 0.375) / (size + 0.25));
}

/** Every quantity of a run has as many draws, so one set of buffers serves them all. */
function prepareBuffers(drawCount: number, { chains, length }: Series): RankBuffers {
  const size = chains * length;
  const existing: RankBuffers | undefined = cache.rankBuffers;
  if (existing?.order.length === drawCount && existing.scores.length === size) return existing;
  const scores = new Float64Array(size);
  for (let i = 0; i < size / 2; i++) scores[size - 1 - i] = -(scores[i] = computeNormalScore(i + 1, size));
  return (cache.rankBuffers = {
    order: new Int32Array(drawCount),
    sorted: new Float64Array(drawCount),
    scores,
    halfRankScores: new Float64Array((size >> 1) + 1),
  });
}

/** The score shared by `ties` equal values that follow `below` smaller ones. */
function computeTiedScore(below: number, ties: number): number {
  const { scores, halfRankScores } = cache.rankBuffers;
  const middle = below + (ties >> 1);
  if (ties & 1) return scores[middle];
  const index = Math.min(middle, scores.length - middle);
  const score = (halfRankScores[index] ||= computeNormalScore(index + 0.5, scores.length));
  return index === middle ? score : -score;
}

/** Writes the scores from position `from` up to the next tie or unranked draw, and returns that position. */
function writeUntiedScores(values: Float64Array, from: number, below: number): number {
  const { order, sorted, scores } = cache.rankBuffers;
  const offset = below - from;
  let i = from;
  for (; i + 1 < sorted.length && sorted[i + 1] !== sorted[i] && order[i] < scores.length; i++) {
    values[order[i]] = scores[i + offset];
  }
  return i;
}

function writeScores(values: Float64Array): void {
  const { order, sorted, scores } = cache.rankBuffers;
  for (let to = 0, below = 0; to < sorted.length;) {
    let from = writeUntiedScores(values, to, below);
    below += from - to;
    let ties = 0;
    for (to = from; to < sorted.length && sorted[to] === sorted[from]; to++) if (order[to] < scores.length) ties++;
    const score = computeTiedScore(below, ties);
    for (; from < to; from++) values[order[from]] = score;
    below += ties;
  }
}

/** Writes each draw's normal score to its index in `output`. */
export function rankNormalize({ order, sorted }: Sorting, output: Series): void {
  const buffers = prepareBuffers(order.length, output);
  buffers.order.set(order);
  buffers.sorted.set(sorted);
  writeScores(output.values);
}

/**
 * The distances from the median need no second sort: they are a merge of the two halves of the sorted draws.
 * It runs from the median and from the extremes at once, without branches, since no branch here is predictable.
 */
function mergeDistances(median: number, order: Int32Array, sorted: Float64Array): void {
  const { order: mergedOrder, sorted: distances } = cache.rankBuffers;
  const { length } = distances;
  let down = (length >> 1) - 1;
  let up = (length + 1) >> 1;
  for (let near = length & 1, far = length - 1, low = 0, high = far; near < far; near++, far--) {
    const takesUp = +(sorted[up] - median < median - sorted[down]);
    const nearest = down + ((up - down) & -takesUp);
    up += takesUp;
    down += takesUp - 1;
    const takesLow = +(sorted[high] - median < median - sorted[low]);
    const farthest = high + ((low - high) & -takesLow);
    low += takesLow;
    high += takesLow - 1;
    mergedOrder[near] = order[nearest];
    distances[near] = Math.abs(sorted[nearest] - median);
    mergedOrder[far] = order[farthest];
    distances[far] = Math.abs(sorted[farthest] - median);
  }
}

/** `rankNormalize` of the distances from the draws' median. */
export function rankNormalizeFolded(median: number, { order, sorted }: Sorting, output: Series): void {
  const buffers = prepareBuffers(order.length, output);
  // An odd number of draws has the median among them.
  buffers.order[0] = order[order.length >> 1];
  buffers.sorted[0] = 0;
  mergeDistances(median, order, sorted);
  writeScores(output.values);
}
