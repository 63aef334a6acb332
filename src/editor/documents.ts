import { isAbsolute } from "node:path";
import * as vscode from "vscode";
import type { InMemoryFiles } from "../engine/sources";
import { getEncodingLabel } from "./encoding";

// A request names a file on disk by its path, and any other document by its URI.

export function convertUriToPath(uri: vscode.Uri): string {
  return uri.scheme === "file" ? uri.fsPath : uri.toString(true);
}

export function isOnDisk(path: string): boolean {
  return isAbsolute(path) || !/^[a-z][\w+.-]+:/i.test(path);
}

export function convertPathToUri(path: string): vscode.Uri {
  return isOnDisk(path) ? vscode.Uri.file(path) : (findOpenDocument(path)?.uri ?? vscode.Uri.parse(path));
}

export function findOpenDocument(path: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(({ uri }) => convertUriToPath(uri) === path);
}

/** The byte order mark tells the reader that these bytes are UTF-8, whatever encoding the request names. */
export function encodeDocument(document: vscode.TextDocument): Uint8Array {
  return new TextEncoder().encode(`\uFEFF${document.getText()}`);
}

/** Replaces the document's text, in its line ends. `onText` gets the new text before the edit raises any event. */
export async function replaceDocumentText(
  document: vscode.TextDocument,
  content: string,
  onText: (text: string) => void,
): Promise<void> {
  const text = document.eol === vscode.EndOfLine.CRLF ? content.replaceAll("\n", "\r\n") : content;
  onText(text);
  if (text === document.getText()) return;
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  await vscode.workspace.applyEdit(edit);
}

/** Collects what the worker cannot read from disk: unsaved edits, other file systems and rare encodings. */
export async function collectInMemoryFiles(paths: string[]): Promise<InMemoryFiles> {
  const contents: InMemoryFiles = new Map();
  for (const path of paths) {
    const uri = convertPathToUri(path);
    const document = uri.scheme === "untitled" ? await vscode.workspace.openTextDocument(uri) : findOpenDocument(path);
    if (document && (document.isDirty || !isOnDisk(path) || !getEncodingLabel(document)))
      contents.set(path, encodeDocument(document));
    else if (!isOnDisk(path)) contents.set(path, await vscode.workspace.fs.readFile(uri));
  }
  return contents;
}

/**
 * Returns the `encoding` field that makes the reader decode `path` as the editor does, or undefined if the file is not
 * open. UTF-8 is the editor's default and no choice of the user's, so the reader still checks it.
 */
export function getEditorEncoding(path: string | undefined): { encoding?: string } | undefined {
  const document = path === undefined ? undefined : findOpenDocument(path);
  const label = document && getEncodingLabel(document);
  return document && { encoding: label?.startsWith("utf-") ? undefined : label };
}

export function isTableDocument({ fileName, languageId }: vscode.TextDocument): boolean {
  return /\.(csv|tsv|tab|psv)$/i.test(fileName) || /^(dynamic )?[ct]sv/.test(languageId);
}

/** Whether the document is a table, or has a name under which tables are often stored. */
export function mayBeTableDocument(document: vscode.TextDocument): boolean {
  return isTableDocument(document) || document.isUntitled || /\.(txt|dat)$/i.test(document.fileName);
}

/**
 * Returns the file that a command from the palette is about: the active one, or with a view focused the one beside it.
 * Tabs are used because a file that is too large to be shared with extensions has no text editor.
 */
export function findActiveFile(preferredPaths: string[] = []): vscode.Uri | undefined {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const getFileUri = ({ activeTab }: vscode.TabGroup): vscode.Uri[] => {
    const uri = (activeTab?.input as { uri?: vscode.Uri } | undefined)?.uri;
    return uri && !uri.path.endsWith(".posterior.json") ? [uri] : [];
  };
  const visibleUris = all.flatMap(getFileUri);
  const isTable = (uri: vscode.Uri): boolean => {
    const document = findOpenDocument(convertUriToPath(uri));
    return document === undefined || mayBeTableDocument(document);
  };
  return (
    getFileUri(activeTabGroup).at(0) ??
    visibleUris.find((uri) => preferredPaths.includes(convertUriToPath(uri))) ??
    visibleUris.find(isTable)
  );
}

/** Undefined in a workspace without directories. */
export function getWorkspaceDirectory(): string | undefined {
  return vscode.workspace.workspaceFolders?.at(0)?.uri.fsPath;
}
