import { createBurnInPatch } from "../../src/core/results/findings/finding-location";
import type { AnalysisRequest } from "../../src/core/spec/request";
import { getMetadata } from "./analysis";
import type { Patch } from "./request";

/** Files may each have their own burn-in; this is the largest. */
export function getBurnIn(request: AnalysisRequest): number {
  return request.burnIn ?? Math.max(...getMetadata().chains.map(({ included, burnIn }) => (included ? burnIn : 0)));
}

export function getMaxRowCount(): number {
  return Math.max(...getMetadata().chains.map(({ included, rows }) => (included ? rows : 0)));
}

/** A `burnIn` within the run of `request` keeps its length, and so samples nothing. A larger one lengthens the run. */
export function createBurnInChange(request: AnalysisRequest, burnIn: number): Patch {
  const rowCount = getBurnIn(request) + request.draws;
  return createBurnInPatch(burnIn, getMetadata().sampled && burnIn < rowCount ? rowCount : undefined);
}
