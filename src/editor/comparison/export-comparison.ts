import { cp } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import * as vscode from "vscode";
import { fromFailure, InputError } from "../../core/errors";
import { COMPARISON_EXPORTS, type ComparisonFormat } from "../../core/format/comparison";
import { mapRequestPaths } from "../../core/spec/saved";
import { escapeMarkdownLinks } from "../error-reporting";
import { announceFile, chooseOutputPath, completeAnalysisPath, type ExportOptions, suggestPath } from "../export";
import type { OpenComparison } from "./open-comparison";

const FORMATS = Object.keys(COMPARISON_EXPORTS) as ComparisonFormat[];

/** Moves the runs that read a kept copy to a directory beside `savedPath`, since the editor's storage is temporary. */
async function publishKeptCopies(comparison: OpenComparison, savedPath: string): Promise<void> {
  const { request, resolvedRuns } = comparison;
  const runs = await Promise.all(
    request.runs.map(async (run, index) => {
      const { name, copy } = run;
      if (!copy || resolvedRuns[index].request !== copy.request) return run;
      const directory = join(`${savedPath.replace(/(\.posterior)?\.json$/i, "")}-inputs`, basename(copy.directory));
      await cp(copy.directory, directory, { recursive: true, force: false });
      return {
        name,
        request: mapRequestPaths(copy.request, (path) => join(directory, relative(copy.directory, path))),
      };
    }),
  );
  if (runs.every((run, index) => run === request.runs[index])) return;
  const failure = await comparison.load({ ...request, runs }, true);
  if (failure) throw fromFailure(failure);
}

async function chooseFormat(title: string): Promise<ComparisonFormat | undefined> {
  const items = FORMATS.map((id) => {
    const { label, suffix } = COMPARISON_EXPORTS[id];
    return { id, label, description: `*${suffix}` };
  });
  return (await vscode.window.showQuickPick(items, { title: escapeMarkdownLinks(`Export ${title}`) }))?.id;
}

async function choosePath({ state, request }: OpenComparison, format: ComparisonFormat): Promise<string | undefined> {
  const { label, suffix } = COMPARISON_EXPORTS[format];
  const path = await chooseOutputPath(suggestPath({ state: request.runs[0] }, state.title, suffix), label);
  return path && format === "analysis" ? completeAnalysisPath(path) : path;
}

/** Asks for whatever `options` leaves out. Returns the path that was written. */
export async function exportComparison(
  comparison: OpenComparison,
  options: ExportOptions = {},
): Promise<string | undefined> {
  await comparison.waitForIdle();
  if (!comparison.result) throw new InputError("This comparison has no result to export yet. Run it first.");
  const format = (options.format as ComparisonFormat | undefined) ?? (await chooseFormat(comparison.state.title));
  if (!format) return undefined;
  if (!FORMATS.includes(format)) throw new InputError(`A comparison's format must be one of ${FORMATS.join(", ")}.`);
  if (format === "analysis" && comparison.state.outdated)
    throw new InputError("This result is outdated, so a saved comparison would not repeat it. Run it again first.");
  const isInteractive = options.file === undefined;
  const path = options.file ?? (await choosePath(comparison, format));
  if (!path) return undefined;
  if (format === "analysis") await publishKeptCopies(comparison, path);
  // The dialog has confirmed any replacement.
  await comparison.worker.call("exportComparison", format, path, isInteractive || options.force);
  if (isInteractive) announceFile(path);
  return path;
}

/** Saves to the comparison's own file if it has one, and otherwise asks for a name. */
export async function saveComparison(comparison: OpenComparison): Promise<void> {
  await (comparison.savedDocument?.save() ?? exportComparison(comparison, { format: "analysis" }));
}
