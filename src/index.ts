// The library. The command line and the editor reach the engine only through this file; docs/library.md describes it.
import type { ComparisonReport } from "./core/results/comparison/comparison-report";
import { createReport, type Report } from "./core/results/report";
import { computeReportSections, getSectionFields, type ReportOptions } from "./core/results/report-sections";
import type { ComparisonSettings } from "./core/spec/comparison-request";
import { parseRequest } from "./core/spec/parse-request";
import type { RequestInput } from "./core/spec/request";
import { applyFormatDefaults } from "./engine/formats/request-defaults";
import { compareRunInputs, type RunInput } from "./engine/comparison-files";
import { Session, type SessionOptions } from "./engine/session";

export { type Choice, InputError } from "./core/errors";
export type { Finding } from "./core/finding";
export type { ExportFormat } from "./core/format/formats";
export type { Analysis } from "./core/results/analysis";
export { executeQuery, type QueryName } from "./core/results/queries/queries";
export type { AnalysisRequest } from "./core/spec/request";
export { applyRequestChange, type RequestChange } from "./core/spec/request-change";
export { CancelledError } from "./engine/cancellation";
export { exportToFile } from "./engine/export";
export { applyFormatDefaults };
export { openSaved } from "./engine/saved-files";
export { computeReportSections, createReport, getSectionFields, parseRequest, Session };
export type { ComparisonReport, ComparisonSettings, RunInput, Report, ReportOptions, RequestInput, SessionOptions };

/** Runs one request, and returns the report that `--json` prints. Bad input rejects with an `InputError`. */
export async function analyze(request: RequestInput, options: SessionOptions & ReportOptions = {}): Promise<Report> {
  const analysis = await new Session(options).analyze(
    parseRequest(await applyFormatDefaults(request, options.contents)),
    options,
  );
  return { ...(await createReport(analysis)), ...getSectionFields(computeReportSections(analysis, options)) };
}

/** Compares two or more runs, and returns the report that `compare --json` prints. */
export async function compare(
  runs: RunInput[],
  options: ComparisonSettings & SessionOptions = {},
): Promise<ComparisonReport> {
  return (await compareRunInputs(runs, options)).report;
}
