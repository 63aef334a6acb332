import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchBrowser } from "../../scripts/browser.mjs";
import { findEmptyFigures } from "../support/accessibility.mjs";
import { AWKWARD_CASES, exportCasePage } from "../support/awkward-cases.mjs";
import { visitTabs } from "../support/workbench.mjs";

const directory = mkdtempSync(join(tmpdir(), "posterior-lens-"));
let browser;
beforeAll(async () => (browser = await launchBrowser()));
afterAll(async () => {
  await browser?.close();
  rmSync(directory, { recursive: true });
});

test.each(Object.keys(AWKWARD_CASES))("every tab draws %s, and fits in 350 pixels", async (title) => {
  const page = await browser.newPage({ viewport: { width: 350, height: 2600 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack));
  await page.goto(`file://${exportCasePage(directory, title)}`);
  await page.locator(".headline").first().waitFor();
  for await (const tab of visitTabs(page)) {
    const overflows = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
    const invalidText = (await page.locator("main").innerText()).match(/.*(NaN|undefined|Infinity).*/g) ?? [];
    const problems = await page.locator(".problem").allTextContents();
    errors.push(
      ...[...problems, ...invalidText, ...(await findEmptyFigures(page)), ...(overflows ? ["too wide"] : [])].map(
        (error) => `${tab}: ${error}`,
      ),
    );
  }
  await page.close();
  expect(errors).toEqual([]);
});
