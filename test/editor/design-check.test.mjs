import { expect, test } from "vitest";
import { useWorkbench } from "../support/use-workbench.mjs";
import { readText, waitForIdle } from "../support/workbench.mjs";

const getWorkbench = useWorkbench();

/** Cushny and Peebles (1905), as in R's `sleep`. */
const EXTRA_SLEEP = [
  [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2],
  [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4],
];

/** Freireich and others (1963), as in R's `MASS::gehan`. A negative time is censored. */
const REMISSION_WEEKS = {
  control: [1, 1, 2, 2, 3, 4, 4, 5, 5, 8, 8, 8, 8, 11, 11, 12, 12, 15, 17, 22, 23],
  treated: [6, 6, 6, -6, 7, -9, 10, -10, -11, 13, 16, -17, -19, -20, 22, 23, -25, -32, -32, -34, -35],
};

/** Compares the last column by `groupColumn`, from the context menu of the header. */
async function compareLastColumn(fileName, header, rows, groupColumn) {
  const workbench = getWorkbench();
  workbench.writeFile(fileName, `${[header, ...rows].join("\n")}\n`);
  await workbench.openFile(fileName);
  await workbench.rightClick(header);
  await workbench.selectMenuItem("Compare Groups");
  await workbench.pickItem(`By ${groupColumn}`);
  return workbench.waitForResults();
}

async function applyRemedy(view, label) {
  await view.getByRole("button", { name: label }).click();
  await waitForIdle(view);
}

test("pairs in long form put both answers in the headline, and one click gives the paired one", async () => {
  const rows = EXTRA_SLEEP.flatMap((values, drug) =>
    values.map((extra, patient) => `${patient},${"AB"[drug]},${extra}`),
  );
  const view = await compareLastColumn("sleep.csv", "patient,drug,extra", rows, "drug");
  const [naive, paired] = await view.locator(".headline").allTextContents();
  expect(naive).toContain("between -0.33 and 3.49");
  const [, median, interval] = /^Allowing for patient, .* is (\S+) \(95% interval (0\.\d+ to 2\.\d+)\)/.exec(paired);
  expect(await readText(view, ".notice.error")).toContain("Rows with the same patient");

  await applyRemedy(view, "Allow for patient");
  expect(await readText(view, ".headline")).toContain(`${median} (95% interval ${interval})`);
  expect(await view.locator(".notice.error").count()).toBe(0);
});

test("a censoring flag has a button for each reading", async () => {
  const rows = Object.entries(REMISSION_WEEKS).flatMap(([arm, times]) =>
    times.map((time) => `${arm},${Number(time > 0)},${Math.abs(time)}`),
  );
  const view = await compareLastColumn("remission.csv", "arm,cens,weeks", rows, "arm");
  expect(await view.locator(".findings").getByRole("button", { name: "is censored" }).count()).toBe(2);

  await applyRemedy(view, "cens = 0 is censored");
  // R: exp(coef(survreg(Surv(time, cens) ~ treat, gehan, dist = "lognormal"))) is 3.85.
  expect(await readText(view, ".headline")).toMatch(/treated over that in control is 3\.[89]/);
  expect(await view.getByRole("button", { name: "is censored" }).count()).toBe(0);
});
