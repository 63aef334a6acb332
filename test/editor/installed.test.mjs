// The packaged extension, in a clean editor in Restricted Mode, used with the mouse and the keyboard.
import { spawn } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { findAccessibilityViolations, findEmptyFigures } from "../support/accessibility.mjs";
import { useWorkbench } from "../support/use-workbench.mjs";
import { getTextBox, openForm, readText, visitTabs, waitForIdle } from "../support/workbench.mjs";

// With auto save, closing an edited analysis does not prompt.
const getWorkbench = useWorkbench({ "files.autoSave": "onFocusChange" });
let workbench;
beforeAll(() => void (workbench = getWorkbench()));

const expectText = (frame, selector) => expect.poll(() => readText(frame, selector));

async function runContextMenuItem(name, cell, item = "Analyze Column") {
  await workbench.openFile(name);
  await workbench.rightClick(cell);
  await workbench.selectMenuItem(item);
}

async function saveAs(name) {
  const box = workbench.page.locator(".quick-input-box input");
  await expect.poll(() => box.inputValue()).toContain(workbench.directory);
  await box.fill(join(workbench.directory, name));
  // The dialog ignores Enter while it is still listing a directory.
  await expect
    .poll(async () => ((await box.isVisible()) ? (await workbench.page.keyboard.press("Enter"), "open") : "closed"), {
      interval: 400,
    })
    .toBe("closed");
  await expect.poll(() => existsSync(join(workbench.directory, name))).toBe(true);
  return join(workbench.directory, name);
}

test("a right-click gives the answer, and the marker moves every number, in the side panel too", async () => {
  await runContextMenuItem("cavendish.csv", "5.07");
  const view = await workbench.waitForResults();
  expect(await readText(view, ".headline")).toBe(
    "The mean of density is 5.448, and lies between 5.364 and 5.532 with 95% probability.",
  );
  expect(await findEmptyFigures(view)).toEqual([]);

  const before = await readText(view, ".badges");
  const marker = view.getByRole("slider", { name: "Burn-in" }).first();
  await workbench.dragElement(marker, 90);
  const burnIn = Number(await marker.getAttribute("aria-valuenow"));
  expect(burnIn).toBeGreaterThan(700);
  await expectText(view, ".chips").toContain(
    `${(3000 - burnIn).toLocaleString("en")} draws, burn-in ${burnIn.toLocaleString("en")}`,
  );
  expect(await readText(view, ".badges")).not.toBe(before);
  await marker.press("ArrowLeft");
  await expect.poll(() => marker.getAttribute("aria-valuenow")).toBe(String(burnIn - 10));

  await view.getByRole("button", { name: "Chain 3" }).click();
  const chainView = await workbench.waitForView("chain", ".statistics dd");
  await expect
    .poll(() => chainView.getByRole("slider", { name: "Burn-in" }).getAttribute("aria-valuenow"))
    .toBe(String(burnIn - 10));
  expect(await chainView.locator("canvas").nth(2).getAttribute("aria-label")).toContain("mu in chain 3");
  await workbench.page.getByRole("treeitem", { name: /^sigma,/ }).click();
  await expectText(chainView, "h1").toBe("sigma · density");
  await expectText(view, ".picker-value").toBe("sigma");
  await waitForIdle(chainView);
  expect(await findAccessibilityViolations(chainView)).toEqual([]);
  await workbench.runCommand("View: Show Explorer");
});

test("the side panel unfolds each new analysis, and catches up with what was selected while it was hidden", async () => {
  const { page } = workbench;
  await page.getByRole("tab", { name: "Posterior Lens" }).click();
  await workbench.openExample("A mean");
  await page.getByRole("treeitem", { name: /^sigma,/ }).waitFor();
  await workbench.closeAllEditors();
  const view = await workbench.openExample("failed to converge");
  await page.getByRole("treeitem", { name: /^tau,/ }).waitFor();
  await workbench.runCommand("View: Show Explorer");
  await view.getByRole("button", { name: "mu", exact: true }).click();
  await expectText(view, ".picker-value").toBe("mu");
  await page.getByRole("tab", { name: "Posterior Lens" }).click();
  await expectText(page, ".sidebar [role=treeitem][aria-selected=true]").toMatch(/^mu/);
  await workbench.runCommand("View: Show Explorer");
});

