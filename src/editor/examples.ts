import * as vscode from "vscode";
import examples from "../../media/examples/examples.json";
import { InputError } from "../core/errors";
import type { Report } from "../core/results/report";
import { parseRequest } from "../core/spec/parse-request";
import { listRequestPaths, mapRequestPaths } from "../core/spec/saved";
import type { Launcher } from "./launcher";

/** Opens an example's data, and its analysis beside them. */
export async function openExample(
  extensionUri: vscode.Uri,
  launcher: Launcher,
  id?: string,
): Promise<Report | undefined> {
  const items = examples.map((example) => ({ label: example.title, detail: example.about, example }));
  const example =
    id === undefined
      ? (await vscode.window.showQuickPick(items, { title: "Open an example" }))?.example
      : examples.find((candidate) => candidate.id === id);
  if (!example && id !== undefined)
    throw new InputError(`The examples are ${examples.map((candidate) => candidate.id).join(", ")}.`);
  if (!example) return undefined;
  const request = mapRequestPaths(
    parseRequest(example.request),
    (name) => vscode.Uri.joinPath(extensionUri, "media", "examples", name).fsPath,
  );
  const [file] = listRequestPaths(request);
  // The walkthrough's tab, which has no input type, is a preview that the data would replace.
  const { activeTab } = vscode.window.tabGroups.activeTabGroup;
  const isWalkthroughActive = activeTab !== undefined && activeTab.input === undefined;
  if (file && !isWalkthroughActive)
    await vscode.window.showTextDocument(vscode.Uri.file(file), { viewColumn: vscode.ViewColumn.One });
  return launcher.launch(request, { selection: { chain: 0, tab: example.tab }, openForm: request.formula && "model" });
}
