import { keepBaseline } from "../models/checks/keep-baseline";
import type { RequestChange } from "../spec/request-change";
import type { Analysis } from "./analysis";

/** `change` with what keeps the question the same under the other model, and without what would lose its meaning. */
export function completeRemedyChange(analysis: Analysis, change: RequestChange, changesUnits = false): RequestChange {
  const { request } = analysis;
  const keepsThreshold = !changesUnits && (change.model !== "lognormal" || analysis.model?.id === "lognormal");
  const retained = {
    success: request.success,
    threshold: keepsThreshold ? request.threshold : undefined,
    relevant: keepsThreshold ? request.relevant : undefined,
  };
  const replacesColumns = change.formula !== undefined && request.formula === undefined;
  const implied = replacesColumns
    ? { ...retained, columns: undefined, minus: undefined }
    : changesUnits
      ? retained
      : {};
  const { groups } = analysis.model ?? {};
  return { ...implied, decisions: undefined, ...(groups ? keepBaseline(groups.data, change) : change) };
}
