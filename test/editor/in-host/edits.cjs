// Edits of the request and of the data, while an analysis is open.
const assert = require("node:assert/strict");
const { rmSync } = require("node:fs");
const {
  editDocument,
  getReport,
  getState,
  listViewTabs,
  openFile,
  rightClick,
  runCommand,
  waitUntil,
  writeFile,
} = require("./helpers.cjs");

const TABLE = "id,y\na,100\nb,200\nc,1\nd,2\ne,6\nf,300\n";

async function runAgain() {
  await runCommand("runAgain");
  return getState();
}

module.exports = {
  async "an edit that is made while another runs drops neither"() {
    await runCommand("analyzeColumn", { values: [1, 2, 6] });
    await Promise.all([{ seed: 5 }, { chains: 2 }, { level: 0.8 }].map((patch) => runCommand("changeRequest", patch)));
    const { seed, chains, level } = (await getState()).request;
    assert.deepEqual([seed, chains, level], [5, 2, 0.8]);
  },

  async "an invalid edit does not discard the valid ones around it"() {
    await runCommand("analyzeColumn", { values: [1, 2, 6] });
    const patches = [{ seed: 5 }, { thin: 2 }, { chains: 0 }, { level: 0.8 }];
    const results = await Promise.allSettled(patches.map((patch) => runCommand("changeRequest", patch)));
    assert.deepEqual(
      results.map(({ status }) => status),
      ["fulfilled", "fulfilled", "rejected", "fulfilled"],
    );
    const { request, failedRequest } = await getState();
    assert.deepEqual([request.seed, request.thin, request.chains, request.level], [5, 2, 4, 0.8]);
    assert.equal(failedRequest.chains, 0);
  },

  async "Cancel keeps the finished draws, and does not read the data again"() {
    const file = writeFile("cancel.csv", TABLE);
    const { quantities } = await runCommand("analyzeColumn", { file, columns: ["y"], model: "student" });
    const { runId } = await getState();
    const slowChange = runCommand("changeRequest", { thin: 100_000 });
    await waitUntil(async () => (await getState()).pendingRequest);
    await Promise.all([assert.rejects(slowChange, /Cancelled/), runCommand("cancel")]);
    assert.deepEqual((await getReport()).quantities, quantities);
    assert.equal((await getState()).runId, runId);
  },

  async "Run again follows the selected rows when lines above them are deleted"() {
    const editor = await openFile(writeFile("deleted.csv", TABLE), [3, 2, 5, 3]);
    assert.equal((await rightClick(editor)).data.mean, 3);
    await editDocument(editor.document, [1, 0, 2, 0, ""], [6, 2, 6, 5, "400"]);
    assert.deepEqual((await runAgain()).request.rows, [[3, 5]]);
    assert.equal((await getReport()).data.mean, 3);
  },

  async "a change that needs a new run follows an edit on disk too"() {
    const file = writeFile("external.csv", TABLE);
    await runCommand("analyzeColumn", { file, columns: ["y"], rows: [[4, 6]] });
    writeFile("external.csv", TABLE.replace("a,100\n", "").replace("e,6", "e,9"));
    assert.equal((await runCommand("changeRequest", { level: 0.9 })).data.mean, 3);
    assert.equal((await getState()).outdated.reason, "changed");
    assert.equal((await runCommand("changeRequest", { seed: 2 })).data.mean, 4);
    assert.equal((await getState()).outdated, undefined);
  },

  async "Run again asks when the selected rows cannot be followed"() {
    const file = writeFile("sorted.csv", TABLE);
    await runCommand("analyzeColumn", { file, columns: ["y"], rows: [[4, 6]] });
    writeFile("sorted.csv", "id,y\nf,300\ne,6\nd,2\nc,1\nb,200\na,100\n");
    const { failure } = await runAgain();
    assert.match(failure.message, /lines 4 to 6 may no longer be/);
    assert.equal((await runCommand("changeRequest", failure.choices.at(-1).change)).data.n, 6);
  },

  async "Run again follows a column of a file without a header when another is inserted"() {
    const editor = await openFile(writeFile("headless.tsv", "1\t10\n2\t20\n3\t60\n"), [0, 3]);
    assert.equal((await rightClick(editor)).data.mean, 30);
    await editDocument(editor.document, ...[0, 1, 2].map((line) => [line, 2, line, 2, `${line + 7}\t`]));
    assert.deepEqual((await runAgain()).request.columns, ["3"]);
    assert.equal((await getReport()).data.mean, 30);
  },

  async "after a failed Run again the previous result stays, marked as outdated"() {
    const file = writeFile("failing.csv", TABLE);
    const { data } = await runCommand("analyzeColumn", { file, columns: ["y"] });
    writeFile("failing.csv", "id,z\na,1\nb,2\n");
    assert.match((await runAgain()).failure.message, /no column "y"/);
    assert.deepEqual((await getReport()).data, data);
    const { failure, outdated } = await getState();
    assert.deepEqual([failure, outdated?.fileNames], [undefined, ["failing.csv"]]);
    rmSync(file);
    assert.equal((await getState()).outdated.reason, "deleted");
    writeFile("failing.csv", TABLE);
    assert.equal((await runAgain()).outdated, undefined);
  },

  async "the data count as changed only while their content differs"() {
    const editor = await openFile(writeFile("touched.csv", TABLE), [1, 3]);
    const getReason = async () => (await getState()).outdated?.reason;
    await rightClick(editor);
    await editDocument(editor.document, [1, 2, 1, 3, "7"]);
    assert.equal(await getReason(), "changed");
    await editDocument(editor.document, [1, 2, 1, 3, "1"]);
    assert.equal(await getReason(), undefined);
    await editor.document.save();
    assert.equal(await getReason(), undefined);
    await editDocument(editor.document, [1, 2, 1, 3, "7"]);
    await runAgain();
    await editor.document.save();
    assert.equal(await getReason(), undefined);
  },

  async "two runs with the same file names have different titles"() {
    const [first, second] = ["monday", "tuesday"].map((day) => writeFile(`${day}/weights.csv`, TABLE));
    for (const file of [first, second, second]) await runCommand("analyzeColumn", { file, columns: ["y"] });
    const listLabels = () => listViewTabs().map(({ label }) => label);
    await waitUntil(() => listLabels().sort().join() === "y — monday,y — tuesday,y — tuesday (2)");
  },
};
