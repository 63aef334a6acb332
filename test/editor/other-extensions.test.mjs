// The packaged extension beside the editor's walkthrough page and another extension.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useWorkbench } from "../support/use-workbench.mjs";
import { readText } from "../support/workbench.mjs";

const getWorkbench = useWorkbench({}, { extensionDevelopmentPath: join(import.meta.dirname, "other-extension") });

test.each([
  ["comma", ","],
  ["tabs", "\t"],
  ["semicolon", ";"],
  ["pipe", "|"],
  ["whitespace", " "],
  ["dynamic", ","],
])("the menu analyzes a column of a .%s file by its language id", async (extension, separator) => {
  const workbench = getWorkbench();
  const rows = ["id y", "a 1.5", "b 2.5", "c 5.0"].map((row) => row.replace(" ", separator));
  workbench.writeFile(`table.${extension}`, rows.join("\n"));
  await workbench.openFile(`table.${extension}`);
  await workbench.rightClick("2.5");
  await workbench.selectMenuItem("Analyze Column");
  expect(await readText(await workbench.waitForResults(), ".headline")).toContain("The mean of y is 3.0");
});

test("the walkthrough stays visible beside the example that its first button opens", async () => {
  const workbench = getWorkbench();
  await workbench.runCommand("Welcome: Open Walkthrough...");
  await workbench.pickItem("Get started with Posterior Lens");
  const button = workbench.page.getByRole("button", { name: "Weigh the Earth" }).last();
  await button.click();
  expect(await readText(await workbench.waitForResults(), ".headline")).toContain("5.448");
  expect(await workbench.page.getByText("Compare two groups", { exact: true }).first().isVisible()).toBe(true);
});

test("a tool reads a file outside the workspace only after confirmation, also through a symbolic link", async () => {
  const workbench = getWorkbench();
  const { page, directory } = workbench;
  workbench.writeFile("../outside.csv", "y\n1.5\n2.5\n5.0\n");
  symlinkSync(join(directory, "../outside.csv"), join(directory, "link.csv"));
  const dialog = page.locator(".monaco-dialog-box", { hasText: "Read files outside the workspace?" });
  for (const [button, expected] of [
    ["Cancel", "Rejected"],
    ["Yes", "The mean of y is"],
  ]) {
    await workbench.runCommand("Call the Tool");
    await dialog.getByRole("button", { name: button }).click();
    await page.locator(".notification-list-item-message", { hasText: expected }).waitFor();
  }
});
