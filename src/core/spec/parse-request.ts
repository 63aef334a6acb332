import * as v from "valibot";
import { InputError } from "../errors";
import { parseExpression, containsSum } from "../expression/parse";
import { formatList } from "../text/text";
import type { AnalysisSpec, DensitySpec, InspectSpec } from "./analysis-spec";
import { readImpliedColumns } from "./implied-formula";
import { readDialectSpec, readSamplingSpec, readSummarySpec, readTableSpec } from "./read-common-spec";
import { readGroupsSpec } from "./read-groups-spec";
import { readRegressionSpec } from "./read-regression-spec";
import { type AnalysisRequest, type RequestField, requestSchema } from "./request";
import { type FieldLabeler, RequestReader } from "./request-reader";

const SOURCE_FIELDS = ["file", "values", "summaries", "counts", "summaryTable", "simulate", "chainFiles"] as const;
const FORMULA_FIELDS: RequestField[] = ["predict", "sigmaBy"];

function readInspectSpec(reader: RequestReader, files: string[]): InspectSpec {
  // Every request has defaults for sampling.
  readSamplingSpec(reader);
  const data = { files, ...readDialectSpec(reader), columns: reader.take("columns"), rows: reader.take("rows") };
  return { kind: "inspect", data: { ...data, indexBy: reader.take("indexBy") }, summary: readSummarySpec(reader) };
}

function readDensitySpec(reader: RequestReader, logDensity: string): DensitySpec {
  const hasSum = containsSum(parseExpression(logDensity, true));
  const file = reader.takeIf(hasSum, "file", "is of no use to a log density without sum(...)");
  reader.reject(["columns"], "does not go with a log density, which names its own columns");
  return {
    kind: "density",
    data: file === undefined ? undefined : readTableSpec(reader, file),
    model: { logDensity, params: reader.take("params") ?? [] },
    sampling: readSamplingSpec(reader),
    summary: readSummarySpec(reader),
  };
}

/** `unusedReason` explains an unused field that has no reason of its own. */
function readSpec(reader: RequestReader): { spec: AnalysisSpec; unusedReason: string } {
  const { request, getLabel } = reader;
  const sources = SOURCE_FIELDS.filter((field) => request[field] !== undefined);
  if (sources.length > 1) throw new InputError(`Give one source of data, not ${formatList(sources.map(getLabel))}.`);
  const chainFiles = reader.take("chainFiles");
  if (chainFiles) {
    const unusedReason = `is for a model fitted to data, and does not go with ${getLabel("chainFiles")}`;
    return { spec: readInspectSpec(reader, chainFiles), unusedReason };
  }
  const logDensity = reader.take("logDensity");
  if (logDensity !== undefined) {
    return { spec: readDensitySpec(reader, logDensity), unusedReason: `does not go with ${getLabel("logDensity")}` };
  }
  reader.reject(["params"], `gives the ranges of a log density, and there is no ${getLabel("logDensity")}`);
  const formula = reader.take("formula");
  if (formula !== undefined) {
    return { spec: readRegressionSpec(reader, formula), unusedReason: `does not go with ${getLabel("formula")}` };
  }
  const implied = readImpliedColumns(reader);
  if (implied) {
    const unusedReason = "does not go with censoring, or with the negbinomial and ordinal models";
    return { spec: readRegressionSpec(reader, implied), unusedReason };
  }
  reader.reject(FORMULA_FIELDS, `needs ${getLabel("formula")}`);
  return { spec: readGroupsSpec(reader), unusedReason: "needs a table of data, and no file is given" };
}

/** The spec of a request. A field that would change nothing is an error, since its user expects that it does. */
export function createSpec(request: AnalysisRequest, getLabel: FieldLabeler = String): AnalysisSpec {
  const reader = new RequestReader(request, getLabel);
  const { spec, unusedReason } = readSpec(reader);
  const [unused] = reader.listUnusedFields(unusedReason);
  if (!unused) return spec;
  throw new InputError(
    `${unused.field === "file" ? "The file" : getLabel(unused.field)} ${unused.reason}. Leave it out.`,
  );
}

/** The request without the fields that would change nothing, except for `retainedFields`. */
export function removeUnusedFields(request: AnalysisRequest, retainedFields: string[] = []): AnalysisRequest {
  const reader = new RequestReader(request, String);
  readSpec(reader);
  const unusedFields = reader.listUnusedFields("").map(({ field }) => field);
  const isRetained = (field: string): boolean =>
    retainedFields.includes(field) || !unusedFields.includes(field as RequestField);
  return Object.fromEntries(Object.entries(request).filter(([field]) => isRetained(field))) as AnalysisRequest;
}

/** Checks each field by itself, and fills in the defaults. */
export function parseRequestFields(input: unknown, getLabel: FieldLabeler = String): AnalysisRequest {
  const parsed = v.safeParse(requestSchema, input, { abortEarly: true });
  if (parsed.success) return parsed.output;
  const [{ path = [], message }] = parsed.issues;
  const [field, ...subfields] = path.map(({ key }) => key).filter((key) => typeof key === "string");
  throw new InputError(`${[field ? getLabel(field) : "The request", ...subfields].join(": ")} ${message}.`);
}

/** The validation of every entry point: options, settings, command arguments, saved files and the view. */
export function parseRequest(input: unknown, getLabel: FieldLabeler = String): AnalysisRequest {
  const request = parseRequestFields(input, getLabel);
  createSpec(request, getLabel);
  return request;
}
