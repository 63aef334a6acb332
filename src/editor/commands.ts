import * as vscode from "vscode";
import { type Failure, fromFailure, InputError } from "../core/errors";
import type { RequestInput } from "../core/spec/request";
import { listRequestPaths } from "../core/spec/saved";
import { decodePatch, type RequestPatch, type ViewSelection } from "../protocol/view";
import type { Analyses } from "./analyses";
import { chooseBenchmarks } from "./choose/benchmarks";
import { chooseChains } from "./choose/chains";
import { chooseColumn } from "./choose/column";
import { chooseGroups } from "./choose/groups";
import { chooseModel } from "./choose/model";
import type { Invocation } from "./choose/target";
import { chooseCounts, chooseDensity, chooseSimulation, chooseSummary } from "./choose/typed";
import { rerunComparison } from "./comparison/comparison-page";
import type { Comparisons } from "./comparison/comparisons";
import { exportComparison, saveComparison } from "./comparison/export-comparison";
import type { OpenComparison } from "./comparison/open-comparison";
import { findActiveFile } from "./documents";
import { showFailure } from "./error-reporting";
import { openExample } from "./examples";
import { exportAnalysis, type ExportOptions, saveAnalysis } from "./export";
import { Launcher } from "./launcher";
import type { OpenAnalysis } from "./open-analysis";
import type { Panels } from "./panels";
import { AnalysisTreeNode } from "./tree";

/** The commands that start an analysis, each with the function that asks the user for its request. */
const REQUEST_CHOOSERS: Record<string, (invocation: Invocation) => Promise<RequestInput | undefined>> = {
  analyzeColumn: chooseColumn,
  compareGroups: chooseGroups,
  fitModel: chooseModel,
  compareCounts: chooseCounts,
  compareBenchmarks: chooseBenchmarks,
  analyzeSummary: chooseSummary,
  inspectChains: chooseChains,
  simulate: chooseSimulation,
  analyzeDensity: chooseDensity,
};

/** Whether `argument` is from another extension, and not a menu's URI or tree node. Errors are then thrown, not shown. */
export function isFromProgram(argument: unknown): argument is object {
  return (
    typeof argument === "object" &&
    argument !== null &&
    !(argument instanceof vscode.Uri) &&
    !(argument instanceof AnalysisTreeNode)
  );
}

export function registerCommand<Arguments extends unknown[]>(
  name: string,
  handler: (...args: Arguments) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(`posteriorLens.${name}`, async (...args: Arguments) => {
    try {
      return await handler(...args);
    } catch (error) {
      if (isFromProgram(args[0])) throw error;
      return showFailure(error);
    }
  });
}

function throwIfFailed(failure?: Failure): void {
  if (failure) throw fromFailure(failure);
}

export function registerCommands(
  extensionUri: vscode.Uri,
  analyses: Analyses,
  panels: Panels,
  comparisons: Comparisons,
): vscode.Disposable[] {
  const launcher = new Launcher(analyses, panels);
  const resolveAnalysis = (argument?: unknown): OpenAnalysis => {
    const analysis = argument instanceof AnalysisTreeNode ? argument.analysis : analyses.active;
    if (!analysis)
      throw new InputError("No analysis is open. Right-click a column of a CSV file, and choose Analyze Column.");
    return analysis;
  };

  const findComparison = (argument?: unknown): OpenComparison | undefined =>
    argument instanceof AnalysisTreeNode ? undefined : comparisons.active;

  const startCommands = Object.entries(REQUEST_CHOOSERS).map(([name, chooseRequest]) =>
    registerCommand(name, (argument?: unknown, selection?: unknown) => {
      if (isFromProgram(argument)) return launcher.launch(argument);
      const invocation = {
        uri: argument instanceof vscode.Uri ? argument : undefined,
        activeUri: findActiveFile(analyses.active && listRequestPaths(analyses.active.state.request)),
        explorerSelection: Array.isArray(selection) ? selection : undefined,
      };
      return launcher.launchInteractively(
        (answers) => chooseRequest({ ...invocation, worker: analyses.getSpareWorker(), answers }),
        { openForm: chooseRequest === chooseModel ? "model" : undefined },
      );
    }),
  );
  return [
    ...startCommands,
    registerCommand("export", (argument?: unknown) => {
      const [comparison, options] = [
        findComparison(argument),
        isFromProgram(argument) ? (argument as ExportOptions) : {},
      ];
      return comparison ? exportComparison(comparison, options) : exportAnalysis(resolveAnalysis(argument), options);
    }),
    registerCommand("saveAnalysis", (argument?: unknown) => {
      const comparison = findComparison(argument);
      return comparison ? saveComparison(comparison) : saveAnalysis(resolveAnalysis(argument));
    }),
    registerCommand("closeAnalysis", (argument?: unknown) => panels.close(resolveAnalysis(argument))),
    // The view displays the failure of Run again.
    registerCommand("runAgain", async (argument?: unknown) => {
      const comparison = findComparison(argument);
      await (comparison ? rerunComparison(comparison) : resolveAnalysis(argument).runAgain());
    }),
    registerCommand("cancel", (argument?: unknown) =>
      (findComparison(argument)?.worker ?? resolveAnalysis(argument)).cancel(),
    ),
    registerCommand("changeRequest", async (patch: RequestPatch) => {
      const analysis = resolveAnalysis();
      throwIfFailed(await analysis.changeRequest(decodePatch(patch)));
      return analysis.createReport();
    }),
    registerCommand("getState", async () => {
      await analyses.active?.checkInputs();
      return analyses.active?.state;
    }),
    registerCommand("openExample", (id?: unknown) =>
      openExample(extensionUri, launcher, typeof id === "string" ? id : undefined),
    ),
    registerCommand("select", (analysisId: string, selection: Partial<ViewSelection>) => {
      const analysis = analyses.all.find(({ state }) => state.analysisId === analysisId);
      analysis?.updateState({ selection: { ...analysis.state.selection, ...selection } });
      if (analysis) panels.show(analysis, true);
    }),
  ];
}
