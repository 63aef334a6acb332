import type { Columns } from "../draws/draws";
import { runInBatches } from "../run-in-batches";

/** Advances a sampler by one step, and writes its parameters into `row`. */
export type Step = (row: Float64Array) => void;

/** Called after each step that tunes a chain. It throws if the run was cancelled. */
export type TuningListener = () => void;

interface ChainRun {
  step: Step;
  state: Float64Array;
  columns: Columns;
  thin: number;
}

/** A wide draw touches a memory page for each column, so this many draws are stored in one pass. */
const BUFFER_ROW_COUNT = 16;
const MIN_BUFFERED_WIDTH = 64;

let buffer = new Float64Array(0);

function storeBuffer({ values, stride }: Columns, width: number, from: number, to: number): void {
  for (let column = 0; column < width; column++) {
    const end = column * stride + to;
    for (let target = column * stride + from, source = column; target < end; target++, source += width) {
      values[target] = buffer[source];
    }
  }
}

/** Fills rows `from` up to `to` with every `thin`-th step. `state` has one element for each column. */
export function fillRows(
  step: Step,
  state: Float64Array,
  columns: Columns,
  thin: number,
  from: number,
  to: number,
): void {
  if (state.length >= MIN_BUFFERED_WIDTH) fillWideRows(step, state, columns, thin, from, to);
  else runInBatches(fillNarrowRows, { step, state, columns, thin }, from, to);
}

function fillNarrowRows({ step, state, columns, thin }: ChainRun, from: number, to: number): void {
  const { values, stride } = columns;
  for (let row = from; row < to; row++) {
    for (let skipped = 0; skipped < thin; skipped++) step(state);
    for (let column = 0; column < state.length; column++) values[column * stride + row] = state[column];
  }
}

function fillWideRows(step: Step, state: Float64Array, columns: Columns, thin: number, from: number, to: number): void {
  const width = state.length;
  if (buffer.length < BUFFER_ROW_COUNT * width) buffer = new Float64Array(BUFFER_ROW_COUNT * width);
  for (let start = from; start < to; start += BUFFER_ROW_COUNT) {
    const end = Math.min(start + BUFFER_ROW_COUNT, to);
    for (let row = start; row < end; row++) {
      for (let skipped = 0; skipped < thin; skipped++) step(state);
      buffer.set(state, (row - start) * width);
    }
    storeBuffer(columns, width, start, end);
  }
}
