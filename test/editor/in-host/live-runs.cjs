// Files of draws that a sampler is writing, restarting or deleting.
const assert = require("node:assert/strict");
const { appendFileSync, readFileSync, rmSync } = require("node:fs");
const { join } = require("node:path");
const {
  directory,
  getReport,
  getState,
  listProblems,
  runCommand,
  waitForState,
  waitUntil,
  writeFile,
} = require("./helpers.cjs");

/** Returns CmdStan's settings, and its output up to `drawCount` draws. */
function readStanOutput(chain, drawCount = Infinity) {
  const lines = readFileSync(join(directory, `schools_${chain}.csv`), "utf8").split(/(?<=\n)/);
  const headerIndex = lines.findIndex((line) => line.startsWith("lp__"));
  const firstDrawIndex = lines.findIndex((line, index) => index > headerIndex && !line.startsWith("#"));
  return { settings: lines.slice(0, headerIndex).join(""), text: lines.slice(0, firstDrawIndex + drawCount).join("") };
}

function createDrawsTable(names, rowCount) {
  const rows = Array.from({ length: rowCount }, (_, row) => names.map((_, column) => Math.sin(row * row + column)));
  return `${[names, ...rows].join("\n")}\n`;
}

async function waitForReport(predicate) {
  await waitUntil(async () => (await getState()).runId && predicate(await getReport()));
}

module.exports = {
  async "after a restart the previous verdict is labeled, until the new run has draws"() {
    const file = writeFile("restart/fit.csv", readStanOutput(1).text);
    await runCommand("inspectChains", { chainFiles: [file] });
    await waitUntil(() => listProblems(file).length > 0);
    writeFile("restart/fit.csv", readStanOutput(2).settings);
    const { outdated, failure } = await waitForState(({ following }) => following === "waiting");
    assert.deepEqual([outdated.reason, failure], ["restarted", undefined]);
    await waitUntil(() => listProblems(file).length === 0);
    writeFile("restart/fit.csv", readStanOutput(2, 50).text);
    await waitForState((state) => !state.outdated && state.following === "growing");
    assert.equal((await getReport()).chains[0].kept, 50);
  },

  async "a deleted file is not followed, until it exists again"() {
    const file = writeFile("deletion/fit.csv", readStanOutput(1, 50).text);
    await runCommand("inspectChains", { chainFiles: [file] });
    writeFile("deletion/fit.csv", readStanOutput(1, 60).text);
    await waitForState(({ following }) => following === "growing");
    rmSync(file);
    assert.equal((await waitForState(({ outdated }) => outdated?.reason === "deleted")).following, undefined);
    writeFile("deletion/fit.csv", readStanOutput(2, 70).text);
    await waitForState(({ outdated }) => !outdated);
    assert.equal((await getReport()).chains[0].kept, 70);
  },

  async "Run again offers the remaining chains when one file is deleted"() {
    const chainFiles = [1, 2].map((chain) => writeFile(`remaining/fit_${chain}.csv`, readStanOutput(chain).text));
    await runCommand("inspectChains", { chainFiles });
    rmSync(chainFiles[1]);
    await runCommand("runAgain");
    const [{ change }] = (await getState()).failure.choices;
    assert.equal((await runCommand("changeRequest", change)).chains.length, 1);
    assert.equal((await getState()).outdated, undefined);
  },

  async "watching starts during warm-up, and chains join as they begin"() {
    const file = writeFile("warm-up/fit_1.csv", readStanOutput(1).settings);
    assert.equal(await runCommand("inspectChains", { chainFiles: [file] }), undefined);
    assert.equal((await getState()).following, "waiting");
    writeFile("warm-up/fit_1.csv", readStanOutput(1, 50).text);
    await waitForReport(({ chains }) => chains[0].kept === 50);
    writeFile("warm-up/fit_2.csv", readStanOutput(2, 50).text);
    await waitForReport(({ chains }) => chains.length === 2);
  },

  async "a rerun without a quantity, and shorter than the burn-in, drops only those settings"() {
    const file = writeFile("rerun/draws.csv", createDrawsTable(["a", "b"], 300));
    const decisions = ["a", "b"].map((quantity) => ({ quantity, threshold: 0.5 }));
    await runCommand("inspectChains", { chainFiles: [file], burnIn: 100, decisions });
    writeFile("rerun/draws.csv", createDrawsTable(["a", "c"], 50));
    const { request, notice, failure } = await waitForState((state) => state.notice);
    assert.match(notice, /the threshold of b and the burn-in of 100/);
    assert.deepEqual([request.decisions, request.burnIn, failure], [[decisions[0]], undefined, undefined]);
    appendFileSync(file, createDrawsTable(["a", "c"], 250).replace("a,c\n", ""));
    await waitForState((state) => state.request.burnIn === 100);
  },
};
