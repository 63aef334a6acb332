const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { mock } = require("node:test");
const vscode = require("vscode");
const {
  answerQuickPicks,
  closeAllEditors,
  directory,
  getReport,
  getState,
  listTabs,
  runCommand,
  waitForState,
  waitUntil,
  writeFile,
} = require("./helpers.cjs");

const REQUEST = { file: "cavendish.csv", columns: ["density"] };

function answerSaveDialog(path) {
  mock.method(vscode.window, "showSaveDialog", async () => vscode.Uri.file(path));
}

async function reopenSaved(path) {
  await closeAllEditors();
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path));
  return waitForState(({ runId, outdated }) => runId ?? outdated);
}

async function saveAndReopen(request, name) {
  const file = join(directory, name);
  await runCommand("analyzeColumn", request);
  await runCommand("export", { format: "analysis", file });
  await reopenSaved(file);
  return file;
}

module.exports = {
  async "an analysis named myrun in the dialog reopens"() {
    for (const [typedName, stem] of [
      ["myrun", "myrun"],
      ["other.json", "other"],
    ]) {
      await runCommand("analyzeColumn", REQUEST);
      answerSaveDialog(join(directory, typedName));
      const path = await runCommand("saveAnalysis");
      assert.equal(path, join(directory, `${stem}.posterior.json`));
      await reopenSaved(path);
      assert.equal((await getReport()).data.n, 29);
    }
  },

  async "the save dialog may replace any file but an input"() {
    await runCommand("analyzeColumn", REQUEST);
    const [notes, input] = [writeFile("my-notes.csv", "a,b\n1,2\n"), join(directory, "cavendish.csv")];
    const original = readFileSync(input, "utf8");
    for (const path of [notes, input]) {
      answerQuickPicks(/CSV/);
      answerSaveDialog(path);
      await runCommand("export");
    }
    assert.match(readFileSync(notes, "utf8"), /sigma/);
    assert.equal(readFileSync(input, "utf8"), original);
  },

  async "a change marks a saved analysis as unsaved, and Save, Undo and Revert apply to it"() {
    const file = await saveAndReopen(REQUEST, "edited.posterior.json");
    const readLevel = () => JSON.parse(readFileSync(file, "utf8")).request.level;
    const changeLevel = async (level) => {
      await runCommand("changeRequest", { level });
      await waitUntil(async () => listTabs()[0].isDirty && (await getState()).isUnsaved);
    };
    assert.equal(listTabs()[0].isDirty, false);
    await changeLevel(0.8);
    assert.equal(readLevel(), 0.95);
    await vscode.commands.executeCommand("workbench.action.files.save");
    await waitForState(({ isUnsaved }) => !isUnsaved);
    assert.equal(readLevel(), 0.8);
    for (const command of ["undo", "workbench.action.files.revert"]) {
      await changeLevel(0.5);
      await vscode.commands.executeCommand(command);
      await waitForState(({ request, isUnsaved }) => request.level === 0.8 && !isUnsaved);
    }
  },

  async "a saved selection of rows is confirmed before it is applied to changed data"() {
    const file = writeFile("saved-rows.csv", "y\n100\n1\n2\n6\n200\n");
    const path = await saveAndReopen({ file, columns: ["y"], rows: [[3, 5]] }, "rows.posterior.json");
    await closeAllEditors();
    writeFile("saved-rows.csv", "y\n1\n2\n6\n200\n");
    assert.equal((await reopenSaved(path)).outdated.reason, "changed");
    await runCommand("runAgain");
    assert.match((await getState()).failure.message, /lines 3 to 5 may no longer be/);
    assert.equal((await runCommand("changeRequest", { rows: [[2, 4]] })).data.mean, 3);
    await waitUntil(() => listTabs()[0].isDirty);
    await runCommand("saveAnalysis");
    assert.equal((await reopenSaved(path)).outdated, undefined);
  },
};
