import { InputError } from "../core/errors";
import type { Analysis } from "../core/results/analysis";
import { findCommonLines, WITHOUT_LOO } from "../core/results/comparison/align-rows";
import { type ComparisonReport, createComparisonReport } from "../core/results/comparison/comparison-report";
import { type ComparisonView, createComparisonView } from "../core/results/comparison/comparison-view";
import { createRunNames } from "../core/results/comparison/run-names";
import { MissingLikelihoodError } from "../core/results/loo/pointwise-loo";
import type { ComparedRun, ComparisonRequest } from "../core/spec/comparison-request";
import { canCrossValidate } from "../core/spec/read-common-spec";
import type { AnalysisRequest } from "../core/spec/request";
import { listRequestPaths } from "../core/spec/saved";
import { formatCount, getBaseName } from "../core/text/text";
import { Session, type SessionOptions } from "./session";
import { getFileIdentity } from "./write-file";

/** Runs side by side. Each array has an entry for each run. */
export interface Comparison {
  request: ComparisonRequest;
  sessions: Session[];
  analyses: Analysis[];
  report: ComparisonReport;
  createView(): Promise<ComparisonView>;
}

function getTableId({ file, sheet }: AnalysisRequest): string | undefined {
  return file && JSON.stringify([getFileIdentity(file) ?? file, sheet]);
}

/** With `loo`, the run is cross-validated if it can be. A failure of that alone offers to go on without it. */
async function analyzeRun(session: Session, request: AnalysisRequest, loo: boolean): Promise<Analysis> {
  const plainRequest = { ...request, loo: undefined };
  if (!loo || !canCrossValidate(request)) return session.analyze(plainRequest);
  try {
    const analysis = await session.analyze({ ...request, loo });
    await analysis.crossValidate();
    return analysis;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const analysis = await session.analyze(plainRequest);
    if (error instanceof MissingLikelihoodError) return analysis;
    throw new InputError(error.message, [WITHOUT_LOO]);
  }
}

/** Processes one run at a time, and names it in any error. The choices for one run's request do not apply here. */
async function mapRuns<T>(runs: ComparedRun[], process: (run: ComparedRun, index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (const [index, run] of runs.entries()) {
    try {
      results.push(await process(run, index));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const label = run.name ?? run.request.formula ?? getBaseName(listRequestPaths(run.request)[0] ?? "");
      const choices = error.choices.filter((choice) => choice === WITHOUT_LOO);
      throw new InputError(`Run ${index + 1}${label && ` (${label})`}: ${error.message}`, choices);
    }
  }
  return results;
}

/** `sessions` may be those of an earlier comparison of the same runs, whose stages are then reused. */
export async function runComparison(
  request: ComparisonRequest,
  options: SessionOptions = {},
  sessions: Session[] = request.runs.map(() => new Session(options)),
): Promise<Comparison> {
  const { runs, loo = true, commonRows = false, level = runs[0].request.level } = request;
  const hasTable = runs.map(({ request }) => request.file !== undefined && canCrossValidate(request));
  const tables = await mapRuns(runs, async ({ request }, index) => {
    if (!commonRows || !hasTable[index]) return [];
    return { tableId: getTableId(request), lines: (await sessions[index].readRows(request)).identity.lines };
  });
  const common = findCommonLines(tables.flat());
  const analyses = await mapRuns(runs, ({ request }, index) => {
    const rows = common && hasTable[index] ? common.ranges : request.rows;
    return analyzeRun(sessions[index], { ...request, level, rows }, loo);
  });
  const names = createRunNames(
    analyses,
    runs.map(({ name }) => name),
  );
  const { report, shared } = await createComparisonReport(
    analyses.map((analysis, index) => ({ name: names[index], analysis, tableId: getTableId(analysis.request) })),
    loo,
  );
  if (common) report.notes.unshift(`The models were refitted on their ${formatCount(common.lineCount, "common row")}.`);
  return { request, sessions, analyses, report, createView: () => createComparisonView(analyses, report, shared) };
}
