// What needs a whole window: a reload, and a workspace without directories.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openWorkbench } from "../support/workbench.mjs";

let workbench;
beforeAll(async () => {
  workbench = await openWorkbench();
  await workbench.start();
});
afterAll(() => workbench?.close());

test("after a reload, closing a tab that was never displayed closes its analysis", async () => {
  const { page } = workbench;
  const listAnalyses = () => page.locator(".sidebar [role=treeitem][aria-level='1']").allTextContents();
  const readProblemCounts = () => page.locator("#status\\.problems").textContent();
  await workbench.openExample("failed to converge");
  await workbench.runCommand("Posterior Lens: Open Example");
  await workbench.pickItem("A mean");
  await workbench.waitForView("posterior", "h1[title=density]");
  await workbench.reload();
  await workbench.waitForView("posterior", "h1[title=density]");
  await page.getByRole("tab", { name: "Posterior Lens" }).click();
  // Unfolding the analysis runs it, without displaying its tab.
  await page
    .getByRole("treeitem", { name: /^schools/ })
    .locator(".monaco-tl-twistie")
    .click();
  await expect.poll(readProblemCounts).toMatch(/[1-9]/);

  await page.getByRole("tab", { name: /^schools_1.csv and/ }).click({ button: "middle" });
  await expect.poll(listAnalyses).toEqual([expect.stringContaining("density")]);
  await expect.poll(readProblemCounts).not.toMatch(/[1-9]/);
});

test("an analysis opens in a workspace without directories", async () => {
  const { page, home } = workbench;
  const workspace = join(home, "empty.code-workspace");
  writeFileSync(workspace, JSON.stringify({ folders: [] }));
  await page.goto(new URL(`/?${new URLSearchParams({ workspace })}`, page.url()).href);
  // The icon is cached from the previous window, but this button appears only once the commands are registered.
  await page.getByRole("tab", { name: "Posterior Lens" }).click();
  await page.locator(".sidebar").getByRole("button", { name: "Open an Example" }).click();
  await workbench.pickItem("A mean");
  const view = await workbench.waitForResults();
  expect(await view.locator(".headline").textContent()).toContain("5.448");
});
