// Comparing runs in the installed extension, by mouse and keyboard.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { formatCsv, generateNormalSeries } from "../support/analyses.ts";
import { openWorkbench, readText, waitForIdle } from "../support/workbench.mjs";

let workbench;
const clickButton = (view, name) => view.getByRole("button", { name }).first().click();
const waitForComparison = (selector = ".headline") => workbench.waitForView("comparison", selector);
const formatChain = (seed, center) => formatCsv({ mu: generateNormalSeries(600, seed).map((z) => z + center) });

beforeAll(async () => {
  workbench = await openWorkbench({
    settings: { "files.simpleDialog.enable": true },
    viewport: { width: 1600, height: 1000 },
  });
  const x = generateNormalSeries(40, 2).map((value) => value.toFixed(2));
  const y = generateNormalSeries(40, 3).map((noise, row) => (10 + 2 * x[row] + noise).toFixed(2));
  workbench.writeFile("a-table.csv", formatCsv({ x: x.with(5, "NA"), y: y.with(9, "44.44") }));
  for (const [name, formula] of Object.entries({ "a-mean": "y ~ 1", "a-slope": "y ~ x" })) {
    const saved = { formatVersion: 2, request: { file: "a-table.csv", formula } };
    workbench.writeFile(`${name}.posterior.json`, JSON.stringify(saved));
  }
  [0, 0, 3, 3].forEach((center, index) =>
    workbench.writeFile(`a-chain${index + 1}.csv`, formatChain(index + 1, center)),
  );
  workbench.writeFile("a-run.csv", formatChain(7, 0));
  // The Explorer lists the files that exist at the start.
  await workbench.start();
});
afterEach(async () => {
  await workbench.page.keyboard.press("Escape");
  await workbench.closeAllEditors();
  expect(workbench.pageErrors.splice(0)).toEqual([]);
});
afterAll(() => workbench?.close());

/** Selects files in the Explorer, and chooses `command` from their menu. */
async function runOnFiles(names, command) {
  const getItem = (name) => workbench.page.locator(".explorer-folders-view").getByText(name, { exact: true });
  await getItem(names[0]).click();
  await workbench.page.locator(".tab.active", { hasText: names[0] }).waitFor();
  for (const name of names.slice(1)) await getItem(name).click({ modifiers: ["ControlOrMeta"] });
  await getItem(names[0]).click({ button: "right" });
  await workbench.selectMenuItem(command);
}

test("saved analyses on different rows are refitted, link Pareto k to its cell, and are saved", async () => {
  const { page } = workbench;
  await runOnFiles(["a-mean.posterior.json", "a-slope.posterior.json"], "Compare Runs");
  const view = await waitForComparison("[role=alert]");
  expect(await readText(view, "[role=alert]")).toContain('"a-slope" leaves out line 7');
  await clickButton(view, "Refit on the 39 common rows");
  await expect.poll(() => readText(view, ".headline")).toMatch(/"a-(slope|mean)".* in elpd/);
  await view.getByRole("button", { name: "line 11" }).first().click();
  await expect.poll(() => page.locator("#status\\.editor\\.selection").textContent()).toMatch(/Ln 11,/);

  await clickButton(view, "Export…");
  await workbench.pickItem("Saved comparison");
  const path = join(workbench.directory, "both.posterior.json");
  await page.locator(".quick-input-title", { hasText: "Saved comparison" }).waitFor();
  await expect.poll(() => page.locator(".quick-input-box input").inputValue()).toMatch(/\.json$/);
  await page.locator(".quick-input-box input").fill(path);
  await page.keyboard.press("Enter");
  await expect.poll(() => readFileSync(path, "utf8")).toContain('"commonRows": true');
  const headline = await readText(view, ".headline");
  await workbench.closeAllEditors();
  await workbench.runQuickInput("Control+P", path, "both.posterior.json");
  const reopened = await waitForComparison();
  expect(await readText(reopened, ".headline")).toBe(headline);
  expect(await page.locator(".tab.dirty").count()).toBe(0);
});

test("the Leave-one-out tab plots k by row, and a click on a point selects its cell", async () => {
  await workbench.runQuickInput("Control+P", join(workbench.directory, "a-mean.posterior.json"), "a-mean");
  const view = await workbench.waitForResults();
  await workbench.openTab(view, "Diagnostics", "Leave-one-out");
  await view.getByRole("checkbox", { name: /^Cross-validate/ }).click();
  const chart = view.getByRole("img", { name: /^Pareto k by row.* 1 row above/ });
  await chart.waitFor();
  await view.getByRole("button", { name: "Save", exact: true }).click();
  await expect.poll(() => workbench.page.locator(".tab.dirty").count()).toBe(0);
  await waitForIdle(view);
  await chart.scrollIntoViewIfNeeded();
  // Line 11 of 2 to 41 has the highest k.
  const { width } = await chart.boundingBox();
  await chart.click({ position: { x: 42 + 0.241 * (width - 48), y: 15 } });
  await expect
    .poll(() => workbench.page.locator("#status\\.editor\\.selection").textContent())
    .toMatch(/Ln 11,.*5 selected/);
});

test("files that were taken for one run are compared by set", async () => {
  await runOnFiles(
    [1, 2, 3, 4].map((chain) => `a-chain${chain}.csv`),
    "Inspect Chains",
  );
  const results = await workbench.waitForResults();
  await clickButton(results, "Compare the sets");
  const view = await waitForComparison();
  expect(await readText(view, ".headline")).toMatch(/^The only shared quantity, mu, moved by (2\.9|3\.0)/);
  expect(await view.locator(".compared-runs .status-icon.good").count()).toBe(2);
});

test("a kept fit outlives its overwritten file, and its comparison a reload", async () => {
  await workbench.openFile("a-run.csv");
  await workbench.runCommand("Posterior Lens: Inspect Chains");
  const results = await workbench.waitForResults();
  await clickButton(results, "Keep fit");
  await results.getByRole("button", { name: "Kept ✓" }).waitFor();
  workbench.writeFile("a-run.csv", formatChain(7, 2) + "2\n");
  await results.getByRole("button", { name: "Compare (2)" }).waitFor();
  await clickButton(results, "Compare (2)");
  const headline = await readText(await waitForComparison(), ".headline");
  expect(headline).toMatch(/mu, moved by (1\.9|2\.0)/);
  await workbench.reload();
  const view = await waitForComparison();
  expect(await readText(view, ".headline")).toBe(headline);
  expect(await readText(view, "h1")).toBe("a-run.csv (kept) vs a-run.csv (data)");
});
