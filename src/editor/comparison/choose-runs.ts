import * as vscode from "vscode";
import { InputError } from "../../core/errors";
import { listRequestPaths } from "../../core/spec/saved";
import { formatList, getBaseName } from "../../core/text/text";
import type { Analyses } from "../analyses";
import { convertUriToPath } from "../documents";
import { escapeIconSyntax, escapeMarkdownLinks } from "../error-reporting";
import type { OpenAnalysis } from "../open-analysis";
import type { EditorRun, KeptFits } from "./kept-fits";

interface RunItem extends vscode.QuickPickItem {
  /** Undefined for the item that opens the file dialog. */
  run?: EditorRun;
}

export async function getAnalysisRun(analysis: OpenAnalysis): Promise<EditorRun> {
  await analysis.waitForIdle();
  return { request: analysis.state.request };
}

/** The runs in selected files. Undefined if the user declines to use data that have changed since they were saved. */
export async function readRunFiles(analyses: Analyses, uris: readonly vscode.Uri[]): Promise<EditorRun[] | undefined> {
  const worker = analyses.getSpareWorker();
  const sources = await worker.call("groupRunFiles", uris.map(convertUriToPath));
  const { request, changed } = await worker.call("openRuns", sources);
  if (changed.length === 0) return request.runs;
  const message = escapeMarkdownLinks(`The data in ${formatList(changed)} have changed since the analysis was saved.`);
  return (await vscode.window.showWarningMessage(message, "Use Them as They Are Now")) ? request.runs : undefined;
}

function createRunItem(label: string, run: EditorRun, picked: boolean, detail: string[] = []): RunItem {
  const { model, where } = run.request;
  const description = [...detail, model, where, formatList(listRequestPaths(run.request).map(getBaseName), 2)];
  return {
    label: escapeIconSyntax(label),
    description: escapeIconSyntax(description.filter(Boolean).join(" · ")),
    run,
    picked,
  };
}

/** Asks which open analyses, kept fits and files to compare. `fileRuns` and `pickedAnalysis` are checked at first. */
export async function chooseRuns(
  analyses: Analyses,
  keptFits: KeptFits,
  fileRuns: EditorRun[],
  pickedAnalysis?: OpenAnalysis,
): Promise<EditorRun[] | undefined> {
  const items: RunItem[] = fileRuns.map((run) =>
    createRunItem(run.name ?? getBaseName(listRequestPaths(run.request)[0]), run, true),
  );
  for (const analysis of analyses.all) {
    const { others } = await keptFits.listFits(analysis);
    const isPicked = analysis === pickedAnalysis;
    items.push(
      ...others.map(({ title, run }) => createRunItem(title, run, isPicked, ["kept"])),
      createRunItem(analysis.state.title, { request: analysis.state.request }, isPicked),
    );
  }
  const browseItem: RunItem = {
    label: "Choose files…",
    description: "draws, or saved analyses",
    picked: items.length < 2,
  };
  const picked =
    items.length === 0
      ? [browseItem]
      : await vscode.window.showQuickPick([...items, browseItem], { title: "Runs to compare", canPickMany: true });
  if (!picked) return undefined;
  const uris = picked.includes(browseItem)
    ? await vscode.window.showOpenDialog({ canSelectMany: true, title: "Runs to compare", openLabel: "Compare" })
    : [];
  const browsedRuns = uris && (await readRunFiles(analyses, uris));
  if (!browsedRuns) return undefined;
  const runs = [...picked.flatMap(({ run }) => run ?? []), ...browsedRuns];
  if (runs.length >= 2) return runs;
  throw new InputError(
    "A comparison needs two or more runs. Keep a fit before you change its model, or select more files.",
  );
}
