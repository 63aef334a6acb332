import { type Chain, type ChainSelection, type Quantity, selectKeptDraws } from "../draws/draws";
import { range } from "../math/arrays";
import { type SharedRanks, summarizeChains, type Summary } from "./summary";

/** Quantities to summarize, in batches that any thread can take. */
export interface SummaryJob {
  chains: Chain[];
  cut: ChainSelection;
  level: number;
  batches: Pick<Quantity, "column" | "rows" | "followsPrevious">[][];
}

export type Summarizer = (job: SummaryJob) => Promise<Summary[][]>;

/** A batch is worth a message between threads, and still short enough to share out evenly. */
const BATCH_DRAWS = 100_000;

export function splitIntoBatches(quantities: Quantity[], drawCount: number): Quantity[][] {
  const batches: Quantity[][] = [];
  const size = Math.ceil(BATCH_DRAWS / Math.max(drawCount, 100));
  for (const quantity of quantities) {
    const last = batches.at(-1);
    if (last && (last.length < size || quantity.followsPrevious)) last.push(quantity);
    else batches.push([quantity]);
  }
  return batches;
}

export function summarizeBatch({ chains, cut, level, batches }: SummaryJob, index: number): Summary[] {
  let previous: SharedRanks | undefined;
  return batches[index].map((quantity) => {
    const kept = selectKeptDraws({ chains, quantities: [] }, cut, quantity);
    previous = summarizeChains(kept, level, quantity.followsPrevious ? previous : undefined);
    return previous.summary;
  });
}

export const summarizeOnThisThread: Summarizer = async (job) =>
  range(job.batches.length).map((index) => summarizeBatch(job, index));
