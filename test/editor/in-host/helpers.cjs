const assert = require("node:assert/strict");
const { mkdirSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { mock } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const vscode = require("vscode");

const TIMEOUT_MS = 30_000;

const directory = vscode.workspace.workspaceFolders[0].uri.fsPath;
const runCommand = (name, ...args) => vscode.commands.executeCommand(`posteriorLens.${name}`, ...args);
const getState = () => runCommand("getState");
/** An empty patch changes nothing, and returns the report of the displayed result. */
const getReport = () => runCommand("changeRequest", {});
const findQuantity = (report, name) => report.quantities.find((quantity) => quantity.name === name);
const listTabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);
const listViewTabs = () => listTabs().filter(({ input }) => input instanceof vscode.TabInputWebview);
const listProblems = (file) => vscode.languages.getDiagnostics(vscode.Uri.file(file));

function assertClose(actual, expected, tolerance = 1e-9) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

async function waitUntil(predicate) {
  for (const deadline = Date.now() + TIMEOUT_MS; !(await predicate()); await sleep(25)) {
    if (Date.now() > deadline) assert.fail(`Timeout: ${predicate}\nState: ${JSON.stringify(await getState())}`);
  }
}

async function waitForState(predicate) {
  let state;
  await waitUntil(async () => (state = await getState()) && !state.pendingRequest && predicate(state));
  return state;
}

async function closeAllEditors() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document, vscode.ViewColumn.One);
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
  }
  await vscode.commands.executeCommand("workbench.action.closeAllEditors");
  await waitUntil(async () => listTabs().length === 0 && !(await getState()));
}

function writeFile(name, content) {
  const path = join(directory, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** Each selection is a zero-based [line, character] or [line, character, line, character]. */
async function openFile(file, ...selections) {
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(file), { viewColumn: vscode.ViewColumn.One });
  editor.selections = selections.map(
    ([line, character, ...end]) => new vscode.Selection(line, character, end[0] ?? line, end[1] ?? character),
  );
  return editor;
}

/** Replaces each [line, character, line, character, text] of the document, without saving it. */
async function editDocument({ uri }, ...replacements) {
  const edit = new vscode.WorkspaceEdit();
  for (const replacement of replacements)
    edit.replace(uri, new vscode.Range(...replacement.slice(0, 4)), replacement[4]);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

/** Calls a command as the editor's context menu does. */
const rightClick = (editor, name = "analyzeColumn") => runCommand(name, editor.document.uri);

/** Answers the next quick picks with the first item that matches each of `patterns`. */
function answerQuickPicks(...patterns) {
  return mock.method(vscode.window, "showQuickPick", async (items) => {
    const pattern = patterns.shift();
    assert.ok(pattern, `Unexpected quick pick: ${items.map(({ label }) => label)}`);
    return items.find(({ label }) => pattern.test(label));
  }).mock;
}

module.exports = {
  answerQuickPicks,
  assertClose,
  closeAllEditors,
  directory,
  editDocument,
  findQuantity,
  getReport,
  getState,
  listProblems,
  listTabs,
  listViewTabs,
  openFile,
  rightClick,
  runCommand,
  waitForState,
  waitUntil,
  writeFile,
};