test("the Explorer's menu previews the columns, and settings change in place", async () => {
  await workbench.runCommand("View: Show Explorer");
  await workbench.page.getByRole("treeitem", { name: "cavendish.csv" }).click({ button: "right" });
  await workbench.selectMenuItem("Analyze Column");
  await workbench.pickItem(/density.*5\.50.*5\.61/);
  const view = await workbench.waitForResults();
  await openForm(view, "chains of");
  await workbench.typeText(view, "Chains", "2");
  await workbench.selectOption(view, "Method", "Direct");
  await expectText(view, ".chips").toContain("Direct, 2 chains of 2,500 draws, burn-in 0");
  await workbench.typeText(view, "Derive a quantity", "cv = sigma / mu");
  await expectText(view, ".picker-value").toBe("cv");
  await workbench.typeText(view, "Seed", "minus one");
  await expectText(view, "[role=alert]").toContain("Seed must be a whole number");
  expect(await readText(view, ".headline")).toContain("5.448");
});

test("analyses survive a reload, with their burn-in", async () => {
  await workbench.openExample("Three groups");
  await runContextMenuItem("cavendish.csv", "5.07");
  const view = await workbench.waitForView("posterior", "h1[title=density]");
  await view.getByRole("slider", { name: "Burn-in" }).first().press("PageUp");
  await expectText(view, ".chips").toContain("burn-in 600");
  await workbench.reload();
  await expectText(await workbench.waitForResults(), ".chips").toContain("2,400 draws, burn-in 600");
  await workbench.page.getByRole("tab", { name: /weight by group/ }).click();
  await expectText(await workbench.waitForView("posterior", "h1[title^=weight]"), ".conclusion").toContain(
    "the furthest from ctrl is trt2, with a difference of 0.49",
  );
});

test("a name with markup stays text, and a skipped cell is a click away", async () => {
  workbench.writeFile("markup.csv", 'id,"<img src=x onerror=alert(1)>"\na,1.5\nb,2.5\nc,oops\nd,3.5\ne,2.0\nf,4.25\n');
  await runContextMenuItem("markup.csv", "4.25");
  const view = await workbench.waitForResults();
  expect(await readText(view, ".headline")).toContain("The mean of <img src=x onerror=alert(1)> is");
  expect(await view.locator("img").count()).toBe(0);
  await openForm(view, "1 skipped");
  await view.getByLabel("Skipped cells").getByRole("button", { name: "line 4" }).click();
  await expectText(workbench.page, "#status\\.editor\\.selection").toContain("Ln 4, Col 7 (4 selected)");
});

test("a row that was taken for units is listed", async () => {
  workbench.writeFile("units.csv", "id,y\n,kg\na,1.5\nb,2.5\nc,6.75\n");
  await runContextMenuItem("units.csv", "6.75");
  const view = await workbench.waitForResults();
  await openForm(view, "3 rows");
  await expectText(view, ".exclusions").toContain("line 2: units");
});

test("an ambiguous file brings a question, and bad input one message", async () => {
  workbench.writeFile("ambiguous.csv", 'id,y\na,"1,250"\nb,"2,500"\nc,"3,750"\n');
  await runContextMenuItem("ambiguous.csv", "3,750");
  await workbench.page.locator(".notification-toast .monaco-button", { hasText: "comma is decimal" }).first().click();
  expect(await readText(await workbench.waitForResults(), ".headline")).toContain("is 2.5,");
  workbench.writeFile("equal.csv", "y\n7.5\n7.5\n7.5\n");
  await runContextMenuItem("equal.csv", "7.5");
  await expectText(workbench.page, ".notification-toast").toContain("all its values are equal");
  await workbench.runCommand("Notifications: Clear All Notifications");
});

