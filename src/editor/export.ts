import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, extname, join, sep } from "node:path";
import * as vscode from "vscode";
import { fromFailure, InputError } from "../core/errors";
import { EXPORT_FORMATS, type ExportFormat, EXPORTS } from "../core/format/formats";
import { listRequestPaths } from "../core/spec/saved";
import { getBaseName } from "../core/text/text";
import { CancelledError } from "../engine/cancellation";
import { removeTemporaryFiles } from "../engine/temporary-files";
import type { Picture } from "../protocol/view";
import { getWorkspaceDirectory, isOnDisk } from "./documents";
import { escapeMarkdownLinks } from "./error-reporting";
import type { OpenAnalysis } from "./open-analysis";

export interface ExportOptions {
  format?: ExportFormat;
  file?: string;
  /** Whether `file` may replace a file that is not an earlier export. An input is never replaced. */
  force?: boolean;
}

/** An analysis, or one run of a comparison. */
export interface InputOwner {
  worker: OpenAnalysis["worker"];
  state: Pick<OpenAnalysis["state"], "request">;
}

/** Returns a path beside the data, unless they are a bundled example. */
export function suggestPath({ state }: Pick<InputOwner, "state">, name: string, suffix: string): string {
  const extensionDirectory = dirname(__dirname) + sep;
  const input = listRequestPaths(state.request).find((path) => isOnDisk(path) && !path.startsWith(extensionDirectory));
  const directory = input ? dirname(input) : (getWorkspaceDirectory() ?? homedir());
  const stem = name
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 80);
  return join(directory, (stem || "posterior") + suffix);
}

/** The dialog asks before it returns the path of an existing file. */
export async function chooseOutputPath(defaultPath: string, title: string): Promise<string | undefined> {
  const extension = extname(defaultPath).slice(1);
  const target = await vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.file(defaultPath),
    title,
    filters: { [extension.toUpperCase()]: [extension] },
  });
  if (target && target.scheme !== "file")
    throw new InputError("Exports are written to disk. Choose a folder on the machine that holds the workspace.");
  return target?.fsPath;
}

/** Only a name that ends in `.posterior.json` opens as a view, and the dialog completes `myrun` to `myrun.json`. */
export async function completeAnalysisPath(path: string): Promise<string | undefined> {
  const { suffix } = EXPORTS.analysis;
  const completed = path.replace(/(\.posterior)?(\.json)?$/i, suffix);
  if (completed === path || !existsSync(completed)) return completed;
  const question = `${getBaseName(completed)} already exists. Replace it?`;
  return (await vscode.window.showWarningMessage(question, { modal: true }, "Replace")) && completed;
}

export function announceFile(path: string): void {
  const uri = vscode.Uri.file(path);
  void vscode.window
    .showInformationMessage(escapeMarkdownLinks(`Saved ${getBaseName(path)}.`), "Open")
    .then((button) => button && vscode.commands.executeCommand("vscode.open", uri));
}

/** Throws unless a saved analysis would repeat the displayed result. */
async function prepareToSave(analysis: OpenAnalysis): Promise<void> {
  await analysis.checkInputs();
  if (analysis.state.outdated)
    throw new InputError("This result is outdated, so a saved analysis would not repeat it. Run it again first.");
  // The unsaved edits that were analyzed may be on disk by now.
  const failure = analysis.worker.recovery?.contents.size ? await analysis.runAgain() : undefined;
  if (failure) throw fromFailure(failure);
}

/** Asks for whatever `options` leaves out. Returns the path that was written. */
export async function exportAnalysis(analysis: OpenAnalysis, options: ExportOptions = {}): Promise<string | undefined> {
  await analysis.waitForIdle();
  const { runId, title } = analysis.state;
  if (!runId) throw new InputError("This analysis has no result to export yet. Run it first.");
  const items = EXPORT_FORMATS.map((id) => ({ id, label: EXPORTS[id].label, description: `*${EXPORTS[id].suffix}` }));
  const format =
    options.format ?? (await vscode.window.showQuickPick(items, { title: escapeMarkdownLinks(`Export ${title}`) }))?.id;
  if (!format) return undefined;
  if (!EXPORT_FORMATS.includes(format)) throw new InputError(`The format must be one of ${EXPORT_FORMATS.join(", ")}.`);
  if (format === "analysis") await prepareToSave(analysis);

  const { label, suffix } = EXPORTS[format];
  const chosenPath = options.file ?? (await chooseOutputPath(suggestPath(analysis, title, suffix), label));
  const isInteractive = options.file === undefined;
  const path =
    chosenPath && isInteractive && format === "analysis" ? await completeAnalysisPath(chosenPath) : chosenPath;
  if (!path) return undefined;
  const { savedDocument } = analysis;
  if (format === "analysis" && savedDocument?.uri.fsPath === path) await savedDocument.save();
  else {
    // The dialog has confirmed any replacement.
    const force = isInteractive || options.force;
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Exporting" }, () =>
      analysis.worker.call("exportToFile", analysis.state.request, format, path, force).catch((error: unknown) => {
        // A terminated worker cannot clean up.
        if (error instanceof CancelledError) removeTemporaryFiles(path);
        throw error;
      }),
    );
  }
  if (isInteractive) announceFile(path);
  return path;
}

/** Saves to the analysis's own file if it has one, and otherwise asks for a name. */
export function saveAnalysis(analysis: OpenAnalysis): Promise<string | undefined> {
  const uri = analysis.savedDocument?.uri;
  return exportAnalysis(analysis, { format: "analysis", file: uri?.scheme === "file" ? uri.fsPath : undefined });
}

export async function savePicture(analysis: InputOwner, name: string, { format, content }: Picture): Promise<void> {
  const path = await chooseOutputPath(suggestPath(analysis, name, `.${format}`), "Save the chart");
  if (!path) return;
  await analysis.worker.call(
    "writeFile",
    analysis.state.request,
    path,
    Buffer.from(content, format === "png" ? "base64" : "utf8"),
  );
  announceFile(path);
}
