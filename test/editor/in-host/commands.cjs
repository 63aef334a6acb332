const assert = require("node:assert/strict");
const { appendFileSync, readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const vscode = require("vscode");
const {
  assertClose,
  closeAllEditors,
  directory,
  findQuantity,
  listProblems,
  listTabs,
  listViewTabs,
  openFile,
  rightClick,
  runCommand,
  waitUntil,
  writeFile,
} = require("./helpers.cjs");

const workers = new Set();
process.on("worker", (worker) => workers.add(worker.once("exit", () => workers.delete(worker))));

const TABLE = 'note,a,b\n"x, and\ny",1,10\np,2,20\nq,4,NA\nr,7,50\ns,11,80\n';

module.exports = {
  async "a request returns the report, and opens a view"() {
    const report = await runCommand("analyzeColumn", { file: "cavendish.csv", columns: ["density"] });
    // R: t.test(density)$conf.int
    assertClose(findQuantity(report, "mu").exact.eti[0], 5.363888, 1e-6);
    assertClose(findQuantity(report, "mu").exact.eti[1], 5.531974, 1e-6);
    await waitUntil(() => listViewTabs().length === 1);
  },

  async "the cursor takes its whole column, past a quoted line break"() {
    const file = writeFile("table.csv", TABLE);
    assert.equal((await rightClick(await openFile(file, [2, 3]))).data.mean, 5);
    const { data } = await rightClick(await openFile(file, [3, 5]));
    assert.deepEqual([data.n, data.skipped, data.mean], [4, 1, 40]);
  },

  async "a word selected in a cell still means the whole column"() {
    assert.equal(
      (await rightClick(await openFile(writeFile("word.csv", "a;b\n1,5;1\n2,5;2\n5,0;4\n"), [1, 0, 1, 3]))).data.mean,
      3,
    );
  },

  async "a range, a box and several cursors take their rows in the column where they start"() {
    const file = writeFile("rows.csv", TABLE);
    assert.equal((await rightClick(await openFile(file, [3, 2, 5, 0]))).data.mean, 3);
    assert.equal((await rightClick(await openFile(file, [4, 2, 4, 3], [5, 2, 5, 3]))).data.mean, 5.5);
    assert.equal((await rightClick(await openFile(file, [6, 6], [3, 5]))).data.mean, 50);
  },

  async "a selected list of numbers works in any text file"() {
    const editor = await openFile(writeFile("script.py", "weights = [1.5, 2.5, 5]\n"), [0, 10, 0, 23]);
    assert.equal((await rightClick(editor)).data.mean, 3);
  },

  async "unsaved edits count, and the file is not written to"() {
    const file = writeFile("edited.tsv", "a\tb\n1\t1\n3\t2\n");
    const editor = await openFile(file, [1, 0]);
    await editor.edit((edit) => edit.insert(new vscode.Position(3, 0), "8\t3\n"));
    editor.selection = new vscode.Selection(1, 0, 1, 0);
    assert.equal((await rightClick(editor)).data.mean, 4);
    assert.equal(readFileSync(file, "utf8"), "a\tb\n1\t1\n3\t2\n");
    await vscode.window.showTextDocument(editor.document, editor.viewColumn);
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
  },

  async "an untitled document works"() {
    const editor = await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument({ content: "y\n1\n2\n6\n" }),
    );
    assert.equal((await rightClick(editor)).data.mean, 3);
    await vscode.window.showTextDocument(editor.document, editor.viewColumn);
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
  },

  async "a file too large for the editor to share is read from its tab"() {
    const file = writeFile("large.csv", `y\n${"1.0000000000\n3.0000000000\n".repeat(2_100_000)}`);
    await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(file));
    const { data } = await runCommand("analyzeColumn");
    assert.deepEqual([data.n, data.mean], [4_200_000, 2]);
  },

  async "groups and summaries give the published difference"() {
    const groups = await runCommand("compareGroups", { file: "plants.csv", columns: ["weight"], by: ["group"] });
    assertClose(findQuantity(groups, "diff[trt2]").exact.mean, 5.526 - 5.032);
    const chickens = await runCommand("analyzeSummary", vscode.Uri.file(join(directory, "chickens.csv")));
    assertClose(findQuantity(chickens, "diff[exposed]").decision.pAbove, 0.9975, 1e-4);
  },

  async "settings are the defaults of a new analysis"() {
    const settings = vscode.workspace.getConfiguration("posteriorLens");
    await settings.update("chains", 2, true);
    await settings.update("draws", 300, true);
    const report = await runCommand("analyzeSummary", { summaries: [{ n: 10, mean: 0, sd: 1 }] });
    assert.deepEqual(
      report.chains.map(({ kept }) => kept),
      [300, 300],
    );
    await settings.update("chains", 0, true);
    await assert.rejects(
      runCommand("analyzeSummary", { summaries: [{ n: 10, mean: 0, sd: 1 }] }),
      /posteriorLens\.chains/,
    );
    await Promise.all(["chains", "draws"].map((name) => settings.update(name, undefined, true)));
  },

  async "bad input is refused with its cause, and leaves no view"() {
    await assert.rejects(runCommand("analyzeColumn", { file: "nowhere.csv" }), /nowhere\.csv.*no such file/);
    await assert.rejects(
      runCommand("analyzeColumn", { file: "cavendish.csv", columns: ["densty"] }),
      /no column "densty".*"density"/,
    );
    await assert.rejects(runCommand("analyzeColumn", { values: [2, 2, 2] }), /equal/);
    await assert.rejects(runCommand("analyzeColumn", { values: [1, 2], chains: 200, draws: 2e7 }), /too many/);
    await waitUntil(() => listViewTabs().length === 0);
  },

  async "a worker that dies is reported, and the next command works"() {
    const long = runCommand("analyzeColumn", {
      simulate: { n: 50_000, mu: 0, sigma: 1 },
      model: "student",
      draws: 1_000_000,
    });
    await waitUntil(() => listViewTabs().length === 1);
    await runCommand("analyzeColumn", { values: [1, 2] });
    // A busy worker, an idle one, and the one that waits for the next analysis.
    await waitUntil(() => workers.size === 3);
    // Threads end in any order, and a command that is given to one still ending fails with it.
    await Promise.all([assert.rejects(long, /worker stopped/), ...[...workers].map((worker) => worker.terminate())]);
    assert.equal((await runCommand("analyzeColumn", { values: [1, 2, 6] })).data.mean, 3);
  },

  async "findings reach the Problems panel with their line, and leave with their analysis"() {
    const files = [1, 2, 3, 4].map((chain) => join(directory, `schools_${chain}.csv`));
    const report = await runCommand("inspectChains", { chainFiles: files });
    const { file, line } = report.findings.find(({ code }) => code === "divergences");
    await waitUntil(() => listProblems(file).some(({ code }) => code === "divergences"));
    assert.equal(listProblems(file).find(({ code }) => code === "divergences").range.start.line, line - 1);
    assert.equal(readFileSync(file, "utf8").split("\n")[line - 1].split(",")[5], "1");
    await closeAllEditors();
    await waitUntil(() => files.every((path) => listProblems(path).length === 0));
  },

  async "a selected column is inspected as one chain"() {
    const rows = Array.from({ length: 40 }, (_, row) => `${row % 7},${row % 5}`);
    const editor = await openFile(writeFile("draws.csv", `u,v\n${rows.join("\n")}\n`), [1, 2, 20, 3]);
    const report = await rightClick(editor, "inspectChains");
    assert.deepEqual([report.quantities.map(({ name }) => name), report.chains[0].kept], [["v"], 20]);
    assertClose(report.quantities[0].draws.mean, 2);
  },

  async "a file that grows outside the workspace is followed"() {
    const lines = readFileSync(join(directory, "schools_1.csv"), "utf8").split("\n");
    const file = join(directory, "..", "growing.csv");
    writeFileSync(file, `${lines.slice(0, 100).join("\n")}\n`);
    await runCommand("inspectChains", { chainFiles: [file] });
    await waitUntil(() => listProblems(file).some(({ code }) => code === "unfinished"));
    appendFileSync(file, lines.slice(100).join("\n"));
    await waitUntil(
      () => listProblems(file).length > 0 && !listProblems(file).some(({ code }) => code === "unfinished"),
    );
  },

  async "an export never replaces an input, and a saved analysis opens as its view"() {
    await runCommand("analyzeColumn", { file: "cavendish.csv", columns: ["density"], seed: 7 });
    await assert.rejects(
      runCommand("export", { format: "csv", file: join(directory, "cavendish.csv") }),
      /never written/,
    );
    const [saved, before, after] = ["earth.posterior.json", "before.csv", "after.csv"].map((name) =>
      join(directory, name),
    );
    await runCommand("export", { format: "analysis", file: saved });
    await runCommand("export", { format: "draws", file: before });
    await closeAllEditors();
    await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(saved));
    assert.ok(listTabs()[0].input instanceof vscode.TabInputCustom);
    await waitUntil(() => runCommand("export", { format: "draws", file: after }).catch(() => false));
    assert.equal(readFileSync(after, "utf8"), readFileSync(before, "utf8"));
  },

  async "every example opens"() {
    const examples = JSON.parse(readFileSync(join(directory, "examples.json"), "utf8"));
    for (const { id } of examples) assert.ok((await runCommand("openExample", id)).quantities.length > 0, id);
  },

  async "closed analyses leave no worker behind"() {
    for (let round = 0; round < 10; round++) {
      await runCommand("analyzeColumn", { values: [1, 2, round + 3] });
      await runCommand("closeAnalysis");
    }
    // One waits for the next analysis.
    await waitUntil(() => workers.size <= 1 && listViewTabs().length === 0);
  },
};
