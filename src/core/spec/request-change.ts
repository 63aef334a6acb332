import { parseRequest, parseRequestFields, removeUnusedFields } from "./parse-request";
import type { AnalysisRequest, RequestField } from "./request";
import type { FieldLabeler } from "./request-reader";

/** A field that is present and undefined is removed. */
export type RequestChange = Partial<AnalysisRequest>;

const COMPARISON_NAME_PATTERN = /^(diff|ratio|oddsRatio|effect|sigmaRatio)\[/;

/** What else must change, so that no value keeps a meaning that it has lost. */
function getImpliedChange(request: AnalysisRequest, change: RequestChange): RequestChange {
  const isChanged = (field: RequestField): boolean =>
    field in change && JSON.stringify(change[field]) !== JSON.stringify(request[field]);
  const implied: RequestChange = {};
  if (!request.chainFiles && (isChanged("columns") || isChanged("minus"))) {
    // These are in the units, or name the labels, of the previous column.
    Object.assign(implied, { threshold: undefined, relevant: undefined, decisions: undefined, success: undefined });
    if (request.prior && "mu0" in request.prior) implied.prior = undefined;
    implied.start = undefined;
  }
  // Line numbers belong to one sheet.
  if (isChanged("sheet")) Object.assign(implied, { header: undefined, rows: undefined });
  const { baseline } = request;
  const losesBaselineColumn = isChanged("columns") && !request.by?.length && !change.columns?.includes(baseline ?? "");
  if (isChanged("by") || isChanged("before") || losesBaselineColumn) {
    return { ...implied, baseline: undefined, firstGroup: undefined, decisions: undefined };
  }
  if (!isChanged("baseline")) return implied;
  return {
    // The order of sampling stays, so that the draws do.
    firstGroup: request.firstGroup ?? baseline ?? "",
    decisions: request.decisions?.filter(({ quantity }) => !COMPARISON_NAME_PATTERN.test(quantity)),
    ...implied,
  };
}

/** The request after an edit or a remedy. Fields that the change leaves without effect are removed. */
export function applyRequestChange(
  request: AnalysisRequest,
  change: RequestChange,
  getLabel?: FieldLabeler,
): AnalysisRequest {
  const merged = Object.entries({ ...request, ...getImpliedChange(request, change), ...change });
  const fields = parseRequestFields(Object.fromEntries(merged.filter(([, value]) => value !== undefined)), getLabel);
  return parseRequest(removeUnusedFields(fields, Object.keys(change)), getLabel);
}
