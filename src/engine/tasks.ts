import { summarizeBatch } from "../core/diagnostics/summary-batches";
import type { Chain } from "../core/draws/draws";
import { computeLooBatch } from "../core/inference/loo-batches";
import { appendRows, type DrawsTable, type ReadOptions } from "../core/io/draws/draws-table";
import { evaluateLogDensityLine } from "../core/models/custom-density/log-density";
import type { GridJob } from "../core/models/custom-density/custom-grid";
import { getModel, type PreparedModel } from "../core/models/prepared-model";
import type { SamplingSpec } from "../core/spec/analysis-spec";
import { sampleChain } from "../core/samplers/sample-run";
import { type ChunkJob, scanNthChunk } from "../core/io/csv/chunks";
import { applyReducer, type ReducerCall } from "./frame-reducers";
import { type OpenFile, createFileSource } from "./sources";
import type { ScanPlan } from "../core/io/csv/plan";
import { type ParquetTable, scanRowGroup } from "./formats/parquet";

/** `reportProgress` takes the finished fraction of the task, and throws if the job was cancelled. */
export type Task = (job: never, index: number, reportProgress: (fraction: number) => void) => unknown;

interface ChainJob {
  prepared: PreparedModel;
  sampling: SamplingSpec;
  chains: Chain[];
}

/** Jobs of numbered tasks, which any thread can take in any order with the same result. */
export const TASKS = {
  chunk: (
    { file, job, reducer }: { file: OpenFile; job: ChunkJob; reducer?: ReducerCall },
    index: number,
  ): ReturnType<typeof scanNthChunk> =>
    scanNthChunk(createFileSource(file), job, index, reducer && ((frame) => applyReducer(reducer, frame))),
  rowGroup: (
    { table, plan, reducer }: { table: ParquetTable; plan: ScanPlan; reducer?: ReducerCall },
    index: number,
  ): ReturnType<typeof scanRowGroup> =>
    scanRowGroup(table, plan, index, reducer && ((frame) => applyReducer(reducer, frame))),
  chain: ({ prepared, sampling, chains }: ChainJob, index: number, reportProgress: (fraction: number) => void): void =>
    sampleChain(getModel(prepared).sampler, sampling, chains[index], index, reportProgress),
  drawsFile: (files: { file: OpenFile; table: DrawsTable; options: ReadOptions }[], index: number): DrawsTable =>
    appendRows(files[index].table, createFileSource(files[index].file), files[index].options),
  gridLine: ({ density, xs, ys }: GridJob, index: number): Float64Array =>
    evaluateLogDensityLine(density, xs[index], ys),
  loo: computeLooBatch,
  summaries: summarizeBatch,
};

export type TaskName = keyof typeof TASKS;
export type TaskJob<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskOutput<Name extends TaskName> = ReturnType<(typeof TASKS)[Name]>;
