import * as vscode from "vscode";
import type { RequestInput } from "../../core/spec/request";
import { getBaseName, formatList } from "../../core/text/text";
import { convertUriToPath } from "../documents";
import { escapeIconSyntax } from "../error-reporting";
import { sortSelections, type Invocation, getSelectedLines, type Target, resolveTarget } from "./target";

/** A selection that stays within one column is that column's draws. */
async function findSelectedColumn(target: Target): Promise<Pick<RequestInput, "columns" | "rows"> | undefined> {
  const { editor } = target;
  const rows = editor && getSelectedLines(editor);
  if (!editor || !rows) return undefined;
  const selections = sortSelections(editor.selections);
  const [first, last] = [selections[0], selections[selections.length - 1]];
  const listing = await target.listColumns(first.start, last.end).catch(() => undefined);
  const [start, end] = listing?.cursorColumns ?? [];
  const isWithinColumn = listing?.columns.length === 1 || (start?.field === end?.field && last.end.character > 0);
  return start && isWithinColumn ? { columns: [String(start.field + 1)], rows } : undefined;
}

export async function chooseChains(invocation: Invocation): Promise<RequestInput | undefined> {
  const { explorerSelection = [], worker } = invocation;
  // InferenceData holds all the chains of a run, so several files are several runs.
  if (explorerSelection.length > 1 && explorerSelection.some(({ path }) => /\.nc4?$/i.test(path)))
    return void (await vscode.commands.executeCommand("posteriorLens.compareRuns", invocation.uri, explorerSelection));
  if (explorerSelection.length > 1) return { chainFiles: explorerSelection.map(convertUriToPath) };
  const target = await resolveTarget(invocation);
  if (!target) return undefined;
  const { file } = target;
  const column = await findSelectedColumn(target);
  if (column) return { chainFiles: [file], ...column };
  const siblings = await worker.call("listSiblingFiles", file, target.contents);
  if (siblings.length < 2) return { chainFiles: [file] };
  const items = [
    {
      label: `All ${siblings.length} chains`,
      description: escapeIconSyntax(formatList(siblings.map(getBaseName), 4)),
      files: siblings,
    },
    { label: "Only this file", description: escapeIconSyntax(getBaseName(file)), files: [file] },
    { label: "Choose among them…", files: undefined },
  ];
  const chosen = await vscode.window.showQuickPick(items, { title: "Other files look like chains of the same run" });
  if (!chosen || chosen.files) return chosen && { chainFiles: chosen.files };
  const fileItems = siblings.map((path) => ({ label: escapeIconSyntax(getBaseName(path)), path, picked: true }));
  const picked = await vscode.window.showQuickPick(fileItems, { title: "Chains to inspect", canPickMany: true });
  return picked?.length ? { chainFiles: picked.map(({ path }) => path) } : undefined;
}
