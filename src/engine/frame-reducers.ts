import { copyFrame } from "../core/data/concatenate-frames";
import type { DataFrame } from "../core/data/data-frame";
import { summarizeFrame } from "../core/models/regression/table-summary";
import type { RegressionModelSpec } from "../core/spec/regression-spec";
import { summarizeWeightedGroups } from "../core/models/groups/weighted-groups";

/**
 * What can be computed from each chunk's data frame, on the thread that scanned it. Parameters and results are plain
 * data. The frame's arrays are reused afterwards, and its factor levels and lines are the chunk's own.
 */
export const FRAME_REDUCERS = {
  copy: copyFrame,
  regression: (frame: DataFrame, { model, sampleSize }: { model: RegressionModelSpec; sampleSize: number }) =>
    summarizeFrame(frame, model, sampleSize),
  weightedGroups: summarizeWeightedGroups,
} satisfies Record<string, (frame: DataFrame, parameters: never) => unknown>;

export type ReducerName = keyof typeof FRAME_REDUCERS;
export type ReducerResult<Name extends ReducerName> = ReturnType<(typeof FRAME_REDUCERS)[Name]>;

export type ReducerParameters<Name extends ReducerName> = [...Parameters<(typeof FRAME_REDUCERS)[Name]>, undefined][1];

export interface ReducerCall {
  name: ReducerName;
  parameters?: unknown;
}

export function applyReducer({ name, parameters }: ReducerCall, frame: DataFrame): unknown {
  const reduce: (frame: DataFrame, parameters: never) => unknown = FRAME_REDUCERS[name];
  return reduce(frame, parameters as never);
}
