import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useWorkbench } from "../support/use-workbench.mjs";
import { getTextBox, openForm, readText, waitForIdle } from "../support/workbench.mjs";

const getWorkbench = useWorkbench();

const readFormula = (view) => getTextBox(view, "Formula").inputValue();
const getCheckbox = (view, name) => view.getByRole("checkbox", { name, exact: true });

async function clickControl(view, role, name) {
  await view.getByRole(role, { name, exact: true }).click();
  await waitForIdle(view);
}

/** Chooses `command` from the context menu of the cell that ends the line containing `lineText`. */
async function startFromMenu(fileName, lineText, command) {
  const workbench = getWorkbench();
  await workbench.openFile(fileName);
  await workbench.rightClick(lineText);
  await workbench.selectMenuItem(command);
}

test("Fit Model builds a formula from roles, follows a typed one, and survives a mistake and a reload", async () => {
  const workbench = getWorkbench();
  await startFromMenu("cats.csv", "Sex,Bwt,Hwt", "Fit Model");
  let view = await workbench.waitForResults();
  expect(await readFormula(view)).toBe("Hwt ~ 1");

  await clickControl(view, "checkbox", "Adjust for Bwt");
  await clickControl(view, "checkbox", "Compare Sex");
  expect(await readFormula(view)).toBe("Hwt ~ Sex + Bwt");
  // R: confint(lm(Hwt ~ Sex + Bwt, MASS::cats)).
  expect(await readText(view, ".headline")).toMatch(/0\.68 .*0\.52/);
  await clickControl(view, "checkbox", "Bwt: interaction with Sex");
  expect(await readFormula(view)).toBe("Hwt ~ Sex * Bwt");

  await workbench.typeText(view, "Formula", "Hwt ~ Bwt + + Sex");
  expect(await readText(view, ".field-error")).toContain("position 13");
  await workbench.reload();
  view = await workbench.waitForResults();
  expect(await readFormula(view)).toBe("Hwt ~ Bwt + + Sex");
  expect(await readText(view, "h1")).toBe("Hwt ~ Sex * Bwt");

  await workbench.typeText(view, "Formula", "Hwt ~ Bwt + Sex");
  expect(await getCheckbox(view, "Compare Bwt").isChecked()).toBe(true);
  expect(await getCheckbox(view, "Adjust for Sex").isChecked()).toBe(true);

  await workbench.openTab(view, "Predict");
  await workbench.selectOption(view, "Sex", "M");
  await workbench.typeText(view, "Bwt", "3");
  // R: predict(fit, data.frame(Sex = "M", Bwt = 3)) is 11.73.
  expect(await readText(view, ".panel tbody tr")).toMatch(/^Bwt = 3, Sex = M11\.73/);

  await workbench.openTab(view, "Fit");
  await view.locator(".panel").getByRole("button", { name: "line 145" }).click();
  await workbench.page.locator(".statusbar", { hasText: /Ln 145, Col \d+ \(4 selected\)/ }).waitFor();
});

test("an analysis of groups grows into a model and back, with its baseline and filter", async () => {
  const workbench = getWorkbench();
  workbench.writeFile("hearts.csv", readFileSync(join(workbench.directory, "cats.csv")));
  await startFromMenu("hearts.csv", "Sex,Bwt,Hwt", "Compare Groups");
  await workbench.pickItem("By Sex");
  const view = await workbench.waitForResults();
  await openForm(view, "skipped");
  await workbench.typeText(view, "Only rows where", "Bwt > 2");
  await workbench.openTab(view, "Groups");
  await workbench.selectOption(view, "Baseline", "M");
  const originalAnswer = await readText(view, ".headline");

  await clickControl(view, "button", "+ Adjust for other columns");
  await clickControl(view, "checkbox", "Adjust for Bwt");
  expect(await readText(view, ".headline")).toMatch(/equal Bwt.*F minus that in M/);
  expect(await readText(view, ".chips")).toContain("where Bwt > 2");
  expect(await readText(view, ".panel")).toContain("F − M");

  await workbench.selectOption(view, "Model", /Poisson/);
  expect(await readText(view, ".notice.error")).toContain("line 5: Hwt is 7.2");
  await clickControl(view, "button", "Remove the formula");
  expect(await readText(view, ".headline")).toBe(originalAnswer);
});

