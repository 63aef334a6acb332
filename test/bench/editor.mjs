// Times the installed extension in a real editor.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageExtension } from "../../scripts/vsix.mjs";
import { openWorkbench, waitForIdle } from "../support/workbench.mjs";

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
const rows = [];
const recordResult = (label, figure) =>
  rows.push(`| ${label} | ${typeof figure === "number" ? `${Math.round(figure)} ms` : figure} |`);

/** The median time from an event to the frame that shows its last effect. It runs in the page. */
async function measureRedraw({ selector, action }) {
  const times = [];
  for (let round = 0; round < 21; round++) {
    const element = document.querySelector(selector);
    await new Promise((resolve) => setTimeout(resolve, 60));
    const start = performance.now();
    if (action === "key")
      element.dispatchEvent(new KeyboardEvent("keydown", { key: round % 4 < 2 ? "PageUp" : "PageDown" }));
    if (action === "slide") Object.assign(element, { value: 0.4 + round / 100 }).dispatchEvent(new Event("input"));
    if (action === "zoom") (round % 2 ? document.querySelector("[aria-label='Zoom out']") : element).click();
    if (action === "scroll")
      Object.assign(element, { scrollTop: ((round + 1) * element.scrollHeight) / 23 }).dispatchEvent(
        new Event("scroll"),
      );
    // The render that starts the queries is a microtask.
    await Promise.resolve();
    while (document.body.dataset.activity === "active") await new Promise((resolve) => setTimeout(resolve, 1));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push(performance.now() - start);
  }
  return times.toSorted((a, b) => a - b)[10];
}

function writeDraws(path, parameters, draws) {
  const line = (cell) => Array.from({ length: parameters }, (_, column) => cell(column)).join(",");
  const body = Array.from(
    { length: 4 * draws },
    (_, row) => `${1 + Math.floor(row / draws)},${line(() => Math.random().toFixed(4))}`,
  );
  writeFileSync(path, `chain,${line((column) => `theta[${column + 1}]`)}\n${body.join("\n")}\n`);
}

function formatExtensionHostUsage(group) {
  const pid = execFileSync("pgrep", ["-g", String(group), "-f", "extensionHost"], { encoding: "utf8" })
    .trim()
    .split("\n")
    .at(-1);
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return `${Math.round(/VmRSS:\s*(\d+)/.exec(status)[1] / 1024)} MB, ${/Threads:\s*(\d+)/.exec(status)[1]} threads`;
}

packageExtension();
const workbench = await openWorkbench();
const { page, directory } = workbench;
const PAINTED = ".quantity canvas[aria-label^='Trace of']";

/** The times from the next key to the frames that show these. It runs in the workbench, since polling from outside slows it. */
async function measureUntilDisplayed(selectors) {
  const start = await new Promise((resolve) =>
    addEventListener("keydown", ({ timeStamp }) => resolve(timeStamp), { capture: true, once: true }),
  );
  const getPageDocument = () =>
    document.querySelector("iframe.webview")?.contentDocument?.querySelector("iframe")?.contentDocument;
  return Promise.all(
    selectors.map(async (selector) => {
      while (!getPageDocument()?.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 10));
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      return performance.now() - start;
    }),
  );
}

async function measureMenuItem(item) {
  const times = page.evaluate(measureUntilDisplayed, [PAINTED, ".headline"]);
  await workbench.selectMenuItem(item);
  const [painted, answered] = await times;
  return { view: await workbench.waitForView("posterior", PAINTED), painted, answered };
}

async function inspectDraws(name, parameters, draws) {
  await workbench.closeAllEditors();
  writeDraws(join(directory, name), parameters, draws);
  await page.getByRole("treeitem", { name }).click({ button: "right" });
  const timed = await measureMenuItem("Inspect Chains");
  recordResult(
    `${parameters.toLocaleString("en")} quantities, 4 chains of ${draws.toLocaleString("en")}: first trace, and verdict`,
    `${Math.round(timed.painted)} and ${Math.round(timed.answered)} ms`,
  );
  await waitForIdle(timed.view);
  return timed.view;
}

try {
  writeFileSync(
    join(directory, "column.csv"),
    `y\n${Array.from({ length: 1000 }, (_, row) => (10 + Math.sin(row * row) + Math.cos(row ** 3)).toFixed(3)).join("\n")}\n`,
  );
  await workbench.start();
  await page.waitForTimeout(5000);
  const clicks = [];
  let view;
  for (let round = 0; round < 6; round++) {
    await workbench.closeAllEditors();
    await workbench.openFile("column.csv");
    await workbench.rightClick("11.000");
    await page.waitForTimeout(2500);
    const timed = await measureMenuItem("Analyze Column");
    clicks.push(timed.painted);
    view = timed.view;
  }
  recordResult("Click to painted charts, 1,000 rows: the first time, which starts the extension", clicks[0]);
  recordResult("The same, later", median(clicks.slice(1)));
  await page.waitForTimeout(1500);
  recordResult(
    "Burn-in marker move to redraw",
    await view.evaluate(measureRedraw, { selector: ".handle", action: "key" }),
  );
  await workbench.openTab(view, "Prior");
  for (const prior of ["conjugate", "independent"]) {
    await workbench.selectOption(view, "Prior", prior);
    await page.waitForTimeout(1500);
    recordResult(
      `Slider of the ${prior} prior to redraw`,
      await view.evaluate(measureRedraw, { selector: ".hyperparameters input[type=range]", action: "slide" }),
    );
  }

  view = await inspectDraws("long.csv", 2, 250_000);
  await page.waitForTimeout(2000);
  recordResult(
    "Zoom of a million draws to redraw",
    await view.evaluate(measureRedraw, { selector: "[aria-label^='Zoom in']", action: "zoom" }),
  );
  await inspectDraws("wide.csv", 2000, 1000);
  view = await inspectDraws("widest.csv", 100_000, 50);
  await view.getByRole("button", { name: /▸ theta \(/ }).click();
  await page.waitForTimeout(2000);
  recordResult(
    "Scroll of 100,000 names to redraw",
    await view.evaluate(measureRedraw, { selector: ".summary .virtual", action: "scroll" }),
  );

  await workbench.closeAllEditors();
  await workbench.runCommand("Developer: Show Running Extensions");
  recordResult(
    "Activation",
    (
      await page.locator(".runtime-extensions-editor .monaco-list-row", { hasText: "Posterior Lens" }).innerText()
    ).match(/Activation: (\d+)/)[1] * 1,
  );
  await workbench.openFile("cavendish.csv");
  for (let round = 1; round <= 110; round++) {
    await page.locator(".view-line > span", { hasText: "5.07" }).click();
    for (const key of ["End", "Control+K", "Alt+A"]) await page.keyboard.press(key);
    await workbench.waitForView("posterior", PAINTED);
    await page.getByRole("tab", { name: /^density/ }).click({ button: "middle" });
    if (round % 100 !== 10) continue;
    await page.waitForTimeout(3000);
    recordResult(
      `Extension host after ${round} analyses opened and closed`,
      formatExtensionHostUsage(workbench.server.pid),
    );
  }
} finally {
  console.log(["| In the editor | Measured |", "| --- | --- |", ...rows].join("\n"));
  await workbench.close();
}
