import type { DataFrame } from "../data/data-frame";
import { selectRows } from "../data/frame-operations";
import { type Chain, type ChainSelection, getColumn, type Quantity, selectKeptDraws } from "../draws/draws";
import { range } from "../math/arrays";
import { getModel, type PreparedModel } from "../models/prepared-model";
import { computePointwiseLoo, type PointwiseEstimate } from "./psis";

/** Observations to leave out, in batches that any thread can take. */
export interface LooJob {
  chains: Chain[];
  cut: ChainSelection;
  /** The stored columns of the log-likelihood, or a model with the indices of the rows to evaluate. */
  source:
    | { columns: Pick<Quantity, "column" | "rows">[] }
    | { prepared: PreparedModel; frame: DataFrame; rowIndices: Int32Array };
  batchSize: number;
  observationCount: number;
}

export type CrossValidator = (job: LooJob) => Promise<PointwiseEstimate[][]>;

export function countLooBatches({ observationCount, batchSize }: LooJob): number {
  return Math.ceil(observationCount / batchSize);
}

/** A model's log-likelihood is held for one row at a time. */
export function computeLooBatch({ chains, cut, source, batchSize }: LooJob, index: number): PointwiseEstimate[] {
  const [start, end] = [index * batchSize, (index + 1) * batchSize];
  if ("columns" in source) {
    return source.columns
      .slice(start, end)
      .map((column) => computePointwiseLoo(selectKeptDraws({ chains, quantities: [] }, cut, column)));
  }
  const frame = selectRows(source.frame, source.rowIndices.subarray(start, end));
  const likelihood = getModel(source.prepared).createRowLikelihood?.(frame);
  if (!likelihood) throw new Error(`A model of kind ${source.prepared.kind} has no row likelihood.`);
  const outputs = cut.map(({ index, burnIn }) => new Float64Array(chains[index].rows - burnIn));
  return range(frame.rowCount).map((row) => {
    cut.forEach(({ index, burnIn }, position) =>
      likelihood.computeLogLikelihood(
        row,
        (column) => getColumn(chains[index], column).subarray(burnIn),
        outputs[position],
      ),
    );
    return computePointwiseLoo(outputs, likelihood.getPower?.(row));
  });
}

export const crossValidateOnThisThread: CrossValidator = async (job) =>
  range(countLooBatches(job)).map((index) => computeLooBatch(job, index));