test("a model asks for its trials, takes an exposure, and keeps censoring until it is dropped", async () => {
  const workbench = getWorkbench();
  workbench.writeFile(
    "tanks.csv",
    "feed,fish,open,dead\na,20,0,2\na,30,0,5\na,25,1,3\nb,20,0,9\nb,24,1,12\nb,28,0,11\n",
  );
  await startFromMenu("tanks.csv", "feed,fish,open,dead", "Fit Model");
  const view = await workbench.waitForResults();
  await clickControl(view, "checkbox", "Compare feed");
  await workbench.selectOption(view, "Model", /Binomial/);
  await workbench.selectOption(view, "Out of which column?", "fish");
  expect(await getCheckbox(view, "Out of fish").isChecked()).toBe(true);
  expect(await readText(view, ".headline")).toContain("probability");
  await clickControl(view, "checkbox", "Per fish");
  expect(await readText(view, ".headline")).toContain("dead per fish");

  await workbench.selectOption(view, "Model", /Log-normal/);
  await view.locator("summary").click();
  await workbench.selectOption(view, "True value is higher (right-censored)", "open == 1");
  expect(await readText(view, ".chips")).toContain("2 censored");
  await workbench.selectOption(view, "Model", /Student/);
  expect(await readText(view, ".chips")).toContain("2 censored");
  await clickControl(view, "button", "Treat every value as exact");
  expect(await readText(view, ".chips")).toMatch(/6 rows, none skippedStudent-t/);
});

test("ratings are put in another order, and a mixed model's chart is saved as SVG", async () => {
  const workbench = getWorkbench();
  workbench.writeFile(
    "ratings.csv",
    `arm,rating\n${"a,poor\na,fair\na,poor\na,good\nb,good\nb,fair\nb,good\nb,poor\n".repeat(4)}`,
  );
  await startFromMenu("ratings.csv", "arm,rating", "Fit Model");
  await workbench.pickItem("rating");
  let view = await workbench.waitForResults();
  expect(await getTextBox(view, "Levels").inputValue()).toBe("poor; fair; good");
  await clickControl(view, "button", "Reverse");
  expect(await getTextBox(view, "Levels").inputValue()).toBe("good; fair; poor");
  await workbench.closeAllEditors();

  view = await workbench.openExample("Repeated measures");
  await clickControl(view, "checkbox", "Subject: slope of Days per unit");
  expect(await readFormula(view)).toBe("Reaction ~ Days + (1 | Subject)");
  await workbench.openTab(view, "Units");
  await view
    .locator(".panel")
    .getByRole("button", { name: /as SVG$/ })
    .click();
  const path = join(workbench.directory, "units.svg");
  await workbench.page.locator(".quick-input-box input").fill(path);
  await workbench.page.keyboard.press("Enter");
  await workbench.page.getByText("Saved units.svg.").first().waitFor();
  const svg = readFileSync(path, "utf8");
  expect(svg).toMatch(/font-size="11"[^>]*>Effect of each Subject<\/text>/);
  expect(svg).not.toContain("<image");
});

test("typed counts are compared, and edited in place", async () => {
  const workbench = getWorkbench();
  await workbench.runCommand("Posterior Lens: Compare Counts");
  await workbench.page.locator(".quick-input-box input").fill("A = 8,502 of 44,700; B = 8,279 of 45,489");
  await workbench.page.keyboard.press("Enter");
  const view = await workbench.waitForResults();
  // 8279 / 45489 - 8502 / 44700, and then 8279 / 45489 - 8000 / 44700.
  expect(await readText(view, ".headline")).toMatch(/0\.0082|0\.82/);
  await openForm(view, "Typed counts");
  await workbench.typeText(view, "Successes", "8,000");
  expect(await readText(view, ".headline")).toMatch(/0\.0030|0\.30/);
});
