// Editing in the installed extension: what the user types or chooses is never overwritten, dropped or leaked.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findAccessibilityViolations } from "../support/accessibility.mjs";
import { useWorkbench } from "../support/use-workbench.mjs";
import { getTextBox, openForm, readText, waitForIdle } from "../support/workbench.mjs";

// With auto save, closing an edited analysis does not prompt.
const getWorkbench = useWorkbench({ "files.autoSave": "onFocusChange" });

let analysisCount = 0;

/** Opens `request` as a saved analysis, which is the quickest way to a given state. */
async function openRequest(request, selector = ".headline") {
  const workbench = getWorkbench();
  const fileName = `analysis-${++analysisCount}.posterior.json`;
  workbench.writeFile(fileName, JSON.stringify({ formatVersion: 1, request }));
  await workbench.runQuickInput("Control+P", join(workbench.directory, fileName), fileName);
  const view = await workbench.waitForView("posterior", selector);
  await waitForIdle(view);
  return view;
}

/** Commits several boxes in one task, so that the first change cannot finish before the last is made. */
async function commitTogether(view, entries) {
  const boxes = await Promise.all(entries.map(([box]) => box.elementHandle()));
  await view.evaluate(
    async ([inputs, texts]) => {
      for (const [index, input] of inputs.entries()) {
        input.value = texts[index];
        input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
        input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, composed: true }));
        await Promise.resolve();
      }
    },
    [boxes, entries.map(([, text]) => text)],
  );
  await waitForIdle(view);
}

const CAVENDISH = { file: "cavendish.csv", columns: ["density"] };
const DENSITY = {
  logDensity: "-(x^2 + y^2) / 2",
  params: [
    { name: "x", low: -9, high: 9 },
    { name: "y", low: -9, high: 9 },
  ],
};

test("a refresh of a followed run keeps typed text, and keeps drop-downs open", async () => {
  const workbench = getWorkbench();
  const lines = readFileSync(join(workbench.directory, "schools_1.csv"), "utf8").split(/(?<=\n)/);
  let lineCount = 150;
  workbench.writeFile("growing.csv", lines.slice(0, lineCount).join(""));
  const view = await openRequest({ chainFiles: ["growing.csv"] });
  async function appendDraws() {
    const description = await readText(view, ".chips");
    appendFileSync(join(workbench.directory, "growing.csv"), lines.slice(lineCount, (lineCount += 40)).join(""));
    await expect.poll(() => readText(view, ".chips")).not.toBe(description);
    await waitForIdle(view);
  }

  await workbench.openTab(view, "Decision");
  await getTextBox(view, "Threshold").fill("5.");
  await appendDraws();
  await workbench.page.keyboard.type("75\n");
  await expect.poll(() => readText(view, ".panel .lead")).toContain("5.75");

  await view.locator(".panel .picker > button").click();
  await workbench.page.keyboard.type("ta");
  await appendDraws();
  await workbench.page.keyboard.type("u\n");
  await expect.poll(() => readText(view, ".picker-value")).toBe("tau");

  await workbench.openTab(view, "Arrays");
  const dropdown = view.getByRole("combobox", { name: "Array" });
  await dropdown.click();
  await appendDraws();
  expect(await dropdown.getAttribute("aria-expanded")).toBe("true");
});

test("a second edit made while the first runs keeps the first", async () => {
  const workbench = getWorkbench();
  let view = await openRequest({ summaries: [{ n: 30, mean: 1, sd: 2 }] });
  await openForm(view, "Summary statistics");
  await commitTogether(view, [
    [getTextBox(view, "mean"), "7"],
    [getTextBox(view, "n"), "400"],
  ]);
  expect(await readText(view, ".headline")).toContain("is 7.000, and lies between 6.803 and 7.197");

  await workbench.openTab(view, "Prior");
  await workbench.selectOption(view, "Prior", "conjugate");
  await commitTogether(view, [
    [getTextBox(view, "μ₀"), "3"],
    [getTextBox(view, "κ₀"), "400"],
  ]);
  // The prior and the data have equal weight, so the posterior mean is halfway between 3 and 7.
  expect(await readText(view, ".headline")).toMatch(/is 5\.00+,/);

  await workbench.openTab(view, "Decision");
  await commitTogether(view, [
    [getTextBox(view, "Threshold"), "5.5"],
    [getTextBox(view, "Relevant distance"), "0.25"],
  ]);
  expect(await getTextBox(view, "Threshold").inputValue()).toBe("5.5");
  expect(await getTextBox(view, "Relevant distance").inputValue()).toBe("0.25");
  await workbench.closeAllEditors();

  view = await openRequest(DENSITY);
  await openForm(view, "Log density");
  await commitTogether(view, [
    [getTextBox(view, "x from"), "0"],
    [getTextBox(view, "y to"), "0"],
  ]);
  // The median of a half-normal distribution is 0.674.
  expect(await readText(view, ".answer")).toMatch(/x is 0\.[67].*y is -0\.[67]/);
});

