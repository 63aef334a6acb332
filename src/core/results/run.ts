import type { ChainSelection, Draws } from "../draws/draws";
import type { Finding } from "../finding";
import { resolveLikelihood } from "../models/groups/prepare-groups";
import type { ObservedRows } from "../models/log-likelihood/row-likelihood";
import { getModel, type PreparedModel } from "../models/prepared-model";
import { getRunLength } from "../samplers/sample-run";
import type { AnalysisSpec } from "../spec/analysis-spec";
import { createSpec } from "../spec/parse-request";
import type { AnalysisRequest } from "../spec/request";
import type { DesignCheck } from "./design-check";
import type { PointwiseLoo } from "./loo/pointwise-loo";

/** Finished draws: plain data and typed arrays, so that a thread or a page can have all of it. */
export interface Run {
  request: AnalysisRequest;
  /** A short name for tabs and lists. */
  title: string;
  /** Absent if the draws were read from files. */
  prepared?: PreparedModel;
  draws: Draws;
  /** A model's rows. They are read only for leave-one-out. */
  observedRows?: ObservedRows;
  /** In an exported page: leave-one-out under the cut that was exported, so that opening the page does not repeat it. */
  storedLoo?: { cut: ChainSelection; loo: PointwiseLoo };
  /** What reading and preparing the input brought up. */
  findings: Finding[];
  /** Only in an exported page, which has no table to check. */
  designCheck?: DesignCheck;
}

/** A run before its chains are drawn. */
export interface PreparedRun {
  title: string;
  prepared: PreparedModel;
  findings: Finding[];
}

/** The stages before the summary, apart from the run's length. Defaults that the data decide are resolved. */
function getRunKey(spec: AnalysisSpec, prepared?: PreparedModel): string {
  if (spec.kind === "inspect") return JSON.stringify(spec.data);
  const { chains, thin, seed } = spec.sampling;
  const model =
    spec.kind === "groups" && prepared?.kind === "groups"
      ? { ...spec.model, likelihood: resolveLikelihood(spec.model.likelihood, prepared.isBinary) }
      : spec.model;
  return JSON.stringify([spec.data, model, chains, thin, seed]);
}

/** Whether a run already holds the draws that a request asks for. */
export function canReuseRun(
  { request: runRequest, prepared, draws, observedRows }: Run,
  request: AnalysisRequest,
): boolean {
  const spec = createSpec(request);
  const lacksLikelihood = prepared ? !observedRows : draws.format === "InferenceData" && !runRequest.loo;
  if (request.loo && lacksLikelihood) return false;
  if (getRunKey(createSpec(runRequest), prepared) !== getRunKey(spec, prepared)) return false;
  if (spec.kind === "inspect" || !prepared) return true;
  return getRunLength(spec.sampling, getModel(prepared).sampler.isMarkov) === draws.chains[0].rows;
}