test("changed data are pointed out, and run again on request", async () => {
  workbench.writeFile("changing.csv", "y\n1.0\n2.0\n6.0\n");
  await runContextMenuItem("changing.csv", "6.0");
  const view = await workbench.waitForResults();
  workbench.writeFile("changing.csv", "y\n1.0\n2.0\n6.0\n11.0\n");
  await view.getByText("Run again").click();
  await expectText(view, ".headline").toContain("is 5.0,");
});

test("a saved analysis opens as its view, unless its data have changed or it is from a newer version", async () => {
  const request = { file: "cavendish.csv", columns: ["density"], level: 0.8 };
  workbench.writeFile(
    "changed.posterior.json",
    JSON.stringify({ formatVersion: 1, request, hashes: { "cavendish.csv": "sha256:0" } }),
  );
  await workbench.runQuickInput(
    "Control+P",
    join(workbench.directory, "changed.posterior.json"),
    "changed.posterior.json",
  );
  const view = await workbench.waitForView("posterior", "[role=alert]");
  expect(await readText(view, "[role=alert]")).toContain("have changed since this analysis was saved");
  await view.getByText("Run again").click();
  await expectText(view, ".headline").toContain("with 80% probability");
  await workbench.closeAllEditors();
  workbench.writeFile("newer.posterior.json", JSON.stringify({ formatVersion: 99 }));
  await workbench.runQuickInput("Control+P", join(workbench.directory, "newer.posterior.json"), "newer.posterior.json");
  expect(await readText(await workbench.waitForView("posterior", "[role=alert]"), "[role=alert]")).toContain(
    "newer Posterior Lens",
  );
});

test("groups, typed summaries and a typed density are asked for in the editor", async () => {
  const box = workbench.page.locator(".quick-input-box input");
  const enterText = async (prompt, text) => {
    await expectText(workbench.page, ".quick-input-message").toContain(prompt);
    await box.fill(text);
    await box.press("Enter");
  };
  await runContextMenuItem("plants.csv", "4.17", "Compare Groups");
  await workbench.pickItem("By group");
  expect(await readText(await workbench.waitForResults(), ".headline")).toContain("the furthest from ctrl is trt2");
  await workbench.closeAllEditors();
  await workbench.runCommand("Posterior Lens: Analyze Summary Statistics");
  await enterText("n, mean, sd", "a = 32, 1.013, 0.24; b = 36, 1.173, 0.20");
  expect(await readText(await workbench.waitForResults(), ".headline")).toContain(
    "is 0.160, and lies between 0.050 and 0.270",
  );
  await workbench.closeAllEditors();
  await workbench.runCommand("Posterior Lens: Analyze a Log Density");
  await enterText("Two parameters", "x = -9, 9; y = -9, 19");
  await enterText("The log density", "-(x^2 + z^2) / 2");
  await enterText("z is neither x nor y", "-(x^2 + (y - 7)^2) / 2");
  expect(await readText(await workbench.waitForResults(), ".answer")).toContain("y is 7.0");
});

test("a drag across a trace zooms it, and a double click shows all again", async () => {
  const view = await workbench.openExample("A mean");
  const trace = view.locator(".quantity canvas").first();
  const isZoomed = () => view.getByRole("button", { name: "Show all draws" }).first().isVisible();
  await workbench.dragElement(trace, 60);
  await expect.poll(isZoomed).toBe(true);
  await trace.dblclick();
  await expect.poll(isZoomed).toBe(false);
});

test("a long run shows progress, and Cancel keeps the last result", async () => {
  const view = await workbench.openExample("Outliers");
  await view.getByText("Use the Student-t model").click();
  await expectText(view, ".headline").toContain("The centre of time is 27.4");
  await openForm(view, "chains of");
  await getTextBox(view, "Thinning").fill("100000");
  await workbench.page.keyboard.press("Enter");
  await view.getByText("Cancel", { exact: true }).click();
  await expectText(view, "[role=alert]").toContain("Cancelled");
  expect(await readText(view, ".headline")).toContain("27.4");
  await workbench.typeText(view, "Seed", "2");
  await expectText(view, ".chips").toMatch(/2,500 draws, burn-in 500, seed 2/);
});

