import { InputError } from "../core/errors";
import {
  COMPARISON_EXPORTS,
  type ComparisonFormat,
  createShareableView,
  formatComparisonCsv,
  formatComparisonLatex,
  formatComparisonMarkdown,
} from "../core/format/comparison";
import { renderPage } from "../core/format/page";
import { assessAnalysis } from "../core/results/assessment";
import {
  type ComparedRun,
  type ComparisonRequest,
  type ComparisonSettings,
  isSavedComparison,
  applyComparisonSettings,
  parseSavedComparison,
  serializeSavedComparison,
  splitRequest,
} from "../core/spec/comparison-request";
import { parseRequest } from "../core/spec/parse-request";
import type { RequestInput } from "../core/spec/request";
import { formatJson } from "../core/text/control-characters";
import { formatList, getBaseName } from "../core/text/text";
import { type Comparison, runComparison } from "./comparison";
import { readPageAssets } from "./export";
import { type ExportOptions, type ExportTarget, validateExportTargets } from "./export-targets";
import { describeSavedAnalysis, openSaved, readSavedText, resolveSavedAnalysis } from "./saved-files";
import { Session, type SessionOptions } from "./session";
import type { InMemoryFiles } from "./sources";
import { expandWildcards } from "./wildcards";
import { writeAtomically } from "./write-file";

// Reads the runs of a comparison from files, and writes its exports.

/** `changed` names the inputs that have changed since they were saved. */
export interface OpenedComparison {
  request: ComparisonRequest;
  changed: string[];
}

/** Undefined if `path` holds a single analysis. */
export async function openSavedComparison(
  path: string,
  contents?: InMemoryFiles,
): Promise<OpenedComparison | undefined> {
  const text = await readSavedText(path, contents);
  if (!isSavedComparison(text)) return undefined;
  const { runs, ...settings } = parseSavedComparison(text, getBaseName(path));
  const opened = await Promise.all(runs.map((saved) => resolveSavedAnalysis(saved, path, contents)));
  return {
    request: { ...settings, runs: opened.map(({ request }, index) => ({ name: runs[index].name, request })) },
    changed: [...new Set(opened.flatMap(({ changed }) => changed))],
  };
}

/** The runs of all `requests`, under the settings of those that were saved comparisons. */
function mergeRequests<Run>(requests: ComparisonRequest<Run>[]): ComparisonRequest<Run> {
  return Object.assign({}, ...requests, { runs: requests.flatMap(({ runs }) => runs) });
}

async function openRun(paths: string[], contents?: InMemoryFiles): Promise<OpenedComparison> {
  const chainFiles = expandWildcards(paths, contents);
  const [path] = chainFiles;
  if (!/\.json$/i.test(path)) return { request: { runs: [{ request: parseRequest({ chainFiles }) }] }, changed: [] };
  if (chainFiles.length > 1) return openRuns(chainFiles, contents);
  const comparison = await openSavedComparison(path, contents);
  if (comparison) return comparison;
  const { request, changed } = await openSaved(path, contents);
  return { request: { runs: [{ name: getBaseName(path).replace(/(\.posterior)?\.json$/i, ""), request }] }, changed };
}

/** A source is a saved analysis or comparison, a file of draws, a wildcard for a run's files, or a list of them. */
export async function openRuns(sources: (string | string[])[], contents?: InMemoryFiles): Promise<OpenedComparison> {
  const opened = await Promise.all(sources.map((source) => openRun([source].flat(), contents)));
  return {
    request: mergeRequests(opened.map(({ request }) => request)),
    changed: [...new Set(opened.flatMap(({ changed }) => changed))],
  };
}

/** The sets of `chainFiles` that agree within and differ between, each as a run. */
export async function splitMixedRun(chainFiles: string[], options?: SessionOptions): Promise<ComparedRun[]> {
  const analysis = await new Session(options).analyze(parseRequest({ chainFiles }));
  const chainSets = (await assessAnalysis(analysis)).findings.find((finding) => finding.chainSets)?.chainSets;
  if (chainSets) return splitRequest(analysis.request, analysis.draws.chains, chainSets);
  throw new InputError(
    "These files do not fall into sets that agree within and differ between. Give each run as one file, or as a quoted wildcard.",
  );
}

export function listComparisonInputs({ sessions, request }: Comparison): string[] {
  return sessions.flatMap((session, index) => session.listInputs(request.runs[index].request));
}

/** The text of a saved comparison that is to be stored at `path`. */
export async function createSavedComparison({ request, sessions }: Comparison, path: string): Promise<string> {
  const runs = request.runs.map(async (run, index) => ({
    name: run.name,
    ...(await describeSavedAnalysis(sessions[index], run.request, path)),
  }));
  return serializeSavedComparison({ ...request, runs: await Promise.all(runs) });
}

const WRITERS: Record<ComparisonFormat, (comparison: Comparison, path: string) => string | Promise<string>> = {
  csv: ({ report }) => formatComparisonCsv(report),
  markdown: ({ report }) => formatComparisonMarkdown(report),
  latex: ({ report }) => formatComparisonLatex(report),
  json: ({ report }) => formatJson(report),
  async html({ createView, analyses, report }) {
    const view = createShareableView(await createView(), analyses);
    return renderPage("standalone-comparison", report.title, view, readPageAssets(), crypto.randomUUID());
  },
  analysis: createSavedComparison,
};

/** Needs no result, so call it before any work. */
export function validateComparisonTargets(targets: ExportTarget[], inputs: string[], options?: ExportOptions): void {
  const comparisonTargets = targets.map((target) => {
    if (!(target.format in COMPARISON_EXPORTS))
      throw new InputError("A comparison has no draws or methods paragraph to export. Export those of each run.");
    return { ...target, signature: COMPARISON_EXPORTS[target.format as ComparisonFormat].signature };
  });
  validateExportTargets(comparisonTargets, inputs, options);
}

export async function exportComparison(
  comparison: Comparison,
  format: ComparisonFormat,
  path: string,
  options?: ExportOptions,
): Promise<void> {
  const inputs = listComparisonInputs(comparison);
  validateComparisonTargets([{ format, path }], inputs, options);
  await writeAtomically(path, await WRITERS[format](comparison, path), inputs);
}

/** Like `openRuns`, but refuses a saved analysis whose data have changed. */
export async function openUnchangedRuns(
  sources: (string | string[])[],
  contents?: InMemoryFiles,
): Promise<ComparisonRequest> {
  const { request, changed } = await openRuns(sources, contents);
  if (changed.length === 0) return request;
  throw new InputError(
    `The data in ${formatList(changed)} have changed since the analysis was saved. Run and save it again.`,
  );
}

/** A source for `openRuns`, or a request with an optional name. */
export type RunInput = string | string[] | { name?: string; request: RequestInput };

/** Compares runs. A saved analysis whose data have changed is refused. */
export async function compareRunInputs(
  inputs: RunInput[],
  { loo, commonRows, level, ...options }: ComparisonSettings & SessionOptions = {},
): Promise<Comparison> {
  const requests: ComparisonRequest<unknown>[] = [];
  for (const input of inputs) {
    const isSource = typeof input === "string" || Array.isArray(input);
    requests.push(isSource ? await openUnchangedRuns([input], options.contents) : { runs: [input] });
  }
  return runComparison(applyComparisonSettings(mergeRequests(requests), { loo, commonRows, level }), options);
}
