import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import * as vscode from "vscode";
import { formatList } from "../../core/text/text";
import { expandWildcards } from "../../engine/wildcards";
import { convertPathToUri, isOnDisk } from "../documents";

/** Symbolic links are followed, since one in the workspace may point out of it. */
function isInWorkspace(path: string): boolean {
  if (!isOnDisk(path)) return vscode.workspace.getWorkspaceFolder(convertPathToUri(path)) !== undefined;
  const resolvePath = (candidate: string): string => (existsSync(candidate) ? realpathSync(candidate) : candidate);
  const directories = (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => [
    uri.fsPath,
    resolvePath(uri.fsPath),
  ]);
  const target = resolvePath(path);
  return directories.some((directory) => {
    const relativePath = relative(directory, target);
    return relativePath.split(sep)[0] !== ".." && !isAbsolute(relativePath);
  });
}

/** Results and errors quote a file's cells to the language model, so the user confirms any file outside the workspace. */
export function createConfirmation(patterns: string[]): vscode.LanguageModelToolConfirmationMessages | undefined {
  const externalPaths = expandWildcards(patterns).filter((path) => !isInWorkspace(path));
  if (externalPaths.length === 0) return undefined;
  return {
    title: "Read files outside the workspace?",
    message: new vscode.MarkdownString().appendText(`Posterior Lens would read ${formatList(externalPaths, 8)}.`),
  };
}