test("the threshold is dragged, and the prior is shaped", async () => {
  const view = await workbench.openExample("Two groups");
  await workbench.dragElement(view.getByRole("slider", { name: "Threshold" }), 120);
  await expectText(view, ".panel .lead").toMatch(/is above 0\.\d+ is \d+/);
  await workbench.openTab(view, "Prior");
  await workbench.selectOption(view, "Prior", "conjugate");
  await workbench.typeText(view, "σ is probably", "2 and 5");
  // SciPy: the inverse gamma whose square root has the 95% interval from 2 to 5.
  await expectText(view, ".formula").toMatch(/IG\(5\.04628, 41\.2342\)/);
  await expectText(view, ".chips").toContain("conjugate prior");
});

test("Gibbs goes step by step, with its numbers filled in", async () => {
  const view = await workbench.openExample("Gibbs, step");
  expect(await readText(view, ".derivation")).toContain("= N(3, 1/4)= N(3, 0.25)");
  await view.getByText("Step", { exact: true }).click();
  await expectText(view, ".derivation").toContain("IG(4/2 − 1, (4 + 4·(3 − ");
  await view.getByText("Back", { exact: true }).click();
  await expectText(view, ".derivation").toContain("draw μ given σ²");
});

test("sibling chains are offered, and a running sampler is followed with the zoom and selection kept", async () => {
  const writer = spawn(process.execPath, [join(import.meta.dirname, "slow-sampler.mjs"), workbench.directory]);
  try {
    await expect.poll(() => existsSync(join(workbench.directory, "live_2.csv"))).toBe(true);
    await runContextMenuItem("live_1.csv", "stan_version_major", "Inspect Chains");
    await workbench.pickItem("All 2 chains");
    const view = await workbench.waitForResults();
    expect(await readText(view, ".findings")).toContain("has not ended");
    await view.getByRole("button", { name: "tau", exact: true }).click();
    await view
      .getByRole("button", { name: /^Zoom in/ })
      .first()
      .click();
    const chips = await readText(view, ".chips");
    writer.stdin.write("go\n");
    await expectText(view, ".chips").not.toBe(chips);
    await expectText(view, ".chips").toContain("2 chains of 400 draws");
    await expectText(view, ".findings").not.toContain("has not ended");
    expect(await readText(view, ".picker-value")).toBe("tau");
    expect(await view.getByRole("button", { name: "Show all draws" }).count()).toBe(1);
    rmSync(join(workbench.directory, "live_2.csv"));
    await expectText(view, "[role=alert]").toContain("live_2.csv no longer exists");
  } finally {
    writer.kill();
  }
});

test("a chart is saved for print, and the view as a page that works offline", async () => {
  const view = await workbench.openExample("A mean");
  await view
    .getByRole("button", { name: /^Save Trace.* as PNG$/ })
    .first()
    .click();
  expect(readFileSync(await saveAs("trace.png")).readUInt32BE(16)).toBe(2400);
  await view.getByText("Export…").click();
  await workbench.pickItem("HTML");
  const page = await workbench.browser.newPage({ offline: true });
  await page.goto(`file://${await saveAs("view.html")}`);
  await page.getByRole("slider", { name: "Burn-in" }).first().press("PageUp");
  await expectText(page, ".chips").toContain("2,400 draws, burn-in 600");
  expect(await findEmptyFigures(page)).toEqual([]);
  expect(await findAccessibilityViolations(page)).toEqual([]);
  await page.close();
  await workbench.runCommand("Notifications: Clear All Notifications");
});

test.each([
  ["Three groups", "Dark Modern"],
  ["failed to converge", "Dark High Contrast"],
  ["A mean", "Light Modern"],
])("every tab of %s is drawn and accessible in %s", async (title, theme) => {
  const view = await workbench.openExample(title);
  await workbench.setTheme(theme);
  await openForm(view, "chains of");
  for await (const tab of visitTabs(view)) {
    await view.locator(".tabs").evaluate((tabs) => tabs.scrollIntoView());
    await waitForIdle(view);
    expect([
      tab,
      ...(await view.locator(".problem").allTextContents()),
      ...(await findEmptyFigures(view)),
      ...(await findAccessibilityViolations(view)),
    ]).toEqual([tab]);
  }
});
