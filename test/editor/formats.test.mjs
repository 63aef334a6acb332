import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getFixturePath } from "../support/analyses";
import { useWorkbench } from "../support/use-workbench.mjs";
import { openForm, readText } from "../support/workbench.mjs";

const getWorkbench = useWorkbench();

/** Selects `names` in the Explorer, and chooses `command` from their context menu. */
async function startFromExplorer(names, command) {
  const workbench = getWorkbench();
  await workbench.runCommand("Refresh Explorer");
  const items = names.map((name) => workbench.page.getByRole("treeitem", { name, exact: true }));
  for (const item of names.length > 1 ? items : [])
    await item.click({ modifiers: item === items[0] ? [] : ["Control"] });
  await items.at(-1).click({ button: "right" });
  await workbench.selectMenuItem(command);
}

test("a workbook opens at a chosen sheet and column, and the view changes the sheet", async () => {
  const workbench = getWorkbench();
  cpSync(getFixturePath("formats/trial.xlsx"), join(workbench.directory, "a-trial.xlsx"));
  await startFromExplorer(["a-trial.xlsx"], "Analyze Column");
  await workbench.pickItem("Harvest");
  await workbench.pickItem("1.234  ·  987");
  let view = await workbench.waitForResults();
  expect(await readText(view, "body")).toContain("Harvest!B7");
  await workbench.closeAllEditors();

  await startFromExplorer(["a-trial.xlsx"], "Analyze Column");
  await workbench.pickItem("Year 1");
  await workbench.pickItem("1  ·  2  ·  6");
  view = await workbench.waitForResults();
  expect(await readText(view, ".headline")).toMatch(/height is 3\b/);
  await openForm(view, "sheet Year 1");
  await workbench.selectOption(view, "Sheet", "Year 2");
  await expect.poll(() => readText(view, ".headline")).toMatch(/height is 4\b/);
});

test("two files of benchmark results compare as before and after", async () => {
  const workbench = getWorkbench();
  for (const [name, factor] of [
    ["a-new.json", 1.5],
    ["a-old.json", 1],
  ]) {
    const times = [0.97, 0.99, 1, 1.01, 1.03].map((time) => time * factor);
    writeFileSync(join(workbench.directory, name), JSON.stringify({ results: [{ command: "sort", times }] }));
  }
  await startFromExplorer(["a-new.json", "a-old.json"], "Compare Benchmarks");
  await workbench.pickItem("Before: a-old.json");
  const view = await workbench.waitForResults();
  expect(await readText(view, ".headline")).toContain("after takes 1.50 times as long as before");
  await openForm(view, "a-new.json against a-old.json");
  await workbench.typeText(view, "Largest acceptable time ratio", "1.1");
  await expect.poll(() => readText(view, "body")).toContain("The time ratio is above 1.1");
});

test("a directory of parts opens as one table, and its summaries take a formula", async () => {
  const workbench = getWorkbench();
  const directory = join(workbench.directory, "a-cells");
  mkdirSync(directory);
  writeFileSync(join(directory, "part-0.csv"), "arm,n,mean,sd\nA,40,5,1\nB,40,6,1\n");
  writeFileSync(join(directory, "part-1.csv"), "arm,n,mean,sd\nC,40,8,1\n");
  await startFromExplorer(["a-cells"], "Analyze Summary Statistics");
  const view = await workbench.waitForResults();
  await openForm(view, "Summaries in a-cells");
  await workbench.typeText(view, "Formula", "mean ~ arm");
  await expect.poll(() => readText(view, ".chips")).toMatch(/120 values.*Normal linear model/s);
});