test("an answer stays marked as outdated after a failed Run again is dismissed", async () => {
  const workbench = getWorkbench();
  workbench.writeFile("outdated.csv", "y\n1.0\n2.0\n6.0\n");
  const view = await openRequest({ file: "outdated.csv" });
  workbench.writeFile("outdated.csv", "y\n7.5\n7.5\n7.5\n7.5\n");
  await view.getByText("Run again").click();
  await view.getByText("Dismiss").click();
  await waitForIdle(view);
  expect(await view.getByText("Dismiss").count()).toBe(0);
  expect(await readText(view, ".badge.outdated")).toBe("Outdated");
  expect(await readText(view, ".outdated .headline")).toContain("is 3.0,");
  expect(await findAccessibilityViolations(view)).toEqual([]);
  workbench.writeFile("outdated.csv", "y\n1.0\n2.0\n6.0\n11.0\n");
  await view.getByText("Run again").click();
  await expect.poll(() => readText(view, ".headline")).toContain("is 5.0,");
  expect(await view.locator(".outdated").count()).toBe(0);
});

test("a prior's values and the Pairs quantities survive looking at something else", async () => {
  const workbench = getWorkbench();
  const view = await openRequest({
    ...CAVENDISH,
    prior: { kind: "conjugate", mu0: 5.25, kappa0: 7, alpha: 3, beta: 0.5 },
  });
  await workbench.openTab(view, "Prior");
  const formula = await readText(view, ".formula");
  for (const kind of ["reference", "independent", "conjugate"]) await workbench.selectOption(view, "Prior", kind);
  expect(await readText(view, ".formula")).toBe(formula);

  await workbench.openTab(view, "Diagnostics", "Pairs");
  await workbench.pickQuantity(view, "Quantity 2", "yNew");
  await workbench.openTab(view, "Summary");
  await workbench.openTab(view, "Diagnostics", "Pairs");
  expect(await view.locator(".pairs figcaption > :first-child").allTextContents()).toEqual(["yNew against mu"]);
});

test("another column keeps the baseline and drops a distance in the old units, and Fit links to its own cell", async () => {
  const workbench = getWorkbench();
  const rows = Array.from(
    { length: 40 },
    (_, row) => `${"ab"[row % 2]},${10 + ((row * 7) % 11)},${row === 8 ? 99.25 : 1 + ((row * 3) % 7) / 10}`,
  );
  workbench.writeFile("weights.csv", `g,weight,dry weight\n${rows.join("\n")}\n`);
  let view = await openRequest({ file: "weights.csv", columns: ["weight"], by: ["g"], baseline: "b", relevant: 2 });
  await openForm(view, "weights.csv");
  await workbench.selectOption(view, "Column", "dry weight");
  expect(await readText(view, ".headline")).toContain("dry weight in a minus that in b");
  await workbench.openTab(view, "Decision");
  expect(await getTextBox(view, "Relevant distance").inputValue()).toBe("");
  await workbench.closeAllEditors();

  view = await openRequest({ file: "weights.csv", columns: ["weight", "dry weight"] });
  await workbench.openTab(view, "Fit");
  await workbench.selectOption(view, "Group", "dry weight");
  await view.locator(".panel").getByRole("button", { name: "line 10" }).click();
  await expect
    .poll(() => readText(workbench.page, "#status\\.editor\\.selection"))
    .toContain("Ln 10, Col 11 (5 selected)");
});

test("rejected text stays in its box with an error that names the box, until it is corrected or undone", async () => {
  const workbench = getWorkbench();
  const view = await openRequest(DENSITY);
  await openForm(view, "Log density");
  await workbench.typeText(view, "Log density", "-(x^2 + z^2) / 2");
  expect(await readText(view, ".field-error")).toContain("z is neither x nor y");
  await workbench.typeText(view, "x to", "8");

  await openForm(view, "intervals");
  await workbench.typeText(view, "Probability of the intervals", "150");
  expect(await readText(view, ".field-error")).toContain(
    "Probability of the intervals must be above 0% and below 100%",
  );
  expect(await findAccessibilityViolations(view)).toEqual([]);
  await workbench.typeText(view, "Probability of the intervals", "90%");
  expect(await readText(view, ".headline")).toContain("with 90% probability");
  expect(await view.locator("[role=alert]").count()).toBe(0);

  await openForm(view, "chains of");
  await workbench.typeText(view, "Kept draws per chain", "many");
  expect(await readText(view, ".field-error")).toContain("Kept draws per chain must be a whole number");

  await openForm(view, "Log density");
  expect(await getTextBox(view, "Log density").inputValue()).toBe("-(x^2 + z^2) / 2");
  await view.getByRole("button", { name: "Undo" }).click();
  await expect.poll(() => getTextBox(view, "Log density").inputValue()).toBe(DENSITY.logDensity);
});

test("a request that fails before any result can be corrected in the view", async () => {
  const workbench = getWorkbench();
  const view = await openRequest({ file: "cavendish.csv", columns: ["densty"] }, "[role=alert]");
  expect(await readText(view, "[role=alert]")).toContain("no column");
  await workbench.typeText(view, "Column", "density");
  await expect.poll(() => readText(view, ".headline")).toContain("is 5.448");
});

