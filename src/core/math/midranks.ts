import { argsort } from "./sort";

/** Ranks from 0.5 to n − 0.5, with ties averaged. `values` hold no NaN. */
export function computeMidranks(values: Float64Array): Float64Array {
  const { length } = values;
  const [order, sorted, ranks] = [new Int32Array(length), new Float64Array(length), new Float64Array(length)];
  argsort(values, { order, sorted }, ranks);
  for (let from = 0, to = 1; from < length; to++) {
    if (sorted[to] === sorted[from]) continue;
    for (const rank = (from + to) / 2; from < to; from++) ranks[order[from]] = rank;
  }
  return ranks;
}
