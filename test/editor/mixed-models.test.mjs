import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatCsv, generateNormalSeries } from "../support/analyses.ts";
import { useWorkbench } from "../support/use-workbench.mjs";
import { getTextBox, openForm, readText, visitTabs, waitForIdle } from "../support/workbench.mjs";

const getWorkbench = useWorkbench();

const SLOPES = { file: "reaction-times.csv", formula: "Reaction ~ Days + (1 + Days | Subject)" };

async function checkRole(view, name) {
  await view.getByRole("checkbox", { name, exact: true }).click();
  await waitForIdle(view);
}

async function fitFromExplorer(fileName, content, response) {
  const workbench = getWorkbench();
  workbench.writeFile(fileName, content);
  await workbench.runCommand("Refresh Explorer");
  await workbench.page.getByRole("treeitem", { name: fileName }).click({ button: "right" });
  await workbench.selectMenuItem("Fit Model");
  await workbench.pickItem(response);
  return workbench.waitForResults();
}

test("Fit Model from the Explorer takes a column of counts, and a spread for each group", async () => {
  const workbench = getWorkbench();
  const table = "arm,k,y\na,3,1.5\na,1,4.5\na,4,2.5\nb,2,10.5\nb,5,30.5\nb,3,20.5\n";
  const view = await fitFromExplorer("a-counts.csv", table, /^y/);
  await checkRole(view, "Compare arm");
  await checkRole(view, "Count k");
  // The weighted means are 19/8 and 235/10, and they differ by 21.1.
  expect(await readText(view, ".headline")).toMatch(/is 21\.1 /);

  await view.getByText(/^More:/).click();
  await workbench.selectOption(view, "A separate spread for each", "arm");
  await workbench.pickQuantity(view, "Quantity", "sigma[b]");
  await checkRole(view, "Count k");
  await workbench.selectOption(view, "A separate spread for each", "none: one spread");
  // Without weights the means are 8.5/3 and 20.5.
  expect(await readText(view, ".headline")).toMatch(/is 17\.7 /);
});

test("a saved mixed model fills every tab and the side panel, and a changed role is saved", async () => {
  const workbench = getWorkbench();
  const { page, directory } = workbench;
  const name = "slopes.posterior.json";
  workbench.writeFile(name, JSON.stringify({ formatVersion: 2, request: SLOPES }));
  await workbench.runQuickInput("Control+P", join(directory, name), name);
  const view = await workbench.waitForResults();
  // lme4: the slope is 10.47.
  expect(await readText(view, ".headline")).toMatch(/10\.[45]/);
  const titles = [];
  for await (const title of visitTabs(view)) {
    titles.push(title);
    expect(await view.locator("[role=alert]").allTextContents(), title).toEqual([]);
  }
  expect(titles).toEqual(expect.arrayContaining(["Decision", "Convergence"]));

  await view.getByRole("button", { name: "Chain 2" }).click();
  const chainView = await workbench.waitForView("chain", ".statistics dd");
  await expect.poll(() => chainView.locator("canvas").nth(2).getAttribute("aria-label")).toContain("in chain 2");

  await openForm(view, "mixed");
  await workbench.typeText(view, "Formula", "Reaction ~ Days + (1 | Subject)");
  await view.getByRole("button", { name: "Save", exact: true }).click();
  await expect.poll(() => readFileSync(join(directory, name), "utf8")).toContain("(1 | Subject)");

  await workbench.openExample("Repeated measures");
  const getAnalysisItem = (pattern) => page.locator(".sidebar").getByRole("treeitem", { name: pattern, level: 1 });
  await page.locator(".sidebar").getByRole("tree").first().focus();
  await page.keyboard.press("ControlOrMeta+ArrowLeft");
  await getAnalysisItem(/\(1 \| Subject\)/).click();
  await getAnalysisItem(/Days \| Subject/).click({ modifiers: ["ControlOrMeta"] });
  await getAnalysisItem(/Days \| Subject/).click({ button: "right" });
  // Selecting an analysis reveals its tab in its own group, and opens no second one.
  expect(await page.getByRole("tab", { name }).count()).toBe(1);
  await workbench.selectMenuItem("Compare Runs");
  const comparison = await workbench.waitForView("comparison", ".headline");
  expect(await readText(comparison, ".headline")).toMatch(/^.?Reaction ~ Days \+ \(1 \+ Days \| Subject\).* predicts/);
});

test("a long mixed fit shows its progress, and Cancel keeps the last result", async () => {
  const workbench = getWorkbench();
  const view = await workbench.openExample("Repeated measures");
  const answer = await readText(view, ".headline");
  await openForm(view, "chains of");
  await getTextBox(view, "Thinning").fill("2000");
  await workbench.page.keyboard.press("Enter");
  await view.getByText(/Sampling/).waitFor();
  await view.getByText("Cancel", { exact: true }).click();
  await expect.poll(() => readText(view, "[role=alert]")).toContain("Cancelled");
  expect(await readText(view, ".headline")).toBe(answer);
});

test("a role is found among 300 columns", async () => {
  const columns = Array.from({ length: 300 }, (_, index) => [
    `gene${index}`,
    generateNormalSeries(30, index + 1).map((value) => value.toFixed(2)),
  ]);
  const view = await fitFromExplorer("a-wide.csv", formatCsv(Object.fromEntries(columns)), /^gene0/);
  await getTextBox(view, "Find among").fill("gene287");
  await checkRole(view, "Compare gene287");
  expect(await readText(view, "h1")).toBe("gene0 ~ gene287");
});