test("a derived quantity that another uses can be redefined, and one that a new model removed can be derived again", async () => {
  const workbench = getWorkbench();
  const view = await openRequest(CAVENDISH);
  const readRow = (name) => view.getByRole("row", { name }).innerText();
  await openForm(view, "chains of");
  await workbench.typeText(view, "Derive a quantity", "twice = 2 * mu");
  await workbench.typeText(view, "Derive a quantity", "shifted = twice + 100");
  expect(await readRow("shifted")).toContain("110.");
  await workbench.typeText(view, "Derive a quantity", "twice = 4 * mu");
  expect(await readRow("shifted")).toContain("121.");
  await workbench.typeText(view, "twice =", "shifted / 2");
  expect(await readText(view, ".field-error")).toContain("twice cannot use a quantity that is derived from it");
  await view.getByRole("button", { name: "Undo" }).click();

  await openForm(view, "Normal model");
  await workbench.selectOption(view, "Model", /Student/);
  await openForm(view, "chains of");
  await view.getByText("Derive again").first().click();
  await waitForIdle(view);
  expect(await readRow("twice")).toContain("21.");
});

test("a picker finds any of 2,000 quantities from the keyboard", async () => {
  const workbench = getWorkbench();
  const formatLine = (formatCell) => Array.from({ length: 2000 }, (_, column) => formatCell(column)).join(",");
  const rows = Array.from({ length: 20 }, (_, row) => formatLine((column) => Math.sin(row * row + column).toFixed(3)));
  workbench.writeFile("wide.csv", `${formatLine((column) => `theta[${column + 1}]`)}\n${rows.join("\n")}\n`);
  const view = await openRequest({ chainFiles: ["wide.csv"] });
  await view.getByRole("button", { name: /^Quantity/ }).press("Enter");
  await expect.poll(() => readText(view, ".picker-popup .note")).toContain("1,900 more");
  expect(await findAccessibilityViolations(view)).toEqual([]);
  await workbench.page.keyboard.type("[199");
  await waitForIdle(view);
  for (const key of ["PageDown", "Enter"]) await workbench.page.keyboard.press(key);
  await expect.poll(() => view.locator(".quantity canvas").first().getAttribute("aria-label")).toContain("theta[1999]");
});

test("the reading form sets missing values, the success label, label case and the encoding, and links excluded lines", async () => {
  const workbench = getWorkbench();
  const rows = [
    "A,1.5,pass",
    "a,2.5,fail",
    "A,4.5,pass",
    "a,3.5,pass",
    "A,7,fail",
    "a,3,pass",
    "A,2,pass",
    "a,5,fail",
    "A,3,pass",
  ];
  const text = `Exported on Monday\n\ng,длина,result\n${rows.join("\n")}\n`;
  workbench.writeFile("reading.csv", Buffer.from(text.replace("длина", "\xe4\xeb\xe8\xed\xe0"), "latin1"));
  const view = await openRequest({
    file: "reading.csv",
    columns: ["2"],
    by: ["g"],
    labelCase: "keep",
    encoding: "windows-1252",
  });
  await openForm(view, "9 rows");
  await workbench.typeText(view, "Encoding", "windows-1251");
  expect(await readText(view, ".headline")).toContain("длина");
  await workbench.typeText(view, "Missing values", "7; n/a");
  expect(await readText(view, ".chips")).toContain("8 rows in 2 groups, 1 skipped");
  await workbench.selectOption(view, "Labels that differ in case", "one group");
  expect(await readText(view, ".chips")).not.toContain("2 groups");
  await view.getByRole("button", { name: "line 3: header" }).click();
  await expect.poll(() => readText(workbench.page, "#status\\.editor\\.selection")).toContain("Ln 3,");
  await workbench.closeAllEditors();

  const binaryView = await openRequest({ file: "reading.csv", columns: ["result"], success: "pass" });
  await openForm(binaryView, "9 rows");
  expect(await readText(binaryView, ".headline")).toMatch(/is 0\.6\d/);
  await workbench.typeText(binaryView, "Label that counts as 1", "fail");
  expect(await readText(binaryView, ".headline")).toMatch(/is 0\.3\d/);
});

test("the Chain view's zoom belongs to one analysis", async () => {
  const workbench = getWorkbench();
  const view = await workbench.openExample("A mean");
  await view.getByRole("button", { name: "Chain 1" }).click();
  const chainView = await workbench.waitForView("chain", ".statistics dd");
  const countZoomedTraces = () => chainView.getByRole("button", { name: "Show all draws" }).count();
  await chainView.getByRole("button", { name: /^Zoom in/ }).click();
  await expect.poll(countZoomedTraces).toBe(1);
  await workbench.openExample("Three groups");
  await expect.poll(() => readText(chainView, "h1")).toContain("weight");
  expect(await countZoomedTraces()).toBe(0);
  await workbench.page
    .locator(".editor-group-container")
    .getByRole("tab", { name: /^density/ })
    .click();
  await expect.poll(() => readText(chainView, "h1")).toContain("density");
  expect(await countZoomedTraces()).toBe(1);
});
