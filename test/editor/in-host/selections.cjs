// What the user has selected is what is analyzed.
const assert = require("node:assert/strict");
const { mock } = require("node:test");
const vscode = require("vscode");
const {
  answerQuickPicks,
  assertClose,
  getState,
  listViewTabs,
  openFile,
  rightClick,
  runCommand,
  waitUntil,
  writeFile,
} = require("./helpers.cjs");

const NUMBERED = "id,weight\n1,10\n2,20\n3,60\n4,110\n";

module.exports = {
  async "rows of a .txt or .dat table are read as a table, not pooled"() {
    for (const name of ["tabs.txt", "tabs.dat"]) {
      const file = writeFile(name, NUMBERED.replaceAll(",", "\t"));
      assert.equal((await rightClick(await openFile(file, [1, 2, 3, 4]))).data.mean, 30);
      answerQuickPicks(/weight/);
      assert.equal((await rightClick(await openFile(file, [1, 0, 4, 0]))).data.mean, 30);
    }
  },

  async "numbers wrapped over the lines of a text file can be pooled"() {
    answerQuickPicks(/All 6 selected numbers/);
    const wrapped = await openFile(writeFile("wrapped.txt", "1 2 3\n4 5 9\n"), [0, 0, 2, 0]);
    assert.equal((await rightClick(wrapped)).data.mean, 4);
    const script = await openFile(writeFile("wrapped.py", "y = [1, 2, 3,\n     4, 5, 9]\n"), [0, 4, 1, 13]);
    assert.equal((await rightClick(script)).data.mean, 4);
    const prose = await openFile(writeFile("notes.txt", "Monday\nWe weighed 3, 4, 8 grams.\n"), [1, 11, 1, 18]);
    assert.equal((await rightClick(prose)).data.mean, 5);
  },

  async "whole lines and Select All use the only numeric column"() {
    const questions = answerQuickPicks();
    const file = writeFile("labeled.csv", "id,weight\na,10\nb,20\nc,60\nd,110\n");
    assert.equal((await rightClick(await openFile(file, [1, 0, 3, 4]))).data.mean, 30);
    assert.equal((await rightClick(await openFile(file, [0, 0, 5, 0]))).data.mean, 50);
    assert.equal((await getState()).request.rows, undefined);
    assert.equal(questions.callCount(), 0);
  },

  async "whole lines and Select All ask among several numeric columns"() {
    const questions = answerQuickPicks(/weight/, /weight/, /weight/);
    const file = writeFile("numbered.csv", NUMBERED);
    assert.equal((await rightClick(await openFile(file, [1, 0, 4, 0]))).data.mean, 30);
    assert.equal((await rightClick(await openFile(file, [0, 0, 5, 0]))).data.mean, 50);
    assert.equal((await rightClick(await openFile(file, [1, 0, 2, 0]))).data.mean, 50);
    assert.equal((await rightClick(await openFile(file, [1, 0, 3, 1]))).data.mean, 2);
    assert.equal(questions.callCount(), 3);
  },

  async "in a file of several tables, the one under the cursor is analyzed"() {
    const file = writeFile("two-tables.csv", "id,y\na,1\nb,2\nc,6\n\nsite,depth,z\np,5,10\nq,6,20\nr,8,60\n");
    assert.equal((await rightClick(await openFile(file, [2, 3]))).data.mean, 3);
    assert.equal((await rightClick(await openFile(file, [7, 5]))).data.mean, 30);
  },

  async "comparing after against before gives after minus before"() {
    answerQuickPicks(/Against before/);
    const editor = await openFile(writeFile("change.csv", "before,after\n1,11\n2,13\n3,12\n6,16\n"), [1, 3]);
    const { quantities } = await rightClick(editor, "compareGroups");
    assertClose(quantities.find(({ name }) => name.startsWith("diff")).exact.mean, 10);
  },

  async "with the view focused, a palette command uses the table beside it"() {
    const dialog = mock.method(vscode.window, "showOpenDialog", async () => undefined).mock;
    await rightClick(await openFile(writeFile("beside.csv", NUMBERED), [1, 3]));
    await waitUntil(() => listViewTabs()[0]?.group.isActive && !vscode.window.activeTextEditor);
    assert.equal((await runCommand("analyzeColumn")).data.mean, 50);
    assert.equal(dialog.callCount(), 0);
  },

  async "an open document is decoded as the editor decodes it"() {
    // "Тест" and "Контроль" in Windows-1251.
    const [test, control] = ["\xD2\xE5\xF1\xF2", "\xCA\xEE\xED\xF2\xF0\xEE\xEB\xFC"];
    const rows = [1, 2, 4, 7].flatMap((value) => [`${control},${value}`, `${test},${value + 1}`]);
    const file = writeFile("cyrillic.csv", Buffer.from(`arm,y\n${rows.join("\n")}\n`, "latin1"));
    await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument(vscode.Uri.file(file), { encoding: "windows1251" }),
    );
    const { quantities } = await runCommand("compareGroups", { file, columns: ["y"], by: ["arm"] });
    assert.equal((await getState()).request.encoding, "windows-1251");
    assert.ok(quantities.some(({ name }) => name === "diff[Тест]"));
  },

  async "questions about a table follow one another, and every answer is kept"() {
    const ages = [31, 45, 9999, 52, 38, 27, 9999, 61, 44, 35, 49, 58];
    const rows = ages.map((age, index) => `${["ctrl", "Ctrl", "drug", "drug"][index % 4]},${age}`);
    const editor = await openFile(writeFile("questions.csv", `arm,age\n${rows.join("\n")}\n`), [1, 6]);
    answerQuickPicks(/By arm/);
    const questions = mock.method(vscode.window, "showWarningMessage", async (_, ...buttons) => buttons[0]).mock;
    assert.ok(await rightClick(editor, "compareGroups"));
    const { request } = await getState();
    const answers = questions.calls.map((call) => call.arguments[1].change);
    assert.deepEqual(answers.flatMap(Object.keys).sort(), ["labelCase", "missing"]);
    assert.deepEqual(Object.assign({ ...request }, ...answers), request);
  },

  async "an ambiguous file is asked about, with a button for each reading"() {
    const editor = await openFile(writeFile("ambiguous.csv", 'id,y\na,"1,250"\nb,"2,500"\nc,"3,750"\n'), [1, 4]);
    const means = [];
    for (const index of [0, 1]) {
      mock.method(vscode.window, "showWarningMessage", async (_, ...buttons) => buttons[index]);
      means.push((await rightClick(editor)).data.mean);
    }
    assert.deepEqual(
      means.toSorted((a, b) => a - b),
      [2.5, 2500],
    );
  },
};
