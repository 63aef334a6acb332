import * as vscode from "vscode";
import { fromFailure, InputError } from "../../core/errors";
import type { ComparisonReport } from "../../core/results/comparison/comparison-report";
import { type ComparisonSettings, parseComparisonRequest, splitRequest } from "../../core/spec/comparison-request";
import type { RunInput } from "../../engine/comparison-files";
import type { Analyses } from "../analyses";
import { isFromProgram, registerCommand } from "../commands";
import type { OpenAnalysis } from "../open-analysis";
import { completeRequest } from "../requests";
import { AnalysisTreeNode } from "../tree";
import { chooseRuns, getAnalysisRun, readRunFiles } from "./choose-runs";
import type { Comparisons } from "./comparisons";
import type { EditorRun, KeptFits } from "./kept-fits";

export function registerComparisonCommands(
  analyses: Analyses,
  comparisons: Comparisons,
  keptFits: KeptFits,
): vscode.Disposable[] {
  /** `argument` is a node of the tree, or the id that a page passes. */
  function resolveAnalysis(argument?: unknown): OpenAnalysis {
    const analysis =
      argument instanceof AnalysisTreeNode
        ? argument.analysis
        : (analyses.all.find(({ state }) => state.analysisId === argument) ?? analyses.active);
    if (!analysis) throw new InputError("No analysis is open. Open one, and then keep its fit.");
    return analysis;
  }

  function openRuns(runs?: EditorRun[]): void {
    if (!runs) return;
    parseComparisonRequest({ runs });
    comparisons.open({ runs });
  }

  /** For another extension. Throws on bad input, and then leaves no view open. */
  async function compareRequested({
    runs: inputs,
    ...settings
  }: ComparisonSettings & { runs?: RunInput[] }): Promise<ComparisonReport> {
    const runs: EditorRun[] = [];
    for (const input of Array.isArray(inputs) ? inputs : []) {
      if (typeof input === "object" && "request" in input)
        runs.push({ name: input.name, request: completeRequest(input.request) });
      else {
        const { chainFiles = [] } = completeRequest({ chainFiles: [input].flat() });
        runs.push(...(await analyses.getSpareWorker().call("openUnchangedRuns", [chainFiles])).runs);
      }
    }
    const comparison = comparisons.open(parseComparisonRequest({ ...settings, runs }));
    await comparison.waitForIdle();
    const { result, state } = comparison;
    if (result) return JSON.parse(result.report) as ComparisonReport;
    comparisons.close(comparison);
    throw fromFailure(state.failure ?? { message: "The comparison was closed." });
  }

  /** A menu passes the clicked item, and then the selection. */
  async function compareRuns(argument?: unknown, selection?: unknown): Promise<ComparisonReport | void> {
    if (isFromProgram(argument)) return compareRequested(argument);
    const items: unknown[] = Array.isArray(selection) && selection.length > 0 ? selection : [argument];
    const selected = [
      ...new Set(items.filter((item) => item instanceof AnalysisTreeNode).map((node) => node.analysis)),
    ];
    if (selected.length > 1) return openRuns(await Promise.all(selected.map(getAnalysisRun)));
    const uris = items.filter((item) => item instanceof vscode.Uri);
    const fileRuns = uris.length > 0 ? await readRunFiles(analyses, uris) : [];
    if (!fileRuns || fileRuns.length > 1) return openRuns(fileRuns);
    openRuns(
      await chooseRuns(analyses, keptFits, fileRuns, uris.length > 0 ? undefined : (selected[0] ?? analyses.active)),
    );
  }

  return [
    registerCommand("compareRuns", compareRuns),
    registerCommand("keepFit", (argument?: unknown) => keptFits.toggleFit(resolveAnalysis(argument))),
    registerCommand("discardKeptFits", (argument?: unknown) => keptFits.discardFits(resolveAnalysis(argument))),
    registerCommand("compareWithKeptFits", async (analysisId: string) => {
      const analysis = resolveAnalysis(analysisId);
      const run = await getAnalysisRun(analysis);
      const { current, others } = await keptFits.listFits(analysis);
      openRuns([...others.map((fit) => fit.run), current?.run ?? run]);
    }),
    registerCommand("compareChainSets", async (analysisId: string, chainSets: number[][]) => {
      const analysis = resolveAnalysis(analysisId);
      const { chains } = await analysis.query("outline");
      openRuns(splitRequest(analysis.state.request, chains, chainSets));
    }),
  ];
}
