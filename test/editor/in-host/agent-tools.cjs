const assert = require("node:assert/strict");
const { readdirSync } = require("node:fs");
const { join } = require("node:path");
const vscode = require("vscode");
const { directory, editDocument, listViewTabs, openFile, runCommand, writeFile } = require("./helpers.cjs");

async function invokeTool(name, input, token) {
  const { content } = await vscode.lm.invokeTool(`posteriorLens_${name}`, { input }, token);
  return JSON.parse(content[0].value);
}

function createDraws(quantityCount, getOffset) {
  const names = Array.from({ length: quantityCount }, (_, index) => `q${index}`);
  const createRow = (row) => names.map((_, index) => Math.sin((row + 1) ** 2 * (index + 1.3)) + getOffset(index));
  return [names, ...Array.from({ length: 400 }, (_, row) => createRow(row))].join("\n") + "\n";
}

module.exports = {
  async "the table tool answers, opens no view and writes no file"() {
    const entries = readdirSync(directory);
    const { answer, verdict } = await invokeTool("analyzeTable", { file: "cavendish.csv", columns: ["density"] });
    // R: t.test(density)$conf.int
    assert.match(answer[0], /is 5\.448, and lies between 5\.364 and 5\.532/);
    assert.equal(verdict.health, "good");
    assert.deepEqual([readdirSync(directory), listViewTabs()], [entries, []]);
  },

  async "the table tool gives every finding of the full report"() {
    const request = { file: "newcomb.csv", columns: ["time"] };
    const { findings } = await invokeTool("analyzeTable", request);
    assert.ok(findings.some(({ remedy }) => remedy?.change.model === "student"));
    assert.deepEqual(findings, (await runCommand("analyzeColumn", request)).findings);
  },

  async "the table tool reads unsaved edits"() {
    const { document } = await openFile(writeFile("agent-edit.csv", "y\n1.5\n2.5\n3.5\n"));
    await editDocument(document, [3, 0, 3, 3, "5.0"]);
    assert.match((await invokeTool("analyzeTable", { file: "agent-edit.csv" })).answer[0], /mean of y is 3\.0/);
  },

  async "a tool's error says what to try"() {
    await assert.rejects(invokeTool("analyzeTable", { file: "cavendish.csv", columns: ["densty"] }), /density/);
    await assert.rejects(invokeTool("analyzeTable", { file: "cavendish.csv", colums: ["density"] }), /colums/);
    writeFile("agent-codes.csv", "y\n1.5\n-999\n2.5\n3.1\n-999\n2.2\n1.9\n2.8\n");
    await assert.rejects(invokeTool("analyzeTable", { file: "agent-codes.csv" }), /\{"missing":\["-999"\]\}/);
  },

  async "the chains tool stays short, and lists the worst quantity first"() {
    for (const chain of [1, 2])
      writeFile(
        `agent-run/chain_${chain}.csv`,
        createDraws(300, (index) => (index === 250 ? 5 * chain : 0)),
      );
    const result = await invokeTool("inspectChains", { chainFiles: ["agent-run/chain_*.csv"] });
    assert.equal(result.verdict.health, "error");
    assert.equal(result.tables[0].rows[0][0], "q250");
    assert.equal(result.tables[0].title, "Quantities (20 of 300 rows)");
    assert.ok(JSON.stringify(result).length < 6000);
    const { notes } = await invokeTool("inspectChains", { chainFiles: ["agent-run/chain_1.csv"] });
    assert.ok(notes[0].includes(join(directory, "agent-run", "chain_2.csv")));
  },

  async "the comparison tool names the quantity that moved"() {
    for (const [name, shift] of [
      ["before", 0],
      ["after", 3],
    ])
      writeFile(
        `agent-${name}.csv`,
        createDraws(40, (index) => (index === 17 ? shift : 0)),
      );
    const { answer, runs, notes } = await invokeTool("compareRuns", { runs: ["agent-before.csv", "agent-after.csv"] });
    assert.match(answer.join(" "), /q17/);
    assert.deepEqual(
      runs.map(({ findings }) => Array.isArray(findings)),
      [true, true],
    );
    assert.match(notes.at(-1), /20 of 40/);
    await assert.rejects(invokeTool("compareRuns", { runs: ["agent-before.csv", "absent.csv"] }), /absent\.csv/);
  },

  async "a cancelled tool rejects"() {
    const source = new vscode.CancellationTokenSource();
    const request = { file: "cavendish.csv", columns: ["density"], thin: 100_000 };
    const result = invokeTool("analyzeTable", request, source.token);
    setTimeout(() => source.cancel(), 300);
    await assert.rejects(result, /cancel/i);
  },
};
