// Runs inside the extension host, with the real API. It leaves its results in the workspace, for in-host.test.mjs.
const { mock } = require("node:test");
const vscode = require("vscode");
const { closeAllEditors, writeFile } = require("./helpers.cjs");

const TESTS = {
  ...require("./commands.cjs"),
  ...require("./selections.cjs"),
  ...require("./edits.cjs"),
  ...require("./saved-analyses.cjs"),
  ...require("./live-runs.cjs"),
  ...require("./agent-tools.cjs"),
};

exports.run = async () => {
  const results = {};
  for (const [title, test] of Object.entries(TESTS)) {
    // A command that is called as from a menu shows its error instead of throwing it.
    const errorMessages = mock.method(vscode.window, "showErrorMessage", async () => undefined).mock;
    try {
      await closeAllEditors();
      await test();
      results[title] = "passed";
    } catch (error) {
      results[title] = [error.stack, ...errorMessages.calls.map((call) => call.arguments[0])].join("\n");
    }
    mock.restoreAll();
  }
  await closeAllEditors();
  writeFile("results.json", JSON.stringify(results));
};
